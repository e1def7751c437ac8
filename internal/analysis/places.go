package analysis

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file says what the failure of nodes, zones and clusters does to the workloads on them.

// placesIn returns the nodes of a zone or a cluster.
func (q *Query) placesIn(place graph.Ref) []graph.Step {
	return sets.Filter(q.PartsOf(place), func(part graph.Step) bool { return part.Ref.IsPlace() })
}

// hostedOn returns, by grade, what has pods on the places, as the first steps of a walk.
func (q *Query) hostedOn(places []graph.Ref) map[Severity][]graph.Step {
	if len(places) == 0 || q.Evidence&graph.InCode == 0 {
		return nil
	}
	failed, hosted := sets.Of(places), map[Severity][]graph.Step{}
	var elsewhere []graph.Ref
	for _, entity := range q.EntitiesInOrder(slices.Compact(Starts(q.AllEdges(Into(places, graph.RunsOn))))) {
		impact, via := impactOn(q.placementsOf(entity), failed)
		if impact == ungraded {
			elsewhere = append(elsewhere, entity.Ref)
			continue
		}
		step := StepOf(entity)
		step.Depth, step.Via, step.Relation, step.Evidence = 1, via, graph.RunsOn, graph.InCode
		hosted[impact] = append(hosted[impact], step)
	}
	q.GapIfAny("Left out, as their pods there are of another environment: %s.", words.Some(elsewhere))
	return hosted
}

// placementsOf keeps to the query's environments: a pod in staging does not keep production up.
func (q *Query) placementsOf(entity graph.Entity) []graph.Placement {
	return sets.Filter(entity.Placements(), func(p graph.Placement) bool { return q.environments.Has(p.Environment) })
}

// impactOn grades an entity by its workloads, and returns a failed place that it runs on. It is down
// when a workload has no pod left and no other stands in for it.
func impactOn(placements []graph.Placement, failed map[graph.Ref]bool) (impact Severity, via graph.Ref) {
	var lost, left []graph.Placement
	for _, p := range placements {
		if at := slices.IndexFunc(p.RunsOn, func(place graph.Ref) bool { return failed[place] }); at >= 0 {
			impact, via = degraded, cmp.Or(via, p.RunsOn[at])
		}
		if slices.ContainsFunc(p.RunsOn, func(place graph.Ref) bool { return !failed[place] }) {
			left = append(left, p)
		} else {
			lost = append(lost, p)
		}
	}
	for _, p := range lost {
		if !slices.ContainsFunc(left, func(other graph.Placement) bool { return standsIn(other, p) }) {
			return down, p.RunsOn[0]
		}
	}
	return impact, via
}

// standsIn reports whether an entity still serves by one workload when it has lost another: the
// same in another cluster, one behind the same Service, or any that serves beside a job or a worker.
func standsIn(left, lost graph.Placement) bool {
	isJob := func(p graph.Placement) bool { return slices.Contains([]string{"Job", "CronJob", "ScaledJob"}, p.Kind) }
	switch {
	case graph.IsPreProduction(left.Environment) && left.Environment != lost.Environment:
		return false
	case isJob(left) || isJob(lost):
		return isJob(lost)
	default:
		return left.Name == lost.Name || len(lost.Addresses) == 0 && len(left.Addresses) > 0 ||
			shareAny(left.Addresses, lost.Addresses)
	}
}

// noteUnplaced says what may run on the failed places without the graph's knowing.
func (q *Query) noteUnplaced(places []graph.Ref) {
	clusters := RefsOf(q.FindFirst("kind", graph.KindCluster, mostInspected).Rows)
	if len(ofKinds(places, graph.KindNode, graph.KindZone)) == 0 {
		return
	}
	// Workloads run on a cluster itself where its pods are unknown.
	hasZone := len(ofKinds(places, graph.KindZone)) > 0
	partlyFailed := sets.Filter(sets.Without(clusters, places), func(cluster graph.Ref) bool {
		return hasZone || slices.ContainsFunc(places, func(p graph.Ref) bool { return p.Namespace() == cluster.Name() })
	})
	podless := q.Edges(Into(partlyFailed, graph.RunsOn), graph.Page{Limit: 1})
	if podless.Total > 0 || q.Status.Counts.Relations[graph.RunsOn] == 0 {
		q.Incompletef("Which workloads run on which nodes is not all known; add pods to what --kubernetes reads.")
	}
	if hasZone {
		q.noteUnzoned()
	}
}

func (q *Query) noteUnzoned() {
	tagged := RefsOf(q.Find(graph.FindQuery{
		Attribute: "tag", Value: graph.ZoneUnknown, Kind: graph.KindNode, Page: graph.Page{Limit: q.Budget},
	}).Rows)
	// Another source may know the zone.
	isToZone := func(edge graph.Edge) bool { return edge.To.Is(graph.KindZone) }
	zoned := Starts(sets.Filter(q.EveryEdge(OutOf(tagged, graph.PartOf)), isToZone))
	q.incompleteIfAny("The zone of these nodes is unknown, so they may have failed too: %s. "+
		"Add nodes to what --kubernetes reads.", words.Some(sets.Without(tagged, zoned)))
}
