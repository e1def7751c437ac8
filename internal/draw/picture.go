package draw

import (
	"cmp"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/diagram"
)

// This file makes a picture of a region whose members have been put in boxes.

// pictureOf is false if the boxes or their lines are too many.
func (n *indexedRegion) pictureOf(boxes []*diagram.Node) (picture diagram.Picture, small bool) {
	filled, worst := map[*diagram.Node]*diagram.Node{}, map[*diagram.Node]analysis.Severity{}
	frames := map[graph.Ref]bool{}
	outside := n.box(n.othersBoxIn(0))
	if n.unread > 0 {
		filled[outside] = new(otherBoxes[0])
		filled[outside].Count = n.unread
	}
	for i, box := range boxes {
		node, member := filled[box], &n.list[i]
		if node == nil {
			node = new(n.putInFrames(*box, frames))
			filled[box] = node
		}
		if member.ref != box.Ref {
			node.Count++
		}
		if member.depth > 0 {
			worst[box] = min(member.impact, cmp.Or(worst[box], member.impact))
			node.Depth, node.Impact = min(member.depth, cmp.Or(node.Depth, member.depth)), worst[box].String()
		}
		node.Failed = n.pagedOwner != nil && node.Depth == 0
	}
	if len(filled) > mostBoxes+len(frames) {
		return picture, false
	}
	nodes := map[string]diagram.Node{}
	for box, node := range filled {
		nodes[box.Key()] = *node
	}
	edges := slices.DeleteFunc(n.edgesBetween(append(boxes, outside)), func(edge diagram.Edge) bool {
		return edge.From == edge.To && nodes[edge.From].Count > 0
	})
	picture.Edges = bundleEdges(edges, nodes)
	ends, lines := map[string]bool{}, map[[2]string]bool{}
	for _, edge := range picture.Edges {
		ends[edge.From], ends[edge.To], lines[[2]string{edge.From, edge.To}] = true, true, true
	}
	for _, key := range slices.Sorted(maps.Keys(nodes)) {
		// A container that is a frame needs a box as well only to hold others or to end an edge.
		if node := nodes[key]; !frames[node.Ref] {
			picture.Nodes = append(picture.Nodes, node)
		} else if node.Group = key; node.Count > 0 || ends[key] {
			picture.Nodes = append(picture.Nodes, node)
		}
	}
	picture.Groups = n.groupsOf(frames)
	return picture, len(picture.Nodes) <= mostBoxes && (len(lines) <= mostLines || len(picture.Nodes) <= ringBoxes)
}

// edgesBetween makes one edge of the links that only their members tell apart. It has a Count if they are several.
func (n *indexedRegion) edgesBetween(boxes []*diagram.Node) (edges []diagram.Edge) {
	type key struct {
		from, to *diagram.Node
		relation graph.Relation
		evidence graph.Evidence
	}
	positions := map[key]int{}
	for _, link := range n.links {
		k := key{boxes[link.from], boxes[link.to], link.relation, link.evidence}
		if at, known := positions[k]; known {
			edges[at].Count = max(edges[at].Count, 1) + 1
			continue
		}
		positions[k] = len(edges)
		edges = append(edges, diagram.Edge{
			From: k.from.Key(), To: k.to.Key(), Relation: k.relation, Evidence: k.evidence,
		})
	}
	return edges
}

// putInFrames puts a box in its system or domain, and adds the frames that this takes.
func (r *region) putInFrames(box diagram.Node, frames map[graph.Ref]bool) diagram.Node {
	if box.Ref != "" {
		box.Kind = oneLine(box.Ref.Kind(), labelRunes)
	}
	box.Group = cmp.Or(string(r.containerOf(box.Ref)), box.Group)
	if frame := graph.Ref(box.Group); frame != "" {
		for _, whole := range append(r.containersOf(frame), frame) {
			frames[whole] = true
		}
	}
	return box
}

func (r *region) groupsOf(frames map[graph.Ref]bool) (groups []diagram.Group) {
	for _, ref := range slices.Sorted(maps.Keys(frames)) {
		groups = append(groups, diagram.Group{ID: string(ref), Kind: ref.Kind(), Group: string(r.containerOf(ref))})
	}
	return groups
}

// bundleEdges makes one counted edge of all that run the same way between two boxes, where either groups entities.
func bundleEdges(edges []diagram.Edge, nodes map[string]diagram.Node) (all []diagram.Edge) {
	positions := map[diagram.Edge]int{}
	for _, edge := range edges {
		if nodes[edge.From].Count+nodes[edge.To].Count == 0 {
			all = append(all, edge)
			continue
		}
		key := diagram.Edge{From: edge.From, To: edge.To, Proposed: edge.Proposed}
		at, known := positions[key]
		if !known {
			at, positions[key], all = len(all), len(all), append(all, diagram.Edge{
				From: edge.From, To: edge.To, Proposed: edge.Proposed, Relation: edge.Relation,
			})
		}
		if all[at].Relation != edge.Relation {
			all[at].Relation = ""
		}
		all[at].Evidence |= edge.Evidence
		all[at].Count += max(edge.Count, 1)
	}
	slices.SortStableFunc(all, func(a, b diagram.Edge) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	return all
}
