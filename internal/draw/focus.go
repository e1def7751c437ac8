package draw

import (
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
)

// This file finds the members of a map around a focus.

// addFocus makes members of the focus and its parts, and returns the most members that the map may have.
func (m *Map) addFocus(r *region, start analysis.Scope) (maxEntities int) {
	r.focus, r.hasParts = start.Ref, len(start.Parts) > 0
	maxEntities = m.maxEntities(mostNeighbours)
	if analysis.IsContainer(start.Ref) {
		maxEntities = m.maxEntities(mostEntities)
	}
	for _, ref := range start.Refs()[:min(len(start.Parts), maxEntities)+1] {
		r.members[ref] = memberInfo{}
	}
	return maxEntities
}

// neighboursOf takes all that is one hop from an entity, or what the parts of a system or a domain need and
// are needed by.
func (m *Map) neighboursOf(r *region, focus graph.Entity) {
	start := analysis.Scope{Entity: focus}
	if m.Budget = m.maxEntities(mostEntities); analysis.IsContainer(focus.Ref) {
		start.Parts = m.PartsOf(focus.Ref)
	}
	m.Budget = m.addFocus(r, start)
	if focus.Ref.Is(graph.KindDomain) {
		messages := m.MessagesScopedBy(focus.Ref.Name())
		for _, ref := range messages {
			if !r.has(ref) {
				r.members[ref], r.hasParts, start.Parts = memberInfo{}, true, append(start.Parts, graph.Step{Ref: ref})
			}
		}
	}
	limit, relations := 2*max(m.Budget, mostNeighbours), graph.Relations()
	if r.hasParts {
		limit, relations = mostEdges, graph.NeedRelations()
	}
	left := map[graph.Ref]bool{}
	for _, incoming := range []bool{false, true} {
		edges := m.edgesUpTo(limit, start.Refs(), incoming, relations)
		for _, edge := range edges {
			other := edge.To
			if incoming {
				other = edge.From
			}
			switch {
			case edge.Relation == graph.RunsOn && !incoming:
			case r.has(other), edge.Relation == graph.PartOf && !incoming && other == focus.System:
			case len(r.members) > m.Budget:
				left[other] = true
			default:
				// A hub has many dependents and few needs, so its dependents are grouped first.
				r.members[other] = memberInfo{far: incoming || r.hasParts}
			}
		}
	}
	if len(left) > 0 {
		m.Incompletef("A map reads at most %d entities, so %d or more neighbours are left out and counts are "+
			"lower bounds.", m.Budget, len(left))
	}
	m.NoteDoubtsAround(start)
}

// affectedBy gives the totals and teams of the whole blast radius, and makes members of the nearest entities.
func (m *Map) affectedBy(r *region, focus graph.Entity) {
	start := m.FailingWith(focus)
	walk := m.WalkFrom(start, graph.Dependents)
	graded := m.GradesOf(start, graph.Dependents, walk)
	walk, graded = m.WithHosted(start, walk, graded)
	maxEntities := m.addFocus(r, start)
	if len(start.Parts)+len(walk.Steps) > maxEntities {
		m.Incompletef("Only the nearest %d entities are drawn. The totals cover all.", maxEntities)
	}
	for i, step := range walk.Steps[:min(len(walk.Steps), max(0, maxEntities-len(start.Parts)))] {
		r.members[step.Ref] = memberInfo{far: step.Depth > 1 || r.hasParts, depth: step.Depth, impact: graded[i].Impact}
	}
	m.Set("total", len(walk.Steps))
	m.SetImpactCounts(graded)
	m.NoteBounds(walk)
	m.readOutage(r, start, walk, graded)
	m.NoteDoubts(start, walk, graph.Dependents)
}
