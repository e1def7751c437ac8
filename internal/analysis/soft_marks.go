package analysis

import (
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// unmatchedMarks holds, for each entity that has any, the soft marks that match none of its dependencies.
// Such a mark may be a typo for any of them, so the entity has not said that the rest are hard.
type unmatchedMarks = map[graph.Ref][]graph.Ref

// unmatchedMarksOf agrees with lint's unused-soft: a mark also matches through an API and its provider.
func (q *Query) unmatchedMarksOf(entities []graph.Entity) unmatchedMarks {
	entities = sets.Filter(entities, func(e graph.Entity) bool { return len(e.Soft) > 0 && !e.Ref.IsInterface() })
	needs := OutOf(RefsOf(entities), graph.DependsOn, graph.ConsumesAPI, graph.Calls, graph.Sends, graph.Receives)
	needed := map[graph.Pair]bool{}
	for _, edge := range q.EveryEdge(needs) {
		needed[graph.Pair{From: edge.From, To: edge.To}] = true
	}
	unmatched := unmatchedMarks{}
	var open []graph.Ref
	for _, entity := range entities {
		for _, mark := range entity.WrittenSoft() {
			if !needed[graph.Pair{From: entity.Ref, To: mark}] {
				unmatched[entity.Ref], open = append(unmatched[entity.Ref], mark), append(open, mark)
			}
		}
	}
	open = sets.NonZero(open)
	provided := append(q.EveryEdge(OutOf(open, graph.ProvidesAPI)), q.EveryEdge(Into(open, graph.ProvidesAPI))...)
	otherEnds := map[graph.Ref][]graph.Ref{}
	for _, edge := range provided {
		otherEnds[edge.From] = append(otherEnds[edge.From], edge.To)
		otherEnds[edge.To] = append(otherEnds[edge.To], edge.From)
	}
	for ref, marks := range unmatched {
		isNeeded := func(other graph.Ref) bool { return needed[graph.Pair{From: ref, To: other}] }
		matches := func(mark graph.Ref) bool { return slices.ContainsFunc(otherEnds[mark], isNeeded) }
		if unmatched[ref] = slices.DeleteFunc(marks, matches); len(unmatched[ref]) == 0 {
			delete(unmatched, ref)
		}
	}
	return unmatched
}

// NoteUnmatchedMarks names, and returns by entity, the soft marks that match no dependency.
func (q *Query) NoteUnmatchedMarks(entities ...graph.Entity) map[graph.Ref][]graph.Ref {
	unmatched := q.unmatchedMarksOf(entities)
	var marks []string
	for _, ref := range slices.Sorted(maps.Keys(unmatched)) {
		for _, mark := range unmatched[ref] {
			marks = append(marks, string(ref)+" marks "+string(mark))
		}
	}
	q.GapIfAny("A soft mark matches no known dependency, so what it was meant for may be taken as hard: %s.",
		words.Some(marks))
	return unmatched
}
