package push

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/history"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// Weights, as weightOf counts them, of the rows that have no claim to weigh.
const (
	edgeWeight = 2
	nameWeight = 4
)

// loadDespiteFailures starts a load again after a failure that need not recur.
func (p *push) loadDespiteFailures(ctx context.Context, held *lease, before *state, steps []step) error {
	p.BatchWeight = cmp.Or(p.BatchWeight, batchWeight)
	err := p.load(ctx, held, before, steps)
	if err == nil {
		return nil
	}
	if renewErr := held.renew(ctx); renewErr != nil {
		return renewErr
	}
	p.failedLoads++
	switch {
	case p.failedLoads == mostFailures:
		return err
	case outOfMemory(err):
		p.BatchWeight = max(p.BatchWeight/2, 1)
	case !errors.Is(err, graph.ErrTemporary) && !errors.Is(err, errLocked):
		return err
	}
	return p.run(ctx, held)
}

// load fills an empty database. It resolves all claims at once, and writes each node and edge once. Its transactions
// leave no sound graph, so it keeps its turn, and the database counts as empty until the last one.
func (p *push) load(ctx context.Context, held *lease, current *state, steps []step) error {
	if err := held.commit(ctx, keepingReadersOut(shape.Loading)); err != nil {
		return err
	}
	changes, weights := changesOf(steps), make(map[string]int, len(steps))
	for _, step := range steps {
		weights[step.Key] += step.weight
	}
	var update graph.Update
	var summing sync.WaitGroup
	defer summing.Wait()

	// Claims share no lock with the graph, and need not wait for it to be resolved.
	both, writing := errgroup.WithContext(ctx)
	both.Go(func() error {
		weigh := func(diff resolve.Diff[resolve.Record]) int { return weights[diff.After.Key()] }
		claims := inBatches(resolve.RecordsOf(changes), p.BatchWeight, weigh, (*writer).writeClaims)
		return held.commitEach(writing, writer{}, claims, func() {})
	})
	delta, whole := resolve.Load(changes)
	summing.Go(func() { update = p.sumUpLoad(current, delta, whole) })
	weigh := func(diff resolve.Diff[resolve.Node]) int { return max(weights[string(diff.After.Ref)], nameWeight) }
	nodes := slices.Concat(
		inBatches(delta.Nodes, p.BatchWeight, weigh, (*writer).createNodes),
		inBatches(delta.Names, p.BatchWeight, weighing[resolve.Diff[resolve.Name]](nameWeight), (*writer).writeNames))
	// The edges are in the order of their starts, which keeps each transaction to few of Neo4j's pages.
	writeLinks := func(w *writer, links []resolve.Link) { w.writeEdges(whole.AddedEdges(links)) }
	edges := inBatches(whole.Links, p.BatchWeight, weighing[resolve.Link](edgeWeight), writeLinks)
	blank, done := writer{ids: elementIDs{}, notes: driftNotesOfWhole(whole)}, 0
	committed := func() {
		done++
		p.report(len(steps)*done/(len(nodes)+len(edges)+1), len(steps))
	}
	both.Go(func() error { return held.commitEach(writing, blank, nodes, committed) })
	if err := both.Wait(); err != nil {
		return err
	}

	// No index is on edges, so Neo4j can build them all while those are written.
	if err := held.startIndexes(ctx); err != nil {
		return err
	}
	if err := held.commitEach(ctx, blank, edges, committed); err != nil {
		return err
	}
	if err := p.store.ensureSchema(ctx); err != nil {
		return err
	}
	summing.Wait()
	// The graph is as of now. A reader who asks what changed since it last saw nothing must find this update.
	latest, err := p.readState(ctx)
	if err != nil {
		return err
	}
	current.now = latest.now
	err = held.commit(ctx, func(run cypher.Run) error { return p.record(run, current, update, finished) })
	if err == nil {
		committed()
	}
	return err
}

// sumUpLoad adds a whole graph to the state and the tally, and returns its entry in the history.
func (p *push) sumUpLoad(current *state, withoutEdges *resolve.Delta, whole *resolve.Graph) graph.Update {
	var changes history.Changes
	add := func(delta *resolve.Delta) {
		current.apply(delta, p.digests)
		p.tally.add(delta, current.Digest)
		changes.Add(delta)
	}
	add(withoutEdges)
	for part := range whole.Parts {
		add(&resolve.Delta{Edges: part.Edges})
	}
	update, _ := changes.Update(history.WholeRoom())
	return update
}

// keepingReadersOut sets the ledger's migrating property, which lasts until the ledger is written again.
func keepingReadersOut(migrating any) func(run cypher.Run) error {
	return func(run cypher.Run) error {
		_, err := run(cypher.Named("migrate_begin"), cypher.Parameters{"format": shape.Version, "migrating": migrating})
		return err
	}
}

// stateInTurn is readState, after deleting all that a dead load has left.
func (p *push) stateInTurn(ctx context.Context, held *lease) (*state, error) {
	current, err := p.readState(ctx)
	for more := err == nil && current.loading; more && err == nil; {
		err = held.commit(ctx, func(run cypher.Run) error {
			row, err := run(cypher.Named("load_undo"), cypher.Parameters{"limit": batchWeight / nameWeight})
			if err != nil {
				return err
			}
			var gone []resolve.Diff[resolve.Node]
			for _, ref := range shape.Texts[graph.Ref](row[1]) {
				gone = append(gone, resolve.Diff[resolve.Node]{Before: &resolve.Node{Ref: ref}})
			}
			more = shape.Number(row[0])+len(gone) > 0
			var w writer
			w.deleteNodes(gone)
			return w.send(run)
		})
	}
	return current, err
}
