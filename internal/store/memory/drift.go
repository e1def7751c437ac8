package memory

import (
	"context"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// Drift implements graph.Reader.
func (c *content) Drift(ctx context.Context, scope []graph.Ref, page graph.Page) (graph.Drift, error) {
	var drift graph.Drift
	var undeclared, unobserved []link
	for _, edge := range c.edgesIn(scope) {
		switch {
		case edge.from == edge.to:
		case edge.Relation == graph.Calls && !c.declares(edge.from, edge.to):
			undeclared = append(undeclared, edge)
		case edge.Relation != graph.DependsOn || !c.nodes[edge.to].Callable() || c.joins(edge.from, graph.Calls, edge.to):
		case c.nodes[edge.from].TracedAs > 0:
			unobserved = append(unobserved, edge)
		default:
			drift.Unchecked++
		}
	}
	pair := func(edge link) graph.Pair { return graph.Pair{From: edge.From, To: edge.To} }
	drift.Undeclared, drift.Unobserved = pageOf(undeclared, page, pair), pageOf(unobserved, page, pair)
	if scope == nil {
		services := slices.DeleteFunc(slices.Clone(c.unmatched), func(name *resolve.Name) bool { return !name.Service })
		drift.UnknownServices = pageOf(services, page, func(name *resolve.Name) string { return name.Text })
	}
	return drift, ctx.Err()
}

// edgesIn returns the edges with an end in scope, or all for a nil scope, by key.
func (c *content) edgesIn(scope []graph.Ref) []link {
	if scope == nil {
		return c.edges
	}
	var positions []int32
	for _, node := range c.positionsOf(scope) {
		positions = append(append(positions, c.outgoing.of(node)...), c.incoming.of(node)...)
	}
	slices.Sort(positions)
	var edges []link
	for _, position := range slices.Compact(positions) {
		edges = append(edges, c.edges[position])
	}
	return edges
}

// declares reports whether the client depends on the server, or needs an API
// that the server is or provides.
func (c *content) declares(client, server int32) bool {
	return slices.ContainsFunc(c.outgoing.of(client), func(position int32) bool {
		edge := c.edges[position]
		needs := edge.Relation == graph.DependsOn || edge.Relation == graph.ConsumesAPI
		return needs && (edge.to == server || c.joins(server, graph.ProvidesAPI, edge.to))
	})
}

func (c *content) joins(from int32, relation graph.Relation, to int32) bool {
	key := resolve.EdgeKey{From: c.nodes[from].Ref, Relation: relation, To: c.nodes[to].Ref}
	_, found := slices.BinarySearchFunc(c.outgoing.of(from), key, func(edge int32, key resolve.EdgeKey) int { return c.edges[edge].Compare(key) })
	return found
}
