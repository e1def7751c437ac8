package analysis

import (
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// blamePlaces lets a node, a zone or a cluster explain the alerts of what runs on it. One that is silent is
// a suspect only if it is a node with all the pods of several alerts, which nothing else explains together.
func (q *Query) blamePlaces(all suspects, alerts []Alert, isHealthy map[graph.Ref]bool) {
	for _, node := range q.EntitiesInOrder(q.sharedNodes(all, alerts)) {
		all[node.Ref] = &Suspect{Step: StepOf(node)}
	}
	for _, ref := range sets.Sorted(sets.Filter(slices.Collect(maps.Keys(all)), graph.Ref.IsPlace)) {
		q.blamePlace(all, all[ref], isHealthy)
	}
}

func (q *Query) blamePlace(all suspects, place *Suspect, isHealthy map[graph.Ref]bool) {
	nodes := q.placesIn(place.Ref)
	hosted := q.hostedOn(append(RefsOfSteps(nodes), place.Ref))
	for i, step := range slices.Concat(hosted[down], hosted[degraded], nodes) {
		isDown := i < len(hosted[down]) || step.Ref.IsPlace()
		if isDown && isHealthy[step.Ref] {
			place.Spared = append(place.Spared, step.Ref)
		}
		s := all[step.Ref]
		if s == nil {
			continue
		}
		further := sets.Without(s.Explains, place.Explains)
		place.Explains = append(place.Explains, further...)
		if isDown {
			place.Hard += len(further)
		}
		if len(s.Chain) >= len(place.Chain) {
			place.Chain = append([]graph.Ref{place.Ref}, s.Chain...)
		}
	}
	if slices.Sort(place.Explains); len(place.Explains) == 0 {
		delete(all, place.Ref)
	}
}

func (q *Query) sharedNodes(all suspects, alerts []Alert) (shared []graph.Ref) {
	// All that runs in a cluster of one node shares it.
	if q.Status.Counts.Entities[graph.KindNode] < 2 {
		return nil
	}
	confined := map[graph.Ref][]graph.Ref{}
	for _, alert := range alerts {
		var nodes []graph.Ref
		for _, placement := range q.placementsOf(alert.Entity) {
			nodes = append(nodes, placement.RunsOn...)
		}
		if nodes = sets.NonZero(nodes); len(nodes) == 1 && nodes[0].Is(graph.KindNode) && all[nodes[0]] == nil {
			confined[nodes[0]] = append(confined[nodes[0]], alert.Ref)
		}
	}
	for node, together := range confined {
		explainsAll := func(s *Suspect) bool { return len(sets.Without(together, s.Explains)) == 0 }
		if len(together) > 1 && !slices.ContainsFunc(slices.Collect(maps.Values(all)), explainsAll) {
			shared = append(shared, node)
		}
	}
	return shared
}
