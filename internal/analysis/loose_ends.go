package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file finds the loose ends that could change an answer, and no others.

// mostOpen bounds the entities that are read for their loose ends of one sort.
const mostOpen = 500

// visited is the starts of a walk, at depth zero, and then its steps.
type visited struct {
	steps []*graph.Step
	refs  map[graph.Ref]bool
}

func visitedBy(starts, steps []graph.Step) visited {
	size := len(starts) + len(steps)
	seen := visited{make([]*graph.Step, 0, size), make(map[graph.Ref]bool, size)}
	for _, start := range starts {
		start.Depth = 0
		seen.steps, seen.refs[start.Ref] = append(seen.steps, &start), true
	}
	for i := range steps {
		seen.steps, seen.refs[steps[i].Ref] = append(seen.steps, &steps[i]), true
	}
	return seen
}

func (v visited) has(ref graph.Ref) bool {
	return v.refs[ref]
}

// NoteDoubts says what the result of WalkFrom may lack, and what it left out.
func (q *Query) NoteDoubts(start Scope, walk graph.Walk, direction graph.Direction) {
	q.noteBeyond(q.WalkQuery(start, direction), start.steps(), walk)
	q.noteContainerDependencies(start, walk, direction)
}

// noteBeyond notes the loose ends and the other environments that lead out of a walk.
func (q *Query) noteBeyond(query graph.WalkQuery, starts []graph.Step, walk graph.Walk) {
	isLoose := func(step graph.Step) bool { return hasLooseEnds(&step, query.Direction) }
	mayBeOpen := len(q.Status.Counts.Open) > 0 && query.Direction == graph.Dependents
	if !mayBeOpen && len(q.otherEnvironments()) == 0 &&
		!slices.ContainsFunc(starts, isLoose) && !slices.ContainsFunc(walk.Steps, isLoose) {
		return
	}
	if walk.OverBudget && len(walk.Steps) > 0 {
		// Which entities a cut level holds is up to the store.
		query.Depth = walk.Steps[len(walk.Steps)-1].Depth - 1
		walk.Steps = sets.Filter(walk.Steps, func(step graph.Step) bool { return step.Depth <= query.Depth })
	}
	seen := visitedBy(starts, walk.Steps)
	q.noteLooseEnds(seen, query.Direction)
	q.noteOtherEnvironments(query, seen)
}

// NoteDoubtsAround says what a list of a scope's direct neighbours may lack, and what it left out.
func (q *Query) NoteDoubtsAround(start Scope) {
	q.NoteLooseEndsAt(start, graph.Dependents)
	q.NoteLooseEndsAt(start, graph.Dependencies)
	q.NoteEdgesElsewhere(start.Refs())
}

// NoteLooseEndsAt notes the loose ends that may hide a direct neighbour of a scope.
func (q *Query) NoteLooseEndsAt(start Scope, direction graph.Direction) {
	q.noteLooseEnds(visitedBy(start.steps(), nil), direction)
}

func hasLooseEnds(step *graph.Step, direction graph.Direction) bool {
	if direction == graph.Dependents {
		return step.HasLooseDependents
	}
	return step.HasLooseNeeds
}

func (q *Query) noteLooseEnds(seen visited, direction graph.Direction) {
	for _, end := range q.withoutDeadEndTwins(q.looseEndsOn(seen, direction), direction, seen) {
		q.addLooseEnd(end)
	}
	if direction == graph.Dependents {
		q.noteOpenEnds(seen)
	}
}

// looseEndsOn returns those that lead beyond what was seen: first the nearest, on the most critical entities.
func (q *Query) looseEndsOn(seen visited, direction graph.Direction) (all []graph.LooseEnd) {
	holders := sets.Filter(seen.steps, func(step *graph.Step) bool { return hasLooseEnds(step, direction) })
	slices.SortFunc(holders, CompareSteps)
	if len(holders) > mostInspected {
		q.Incompletef("Loose ends were read of only the nearest %d entities that have some.", mostInspected)
	}
	refs := sets.Map(sets.First(holders, mostInspected), func(step *graph.Step) graph.Ref { return step.Ref })
	for _, entity := range q.EntitiesInOrder(refs) {
		all = append(all, q.looseEndsOf(entity, direction, seen)...)
	}
	return all
}

func (q *Query) looseEndsOf(entity graph.Entity, direction graph.Direction, seen visited) []graph.LooseEnd {
	ends := sets.Filter(entity.LooseEnds(direction), func(end graph.LooseEnd) bool {
		targets := leadsTo(end, direction)
		return q.follows(end) && !end.Open.IsHost() && (targets == nil || !sets.All(targets, seen.has))
	})
	// One with candidates is likelier to be inside the company.
	slices.SortStableFunc(ends, func(a, b graph.LooseEnd) int {
		return trueFirst(len(a.Candidates) > 0, len(b.Candidates) > 0)
	})
	return ends
}

