package analysis

import (
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// suspects holds all that the alerts need.
type suspects map[graph.Ref]*Suspect

// RankSuspects ranks the likely causes of at least one alert. An entity may have several.
func (q *Query) RankSuspects(alerts []Alert, healthy []Scope) (found Ranking) {
	alerts = onePerEntity(alerts)
	isHealthy := map[graph.Ref]bool{}
	for _, each := range healthy {
		maps.Copy(isHealthy, sets.Of(each.Refs()))
	}
	for _, alert := range alerts {
		found.Alerts = append(found.Alerts, alert.Ref)
		delete(isHealthy, alert.Ref)
	}
	all := q.suspectsOf(alerts, healthy, isHealthy)
	for _, alert := range alerts {
		all.blameContainer(alert.Scope)
		all[alert.Ref].IsAlerting = true
	}
	q.blamePlaces(all, alerts, isHealthy)
	all.weighSizes(alerts)
	q.weighEvents(all, alerts)
	for _, ref := range slices.Sorted(maps.Keys(all)) {
		s := all[ref]
		s.Crossed = sets.Without(sets.NonZero(s.Crossed), s.Spared)
		switch {
		case s.IsAlerting:
			found.Suspects = append(found.Suspects, s)
			for _, explained := range s.Explains {
				if explained != ref && !slices.Contains(s.Outweighed, explained) {
					all[explained].Rivals++
				}
			}
		case isHealthy[ref]:
		case s.Incident != nil, s.Deploy != nil && s.isNextToAlert:
			found.Suspects = append(found.Suspects, s)
		case len(s.Explains) > 1, s.Deploy != nil:
			found.Shared = append(found.Shared, s)
		}
	}
	q.readSuppliers(slices.Concat(found.Suspects, found.Shared))
	// A silent API or message is as suspect, or as healthy, as its supplier.
	found.Shared = slices.DeleteFunc(found.Shared, func(s *Suspect) bool {
		return slices.ContainsFunc(s.Suppliers, func(ref graph.Ref) bool { return all[ref] != nil })
	})
	rank(found.Suspects)
	rank(found.Shared)
	found.formGroups()
	return found
}

// suspectsOf walks from each alert with an equal share of the budget. The healthy entities
// share a budget of their own, so that naming them hides no suspect.
func (q *Query) suspectsOf(alerts []Alert, healthy []Scope, isHealthy map[graph.Ref]bool) suspects {
	share, healthyShare := max(q.Budget/len(alerts), 1), max(q.Budget/max(len(healthy), len(alerts)), 1)
	healthyWalks := sets.Map(healthy, func(each Scope) graph.WalkQuery {
		return hardWalk(sets.Filter(each.Refs(), func(ref graph.Ref) bool { return isHealthy[ref] }), healthyShare)
	})
	q.prefetchNeeds(alerts, share, healthyWalks)

	all := suspects{}
	var cut []graph.Ref
	for _, alert := range alerts {
		walk, graded := q.gradedNeeds(alert.Scope, share)
		all.explain(alert.Scope, walk, graded, isHealthy)
		if isCut(walk) {
			cut = append(cut, alert.Ref)
		}
	}
	for i, query := range healthyWalks {
		walk := q.Walk(query)
		for _, step := range walk.Steps {
			if s := all[step.Ref]; s != nil {
				s.Spared = append(s.Spared, healthy[i].Ref)
			}
		}
		if isCut(walk) {
			q.Gapf("Not all that the healthy entities need was followed, so some may be missing from against.")
		}
	}
	if len(cut) > 0 {
		q.Incompletef("What these need was followed only for %d hops or %s each, their share of the budget, "+
			"so a cause may be missing or misplaced: %s.", graph.MaxDepth, words.Entities(share), words.Some(cut))
	}
	return all
}

// prefetchNeeds makes the walks in parallel, then reads at once what grading them asks for, and last
// makes in parallel the narrower walks that are still needed.
func (q *Query) prefetchNeeds(alerts []Alert, share int, others []graph.WalkQuery) {
	walks := sets.Map(others, func(query graph.WalkQuery) func(*Query) { return func(q *Query) { q.Walk(query) } })
	var gradings []func(*Query)
	users := make([][]graph.Ref, len(alerts))
	for i, alert := range alerts {
		walks = append(walks, func(q *Query) {
			q.Budget = share + len(alert.Parts)
			users[i] = usersToPrefetch(alert.Scope, q.WalkFrom(alert.Scope, graph.Dependencies), graph.Dependencies)
		})
		gradings = append(gradings, func(q *Query) { q.gradedNeeds(alert.Scope, share) })
	}
	q.Prefetch(walks...)
	q.Prefetch(func(q *Query) { q.Entities(sets.Sorted(slices.Concat(users...))...) })
	q.Prefetch(gradings...)
}

// gradedNeeds walks to at most a number of the entities that an alert needs.
func (q *Query) gradedNeeds(alert Scope, most int) (graph.Walk, Grades) {
	defer func(whole int) { q.Budget = whole }(q.Budget)
	q.Budget = most + len(alert.Parts)
	walk := q.WalkFrom(alert, graph.Dependencies)
	graded := q.GradesOf(alert, graph.Dependencies, walk)
	q.noteBeyond(q.WalkQuery(alert, graph.Dependencies), alert.steps(), walk)
	return walk, graded
}

// explain credits an alert to itself, to its parts and to all that they need.
func (all suspects) explain(alert Scope, walk graph.Walk, graded Grades, isHealthy map[graph.Ref]bool) {
	next := map[graph.Ref]graph.Ref{}
	for _, part := range alert.Parts {
		next[part.Ref] = alert.Ref
	}
	for i, step := range walk.Steps {
		next[step.Ref] = graded[i].Via
	}
	credit := func(step graph.Step, isHard bool) {
		if all[step.Ref] == nil {
			all[step.Ref] = &Suspect{Step: step}
		}
		s := all[step.Ref]
		s.Explains = append(s.Explains, alert.Ref)
		chain := []graph.Ref{step.Ref}
		for ref := next[step.Ref]; ref != ""; ref = next[ref] {
			if chain = append(chain, ref); isHealthy[ref] {
				s.Crossed = append(s.Crossed, ref)
			}
		}
		if s.hops += len(chain) - 1; len(chain) > len(s.Chain) {
			s.Chain = chain
		}
		if isHard {
			s.Hard++
			between := chain[min(1, len(chain)-1) : len(chain)-1]
			s.isNextToAlert = s.isNextToAlert || sets.All(between, graph.Ref.IsInterface)
		}
	}
	for _, step := range alert.steps() {
		credit(step, true)
	}
	for i, step := range walk.Steps {
		credit(step, graded[i].Impact == down)
	}
}

// blameContainer lets an alerting system or domain explain the alerts outside it that its parts do.
func (all suspects) blameContainer(whole Scope) {
	s, inside := all[whole.Ref], whole.Refs()
	for _, part := range whole.Parts {
		chain := all[part.Ref].Chain
		leadsOutside := !slices.Contains(inside, chain[len(chain)-1])
		if leadsOutside && len(chain) >= len(s.Chain) && !slices.Contains(chain, whole.Ref) {
			s.Chain = append([]graph.Ref{whole.Ref}, chain...)
		}
		for _, alert := range all[part.Ref].Explains {
			if !slices.Contains(inside, alert) && !slices.Contains(s.Explains, alert) {
				// The part knows how hard the chain is, and ranks first where it alerts too.
				s.Explains = append(s.Explains, alert)
			}
		}
	}
	slices.Sort(s.Explains)
}

func (q *Query) readSuppliers(among []*Suspect) {
	among = sets.Filter(among, func(s *Suspect) bool { return s.Ref.IsInterface() })
	refs := sets.Map(among, func(s *Suspect) graph.Ref { return s.Ref })
	edges := ByEnd(sets.Filter(q.AllEdges(Into(refs, graph.ProvidesAPI, graph.Sends, graph.Receives)), isSupplying))
	for _, s := range among {
		s.Suppliers = Starts(edges[s.Ref])
	}
}
