package draw

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// These bound what is read of a catalog that is too large to read whole.
const (
	mostContainersRanked = 2_000
	// The largest containers are taken until they have partsOfLargest direct parts, and at least fewestLargest of them.
	partsOfLargest = 1_000
	fewestLargest  = 8
	sampled        = 4_000
)

// isArchitecture is false for the kinds that describe a company's software and are none of it.
func isArchitecture(kind string) bool {
	return kind == graph.KindDataProduct || !slices.Contains(append(graph.KnowledgeKinds(), graph.KindGroup,
		graph.KindUser, graph.KindIncident, graph.KindLocation, "template"), kind)
}

func (m *Map) wholeCatalog(r *region) {
	kinds := slices.Concat([]string{graph.KindDomain, graph.KindSystem, graph.KindComponent, graph.KindResource,
		graph.KindAPI}, graph.MessageKinds())
	var others []string
	total := 0
	for _, kind := range slices.Sorted(maps.Keys(m.Status.Counts.Entities)) {
		onlyPlaces := m.hasOnlyPlaces(kind)
		if !isArchitecture(kind) || onlyPlaces {
			others = append(others, kind)
			continue
		}
		if total += m.Status.Counts.Entities[kind]; !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	if len(others) > 0 {
		m.Gapf("Entities of these kinds are drawn only as a focus or next to one: %s.",
			strings.Join(others, ", "))
	}
	maxEntities := m.maxEntities(mostEntities)
	if total > maxEntities {
		for _, kind := range []string{graph.KindDomain, graph.KindSystem} {
			if m.Status.Counts.Entities[kind] == 0 {
				continue
			}
			m.largestContainers(r, kind, total)
			if len(r.members) > 0 {
				return
			}
		}
	}
	for _, kind := range kinds {
		found := m.ofKind(kind, maxEntities-len(r.members))
		for _, entity := range found.Rows {
			r.members[entity.Ref] = memberInfo{}
		}
		r.unread += found.Total - len(found.Rows)
	}
	if r.unread > 0 {
		m.Incompletef("A map reads at most %d entities. The other %d are in one box, whose own edges were not read.",
			maxEntities, r.unread)
	}
}

// largestContainers takes the domains or systems that have the most direct parts, with
// all their parts. It takes nothing if none has a part.
func (m *Map) largestContainers(r *region, kind string, total int) {
	containers := m.ofKind(kind, mostContainersRanked)
	parts := m.edgesForMap(analysis.RefsOf(containers.Rows), true, graph.PartOf)
	if len(parts) == 0 {
		return
	}
	sizes := map[graph.Ref]int{}
	for _, edge := range parts {
		sizes[edge.To]++
	}
	var largest []graph.Ref
	taken := 0
	for _, ref := range largestFirst(sizes) {
		if len(largest) == mostBoxes-1 || len(largest) >= fewestLargest && taken >= partsOfLargest {
			break
		}
		largest, taken, r.members[ref] = append(largest, ref), taken+sizes[ref], memberInfo{}
	}
	walk := m.Walk(graph.WalkQuery{
		From: largest, Direction: graph.Parts, Evidence: graph.AnyEvidence, Depth: graph.MaxDepth, Budget: m.Budget,
	})
	r.sample = slices.Clone(largest)
	stride := len(walk.Steps)/sampled + 1
	for i, step := range walk.Steps {
		r.members[step.Ref] = memberInfo{}
		if r.setParent(step.Ref, step.Via); i%stride == 0 {
			r.sample = append(r.sample, step.Ref)
		}
	}
	r.unread = max(0, total-len(r.members))
	m.Incompletef("The catalog has %d entities to draw, more than a map reads. It covers the %d largest of %d %ss, "+
		"and the edges that leave %d of their %d entities, "+
		"so lines may be missing and their counts are lower bounds. The box of others holds the remaining %d. "+
		"Give a domain or a system as the focus for all of its edges.",
		total, len(largest), containers.Total, kind, len(r.sample), len(r.members), r.unread)
	if containers.Total > len(containers.Rows) {
		m.Incompletef("Only the first %d %ss, by reference, were compared for size.", len(containers.Rows), kind)
	}
	if walk.OverBudget {
		m.Incompletef("Counting their parts stopped at the budget of %s, so the sizes of boxes are lower bounds too.",
			words.Entities(m.Budget))
	}
}

func (m *Map) ofKind(kind string, limit int) graph.Rows[graph.Entity] {
	return m.Find(graph.FindQuery{Attribute: "kind", Value: kind, Page: graph.Page{Limit: limit}})
}

func largestFirst[K cmp.Ordered](sizes map[K]int) []K {
	return slices.SortedFunc(maps.Keys(sizes), func(a, b K) int {
		return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b))
	})
}

// hasOnlyPlaces reports whether all entities of a kind are Kubernetes' nodes, zones or clusters, and none a catalog's.
func (m *Map) hasOnlyPlaces(kind string) bool {
	if !graph.NewRef(kind, "", "").IsPlace() {
		return false
	}
	query := graph.FindQuery{Attribute: "type", Value: graph.PlaceType, Kind: kind, Page: graph.Page{Limit: 1}}
	found := m.Find(query)
	return found.Total == m.Status.Counts.Entities[kind]
}
