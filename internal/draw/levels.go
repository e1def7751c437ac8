package draw

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/diagram"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// FullDetail is the level at which a design shows its messages and APIs.
const FullDetail = 3

// levelsOf returns a design as systems, as services, and in full.
func (m *Map) levelsOf(full diagram.Picture, r *region) []diagram.Picture {
	services := withMessagesAsEdges(full)
	clear(m.Extras.Contents)
	systems := asSystems(full, services, r, m.Extras.Contents)
	m.describe(systems)
	if hidden := len(full.Nodes) - len(services.Nodes); m.Level < FullDetail && hidden > 0 {
		m.Gapf("Messages and APIs between services are drawn as edges at this level; "+
			"level %d has their boxes, and every edge at them.", FullDetail)
	}
	return []diagram.Picture{withoutNulls(systems), withoutNulls(services), withoutNulls(full)}
}

// withMessagesAsEdges replaces each message or API that has both ends with edges between those ends.
func withMessagesAsEdges(full diagram.Picture) diagram.Picture {
	picture := diagram.Picture{Edges: slices.Clone(full.Edges)}
	for _, node := range full.Nodes {
		if node.Kind != graph.KindAPI && !node.Ref.IsMessage() {
			picture.Nodes = append(picture.Nodes, node)
			continue
		}
		var rest, starts, ends []diagram.Edge
		for _, edge := range picture.Edges {
			switch key := node.Key(); {
			case (edge.From == key) == (edge.To == key):
				rest = append(rest, edge)
			case edge.From == key:
				ends = append(ends, edge)
			case edge.Relation == graph.Receives || edge.Relation == graph.ProvidesAPI:
				edge.To = edge.From
				ends = append(ends, edge)
			default:
				starts = append(starts, edge)
			}
		}
		if len(starts) == 0 || len(ends) == 0 {
			picture.Nodes = append(picture.Nodes, node)
			continue
		}
		for _, start := range starts {
			for _, end := range ends {
				rest = append(rest, bridge(start, end, node))
			}
		}
		picture.Edges = slices.DeleteFunc(rest, func(edge diagram.Edge) bool { return edge.From == node.Key() })
	}
	picture.Groups = sets.Filter(full.Groups, func(group diagram.Group) bool {
		return slices.ContainsFunc(picture.Nodes, func(node diagram.Node) bool { return node.Group == group.ID })
	})
	return picture
}

// bridge joins two edges into one, with the evidence that both have, or else as inferred.
func bridge(start, end diagram.Edge, via diagram.Node) diagram.Edge {
	edge := diagram.Edge{
		From: start.From, To: end.To, Relation: start.Relation, Via: via.Ref, Label: via.Label,
		Proposed: start.Proposed || end.Proposed,
	}
	if !edge.Proposed {
		edge.Evidence = cmp.Or(start.Evidence&end.Evidence, graph.Inferred)
	}
	return edge
}

// asSystems makes one box of each of the design's groups, and of each system that has other resources.
// A box also counts its messages and APIs that have become edges.
func asSystems(
	full, services diagram.Picture, r *region, contents map[string]*diagram.Contents,
) (picture diagram.Picture) {
	keys, nodes := map[string]string{}, map[string]diagram.Node{}
	for _, node := range full.Nodes {
		box := node
		at := slices.IndexFunc(full.Groups, func(group diagram.Group) bool { return group.ID == node.Group })
		if at >= 0 {
			box = diagram.Node{ID: node.Group, Label: full.Groups[at].Label, Kind: "other"}
		} else if container := r.containerOf(node.Ref); container != "" && !analysis.IsContainer(node.Ref) {
			box = diagram.Node{Ref: container, Kind: container.Kind()}
		}
		key := box.Key()
		if known, exists := nodes[key]; exists {
			box = known
		}
		if key != node.Key() {
			if box.Count++; node.Missing {
				box.Unbuilt++
			}
			if contents[key] = cmp.Or(contents[key], &diagram.Contents{Members: []graph.Ref{}}); node.Ref != "" {
				contents[key].Members = append(contents[key].Members, node.Ref)
			}
		}
		keys[node.Key()], nodes[key] = key, box
	}
	for _, node := range services.Nodes {
		box := nodes[keys[node.Key()]]
		if box.Count > 0 && box.Unbuilt == box.Count {
			box.Missing, box.Unbuilt = true, 0
		}
		if !slices.Contains(picture.Nodes, box) {
			picture.Nodes = append(picture.Nodes, box)
		}
	}
	for _, edge := range services.Edges {
		if edge.From, edge.To = keys[edge.From], keys[edge.To]; edge.From != edge.To || nodes[edge.From].Count == 0 {
			picture.Edges = append(picture.Edges, edge)
		}
	}
	picture.Edges = bundleEdges(picture.Edges, nodes)
	return picture
}
