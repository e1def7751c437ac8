package draw

import (
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file reads the entities and edges that a map covers, within bounds that hold at any size.

const (
	mostEntities = 10_000
	mostEdges    = 60_000
	// mostNeighbours applies around one entity, where a hub's dependents have more edges than most.
	mostNeighbours = 4_000
)

// region is what a map covers, before any of it is grouped.
type region struct {
	focus graph.Ref
	// hasParts says that the near members are the parts of the focus.
	hasParts bool
	members  map[graph.Ref]memberInfo
	// sample, unless nil, holds the only members whose edges are read, and unread counts the entities that
	// are no members.
	sample []graph.Ref
	unread int
	// parent has no cycles. owner is known only of members that have no parent.
	parent, owner map[graph.Ref]graph.Ref
	edges         []graph.Edge
	// pagedOwner holds the owner of each member of a blast radius, and is nil in other views.
	pagedOwner map[graph.Ref]graph.Ref
}

type memberInfo struct {
	// far members are grouped before the others.
	far bool
	// depth and impact are those of a blast radius.
	depth  int
	impact analysis.Severity
}

// zone is 0 for a near member and 1 for a far one. Each zone has its own grouping.
func (p memberInfo) zone() int {
	if p.far {
		return 1
	}
	return 0
}

func (r *region) has(ref graph.Ref) bool {
	_, isMember := r.members[ref]
	return isMember
}

// containersOf lists the systems and domains that an entity is in, nearest first.
func (r *region) containersOf(ref graph.Ref) (containers []graph.Ref) {
	for ref = r.parent[ref]; ref != ""; ref = r.parent[ref] {
		if analysis.IsContainer(ref) {
			containers = append(containers, ref)
		}
	}
	return containers
}

// containerOf returns the nearest of them, or "".
func (r *region) containerOf(ref graph.Ref) graph.Ref {
	return append(r.containersOf(ref), "")[0]
}

// setParent prefers a system to a domain, and either to anything else.
func (r *region) setParent(part, whole graph.Ref) {
	for above := whole; above != ""; above = r.parent[above] {
		if above == part {
			return
		}
	}
	rank := func(ref graph.Ref) int { return slices.Index([]string{graph.KindDomain, graph.KindSystem}, ref.Kind()) }
	if known := r.parent[part]; known == "" ||
		known != r.focus && (whole == r.focus && analysis.IsContainer(whole) || rank(whole) > rank(known)) {
		r.parent[part] = whole
	}
}

func (m *Map) drawRegion(view string, gather func(*region)) error {
	m.setView(view)
	r := newRegion()
	gather(r)
	m.readEdgesOf(r)
	return m.drawGrouped(r)
}

func newRegion() *region {
	return &region{
		members: map[graph.Ref]memberInfo{}, parent: map[graph.Ref]graph.Ref{}, owner: map[graph.Ref]graph.Ref{},
	}
}

func (m *Map) edgesForMap(refs []graph.Ref, incoming bool, relations ...graph.Relation) []graph.Edge {
	limit := mostEdges
	if m.Extras.Atlas.Whole {
		limit = mostEdgesInFile
	}
	return m.edgesUpTo(limit, refs, incoming, relations)
}

func (m *Map) edgesUpTo(limit int, refs []graph.Ref, incoming bool, relations []graph.Relation) []graph.Edge {
	if len(refs) == 0 {
		return nil
	}
	query := graph.EdgeQuery{Refs: refs, Incoming: incoming, Relations: relations, Brief: true}
	edges := m.Edges(query, graph.Page{Limit: limit})
	if edges.Total > len(edges.Rows) {
		m.Incompletef("Only %d of %d edges were read, so lines may be missing and counts are lower bounds.",
			len(edges.Rows), edges.Total)
	}
	return edges.Rows
}

// readEdgesOf reads the edges among the members, and what the members are part of.
func (m *Map) readEdgesOf(r *region) {
	refs := r.sample
	if refs == nil {
		refs = slices.Sorted(maps.Keys(r.members))
	}
	relations := slices.Concat(graph.NeedRelations(), []graph.Relation{graph.Affects, graph.About})
	if slices.ContainsFunc(refs, analysis.IsPeople) {
		relations = append(relations, graph.OwnedBy, graph.MemberOf, graph.ChildOf)
	}
	if r.pagedOwner != nil && r.focus.IsPlace() {
		relations = append(relations, graph.RunsOn)
	}
	m.Prefetch(
		func(q *analysis.Query) { (&Map{Query: q, Extras: m.Extras}).edgesForMap(refs, false, relations...) },
		func(q *analysis.Query) { q.Climb(refs, graph.PartOf) },
	)
	edges := m.edgesForMap(refs, false, relations...)
	partOf := m.readParents(r, refs)
	r.edges = slices.DeleteFunc(append(edges, partOf...), func(edge graph.Edge) bool {
		return !r.has(edge.From) || !r.has(edge.To) && (r.unread == 0 || !isArchitecture(edge.To.Kind()))
	})
	unframed := sets.Filter(refs, func(ref graph.Ref) bool { return r.parent[ref] == "" || r.parent[ref] == r.focus })
	owners := m.edgesForMap(unframed, false, graph.OwnedBy)
	for _, edge := range owners {
		r.owner[edge.From] = edge.To
	}
}

// readParents climbs from the entities to their outermost domains.
func (m *Map) readParents(r *region, refs []graph.Ref) []graph.Edge {
	above := m.Climb(refs, graph.PartOf)
	for _, edge := range above.Edges {
		r.setParent(edge.From, edge.To)
	}
	return above.Edges
}
