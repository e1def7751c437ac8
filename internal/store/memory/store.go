// Package memory is the store that needs no database: an immutable graph that
// is resolved from the inputs in one go.
package memory

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// Store is a graph.Reader over one state of the inputs.
type Store struct {
	*content
	status  graph.Status
	updates []graph.Update
}

// content is the part of a store that never differs between its copies.
type content struct {
	inputs []resolve.Input
	// nodes is sorted by reference, so that comparing positions compares references.
	nodes     []*resolve.Node
	positions map[graph.Ref]int32
	// edges is sorted by key. outgoing and incoming index it by node.
	edges              []link
	outgoing, incoming adjacency
	unmatched          []*resolve.Name

	// The look-up indexes are built on first use, since most commands need none.
	byAttribute map[string]func() map[string][]int32
	words       func() []words
}

// link is an edge with what a walk needs of it at hand.
type link struct {
	*resolve.Edge
	from, to int32
	// relation is a position in graph.Relations.
	relation uint8
	evidence graph.Evidence
}

// New resolves the inputs, which have distinct source names.
func New(inputs ...resolve.Input) *Store {
	inputs = slices.SortedFunc(slices.Values(inputs), func(a, b resolve.Input) int { return cmp.Compare(a.Source.Name, b.Source.Name) })
	store := &Store{content: &content{inputs: inputs}, status: graph.Status{Store: "memory", HistoryFrom: time.Now().UTC()}}

	var digest resolve.Digest
	var digesting sync.WaitGroup
	digesting.Go(func() {
		for _, input := range inputs {
			_, all := resolve.Digests(input.Records)
			digest ^= all
		}
	})
	resolved := resolve.All(inputs)
	store.index(resolved)
	digesting.Wait()

	store.status.Revision, store.status.Counts = digest.String(), resolved.Count(graph.Counts{})
	for _, input := range inputs {
		store.status.Sources = append(store.status.Sources, input.Source)
	}
	return store
}

func (c *content) index(resolved *resolve.Delta) {
	c.nodes = make([]*resolve.Node, len(resolved.Nodes))
	for i, diff := range resolved.Nodes {
		c.nodes[i] = diff.After
	}
	slices.SortFunc(c.nodes, func(a, b *resolve.Node) int { return cmp.Compare(a.Ref, b.Ref) })
	c.positions = make(map[graph.Ref]int32, len(c.nodes))
	for i, node := range c.nodes {
		c.positions[node.Ref] = int32(i)
	}

	relations := graph.Relations()
	c.edges = make([]link, len(resolved.Edges))
	for i, diff := range resolved.Edges {
		edge := diff.After
		c.edges[i] = link{edge, c.positions[edge.From], c.positions[edge.To], uint8(slices.Index(relations, edge.Relation)), edge.Evidence()}
	}
	c.outgoing = newAdjacency(len(c.nodes), c.edges, func(edge link) int32 { return edge.from })
	c.incoming = newAdjacency(len(c.nodes), c.edges, func(edge link) int32 { return edge.to })

	for _, diff := range resolved.Names {
		if diff.After.Ref == "" {
			c.unmatched = append(c.unmatched, diff.After)
		}
	}
	slices.SortFunc(c.unmatched, func(a, b *resolve.Name) int { return cmp.Compare(a.Key(), b.Key()) })
	c.indexLazily()
}

// adjacency lists each node's edges, as ascending positions in content.edges.
type adjacency struct {
	starts, edges []int32
}

func newAdjacency(nodes int, edges []link, nodeOf func(link) int32) adjacency {
	a := adjacency{starts: make([]int32, nodes+1), edges: make([]int32, len(edges))}
	for _, edge := range edges {
		a.starts[nodeOf(edge)+1]++
	}
	for node := range nodes {
		a.starts[node+1] += a.starts[node]
	}
	next := slices.Clone(a.starts)
	for i, edge := range edges {
		a.edges[next[nodeOf(edge)]] = int32(i)
		next[nodeOf(edge)]++
	}
	return a
}

func (a adjacency) of(node int32) []int32 {
	return a.edges[a.starts[node]:a.starts[node+1]]
}

// Status implements graph.Reader.
func (s *Store) Status(context.Context) (graph.Status, error) {
	return s.status, nil
}

// Entities implements graph.Reader.
func (c *content) Entities(_ context.Context, refs []graph.Ref) (map[graph.Ref]graph.Entity, error) {
	entities := make(map[graph.Ref]graph.Entity, len(refs))
	for _, position := range c.positionsOf(refs) {
		entities[c.nodes[position].Ref] = c.nodes[position].Entity()
	}
	return entities, nil
}

// Edges implements graph.Reader.
func (c *content) Edges(_ context.Context, query graph.EdgeQuery) (graph.Rows[graph.Edge], error) {
	side := c.outgoing
	if query.Incoming {
		side = c.incoming
	}
	var found []int32
	for _, node := range c.positionsOf(query.Refs) {
		for _, edge := range side.of(node) {
			if len(query.Relations) == 0 || slices.Contains(query.Relations, c.edges[edge].Relation) {
				found = append(found, edge)
			}
		}
	}
	slices.SortFunc(found, func(a, b int32) int {
		return cmp.Or(cmp.Compare(c.edges[a].Relation, c.edges[b].Relation), cmp.Compare(a, b))
	})
	return pageOf(found, query.Page, func(edge int32) graph.Edge { return c.edges[edge].Public() }), nil
}

// positionsOf returns the distinct positions of those refs that exist, ascending.
func (c *content) positionsOf(refs []graph.Ref) []int32 {
	positions := make([]int32, 0, len(refs))
	for _, ref := range refs {
		if position, exists := c.positions[ref]; exists {
			positions = append(positions, position)
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

func pageOf[T, Row any](all []T, page graph.Page, row func(T) Row) graph.Rows[Row] {
	rows := graph.Rows[Row]{Total: len(all)}
	all = all[min(page.Offset, len(all)):]
	for _, item := range all[:min(page.Limit, len(all))] {
		rows.Rows = append(rows.Rows, row(item))
	}
	return rows
}
