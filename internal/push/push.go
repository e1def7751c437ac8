// Package push keeps the graph in Neo4j equal to the sources' claims: it plans
// a change, guards against accidents, waits for its turn and writes.
package push

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/catalog-context-graph/ccg/allowlist"
	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/history"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/retry"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

const (
	// atomicWeight is the largest push that is one transaction: about 5,000
	// entities with their edges, which fit well within a 1 GiB Neo4j heap.
	atomicWeight = 100_000
	// batchWeight is a transaction of a larger push. Neo4j writes small ones
	// faster, as they end before its garbage collector has to copy them.
	batchWeight = 20_000
)

// Database is a store that may also write.
type Database struct {
	*neo4j.Store
	db *cypher.DB
}

// Open prepares a database without connecting.
func Open(config cypher.Config) (*Database, error) {
	db, err := cypher.Open(config, allowlist.Push)
	if err != nil {
		return nil, err
	}
	return &Database{Store: neo4j.On(db, cypher.PushPatience), db: db}, nil
}

// Options adjusts a push.
type Options struct {
	// Remove removes the inputs' sources, whatever the inputs hold.
	Remove bool
	// DryRun works out the result and writes nothing.
	DryRun bool
	// SkipInvalid pushes an input that lost a file or a document, and then
	// removes nothing from its source.
	SkipInvalid     bool
	AllowMassDelete bool
	// TakeOver binds the source to this checkout, and makes its definitions win their conflicts.
	TakeOver bool
	// Files, unless nil, is where the inputs were read.
	Files Files
	Turn  Turn
	// Progress, unless nil, is told how many claims have been written.
	Progress func(done, total int)
	// BatchWeight is the size of a transaction, and zero for the default.
	BatchWeight int
	// Bulk loads an empty database in bulk even if one transaction would do. Tests set it.
	Bulk bool
}

// push is the state of one Push.
type push struct {
	Options
	store  *Database
	stored stored
	inputs []hashedInput
	tally  *tally
	// room is how much more the push may put in the history.
	room history.Room
	// reach holds the names that a push of several transactions touches, and is nil if that may be any.
	reach graph.Reach
	// digests caches the digests of the records that are to be written.
	digests map[*resolve.Record]resolve.Digest
	written *written
	// ahead, unless nil, is the next batch, prepared in advance. written already includes it.
	ahead       *prepared
	failedLoads int
}

func (s *Database) newPush(options Options, stored stored, inputs ...hashedInput) *push {
	return &push{
		Options: options, store: s, stored: stored, inputs: inputs, tally: newTally(),
		digests: map[*resolve.Record]resolve.Digest{},
	}
}

// hashedInput is an input with the digest and size of each record, and the digest of all together.
type hashedInput struct {
	resolve.Input
	each  []resolve.Digest
	sizes []int
	all   resolve.Digest
}

func hashed(input resolve.Input) hashedInput {
	each, sizes, all := resolve.DigestsAndSizes(input.Records)
	return hashedInput{input, each, sizes, all}
}

// Push makes each input the whole of its source. Every transaction leaves the
// graph equal to what the stored claims resolve to, so a push that dies needs
// no repair: the next one finds the difference that remains. The exception is a
// bulk load, which counts only once it is whole.
//
// A dry run that would be refused returns both its result and the refusal. A push
// whose definitions lose a conflict succeeds, and lists them in its result.
func (s *Database) Push(ctx context.Context, inputs []resolve.Input, options Options) (*Result, error) {
	p := s.newPush(options, stored{})
	for _, input := range inputs {
		if lostInReading(input) && !options.SkipInvalid {
			return nil, refusef("%d of the files or documents could not be read, and pushing the rest would remove "+
				"what they define; fix them, or give --skip-invalid to add and update without removing",
				input.Source.Lost)
		}
		p.inputs = append(p.inputs, hashed(input))
	}
	// This refuses a newer format before anything is written.
	_, err := s.Status(ctx)
	if errors.Is(err, shape.ErrOldFormat) && !options.DryRun {
		p.tally.migrated, err = s.Migrate(ctx, options.Turn)
	}
	if err != nil && (options.Remove || !errors.Is(err, shape.ErrEmpty)) {
		return nil, err
	}
	if options.DryRun {
		p.stored.query = s.Read
		// A dry run holds no lease, so it can read half of another push's commit, and must then start again.
		return retry.Do(ctx, writeRetryTime, func() (*Result, error) { return p.dryRun(ctx) })
	}
	// An empty database gets only the constraints for now, as a bulk load builds the indexes after its nodes.
	var only []string
	if errors.Is(err, shape.ErrEmpty) {
		only = constraints
	}
	if err := s.ensureSchema(ctx, only...); err != nil {
		return nil, err
	}
	p.stored.query = s.write
	if result := p.pushUnchanged(ctx); result != nil {
		return result, nil
	}
	p.Turn.ownSourceOnly = len(inputs) == 1
	if err := s.withLeaseDespiteOutages(ctx, p.sourceNames(), p.Turn, p.run); err != nil {
		return nil, err
	}
	return p.tally.result(p.inputs), nil
}

