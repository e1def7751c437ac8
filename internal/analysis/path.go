package analysis

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// Hop is one edge of a path, by which From needs To.
type Hop struct {
	From     graph.Ref      `json:"from"`
	To       graph.Ref      `json:"to"`
	Relation graph.Relation `json:"relation"`
	Evidence graph.Evidence `json:"evidence"`
}

// Overlap reports whether two scopes have an entity in common.
func Overlap(a, b Scope) bool {
	isInA := sets.Of(a.Refs())
	return slices.ContainsFunc(b.Refs(), func(ref graph.Ref) bool { return isInA[ref] })
}

// NoteDeadEnds names where a walk that found no path ended for want of knowledge.
func (q *Query) NoteDeadEnds(from Scope, walk graph.Walk) {
	q.NoteIfUndefined(from.Entity)
	q.NoteIfUntraced(from.Entity)
	q.GapIfAny("A path may lead on through what is referred to but not defined: %s.",
		words.Some(Summarize(from, walk).undefined))
	q.NoteDoubts(from, walk, graph.Dependencies)
}

// ShortestPath returns nil hops, and the walk that looked, when it finds none.
func (q *Query) ShortestPath(from, to Scope) (hops []Hop, walk graph.Walk) {
	query := q.WalkQuery(from, graph.Dependencies)
	query.Until = sets.Sorted(to.Refs())
	walk = q.Walk(query)
	end := slices.IndexFunc(walk.Steps, func(step graph.Step) bool { return sets.Has(query.Until, step.Ref) })
	for _, step := range slices.Backward(walk.Steps[:end+1]) {
		if hops == nil || step.Ref == hops[len(hops)-1].From {
			hops = append(hops, Hop{step.Via, step.Ref, step.Relation, step.Evidence})
		}
	}
	slices.Reverse(hops)
	return hops, walk
}
