package push

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/history"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// mostFailures is how often a transaction or a load may fail for a temporary reason.
const mostFailures = 5

// run plans and writes the push. The caller holds the lease.
func (p *push) run(ctx context.Context, held *lease) error {
	p.dropCache()
	before, err := p.stateInTurn(ctx, held)
	if err != nil {
		return err
	}
	steps, err := p.plan(ctx, before)
	if err != nil || p.tally.skipped != "" {
		return err
	}
	changes := sets.Filter(steps, func(s step) bool { return !s.isRecount })
	isLarge := batchLength(changes, atomicWeight) < len(changes)
	if p.stored.blank {
		if isLarge || p.Bulk {
			return p.loadDespiteFailures(ctx, held, before, steps)
		}
		if err := p.store.ensureSchema(ctx); err != nil {
			return err
		}
	}
	if isLarge {
		p.BatchWeight = cmp.Or(p.BatchWeight, batchWeight)
	}
	p.BatchWeight, p.room = cmp.Or(p.BatchWeight, atomicWeight), history.WholeRoom()
	return p.commitSteps(ctx, held, changes, slices.DeleteFunc(steps, func(s step) bool { return !s.isRecount }))
}

// commitSteps writes the changes and then the recounts, in as many transactions as BatchWeight needs.
func (p *push) commitSteps(ctx context.Context, held *lease, changes, recounts []step) (err error) {
	steps := append(inWritingOrder(changes), recounts...)
	batchAt := func(done int) []step {
		// Recounts need not be atomic, so they never make a transaction larger than batchWeight.
		return steps[done:][:max(batchLength(steps[done:max(done, len(changes))], p.BatchWeight),
			batchLength(steps[done:], min(p.BatchWeight, batchWeight)))]
	}
	for done := 0; ; {
		batch, reached := batchAt(done), midway
		switch {
		case done+len(batch) == len(steps):
			reached = finished
		case done+len(batch) >= len(changes):
			reached = onlyRecountsLeft
		}
		if done == 0 && reached == midway && len(p.inputs) == 1 {
			if p.reach, err = p.reachOf(ctx, changes); err != nil {
				return err
			}
		}
		err := p.commit(ctx, held, batch, batchAt(done+len(batch)), reached)
		if canSplit := batchLength(batch, 0) < len(batch); canSplit && outOfMemory(err) {
			p.BatchWeight /= 2
			continue
		}
		if err != nil {
			return err
		}
		done += len(batch)
		p.report(done, len(steps))
		if reached == finished {
			return nil
		}
		if err := p.yield(ctx, held); err != nil {
			return err
		}
	}
}

func (p *push) report(done, total int) {
	if p.Progress != nil {
		p.Progress(done, total)
	}
}

func outOfMemory(err error) bool {
	return cypher.HasCode(err, "Memory")
}

// commit writes a batch, and tries again after a temporary failure. Each try
// starts from what is stored, so a commit whose outcome is unknown is safe to repeat.
func (p *push) commit(ctx context.Context, held *lease, batch, next []step, reached stage) error {
	giveUp := time.Now().Add(held.lockPatience())
	for failures := 0; ; {
		err := p.commitOnce(ctx, held, batch, next, reached)
		if err == nil {
			return nil
		}
		p.dropCache()
		if outOfMemory(err) {
			return err
		}
		// If another push has taken the lease and ended this transaction, any error can result.
		if renewErr := held.renew(ctx); renewErr != nil {
			return renewErr
		}
		if errors.Is(err, errLocked) && p.Turn.ownSourceOnly && time.Now().Before(giveUp) {
			if err := p.yield(ctx, held); err != nil {
				return err
			}
			continue
		}
		failures++
		if failures == mostFailures || !errors.Is(err, graph.ErrTemporary) {
			return err
		}
	}
}

// commitOnce writes a batch, and prepares the next one while Neo4j works on it.
func (p *push) commitOnce(ctx context.Context, held *lease, batch, next []step, reached stage) error {
	current, err := p.stateInTurn(ctx, held)
	if err != nil {
		return err
	}
	p.written.stored = stored{query: held.betweenCommits, blank: p.stored.blank}
	work := p.ahead
	if work == nil {
		if work, err = p.written.prepare(ctx, batch); err != nil {
			return err
		}
	}
	current.apply(work.delta, p.digests)
	// A batch can change something that a later one changes back, which the planned reach does not cover.
	p.reach = widened(p.reach, work.delta)
	update, room := history.UpdateOf(work.delta, p.room)

	var meanwhile sync.WaitGroup
	defer meanwhile.Wait()
	meanwhile.Go(func() {
		p.tally.add(work.delta, current.Digest)
		p.ahead = nil
		if len(next) > 0 {
			// If this fails, the next call prepares the batch again and reports the error.
			p.ahead, _ = p.written.prepare(ctx, next)
		}
	})
	err = held.commitTouching(ctx, shape.CommitOf(work.delta), func(run cypher.Run) error {
		if err := work.send(run); err != nil {
			return err
		}
		return p.record(run, current, update, reached)
	})
	if err == nil {
		p.room = room
	}
	return err
}

// prepared is a batch that is resolved and encoded.
type prepared struct {
	delta *resolve.Delta
	writer
}

func (w *written) prepare(ctx context.Context, batch []step) (*prepared, error) {
	delta, err := resolve.Apply(ctx, w, changesOf(batch))
	if err != nil {
		return nil, err
	}
	work := &prepared{delta, writer{ids: w.ids, notes: w.add(delta).driftNotes()}}
	work.write(delta)
	return work, nil
}

// dropCache forgets what the push knows of the graph, after a failure or another push's turn.
func (p *push) dropCache() {
	p.written, p.ahead = newWritten(), nil
}
