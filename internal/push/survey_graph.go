package push

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// graphSurvey is the part of a survey that compares entities and edges.
type graphSurvey struct {
	*survey
	// unseenNodes and unseenEdges hold what is wanted, until it is found.
	unseenNodes map[graph.Ref]*resolve.Node
	unseenEdges map[[3]string]*resolve.Edge
	// ours holds the reference of each node that ccg wrote, by element id.
	ours map[string]graph.Ref
}

func (s *survey) compareGraph(ctx context.Context, stored any) {
	s.notes = newWritten().add(s.wanted).driftNotes()
	g := graphSurvey{
		survey: s, unseenNodes: map[graph.Ref]*resolve.Node{}, unseenEdges: map[[3]string]*resolve.Edge{},
		ours: map[string]graph.Ref{},
	}
	for _, diff := range s.wanted.Nodes {
		g.unseenNodes[diff.After.Ref] = diff.After
	}
	for _, diff := range s.wanted.Edges {
		edge := diff.After
		g.unseenEdges[[3]string{string(edge.From), edge.Relation.EdgeType(), string(edge.To)}] = edge
	}
	for node := range s.read(ctx, g.identify(shape.List(stored))) {
		g.compareNode(node)
		for edge := range shape.Rows(node.edges) {
			g.compareEdge(node, edge)
		}
	}
	for _, ref := range slices.Sorted(maps.Keys(g.unseenNodes)) {
		s.notef("%s is missing", ref)
		s.missing.Nodes = append(s.missing.Nodes, resolve.Diff[resolve.Node]{After: g.unseenNodes[ref]})
	}
	byKey := func(a, b *resolve.Edge) int { return a.Compare(b.EdgeKey) }
	for _, edge := range slices.SortedFunc(maps.Values(g.unseenEdges), byKey) {
		s.notef("the edge %s %s %s is missing", edge.From, edge.Relation.EdgeType(), edge.To)
		s.missing.Edges = append(s.missing.Edges, resolve.Diff[resolve.Edge]{After: edge})
	}
}

// identify finds ccg's nodes among the rows of repair_ids, and returns the ids of all rows. It recognises a node
// that has lost its label or ref by the ref in its ccgStep, so that the repair keeps what people added to it.
func (g *graphSurvey) identify(rows []any) (ids []any) {
	taken := map[graph.Ref]bool{}
	for _, row := range rows {
		fields := shape.Texts[graph.Ref](row)
		id, ref, written := string(fields[0]), fields[1], fields[2]
		if ref != "" && (g.unseenNodes[ref] != nil || ref == written) {
			g.ours[id], taken[ref] = ref, true
		}
		ids = append(ids, id)
	}
	for _, row := range rows {
		fields := shape.Texts[graph.Ref](row)
		id, written := string(fields[0]), fields[2]
		if g.ours[id] == "" && g.unseenNodes[written] != nil && !taken[written] {
			g.ours[id], taken[written] = written, true
		}
	}
	return ids
}

func (g *graphSurvey) compareNode(stored element) {
	ref, isEntity := g.ours[stored.id], slices.Contains(stored.labels, "Entity")
	node := g.unseenNodes[ref]
	delete(g.unseenNodes, ref)
	switch {
	case node != nil:
		wanted := shape.NodeProperties(node)
		for _, name := range driftProperties {
			wanted[name] = g.notes[ref][name]
		}
		g.compare(&g.properties, stored.id, string(ref), stored.properties, wanted)
		if label := labelOf(ref); !isEntity || !slices.Contains(stored.labels, label) {
			g.notef("%s lacks a label", ref)
			g.labels = append(g.labels, []any{stored.id, label})
		}
	case ref != "":
		g.notef("no claim names %s", ref)
		g.surplus = append(g.surplus, resolve.Diff[resolve.Node]{Before: &resolve.Node{Ref: ref}})
	case isEntity && stored.properties["ccgStep"] != nil:
		g.notef("the node %v has copies of ccg's properties", stored.properties["ref"])
		g.properties = append(g.properties, []any{stored.id, withoutOurs(stored.properties)})
	}
}

// compareEdge takes [id, type, id of the end, properties].
func (g *graphSurvey) compareEdge(from element, fields []any) {
	id, properties := fields[0], shape.Map(fields[3])
	key := [3]string{string(g.ours[from.id]), shape.Text(fields[1]), string(g.ours[shape.Text(fields[2])])}
	edge, what := g.unseenEdges[key], fmt.Sprintf("the edge %s %s %s", key[0], key[1], key[2])
	delete(g.unseenEdges, key)
	switch {
	case edge != nil:
		g.compare(&g.edges, id, what, properties, shape.EdgeProperties(edge))
	case key[0] != "" && key[2] != "":
		g.notef("%s is repeated, or no claim asserts it", what)
		g.edges = append(g.edges, []any{id, nil})
	default:
		g.notef("a %s edge from %v has copies of ccg's properties", key[1], from.properties["ref"])
		g.edges = append(g.edges, []any{id, withoutOurs(properties)})
	}
}
