package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// mostServices bounds the services whose needs are weighed one by one.
const mostServices = 500

// WeakPoint is an entity that services cannot do without, with its weaknesses.
type WeakPoint struct {
	Ref        graph.Ref   `json:"ref"`
	Points     int         `json:"points"`
	Weaknesses []string    `json:"weaknesses" share:"metadata"`
	NeededBy   int         `json:"needed_by"`
	Depth      int         `json:"depth"`
	Dependent  graph.Ref   `json:"dependent,omitempty"`
	Tier       *int        `json:"tier,omitempty"`
	Owner      graph.Ref   `json:"owner,omitempty"`
	Why        string      `json:"why" share:"metadata"`
	Cycle      []graph.Ref `json:"cycle,omitempty"`

	// mostCritical is the first service that needs it.
	mostCritical *graph.Entity
	inCycle      bool
}

// servicesOf returns the scope's services, most critical first, and how many count as critical.
func (q *Query) servicesOf(start Scope) (services []graph.Ref, critical int) {
	if !StandsForParts(start.Ref) {
		return []graph.Ref{start.Ref}, 1
	}
	parts := sets.Filter(start.Parts, func(part graph.Step) bool { return part.Ref.Is(graph.KindComponent) })
	slices.SortFunc(parts, func(a, b graph.Step) int {
		return cmp.Or(CompareTiers(a.Tier, b.Tier), cmp.Compare(a.Ref, b.Ref))
	})
	if len(parts) > mostServices {
		q.Incompletef("%s has %d services, and only the %d most critical were weighed.",
			start.Ref, len(parts), mostServices)
	}
	for _, part := range sets.First(parts, mostServices) {
		if services = append(services, part.Ref); part.Tier != nil && *part.Tier <= 1 {
			critical++
		}
	}
	switch {
	case len(services) == 0:
		q.Gapf("No component belongs to %s, so there is nothing to weigh.", start.Ref)
	case critical == 0:
		q.Gapf("%s has no service of tier 0 or 1, so all its services were taken as critical.", start.Ref)
	}
	return services, cmp.Or(critical, len(services))
}

// markCycles passes over a service that only uses its own API.
func markCycles(needs hardNeeds, points []WeakPoint) {
	component, membersOf := StronglyConnected(needs.next), map[int][]int{}
	within := make([][]int, len(needs.next))
	for node, next := range needs.next {
		membersOf[component[node]] = append(membersOf[component[node]], node)
		within[node] = slices.DeleteFunc(slices.Clone(next), func(to int) bool {
			return component[to] != component[node] ||
				needs.Entities[to].Ref.IsInterface() && slices.Equal(needs.next[to], []int{node})
		})
	}
	isInterface := func(node int) bool { return needs.Entities[node].Ref.IsInterface() }
	for _, members := range membersOf {
		if others := slices.DeleteFunc(slices.Clone(members), isInterface); len(others) > 1 {
			for _, member := range others {
				points[member].inCycle = true
			}
			cycle := ShortestCycle(within, members)
			if first := slices.IndexFunc(cycle, func(node int) bool { return !isInterface(node) }); first >= 0 {
				for _, node := range slices.Concat(cycle[first:], cycle[:first+1]) {
					points[cycle[first]].Cycle = append(points[cycle[first]].Cycle, needs.Entities[node].Ref)
				}
			}
		}
	}
}

// weigh takes the number of critical services other than the entity.
func (p *WeakPoint) weigh(entity graph.Entity, critical int, ownerIsDefined, hasRunbook bool) {
	p.Ref, p.Tier, p.Owner = entity.Ref, entity.Tier, entity.Owner
	var whys []string
	add := func(holds bool, weakness string, points int, why string) {
		if holds {
			p.Weaknesses, p.Points, whys = append(p.Weaknesses, weakness), p.Points+points, append(whys, why)
		}
	}
	needed := p.NeededBy > 0
	add(needed && p.NeededBy == critical, "shared", 4, "its failure takes every critical service down")
	if first := p.mostCritical; first != nil && entity.Tier != nil && CompareTiers(first.Tier, entity.Tier) < 0 {
		add(true, "lower_tier", 3, fmt.Sprintf("%s of tier %d needs it", first.Ref, *first.Tier))
	}
	add(p.inCycle, "cycle", 3, "it is in a cycle")
	add(needed && entity.Owner == "", "no_owner", 2, "it has no owner")
	add(needed && entity.Owner != "" && !ownerIsDefined, "no_owner", 2, "its owner is not defined")
	add(needed && !hasRunbook && !entity.IsLibrary(), "no_runbook", 1, "it has no runbook")
	p.Why = strings.Join(whys, "; ")
}

// WeakPointsOf ranks what the services of a scope cannot do without, and returns the critical services.
func (q *Query) WeakPointsOf(start Scope) ([]WeakPoint, []graph.Ref) {
	services, critical := q.servicesOf(start)
	needs := q.hardNeedsOf(services)
	points, owners := make([]WeakPoint, len(needs.Entities)), map[graph.Ref]bool{}
	for service := range services {
		needs.eachNeedOf(service, func(needed, via, depth int) {
			point := &points[needed]
			point.mostCritical = cmp.Or(point.mostCritical, &needs.Entities[service])
			if point.Depth == 0 || depth < point.Depth {
				point.Depth, point.Dependent = depth, needs.Entities[via].Ref
			}
			if service < critical {
				point.NeededBy, owners[needs.Entities[needed].Owner] = point.NeededBy+1, true
			}
		})
	}
	markCycles(needs, points)
	delete(owners, "")
	teams, runbooks := q.Entities(slices.Sorted(maps.Keys(owners))...), q.RunbooksOf(needs.Entities...)
	var untiered []graph.Ref
	for i, entity := range needs.Entities {
		if entity.Ref.IsInterface() && len(needs.next[i]) > 0 {
			continue
		}
		others := critical
		if i < critical {
			others--
		}
		points[i].weigh(entity, others, teams[entity.Owner].Defined, runbooks[entity.Ref].Exist())
		if points[i].NeededBy > 0 && entity.Tier == nil {
			untiered = append(untiered, entity.Ref)
		}
	}
	points = slices.DeleteFunc(points, func(point WeakPoint) bool { return point.Points == 0 })
	slices.SortFunc(points, func(a, b WeakPoint) int {
		return cmp.Or(b.Points-a.Points, b.NeededBy-a.NeededBy, a.Depth-b.Depth, cmp.Compare(a.Ref, b.Ref))
	})
	q.NoteIfUndefined(start.Entity)
	q.NoteIfNoTiers()
	q.GapIfAny("These are needed and have no tier, so they may be of a lower one: %s.", words.Some(untiered))
	isUnmarked := func(entity graph.Entity) bool { return entity.Soft == nil && !entity.Ref.IsInterface() }
	if slices.ContainsFunc(needs.Entities, isUnmarked) && len(points) > 0 {
		q.Gapf("A dependency counts as hard unless the catalog marks it soft.")
	}
	q.NoteUnmatchedMarks(needs.Entities...)
	return points, services[:critical]
}
