package analysis

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file holds the gaps about edges that may exist and that the graph lacks.

// NoteIfUntraced says when the telemetry has nothing on an entity that it could have.
func (q *Query) NoteIfUntraced(entity graph.Entity) {
	isUntraced := entity.Telemetry == nil && len(entity.Unattached()) == 0
	isService := entity.Ref.Is(graph.KindComponent) && !entity.IsLibrary()
	if isService && isUntraced && q.HasTelemetry() && q.Evidence&graph.Observed != 0 {
		q.Gapf("%s does not appear in the telemetry, so its calls are unknown.", entity.Ref)
	}
}

// noteContainerDependencies names dependencies on a system or a domain. They do not say
// which part is needed, so no walk crosses them.
func (q *Query) noteContainerDependencies(start Scope, walk graph.Walk, direction graph.Direction) {
	if !slices.ContainsFunc(q.Status.Sources, func(s graph.Source) bool { return s.ContainerDependencies > 0 }) {
		return
	}
	reached := RefsOfSteps(walk.Steps)
	if direction == graph.Dependencies {
		q.GapIfAny("Needed as a whole, so its parts and their needs were not followed: %s.",
			words.Some(sets.Filter(reached, IsContainer)))
		return
	}
	failed := walk.Steps
	if start.Ref.Is(graph.KindGroup) {
		failed = slices.Concat(failed, start.Parts)
	}
	systems := sets.Map(failed, func(step graph.Step) graph.Ref { return step.System })
	above := sets.Filter(q.Climb([]graph.Ref{start.Ref}, graph.PartOf).Above(start.Ref), IsContainer)
	edges := q.Edges(Into(sets.NonZero(append(systems, above...)), graph.DependsOn), graph.Page{Limit: mostInspected})
	counted := sets.Of(append(reached, start.Refs()...))
	var needs []string
	for _, edge := range edges.Rows {
		if !counted[edge.From] {
			needs = append(needs, Arrow(graph.Pair{From: edge.From, To: edge.To}))
		}
	}
	q.GapIfAny("Not counted, but may break too, as it depends on a whole system or domain with a failed part: %s.",
		words.SomeOf(needs, len(needs)+edges.Total-len(edges.Rows)))
}

// NoteShadowed names the sources whose definitions of an entity lost.
func (q *Query) NoteShadowed(entity graph.Entity) {
	if rivals := sets.Map(entity.Shadowed(), func(o graph.Origin) string { return o.Source }); len(rivals) > 0 {
		q.Gapf("%s is defined by more than one source, in conflict: the definition of source %s counts, "+
			"and not that of %s.", entity.Ref, entity.Origin.Source, words.Some(rivals))
	}
}

// NoteIfUndefined says what is unknown of an entity that is only referred to.
func (q *Query) NoteIfUndefined(entity graph.Entity) {
	switch {
	case entity.Defined:
	case len(entity.Workloads()) > 0:
		q.Gapf("%s runs in Kubernetes but is in no catalog, so only what its manifests show is known.", entity.Ref)
	default:
		q.Gapf("%s is not defined in any catalog, so its owner and what it declares are unknown.", entity.Ref)
	}
}

// NoteUnknowns names what a walk met that has no owner or no definition.
func (q *Query) NoteUnknowns(sums Summary, teams []TeamRow, details map[graph.Ref]graph.Entity) {
	if len(sums.unowned) > 0 {
		q.Gapf("No owner is declared for %s: %s. The owners tool falls back through system and domain.",
			words.Entities(len(sums.unowned)), words.Some(sums.unowned))
	}
	q.GapIfAny("Not defined in any catalog, so with no declared owner or needs: %s.", words.Some(sums.undefined))
	var undefined []graph.Ref
	for _, team := range teams {
		if !details[team.Ref].Defined {
			undefined = append(undefined, team.Ref)
		}
	}
	q.GapIfAny("Named as an owner but not defined, so with no known members or escalation: %s.", words.Some(undefined))
}

// UnknownServices returns the unmatched names that a walk would reach next.
func UnknownServices(entity graph.Entity, direction graph.Direction) []string {
	switch {
	case entity.Telemetry == nil:
		return nil
	case direction == graph.Dependents:
		return entity.Telemetry.UnknownCallers
	default:
		return entity.Telemetry.UnknownCallees
	}
}

// NoteBounds makes the answer incomplete if the walk left an entity unvisited.
func (q *Query) NoteBounds(walk graph.Walk) {
	if walk.OverDepth {
		q.Incompletef("The walk stopped after %s, and more entities lie beyond.", words.Counted(q.Depth, "hop", "hops"))
	}
	if walk.OverBudget {
		q.Incompletef("The walk stopped at its budget of %s, so every count is a lower bound.",
			words.Entities(q.Budget))
	}
}

// NoteUnseenEdges gives the basis, and says which edges a walk could not or did not follow.
func (q *Query) NoteUnseenEdges() {
	q.Basis = BasisOf(q.Status)
	if evidence := q.Evidence; evidence != graph.AnyEvidence {
		q.Gapf("Only edges with this evidence were followed: %s.", strings.Join(evidence.Names(), ", "))
	}
	if conflicts := q.Status.Counts.Conflicts; conflicts > 0 {
		q.Gapf("%s defined by more than one source, and what only a losing definition declares makes no edge; "+
			"catalog_status names them.", words.Counted(conflicts, "entity is", "entities are"))
	}
	if q.environments == nil {
		q.GapIfAny("No environment looks like production, so all were used: %s.", words.Some(environmentsOf(q.Status)))
	}
}
