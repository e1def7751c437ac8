package push

import (
	"context"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// pushUnchanged is the fast path for a push that changes no claim. It only updates the source's time and commit,
// without the lease and without changing the readers' stamp. It returns nil if the push must take the usual path.
func (p *push) pushUnchanged(ctx context.Context) *Result {
	if len(p.inputs) != 1 || p.Remove {
		return nil
	}
	// Planning changes the input, so it gets a copy.
	input := p.inputs[0]
	input.Findings = slices.Clone(input.Findings)
	trial := p.store.newPush(p.Options, p.stored, input)
	trial.tally.migrated = p.tally.migrated
	before, err := trial.readState(ctx)
	if err != nil {
		return nil
	}
	held := before.sources[input.Source.Name]
	// A source may hold more than its input: earlier deploys, and what a lost file defined.
	holdsMore := held.Deploys+held.Workloads+held.Lost > 0
	if !held.exists || held.digest != input.all && !holdsMore {
		return nil
	}
	if steps, err := trial.plan(ctx, before); err != nil || len(steps) > 0 {
		return nil
	}
	if trial.tally.skipped == "" && !p.store.renewSource(ctx, held, trial.inputs[0], before) {
		return nil
	}
	return trial.tally.result(trial.inputs)
}

func (s *Database) renewSource(ctx context.Context, held *sourceState, input hashedInput, current *state) bool {
	next := current.sourceAfter(input)
	if withoutProvenance(next) != withoutProvenance(held.Source) {
		return false
	}
	row, err := s.writeBriefly(ctx, "source_renew", cypher.Parameters{
		"name": next.Name, "was": held.data, "data": shape.Encode(next),
		"digest": int64(held.digest), "findings": sets.Map(input.Findings, shape.Encode),
	})
	if err != nil || row == nil {
		return false
	}
	// This is a second transaction, or a reader could see the new count of renewals with the old source, and cache it.
	_, err = s.write(ctx, "source_renewed", nil)
	return err == nil
}

// withoutProvenance encodes the fields of a source that affect an answer's rows or completeness.
func withoutProvenance(source graph.Source) string {
	source.Time, source.Commit, source.Dirty, source.Checkout = time.Time{}, "", false, nil
	return shape.Encode(source)
}
