package memory

import (
	"context"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/history"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// Reloaded returns the store of new inputs, with this store's history and
// what the reload changed.
func (s *Store) Reloaded(inputs ...resolve.Input) *Store {
	next := New(inputs...)
	next.status.Stamp, next.status.HistoryFrom, next.updates = s.status.Stamp+1, s.status.HistoryFrom, s.updates

	update := graph.Update{Time: time.Now().UTC()}
	update.Changes, update.Dropped = history.Of(difference(s.content, next.content), history.MaxPerUpdate)
	if len(update.Changes) == 0 {
		return next
	}
	if len(inputs) == 1 {
		update.Source, update.Commit = inputs[0].Source.Name, inputs[0].Source.Commit
	}
	next.updates = slices.Concat([]graph.Update{update}, s.updates)
	weight := 0
	for i, update := range next.updates {
		if weight += history.Weight(update); weight > history.MaxWeight {
			next.updates, next.status.HistoryFrom = next.updates[:i], update.Time.Add(time.Millisecond)
			break
		}
	}
	return next
}

// Outdated returns the same graph, with the reason why it is not current.
func (s *Store) Outdated(reason string) *Store {
	next := *s
	next.status.Stamp, next.status.Outdated = s.status.Stamp+1, reason
	return &next
}

// History implements graph.Reader.
func (s *Store) History(_ context.Context, since time.Time) ([]graph.Update, error) {
	return slices.DeleteFunc(slices.Clone(s.updates), func(update graph.Update) bool { return update.Time.Before(since) }), nil
}

// difference pairs every node of two graphs, and lists the edges that only one has.
func difference(before, after *content) *resolve.Delta {
	var delta resolve.Delta
	for _, node := range before.nodes {
		delta.Nodes = append(delta.Nodes, resolve.Diff[resolve.Node]{Before: node, After: after.node(node.Ref)})
	}
	for _, node := range after.nodes {
		if before.node(node.Ref) == nil {
			delta.Nodes = append(delta.Nodes, resolve.Diff[resolve.Node]{After: node})
		}
	}
	for _, edge := range before.edges {
		if !after.has(edge.EdgeKey) {
			delta.Edges = append(delta.Edges, resolve.Diff[resolve.Edge]{Before: edge.Edge})
		}
	}
	for _, edge := range after.edges {
		if !before.has(edge.EdgeKey) {
			delta.Edges = append(delta.Edges, resolve.Diff[resolve.Edge]{After: edge.Edge})
		}
	}
	return &delta
}

func (c *content) node(ref graph.Ref) *resolve.Node {
	if position, exists := c.positions[ref]; exists {
		return c.nodes[position]
	}
	return nil
}

func (c *content) has(key resolve.EdgeKey) bool {
	from, fromExists := c.positions[key.From]
	to, toExists := c.positions[key.To]
	return fromExists && toExists && c.joins(from, key.Relation, to)
}
