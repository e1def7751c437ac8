package push

import (
	"context"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// written is the graph as a push's deltas leave it, even before the latest one is committed. So the next batch can be
// resolved meanwhile, and its own nodes are not read back. It is void after a failed transaction or another's turn.
type written struct {
	stored stored
	latest *resolve.Delta
	// nodes holds each node that a delta touched, and nil for one that it deleted.
	nodes map[graph.Ref]*resolve.Node
	// provided holds, for each node that a delta created, the APIs that it provides.
	provided map[graph.Ref][]graph.Ref
	ids      elementIDs
}

func newWritten() *written {
	return &written{
		latest: &resolve.Delta{}, nodes: map[graph.Ref]*resolve.Node{}, provided: map[graph.Ref][]graph.Ref{},
		ids: elementIDs{},
	}
}

// add takes on a delta. The one before it must be committed before the next read.
func (w *written) add(delta *resolve.Delta) *written {
	w.latest = delta
	for _, diff := range delta.Nodes {
		w.nodes[diff.Either().Ref] = diff.After
		if diff.Before == nil {
			w.provided[diff.After.Ref] = nil
		}
	}
	for _, diff := range delta.Edges {
		edge := diff.Either()
		if edge.Relation != graph.ProvidesAPI {
			continue
		}
		switch apis, created := w.provided[edge.From]; {
		case created && diff.Before == nil:
			w.provided[edge.From] = append(apis, edge.To)
		case created && diff.After == nil:
			w.provided[edge.From] = slices.DeleteFunc(apis, func(api graph.Ref) bool { return api == edge.To })
		}
	}
	return w
}

// overlaid corrects what a look-up found, whether or not the diffs were committed by then.
func overlaid[T any, K comparable, S comparable](
	found []*T, diffs []resolve.Diff[T], keyOf func(*T) K, sought []S, foundBy func(*T) []S,
) []*T {
	if len(diffs) == 0 || len(sought) == 0 {
		return found
	}
	changed, wanted := make(map[K]bool, len(diffs)), sets.Of(sought)
	var current []*T
	for _, diff := range diffs {
		changed[keyOf(diff.Either())] = true
		if diff.After != nil && slices.ContainsFunc(foundBy(diff.After), func(by S) bool { return wanted[by] }) {
			current = append(current, diff.After)
		}
	}
	return append(slices.DeleteFunc(found, func(item *T) bool { return changed[keyOf(item)] }), current...)
}

func (w *written) Records(ctx context.Context, keys []string) ([]*resolve.Record, error) {
	found, err := w.stored.Records(ctx, keys)
	keyOf := func(record *resolve.Record) [2]string { return [2]string{record.Key(), record.Source} }
	foundBy := func(record *resolve.Record) []string { return []string{record.Key()} }
	return overlaid(found, w.latest.Records, keyOf, keys, foundBy), err
}

// KeysUsing may also return a key whose record has just dropped the name, which only costs reading it.
func (w *written) KeysUsing(ctx context.Context, names []resolve.NameID) ([]string, error) {
	keys, err := w.stored.KeysUsing(ctx, names)
	namesOf := func(record *resolve.Record) (used []resolve.NameID) {
		for id := range record.Names() {
			used = append(used, id)
		}
		return used
	}
	for _, record := range overlaid(nil, w.latest.Records, (*resolve.Record).Key, names, namesOf) {
		keys = append(keys, record.Key())
	}
	return keys, err
}

// split returns the existing nodes among refs that a delta touched, and the references that none did.
func (w *written) split(refs []graph.Ref) (nodes []*resolve.Node, others []graph.Ref) {
	for _, ref := range refs {
		if node, touched := w.nodes[ref]; !touched {
			others = append(others, ref)
		} else if node != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes, others
}

func (w *written) Defined(ctx context.Context, refs []graph.Ref) ([]graph.Ref, error) {
	nodes, others := w.split(refs)
	defined, err := w.stored.Defined(ctx, others)
	for _, node := range nodes {
		if node.Claimed != nil {
			defined = append(defined, node.Ref)
		}
	}
	return defined, err
}

func (w *written) Nodes(ctx context.Context, refs []graph.Ref) ([]*resolve.Node, error) {
	nodes, others := w.split(refs)
	found, err := w.stored.Nodes(ctx, others)
	return append(nodes, found...), err
}

func (w *written) NodesCalled(ctx context.Context, handles []string) ([]*resolve.Node, error) {
	found, err := w.stored.NodesCalled(ctx, handles)
	keyOf := func(node *resolve.Node) graph.Ref { return node.Ref }
	return overlaid(found, w.latest.Nodes, keyOf, handles, (*resolve.Node).Handles), err
}

func (w *written) Names(ctx context.Context, handles []string) ([]*resolve.Name, error) {
	found, err := w.stored.Names(ctx, handles)
	keyOf := func(name *resolve.Name) resolve.NameID { return name.NameID }
	return overlaid(found, w.latest.Names, keyOf, handles, (*resolve.Name).Handles), err
}

func (w *written) Edges(ctx context.Context, keys []resolve.EdgeKey) ([]*resolve.Edge, error) {
	found, err := w.stored.Edges(ctx, keys)
	foundBy := func(edge *resolve.Edge) []resolve.EdgeKey { return []resolve.EdgeKey{edge.EdgeKey} }
	return overlaid(found, w.latest.Edges, keyOfEdge, keys, foundBy), err
}

func (w *written) EdgesAt(ctx context.Context, refs []graph.Ref) ([]*resolve.Edge, error) {
	found, err := w.stored.EdgesAt(ctx, refs)
	ends := func(edge *resolve.Edge) []graph.Ref { return []graph.Ref{edge.From, edge.To} }
	return overlaid(found, w.latest.Edges, keyOfEdge, refs, ends), err
}

func keyOfEdge(edge *resolve.Edge) resolve.EdgeKey {
	return edge.EdgeKey
}
