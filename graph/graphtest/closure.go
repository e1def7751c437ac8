package graphtest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// leads says where a walk goes over an edge, if anywhere.
func leads(edge edgeKey, direction graph.Direction) (via, reached graph.Ref, crosses bool) {
	needy, needed := edge.From, edge.To
	switch edge.Relation {
	case graph.PartOf:
		return edge.To, edge.From, direction == graph.Parts
	case graph.ProvidesAPI:
		needy, needed = needed, needy
	case graph.Sends:
		if edge.To.Kind() == "event" {
			needy, needed = needed, needy
		}
	case graph.Receives:
		if edge.To.Kind() != "event" {
			needy, needed = needed, needy
		}
	case graph.DependsOn, graph.ConsumesAPI, graph.Calls:
	default:
		return "", "", false
	}
	if direction == graph.Dependencies {
		return needy, needed, true
	}
	return needed, needy, direction == graph.Dependents
}

// isSoft extends a mark from an API to those who declare that they provide it, and from a
// provider to its APIs, unless the entity itself declares that it depends on those.
func (d *Drawing) isSoft(dependent, dependency graph.Ref) bool {
	return slices.ContainsFunc(d.definitions[dependent].Entity.Soft, func(marked graph.Ref) bool {
		provider, api := marked, dependency
		if marked.Kind() == "api" {
			provider, api = dependency, marked
		}
		return marked == dependency ||
			d.declares(provider, graph.ProvidesAPI, api) && !d.declares(dependent, graph.DependsOn, dependency)
	})
}

func (d *Drawing) declares(from graph.Ref, relation graph.Relation, target graph.Ref) bool {
	return slices.ContainsFunc(d.definitions[from].References, func(reference graph.Reference) bool {
		return reference.Relation == relation && reference.Target == target && !reference.Inverse
	})
}

func (d *Drawing) callsOf(edge edgeKey) (calls []graph.Call) {
	for _, call := range d.calls {
		if edge.Relation == graph.Calls && call.Client == edge.From.Name() && call.Server == edge.To.Name() {
			calls = append(calls, call)
		}
	}
	return calls
}

func (d *Drawing) isQueued(edge edgeKey) bool {
	calls := d.callsOf(edge)
	return len(calls) > 0 && !slices.ContainsFunc(calls, func(call graph.Call) bool { return !call.Queued })
}

func (d *Drawing) skips(query graph.WalkQuery, edge edgeKey) bool {
	needy, needed, isNeed := leads(edge, graph.Dependencies)
	calls := d.callsOf(edge)
	isSelected := func(call graph.Call) bool {
		return call.Environment == "" || slices.Contains(query.Environments, call.Environment)
	}
	return len(calls) > 0 && query.Environments != nil && !slices.ContainsFunc(calls, isSelected) ||
		query.SkipEvents && d.isAsynchronous(edge) ||
		isNeed && query.SkipSoft && d.isSoft(needy, needed)
}

func (d *Drawing) isAsynchronous(edge edgeKey) bool {
	switch edge.Relation {
	case graph.ConsumesAPI:
		return edge.To.Kind() == "api" && d.definitions[edge.To].Entity.Type != ""
	case graph.Sends, graph.Receives, graph.DependsOn:
		return edge.To.Kind() == "event"
	default:
		return d.isQueued(edge)
	}
}

// closure improves each entity's step until none improves, and ignores all bounds.
func (d *Drawing) closure(query graph.WalkQuery) (levels [][]graph.Step) {
	best := map[graph.Ref]graph.Step{}
	for _, start := range query.From {
		best[start] = graph.Step{}
	}
	rank := func(step graph.Step) string {
		return fmt.Sprintf("%03d %s %03d", step.Depth, step.Via, step.Relation.Code())
	}
	for improved := true; improved; {
		improved = false
		for edge, evidence := range d.edges {
			via, ref, crosses := leads(edge, query.Direction)
			if before, known := best[via]; known && crosses && evidence&query.Evidence != 0 && !d.skips(query, edge) {
				step := graph.Step{Ref: ref, Depth: before.Depth + 1, Via: via}
				step.Relation, step.Evidence, step.Queued = edge.Relation, evidence, d.isQueued(edge)
				if held, known := best[ref]; !known || rank(step) < rank(held) {
					best[ref], improved = step, true
				}
			}
		}
	}
	for _, ref := range slices.Sorted(maps.Keys(best)) {
		if step := best[ref]; step.Depth > 0 {
			for len(levels) < step.Depth {
				levels = append(levels, nil)
			}
			levels[step.Depth-1] = append(levels[step.Depth-1], step)
		}
	}
	return levels
}

// Walk applies the bounds to the closure. A level that overruns the budget is
// returned whole, since the store may keep any of it.
func (d *Drawing) Walk(query graph.WalkQuery) (walk graph.Walk) {
	isGoal := func(step graph.Step) bool { return slices.Contains(query.Until, step.Ref) }
	for depth, level := range d.closure(query) {
		if walk.OverDepth = depth == query.Depth; walk.OverDepth {
			break
		}
		walk.Steps = append(walk.Steps, level...)
		walk.OverBudget = len(walk.Steps) > query.Budget
		if walk.OverBudget || slices.ContainsFunc(level, isGoal) {
			break
		}
	}
	return walk
}

// DependencyEvidence returns the evidence of the edge by which one entity needs another, or zero if there is none.
func (d *Drawing) DependencyEvidence(dependent graph.Ref, relation graph.Relation, needed graph.Ref) graph.Evidence {
	for edge, evidence := range d.edges {
		via, next, _ := leads(edge, graph.Dependencies)
		if via == dependent && next == needed && edge.Relation == relation {
			return evidence
		}
	}
	return 0
}
