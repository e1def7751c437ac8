package analysis

import (
	"cmp"

	"github.com/catalog-context-graph/ccg/graph"
)

// Scope is an entity with, if it StandsForParts, all of them.
type Scope struct {
	graph.Entity
	Parts []graph.Step
}

// Refs lists the entity, and then its parts.
func (s Scope) Refs() []graph.Ref {
	refs := []graph.Ref{s.Ref}
	for _, part := range s.Parts {
		refs = append(refs, part.Ref)
	}
	return refs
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
func (q *Query) PartsOf(whole graph.Ref) ([]graph.Step, error) {
	if whole.Is(graph.KindGroup) {
		return q.partsOfTeam(whole)
	}
	walk, err := q.Reader.Walk(q.Ctx, graph.WalkQuery{
		From: []graph.Ref{whole}, Direction: graph.Parts, Evidence: graph.AnyEvidence, Depth: graph.MaxDepth, Budget: q.Budget,
	})
	if walk.OverDepth || walk.OverBudget {
		q.Incompletef("%s has more parts than one walk visits; only %d were used.", whole, len(walk.Steps))
	}
	return walk.Steps, err
}

// WalkQuery has the query's depth and evidence. Parts count against the budget.
func (q *Query) WalkQuery(start Scope, direction graph.Direction) graph.WalkQuery {
	return graph.WalkQuery{
		From: start.Refs(), Direction: direction, Evidence: q.Evidence, Depth: q.Depth, Budget: max(q.Budget-len(start.Parts), 0),
	}
}

// WalkFrom walks until it reaches one of until, or to the end.
func (q *Query) WalkFrom(start Scope, direction graph.Direction, until []graph.Ref) (graph.Walk, error) {
	query := q.WalkQuery(start, direction)
	query.Until = until
	return q.Reader.Walk(q.Ctx, query)
}

// StepOf describes a walk's start as the walk describes what it reaches.
func StepOf(entity graph.Entity) graph.Step {
	telemetry := cmp.Or(entity.Telemetry, &graph.Telemetry{})
	return graph.Step{
		Ref: entity.Ref, Defined: entity.Defined, Tier: entity.Tier, Owner: entity.Owner, System: entity.System,
		PagerDuty: entity.PagerDuty, HasPagerKey: entity.HasPagerKey, Lifecycle: entity.Lifecycle,
		SoftForAll: entity.IsSoftForAll(), Exports: entity.Others != nil && len(entity.ExportsTo) > 0,
		Type: entity.Type, Traced: entity.Telemetry != nil, Deployed: len(entity.Workloads()) > 0,
		HasLooseNeeds: len(entity.LooseEnds(graph.Dependencies)) > 0, HasLooseDependents: len(entity.LooseEnds(graph.Dependents)) > 0,
		MarksSoft: entity.Soft != nil, IsAsyncAPI: entity.IsAsyncAPI(),
		HasUnknownCallers: len(telemetry.UnknownCallers) > 0, HasUnknownCallees: len(telemetry.UnknownCallees) > 0,
	}
}