// lostInReading reports whether a file or a document could not be read. That is never so for
// a restored source: its export is whole, even if the original push was not.
func lostInReading(input resolve.Input) bool {
	return input.Source.Lost > 0 && !input.Source.Restored
}

func (p *push) sourceNames() string {
	if len(p.inputs) == 1 {
		return p.inputs[0].Source.Name
	}
	return fmt.Sprintf("(%d sources)", len(p.inputs))
}

// plan returns the steps of the push. If a guard refuses the push, it returns both the steps and the refusal.
func (p *push) plan(ctx context.Context, before *state) (all []step, err error) {
	p.tally.revision = before.Digest
	var refusals []error
	for i := range p.inputs {
		steps, err := p.planSource(ctx, &p.inputs[i], before.sources[p.inputs[i].Source.Name], before.now)
		if err != nil && !errors.Is(err, ErrRefused) {
			return nil, err
		}
		all, refusals = append(all, steps...), append(refusals, err)
	}
	if before.Counts.Conflicts > 0 && !p.Remove && p.tally.skipped == "" {
		err = p.readConflicts(ctx)
	}
	return all, cmp.Or(err, errors.Join(refusals...))
}

func (p *push) planSource(ctx context.Context, input *hashedInput, held *sourceState, now time.Time) ([]step, error) {
	if p.Remove {
		if !held.exists {
			// This is only a warning, so that a pipeline can be run again.
			p.tally.absent = append(p.tally.absent, input.Source.Name)
		}
		return p.difference(ctx, input, held)
	}
	var refusal error
	if held.exists && !p.TakeOver {
		p.tally.skipped, refusal = checkCheckout(held.Source, input.Source)
		if p.tally.skipped != "" {
			return nil, nil
		}
	}
	steps, err := p.differenceKeepingDeploys(ctx, input, held, now)
	if err != nil || refusal != nil {
		return steps, cmp.Or(err, refusal)
	}
	removals := newRemovals(held.Source, input.Input, p.Files)
	if err := p.addRemovals(ctx, steps, removals); err != nil {
		return nil, err
	}
	if !p.TakeOver {
		input.Source.Checkout = checkoutAfter(held.Source, input.Source)
	}
	if p.SkipInvalid && !p.AllowMassDelete {
		input.AddFindingsOf(removals.emptiedAsLost(), func(graph.Finding) bool { return false })
	}
	switch {
	case lostInReading(input.Input):
		if removals.addsNoInput() {
			// Nothing is removed, so the source still has what its earlier inputs gave.
			input.Source.Inputs = held.Inputs
		}
		if input.Source.Reach, err = p.reachOfLoss(ctx, input.Input, steps); err != nil {
			return nil, err
		}
		return p.withoutRemovals(ctx, steps)
	case p.AllowMassDelete:
		return steps, removals.checkVacant()
	default:
		return steps, removals.check(p.TakeOver)
	}
}

// readConflicts adds the stored conflicts that the inputs' sources lose, so
// that an unchanged push reports them again.
func (p *push) readConflicts(ctx context.Context) error {
	sources := sets.Map(p.inputs, func(input hashedInput) string { return shape.Encode(input.Source.Name) })
	nodes, err := lookUp(ctx, p.stored, "conflicts", "sources", sources, shape.DecodeNode)
	for _, node := range nodes {
		p.tally.conflicts[node.Ref] = node
	}
	return err
}

// rehearse plans and resolves the push without writing. If a guard refuses it, the delta comes with the refusal.
func (p *push) rehearse(ctx context.Context) (before *state, delta *resolve.Delta, err error) {
	if before, err = p.readState(ctx); err != nil {
		return nil, nil, err
	}
	steps, refusal := p.plan(ctx, before)
	if refusal != nil && !errors.Is(refusal, ErrRefused) {
		return nil, nil, refusal
	}
	delta, err = resolve.Apply(ctx, p.stored, changesOf(steps))
	return before, delta, cmp.Or(err, refusal)
}

func (p *push) dryRun(ctx context.Context) (*Result, error) {
	p.tally = newTally()
	current, delta, refusal := p.rehearse(ctx)
	if delta == nil {
		return nil, refusal
	}
	latest, err := p.readState(ctx)
	if err != nil {
		return nil, err
	}
	overlapped := latest.Digest != current.Digest
	current.apply(delta, p.digests)
	p.tally.add(delta, current.Digest)
	result := p.tally.result(p.inputs)
	result.DryRun = true
	result.Changes, result.ChangesOmitted = history.Of(delta, history.MaxPerUpdate)
	if overlapped {
		const warning = "another push changed the graph during this dry run, so its figures may be off"
		result.Warnings = append(result.Warnings, warning)
	}
	return result, refusal
}
