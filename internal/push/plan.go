package push

import (
	"context"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// step is the change of one record.
type step struct {
	resolve.Change
	// weight is what it is expected to cost Neo4j. See weightOf.
	weight int
	// replaces is true when the source has a record under the key already.
	replaces bool
	// isRecount is true when the function of that name holds for the two records.
	isRecount bool
}

// isRecount reports whether two records hold the same calls, and differ only in their counts or origins.
func isRecount(before, after *resolve.Record) bool {
	return before != nil && after != nil && len(before.Calls) > 0 &&
		slices.EqualFunc(before.Calls, after.Calls, func(a, b graph.Call) bool {
			a.Traffic, a.Operations, a.Origin = b.Traffic, b.Operations, b.Origin
			return a == b
		})
}

// weightOf estimates a record's share of a transaction's memory, in edges.
func weightOf(record *resolve.Record, size int) int {
	return 4 + record.Edges() + size/256
}

// difference returns the steps that turn a source's stored claims into the input's.
func (p *push) difference(ctx context.Context, input *hashedInput, held *sourceState) (steps []step, err error) {
	if held.digest == input.all && !p.TakeOver {
		return nil, nil
	}
	type storedClaim struct {
		digest resolve.Digest
		weight int
	}
	stale := map[string]storedClaim{}
	if held.exists {
		row, err := p.stored.query(ctx, "claim_digests", cypher.Parameters{"source": input.Source.Name})
		if err != nil {
			return nil, err
		}
		for i, key := range shape.List(row[0]) {
			stale[shape.Text(key)] = storedClaim{digestOf(shape.List(row[1])[i]), shape.Number(shape.List(row[2])[i])}
		}
	}
	for i, record := range input.Records {
		key := record.Key()
		claim, replaces := stale[key]
		delete(stale, key)
		takeOver := p.TakeOver && record.Definition != nil
		if claim.digest != input.each[i] || takeOver {
			p.digests[record] = input.each[i]
			change := resolve.Change{Source: record.Source, Key: key, Record: record, TakeOver: takeOver}
			weight := max(claim.weight, weightOf(record, input.sizes[i]))
			steps = append(steps, step{Change: change, weight: weight, replaces: replaces})
		}
	}
	for key, claim := range stale {
		removal := resolve.Change{Source: input.Source.Name, Key: key}
		steps = append(steps, step{Change: removal, weight: claim.weight, replaces: true})
	}
	return steps, nil
}

// differenceKeepingDeploys first adds to the input the earlier deploys that its source holds.
func (p *push) differenceKeepingDeploys(
	ctx context.Context, input *hashedInput, held *sourceState, now time.Time,
) ([]step, error) {
	steps, err := p.difference(ctx, input, held)
	if err != nil || held.Deploys+held.Workloads == 0 {
		return steps, err
	}
	var earlier []*resolve.Record
	relevant := sets.Filter(steps, func(s step) bool { return resolve.MayHoldDeploys(s.Key) })
	err = p.eachReplaced(ctx, relevant, func(_ *step, old *resolve.Record) { earlier = append(earlier, old) })
	kept, changed := input.KeepingDeploys(earlier, now)
	if err != nil || !changed {
		return steps, err
	}
	*input = hashed(kept)
	return p.difference(ctx, input, held)
}

func digestOf(value any) resolve.Digest {
	digest, _ := value.(int64)
	return resolve.Digest(digest)
}

// eachReplaced visits the steps that replace or remove a record, with that record.
func (p *push) eachReplaced(ctx context.Context, steps []step, visit func(step *step, old *resolve.Record)) error {
	var replacing []*step
	for i := range steps {
		if steps[i].replaces {
			replacing = append(replacing, &steps[i])
		}
	}
	for chunk := range slices.Chunk(replacing, lookupChunk) {
		byKey, keys := map[string]*step{}, []string{}
		for _, step := range chunk {
			byKey[step.Key], keys = step, append(keys, step.Key)
		}
		records, err := p.stored.Records(ctx, keys)
		if err != nil {
			return err
		}
		for _, old := range records {
			if step := byKey[old.Key()]; step.Source == old.Source {
				visit(step, old)
			}
		}
	}
	return nil
}

// withoutRemovals keeps whatever the steps would remove, as it may be in a file that could not be read.
func (p *push) withoutRemovals(ctx context.Context, steps []step) ([]step, error) {
	isRemoval := func(s step) bool { return s.Record == nil }
	steps = slices.DeleteFunc(steps, isRemoval)
	err := p.eachReplaced(ctx, steps, func(step *step, old *resolve.Record) {
		step.Record = step.Record.Keeping(old)
		if step.Record.Digest() == old.Digest() && !step.TakeOver {
			step.Record = nil
		}
	})
	return slices.DeleteFunc(steps, isRemoval), err
}

// addRemovals adds up what the steps remove, and marks those that are recounts.
func (p *push) addRemovals(ctx context.Context, steps []step, removed *removals) error {
	for _, step := range steps {
		if !step.replaces {
			removed.add(nil, step.Record)
		}
	}
	return p.eachReplaced(ctx, steps, func(step *step, old *resolve.Record) {
		removed.add(old, step.Record)
		step.isRecount = isRecount(old, step.Record)
	})
}

// batchLength returns how many steps fit a weight, and at least one if there is one.
// It keeps the steps of one key together, so that a restore keeps the order of competing definitions.
func batchLength(steps []step, weight int) int {
	for i, step := range steps {
		weight -= step.weight
		if weight < 0 && i > 0 && step.Key != steps[i-1].Key {
			return i
		}
	}
	return len(steps)
}

func changesOf(steps []step) []resolve.Change {
	return sets.Map(steps, func(s step) resolve.Change { return s.Change })
}

// additionsOf returns the changes that add the records.
func additionsOf(records []*resolve.Record) []resolve.Change {
	return sets.Map(records, func(record *resolve.Record) resolve.Change {
		return resolve.Change{Source: record.Source, Key: record.Key(), Record: record}
	})
}
