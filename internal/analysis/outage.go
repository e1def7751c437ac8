package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// FailingWith returns an entity and what fails with it: the parts that it stands for, or a place's nodes.
func (q *Query) FailingWith(entity graph.Entity) Scope {
	if entity.Ref.Is(graph.KindZone, graph.KindCluster) {
		return Scope{entity, q.placesIn(entity.Ref)}
	}
	return q.ScopeOf(entity)
}

// Together returns the scope with others that fail at the same time among its parts.
func (s Scope) Together(others []Scope) Scope {
	seen := sets.Of(s.Refs())
	for _, other := range others {
		for _, step := range other.steps() {
			if !seen[step.Ref] {
				s.Parts, seen[step.Ref] = append(s.Parts, step), true
			}
		}
	}
	return s
}

// WithHosted adds to the graded walk from what failed all that runs on the places among it, and all
// that needs those. What needs a degraded entity is at most degraded.
func (q *Query) WithHosted(failed Scope, walk graph.Walk, graded Grades) (graph.Walk, Grades) {
	places := sets.Filter(failed.Refs(), graph.Ref.IsPlace)
	hosted := q.hostedOn(places)
	if slices.ContainsFunc(failed.steps(), func(step graph.Step) bool {
		return step.Ref.IsPlace() && step.Type == graph.PlaceType
	}) {
		q.noteUnplaced(places)
	}
	if len(hosted) == 0 {
		return walk, graded
	}
	all := outage{}
	for i, step := range walk.Steps {
		all.add(step, graded[i])
	}
	for _, impact := range []Severity{down, degraded} {
		further := q.spread(all, hosted[impact], impact)
		walk.OverBudget, walk.OverDepth = walk.OverBudget || further.OverBudget, walk.OverDepth || further.OverDepth
	}
	for _, ref := range failed.Refs() {
		delete(all, ref)
	}
	walk.Steps, graded = nil, nil
	for _, each := range slices.SortedFunc(maps.Values(all), func(a, b gradedStep) int {
		return cmp.Or(cmp.Compare(a.step.Depth, b.step.Depth), cmp.Compare(a.step.Ref, b.step.Ref))
	}) {
		if each.step.Depth > q.Depth {
			walk.OverDepth = true
			break
		}
		walk.Steps, graded = append(walk.Steps, each.step), append(graded, each.grade)
	}
	return walk, graded
}

// spread adds entities of one grade, a hop from the failure, and what needs them.
func (q *Query) spread(all outage, hosted []graph.Step, impact Severity) graph.Walk {
	if len(hosted) == 0 {
		return graph.Walk{}
	}
	from := Scope{Entity: q.Entities(hosted[0].Ref)[hosted[0].Ref], Parts: hosted[1:]}
	query := q.WalkQuery(from, graph.Dependents)
	query.Measured = query.Budget
	walk := q.Walk(query)
	graded := q.GradesOf(from, graph.Dependents, walk)
	for _, step := range hosted {
		all.add(step, Grade{Impact: impact, Via: step.Via})
	}
	for i, step := range walk.Steps {
		step.Depth++
		if graded[i].Impact < impact {
			graded[i] = Grade{Impact: impact, Via: graded[i].Via}
		}
		all.add(step, graded[i])
	}
	return walk
}

type gradedStep struct {
	step  graph.Step
	grade Grade
}

// outage merges walks: an entity has its least depth and its worst grade.
type outage map[graph.Ref]gradedStep

func (o outage) add(step graph.Step, grade Grade) {
	known, seen := o[step.Ref]
	if !seen || step.Depth < known.step.Depth {
		known.step = step
	}
	isSurer := grade.Impact == known.grade.Impact && known.grade.Assumed && !grade.Assumed
	if !seen || grade.Impact < known.grade.Impact || isSurer {
		known.grade = grade
	}
	o[step.Ref] = known
}
