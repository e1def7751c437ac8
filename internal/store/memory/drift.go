package memory

import (
	"cmp"
	"context"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Drift implements graph.Reader.
func (c *content) Drift(ctx context.Context, scope []graph.Ref, page graph.Page) (graph.Drift, error) {
	var drift graph.Drift
	var undeclared, unobserved []link
	for _, edge := range c.edgesIn(scope) {
		// An observed dependency, such as a database's on its host, needs no call to confirm it.
		expectsCalls := edge.Relation() == graph.DependsOn && edge.Evidence&graph.Observed == 0
		switch {
		case edge.From == edge.To, c.isPreProduction(edge):
		case edge.Relation() == graph.Calls && !c.declares(edge.From, edge.To):
			undeclared = append(undeclared, edge)
		case !expectsCalls || !c.nodes[edge.To].Callable() || c.joins(edge.From, graph.Calls, edge.To):
		case c.nodes[edge.From].TracedAs > 0:
			unobserved = append(unobserved, edge)
		default:
			drift.Unchecked++
		}
	}
	pair := func(edge link) graph.Pair { return graph.Pair{From: c.nodes[edge.From].Ref, To: c.nodes[edge.To].Ref} }
	drift.Undeclared, drift.Unobserved = pageOf(undeclared, page, pair), pageOf(unobserved, page, pair)
	if scope == nil {
		services := sets.Filter(c.graph.Unmatched, func(name *resolve.Name) bool { return name.Service })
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
	return sets.Map(sets.Sorted(positions), func(position int32) link { return c.edges[position] })
}

// declares reports whether the client depends on the server, or needs an API
// that the server is or provides.
func (c *content) declares(client, server int32) bool {
	return slices.ContainsFunc(c.outgoing.of(client), func(position int32) bool {
		edge := c.edges[position]
		needs := edge.Relation() == graph.DependsOn || edge.Relation() == graph.ConsumesAPI
		return needs && !c.isPreProduction(edge) && (edge.To == server || c.joins(server, graph.ProvidesAPI, edge.To))
	})
}

func (c *content) joins(from int32, relation graph.Relation, to int32) bool {
	position, found := c.edgeBetween(from, relation, to)
	return found && !c.isPreProduction(c.edges[position])
}

func (c *content) isPreProduction(edge link) bool {
	return edge.Labelled && c.graph.Edge(edge).IsPreProduction()
}

func (c *content) edgeBetween(from int32, relation graph.Relation, to int32) (position int32, found bool) {
	at, found := slices.BinarySearchFunc(c.outgoing.of(from), to, func(edge, to int32) int {
		return cmp.Or(cmp.Compare(c.edges[edge].Relation(), relation), cmp.Compare(c.edges[edge].To, to))
	})
	if found {
		position = c.outgoing.of(from)[at]
	}
	return position, found
}
