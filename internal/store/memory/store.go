// Package memory is the store that needs no database: an immutable graph that
// is resolved from the inputs.
package memory

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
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
	digest resolve.Digest
	graph  *resolve.Graph
	// nodes and edges are the graph's. outgoing and incoming index the edges by node.
	nodes              []*resolve.Node
	edges              []link
	outgoing, incoming adjacency

	// The look-up indexes are built on first use, since most commands need none.
	byAttribute map[string]func() map[string][]int32
	words       func() []words
	apiClaims   func() map[graph.Ref][]*graph.Definition
	// withOpenEnds holds, by position, the entities that were found by graph.OpenAttribute.
	withOpenEnds sync.Map
}

type link = resolve.Link

// New resolves the inputs, which have distinct source names.
func New(inputs ...resolve.Input) *Store {
	var digest resolve.Digest
	var digesting sync.WaitGroup
	digesting.Go(func() { digest = resolve.Revision(inputs) })
	store := WithoutRevision(inputs...)
	digesting.Wait()
	store.setRevision(digest)
	return store
}

// WithoutRevision is New for a command that shows no revision, as computing
// that costs as much as resolving. The store cannot be reloaded.
func WithoutRevision(inputs ...resolve.Input) *Store {
	byName := func(a, b resolve.Input) int { return cmp.Compare(a.Source.Name, b.Source.Name) }
	inputs = slices.SortedFunc(slices.Values(inputs), byName)
	return storeOf(inputs, resolve.Whole(inputs))
}

func (s *Store) setRevision(digest resolve.Digest) {
	s.digest, s.status.Revision = digest, digest.String()
}

func storeOf(inputs []resolve.Input, resolved *resolve.Graph) *Store {
	c := &content{inputs: inputs, graph: resolved, nodes: resolved.Nodes, edges: resolved.Links}
	c.outgoing = newAdjacency(len(c.nodes), c.edges, func(edge link) int32 { return edge.From })
	c.incoming = newAdjacency(len(c.nodes), c.edges, func(edge link) int32 { return edge.To })
	c.indexLazily()
	status := graph.Status{Store: "memory", HistoryFrom: time.Now().UTC(), Counts: resolved.Counts}
	for _, input := range inputs {
		status.Sources = append(status.Sources, input.Source)
	}
	return &Store{content: c, status: status}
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
	isMembership := func(edge int32) bool { return c.edges[edge].Relation() == graph.MemberOf }
	for _, position := range c.positionsOf(refs) {
		entity := c.nodes[position].Entity()
		entity.HasMembers = entity.Ref.Is(graph.KindGroup) && slices.ContainsFunc(c.incoming.of(position), isMembership)
		entities[entity.Ref] = entity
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
			wanted := len(query.Relations) == 0 || slices.Contains(query.Relations, c.edges[edge].Relation())
			if wanted && query.Environments.Admit(c.graph.Environments[edge]) {
				found = append(found, edge)
			}
		}
	}
	slices.SortFunc(found, func(a, b int32) int {
		return cmp.Or(cmp.Compare(c.edges[a].Relation(), c.edges[b].Relation()), cmp.Compare(a, b))
	})
	public := func(edge int32) graph.Edge { return query.Trim(c.graph.Edge(c.edges[edge]).Public()) }
	return pageOf(found, query.Page, public), nil
}

// positionsOf returns the distinct positions of those refs that exist, ascending.
func (c *content) positionsOf(refs []graph.Ref) []int32 {
	positions := make([]int32, 0, len(refs))
	for _, ref := range refs {
		if position, exists := c.graph.Position(ref); exists {
			positions = append(positions, position)
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

func pageOf[T, Row any](all []T, page graph.Page, row func(T) Row) graph.Rows[Row] {
	rows := graph.Rows[Row]{Total: len(all)}
	for _, item := range sets.First(all[min(page.Offset, len(all)):], page.Limit) {
		rows.Rows = append(rows.Rows, row(item))
	}
	return rows
}
