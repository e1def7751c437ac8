package analysis

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

const maxLevelEdges = 60_000

// IsContainer reports whether an entity is a system or a domain.
func IsContainer(ref graph.Ref) bool {
	return ref.Is(graph.KindSystem, graph.KindDomain)
}

// IsPeople reports whether an entity is a group or a user.
func IsPeople(ref graph.Ref) bool {
	return ref.Is(graph.KindGroup, graph.KindUser)
}

// Hierarchy holds the edges that lead upwards from some entities.
type Hierarchy struct {
	// Edges are brief, and in the order of their levels.
	Edges   []graph.Edge
	parents map[graph.Ref][]graph.Ref
}

// Above returns an entity's ancestors, nearest first. A cycle ends where it closes.
func (h *Hierarchy) Above(ref graph.Ref) []graph.Ref {
	chain, seen := []graph.Ref{ref}, map[graph.Ref]bool{ref: true}
	for i := 0; i < len(chain); i++ {
		for _, parent := range h.parents[chain[i]] {
			if !seen[parent] {
				chain, seen[parent] = append(chain, parent), true
			}
		}
	}
	return chain[1:]
}

// Climb follows the relations from the entities to the top, with one read for each level.
func (q *Query) Climb(from []graph.Ref, relations ...graph.Relation) *Hierarchy {
	h := &Hierarchy{}
	q.climb(h, from, relations, nil)
	return h
}

// visitLevel sees a level of ancestors. It can add entities to the next, or end the climb.
type visitLevel func(level []graph.Ref) (also []graph.Ref, done bool)

func (q *Query) climb(h *Hierarchy, level []graph.Ref, relations []graph.Relation, visit visitLevel) {
	h.parents = map[graph.Ref][]graph.Ref{}
	seen := make(map[graph.Ref]bool, len(level))
	maxLevels := graph.MaxDepth
	if visit != nil {
		// What a visit adds, such as the owner of the outermost domain, has ancestors of its own.
		maxLevels *= 2
	}
	for depth := 0; ; depth++ {
		level = slices.DeleteFunc(slices.Clone(level), func(ref graph.Ref) (again bool) {
			again, seen[ref] = seen[ref], true
			return again
		})
		var next []graph.Ref
		done := len(level) == 0
		if !done && depth > 0 && visit != nil {
			next, done = visit(level)
		}
		if done {
			return
		}
		edges := q.Edges(OutOf(level, relations...), graph.Page{Limit: maxLevelEdges})
		if depth == maxLevels && edges.Total+len(next) > 0 || edges.Total > len(edges.Rows) {
			q.Incompletef("The hierarchy is deeper than %d levels or wider than %d edges, "+
				"and was not followed to its end.", maxLevels, maxLevelEdges)
			return
		}
		for _, edge := range edges.Rows {
			h.parents[edge.From], next = append(h.parents[edge.From], edge.To), append(next, edge.To)
		}
		h.Edges, level = append(h.Edges, edges.Rows...), next
	}
}
