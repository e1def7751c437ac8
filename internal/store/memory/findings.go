package memory

import (
	"context"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// Findings implements graph.Reader.
func (c *content) Findings(_ context.Context, limit int) (graph.Rows[graph.Finding], error) {
	var faults resolve.Faults
	var conflicts []*resolve.Node
	var undefined []int32
	for position, node := range c.nodes {
		if node.Claimed == nil {
			undefined = append(undefined, int32(position))
		} else if len(node.Shadowed) > 0 {
			conflicts = append(conflicts, node)
		}
	}
	first := graph.Page{Limit: limit}
	faults.Conflicts = pageOf(conflicts, first, func(node *resolve.Node) *resolve.Node { return node })
	faults.Dangling = pageOf(undefined, first, c.dangling)
	unmatched := func(name *resolve.Name) resolve.Unmatched { return resolve.Unmatched{Name: name} }
	faults.Unmatched = pageOf(c.graph.Unmatched, first, unmatched)
	for _, input := range c.inputs {
		faults.Read.Rows = append(faults.Read.Rows, input.Findings...)
		faults.Read.Total += len(input.Findings)
		faults.FindUsers(input.Records)
	}
	return faults.Findings(limit), nil
}

func (c *content) dangling(node int32) resolve.Dangling {
	edges := slices.DeleteFunc(slices.Concat(c.outgoing.of(node), c.incoming.of(node)), func(edge int32) bool {
		return c.edges[edge].Relation() == graph.Calls
	})
	dangling := resolve.Dangling{Node: c.nodes[node]}
	if len(edges) > 0 {
		dangling.Edge = c.graph.Edge(c.edges[slices.Min(edges)])
	}
	return dangling
}