// withoutDeadEndTwins drops each undefined entity that may be a visited one under another
// name, but that would then lead to nothing new.
func (q *Query) withoutDeadEndTwins(ends []graph.LooseEnd, direction graph.Direction, seen visited) []graph.LooseEnd {
	isDeadEnd := map[graph.Ref]bool{}
	for _, end := range ends {
		if far := farSide(end, direction); end.Twin && far != "" {
			isDeadEnd[far] = true
		}
	}
	if len(isDeadEnd) == 0 || len(isDeadEnd) > mostInspected {
		return ends
	}
	twins := slices.Sorted(maps.Keys(isDeadEnd))
	next := q.Walk(graph.WalkQuery{From: twins, Direction: direction, Evidence: q.Evidence, Depth: 1, Budget: q.Budget})
	if next.OverBudget {
		return ends
	}
	for _, step := range next.Steps {
		isDeadEnd[step.Via] = isDeadEnd[step.Via] && seen.has(step.Ref)
	}
	isTwin := func(end graph.LooseEnd) bool { return end.Twin }
	for _, twin := range q.EntitiesInOrder(twins) {
		isDeadEnd[twin.Ref] = isDeadEnd[twin.Ref] && sets.All(q.looseEndsOf(twin, direction, seen), isTwin)
	}
	return slices.DeleteFunc(ends, func(e graph.LooseEnd) bool { return e.Twin && isDeadEnd[farSide(e, direction)] })
}

// farSide returns the entity that a walk would reach next by a loose end, or "" if that is the unknown side.
func farSide(end graph.LooseEnd, direction graph.Direction) graph.Ref {
	if direction == graph.Dependents {
		return end.From
	}
	return end.To
}

// follows reports whether walks would cross the edge that a loose end may stand for.
func (q *Query) follows(end graph.LooseEnd) bool {
	return q.environments.Has(end.Environment) && cmp.Or(end.Evidence, graph.AnyEvidence)&q.Evidence != 0
}

// leadsTo returns all that a loose end may lead to, or nil if that is not known.
func leadsTo(end graph.LooseEnd, direction graph.Direction) []graph.Ref {
	if far := farSide(end, direction); far != "" {
		return []graph.Ref{far}
	}
	if len(end.Candidates) > 0 && len(end.Candidates) < graph.MostCandidates && end.Open == "" {
		return end.Candidates
	}
	return nil
}

// looseEndKey is the same for one doubt, on whichever entity it was found.
type looseEndKey struct {
	from, to  graph.Ref
	name, why string
}

func keyOf(end graph.LooseEnd) looseEndKey {
	if end.Twin {
		return looseEndKey{from: cmp.Or(end.From, end.To), why: end.Why}
	}
	return looseEndKey{end.From, end.To, end.Name, end.Why}
}

func (n *Notes) addLooseEnd(end graph.LooseEnd) {
	if n.listed == nil {
		n.listed = map[looseEndKey]bool{}
		n.Incompletef("Entities may be missing, as ccg could not place what loose_ends lists.")
	}
	if key := keyOf(end); !n.listed[key] {
		n.listed[key], n.LooseEnds = true, append(n.LooseEnds, end)
	}
}

// noteOpenEnds counts the loose ends elsewhere that may mean any entity of a sort, where one was visited.
func (q *Query) noteOpenEnds(seen visited) {
	for _, sort := range slices.Sorted(maps.Keys(q.Status.Counts.Open)) {
		first := slices.IndexFunc(seen.steps, func(step *graph.Step) bool { return step.CouldBe(sort) })
		if first < 0 || sort.IsHost() && seen.steps[first].Depth > 0 {
			continue
		}
		holders := q.FindFirst(graph.OpenAttribute, string(sort), mostOpen)
		var needs []string
		for _, holder := range holders.Rows {
			for _, end := range holder.LooseEnds(graph.Dependencies) {
				switch {
				case end.Open != sort || !q.follows(end) || seen.has(end.From) || q.listed[keyOf(end)]:
				case sort.IsHost():
					q.addLooseEnd(end)
				default:
					needs = append(needs, fmt.Sprintf("%.60s of %s", end.Name, end.From))
				}
			}
		}
		needs = slices.Compact(needs)
		if total := len(needs) + holders.Total - len(holders.Rows); total > 0 {
			q.Incompletef("%s may mean any %s, such as %s, so dependents may be missing: %s. "+
				"The tool entity gives each one's fix.", words.Counted(total, "loose end", "loose ends"),
				sort, seen.steps[first].Ref, words.SomeOf(needs, total))
		}
	}
}
