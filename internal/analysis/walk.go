package analysis

import (
	"cmp"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Scope is an entity with, if it StandsForParts, all of them.
type Scope struct {
	graph.Entity
	Parts []graph.Step
}

// Refs lists the entity, and then its parts.
func (s Scope) Refs() []graph.Ref {
	return append([]graph.Ref{s.Ref}, RefsOfSteps(s.Parts)...)
}

// WithUnknownServices lists those of Refs that call, or are called by, a service that matches no entity.
func (s Scope) WithUnknownServices() []graph.Ref {
	hasSome := func(step graph.Step) bool { return step.HasUnknownCallers || step.HasUnknownCallees }
	return RefsOfSteps(sets.Filter(s.steps(), hasSome))
}

// steps describes the entity and its parts as a walk would.
func (s Scope) steps() []graph.Step {
	return append([]graph.Step{StepOf(s.Entity)}, s.Parts...)
}

// StandsForParts reports whether a question about an entity is one about its parts.
func StandsForParts(ref graph.Ref) bool {
	return IsContainer(ref) || ref.Is(graph.KindGroup)
}

// PartsOf returns all that is part of a system or a domain, directly or not, or that a group and its sub-teams own.
func (q *Query) PartsOf(whole graph.Ref) []graph.Step {
	if whole.Is(graph.KindGroup) {
		return q.partsOfTeam(whole)
	}
	walk := q.walkToParts([]graph.Ref{whole}, q.Budget)
	if isCut(walk) {
		q.Incompletef("%s has more parts than one walk visits; only %d were used.", whole, len(walk.Steps))
	}
	return walk.Steps
}

func (q *Query) walkToParts(wholes []graph.Ref, budget int) graph.Walk {
	return q.Walk(graph.WalkQuery{
		From: wholes, Direction: graph.Parts, Evidence: graph.AnyEvidence, Depth: graph.MaxDepth, Budget: budget,
	})
}

// isCut reports whether a bound left an entity unvisited.
func isCut(walk graph.Walk) bool {
	return walk.OverDepth || walk.OverBudget
}

// WalkQuery has the query's depth and evidence. Parts count against the budget.
func (q *Query) WalkQuery(start Scope, direction graph.Direction) graph.WalkQuery {
	return graph.WalkQuery{
		From: start.Refs(), Direction: direction, Evidence: q.Evidence, Depth: q.Depth,
		Budget: max(q.Budget-len(start.Parts), 0),
	}
}

// WalkFrom makes the walk of WalkQuery.
func (q *Query) WalkFrom(start Scope, direction graph.Direction) graph.Walk {
	return q.Walk(q.WalkQuery(start, direction))
}

// PrefetchReach reads together what a page of blast_radius or dependencies is likely to need after its walk.
// Only the reference of the start is known yet.
func (q *Query) PrefetchReach(start Scope, walk graph.Walk, direction graph.Direction, page graph.Page) {
	steps := []func(*Query){func(q *Query) {
		refs := append(withNamesakes(start.Ref), usersToPrefetch(start, walk, direction)...)
		for _, team := range PageOf(Summarize(start, walk).Teams, page).Rows {
			refs = append(refs, team.Ref)
			if direction == graph.Dependents && q.whyNotCritical(team.critical, team.critical.Depth <= 2) == "" {
				// It is most often the entity for which the team is paged.
				refs = append(refs, team.critical.Ref)
			}
		}
		q.Entities(refs...)
	}}
	if direction == graph.Dependents && len(q.Status.Counts.Open) > 0 && !walk.OverBudget {
		steps = append(steps, func(q *Query) { q.noteOpenEnds(visitedBy(nil, walk.Steps)) })
	}
	q.Prefetch(steps...)
}

// StepOf describes a walk's start as the walk describes what it reaches.
func StepOf(entity graph.Entity) graph.Step {
	telemetry := cmp.Or(entity.Telemetry, &graph.Telemetry{})
	return graph.Step{
		Ref: entity.Ref, Defined: entity.Defined, Tier: entity.Tier, Owner: entity.Owner, System: entity.System,
		PagerDuty: entity.PagerDuty, HasPagerKey: entity.HasPagerKey, Lifecycle: entity.Lifecycle,
		SoftForAll: entity.IsSoftForAll(), Exports: entity.Others != nil && len(entity.ExportsTo) > 0,
		Type: entity.Type, Traced: entity.Telemetry != nil, Deployed: len(entity.Workloads()) > 0,
		HasLooseNeeds:      len(entity.LooseEnds(graph.Dependencies)) > 0,
		HasLooseDependents: len(entity.LooseEnds(graph.Dependents)) > 0,
		MarksSoft:          entity.Soft != nil, IsAsyncAPI: entity.IsAsyncAPI(),
		HasUnknownCallers: len(telemetry.UnknownCallers) > 0, HasUnknownCallees: len(telemetry.UnknownCallees) > 0,
	}
}

// ScopeOf returns an entity with the parts that it stands for.
func (q *Query) ScopeOf(entity graph.Entity) Scope {
	if !StandsForParts(entity.Ref) {
		return Scope{Entity: entity}
	}
	return Scope{entity, q.PartsOf(entity.Ref)}
}
