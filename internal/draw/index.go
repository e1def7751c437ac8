package draw

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/diagram"
)

// indexedRegion is a region with its members in a list, so that trying one more grouping looks nothing up by name.
type indexedRegion struct {
	*region
	list []member
	// links holds the edges, but for those that frames show.
	links []link
	// boxes holds one of each box, by its key.
	boxes map[string]*diagram.Node
}

type member struct {
	ref graph.Ref
	memberInfo
	containers []graph.Ref
	// boxes holds its box at each granularity that was tried.
	boxes [byOutermostDomain + 1]*diagram.Node
}

// link is an edge between positions in the list. One to an entity that is no member ends just past the list.
type link struct {
	from, to int
	relation graph.Relation
	evidence graph.Evidence
}

func indexRegion(r *region) *indexedRegion {
	// An API or a message that is part of nothing goes with whoever provides or sends it.
	homes := map[graph.Ref]graph.Ref{}
	for _, edge := range r.edges {
		if (edge.Relation == graph.ProvidesAPI || edge.Relation == graph.Sends) && r.parent[edge.To] == "" &&
			r.parent[homes[edge.To]] == "" {
			homes[edge.To] = edge.From
		}
	}
	n := &indexedRegion{region: r, list: make([]member, 0, len(r.members)), boxes: map[string]*diagram.Node{}}
	positions, byParent := make(map[graph.Ref]int, len(r.members)), map[graph.Ref][]graph.Ref{}
	for ref, info := range r.members {
		home := cmp.Or(homes[ref], ref)
		containers, known := byParent[r.parent[home]]
		if !known {
			containers = r.containersOf(home)
			byParent[r.parent[home]] = containers
		}
		if analysis.IsContainer(ref) {
			containers = slices.Concat([]graph.Ref{ref}, containers)
		}
		positions[ref] = len(n.list)
		n.list = append(n.list, member{ref: ref, memberInfo: info, containers: containers})
	}
	for _, edge := range r.edges {
		to, isMember := positions[edge.To]
		if !isMember {
			to = len(n.list)
		}
		if edge.Relation != graph.PartOf || !analysis.IsContainer(edge.To) || r.parent[edge.From] != edge.To {
			n.links = append(n.links, link{positions[edge.From], to, edge.Relation, edge.Evidence})
		}
	}
	return n
}

// box returns the same pointer for all boxes of a key.
func (n *indexedRegion) box(box diagram.Node) *diagram.Node {
	known := n.boxes[box.Key()]
	if known == nil {
		known = new(box)
		n.boxes[box.Key()] = known
	}
	return known
}
