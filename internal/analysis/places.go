package analysis

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file says what the failure of nodes, zones and clusters does to the workloads on them.

// PlacesIn returns the nodes of a zone or a cluster.
func (q *Query) PlacesIn(place graph.Ref) ([]graph.Step, error) {
	parts, err := q.PartsOf(place)
	return slices.DeleteFunc(parts, func(part graph.Step) bool { return !part.Ref.IsPlace() }), err
}

// hostedOn returns, by grade, what has pods on the places, as the first steps of a walk.
func (q *Query) hostedOn(places []graph.Ref) (map[Severity][]graph.Step, error) {
	if len(places) == 0 || q.Evidence&graph.InCode == 0 {
		return nil, nil
	}
	edges, err := q.AllEdges(graph.EdgeQuery{Refs: places, Incoming: true, Relations: []graph.Relation{graph.RunsOn}})
	if err != nil {
		return nil, err
	}
	edges = slices.CompactFunc(edges, func(a, b graph.Edge) bool { return a.From == b.From })
	refs := make([]graph.Ref, len(edges))
	for i, edge := range edges {
		refs[i] = edge.From
	}
	entities, err := q.EntitiesInOrder(refs)
	failed := map[graph.Ref]bool{}
	for _, place := range places {
		failed[place] = true
	}
	hosted := map[Severity][]graph.Step{}
	var elsewhere []graph.Ref
	for _, entity := range entities {
		impact, via := impactOn(q.placementsOf(entity), failed)
		if impact == ungraded {
			elsewhere = append(elsewhere, entity.Ref)
			continue
		}
		step := StepOf(entity)
		step.Depth, step.Via, step.Relation, step.Evidence = 1, via, graph.RunsOn, graph.InCode
		hosted[impact] = append(hosted[impact], step)
	}
	if len(elsewhere) > 0 {
		q.Gapf("Left out, as their pods there are of another environment: %s.", words.Some(elsewhere))
	}
	return hosted, err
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
			slices.ContainsFunc(lost.Addresses, func(address string) bool { return slices.Contains(left.Addresses, address) })
	}
}

// noteUnplaced says what may run on the failed places without the graph's knowing.
func (q *Query) noteUnplaced(places []graph.Ref) error {
	clusters, err := q.Reader.Find(q.Ctx, graph.FindQuery{
		Attribute: "kind", Value: graph.KindCluster, Page: graph.Page{Limit: MostInspected},
	})
	if err != nil || !slices.ContainsFunc(places, func(place graph.Ref) bool { return !place.Is(graph.KindCluster) }) {
		return err
	}
	// Workloads run on a cluster itself where its pods are unknown.
	isFailed := func(ref graph.Ref) bool { return slices.Contains(places, ref) }
	hasFailedNode := func(cluster graph.Ref) bool {
		return slices.ContainsFunc(places, func(place graph.Ref) bool {
			return place.Is(graph.KindZone) || place.Namespace() == cluster.Name()
		})
	}
	podless, err := q.Reader.Edges(q.Ctx, graph.EdgeQuery{
		Refs:     slices.DeleteFunc(RefsOf(clusters.Rows), func(ref graph.Ref) bool { return isFailed(ref) || !hasFailedNode(ref) }),
		Incoming: true, Relations: []graph.Relation{graph.RunsOn}, Page: graph.Page{Limit: 1},
	})
	if podless.Total > 0 || q.Status.Counts.Relations[graph.RunsOn] == 0 {
		q.Incompletef("Which workloads run on which nodes is not all known; add pods to what --kubernetes reads.")
	}
	if err != nil || !slices.ContainsFunc(places, func(place graph.Ref) bool { return place.Is(graph.KindZone) }) {
		return err
	}
	return q.noteUnzoned()
}

func (q *Query) noteUnzoned() error {
	tagged, err := q.Reader.Find(q.Ctx, graph.FindQuery{
		Attribute: "tag", Value: graph.ZoneUnknown, Kind: graph.KindNode, Page: graph.Page{Limit: q.Budget},
	})
	if err != nil {
		return err
	}
	// Another source may know the zone.
	edges, err := q.EveryEdge(graph.EdgeQuery{Refs: RefsOf(tagged.Rows), Relations: []graph.Relation{graph.PartOf}})
	zoned := map[graph.Ref]bool{}
	for _, edge := range edges {
		zoned[edge.From] = zoned[edge.From] || edge.To.Is(graph.KindZone)
	}
	if unzoned := slices.DeleteFunc(RefsOf(tagged.Rows), func(node graph.Ref) bool { return zoned[node] }); len(unzoned) > 0 {
		q.Incompletef("The zone of these nodes is unknown, so they may have failed too: %s. Add nodes to what --kubernetes reads.",
			words.Some(unzoned))
	}
	return err
}
