package draw

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/diagram"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file groups a region, no further than it must, until it makes a map that can be read.

const (
	// A map has at most mostLines, unless it has so few boxes that the page can show the rest on demand.
	mostLines = 140
	ringBoxes = 32
)

// granularity is the container by which entities are grouped.
type granularity int

const (
	ungrouped granularity = iota
	bySystem
	byDomain
	byOutermostDomain
)

// grouping is one way to group. Unless most is zero, the smallest boxes are merged until that many are left.
type grouping struct {
	by   granularity
	most int
}

// groupings lists the ways to group the near and the far members, finest first.
func groupings() (all [][2]grouping) {
	add := func(near, far grouping) { all = append(all, [2]grouping{near, far}) }
	for _, near := range []granularity{ungrouped, bySystem} {
		for far := near; far <= byOutermostDomain; far++ {
			add(grouping{near, 0}, grouping{far, 0})
		}
		add(grouping{near, 0}, grouping{byOutermostDomain, 8})
		add(grouping{near, 0}, grouping{byOutermostDomain, 1})
	}
	add(grouping{byDomain, 0}, grouping{byDomain, 0})
	add(grouping{byOutermostDomain, 0}, grouping{byOutermostDomain, 0})
	for _, most := range []int{60, 30, 20, 16, 12, 6, 1} {
		add(grouping{byOutermostDomain, most}, grouping{byOutermostDomain, most/3 + 1})
	}
	return all
}

// ownedByPrefix begins the ID of a box that groups by owner.
const ownedByPrefix = "(owned by "

var otherBoxes = [2]diagram.Node{{ID: "(others)", Label: "Others", Kind: "other"}, {
	ID: "(others further out)", Label: "Others further out", Kind: "other",
}}

func (m *Map) drawGrouped(r *region) error {
	n := indexRegion(r)
	for _, each := range n.viableGroupings(groupings()) {
		if err := m.Ctx.Err(); err != nil {
			return err
		}
		boxes := n.boxesBy(each)
		picture, small := n.pictureOf(boxes)
		if !small {
			continue
		}
		m.describe(picture)
		if m.hasRoomFor(picture) {
			m.noteGrouping(picture)
			m.setPicture(picture)
			return m.setExtras(n, boxes, picture)
		}
	}
	return errors.New("the map does not fit an answer, however it is grouped")
}

// viableGroupings leaves out the groupings that must give too many boxes, or the same as an earlier one.
// Each takes a pass over all members.
func (n *indexedRegion) viableGroupings(all [][2]grouping) (worth [][2]grouping) {
	var members, leaves [2]int
	for _, member := range n.list {
		if members[member.zone()]++; !analysis.IsContainer(member.ref) {
			leaves[member.zone()]++
		}
	}
	for _, each := range all {
		boxes := 0
		for zone := range each {
			if members[zone] == 0 {
				each[zone] = grouping{}
			} else if each[zone].by == ungrouped {
				boxes += leaves[zone]
			}
		}
		if boxes <= mostBoxes && !slices.Contains(worth, each) {
			worth = append(worth, each)
		}
	}
	return worth
}

// boxesBy returns the box of each member.
func (n *indexedRegion) boxesBy(groupings [2]grouping) []*diagram.Node {
	boxes := make([]*diagram.Node, len(n.list))
	for zone, way := range groupings {
		var grouped []int
		sizes := map[*diagram.Node]int{}
		for i := range n.list {
			switch member := &n.list[i]; {
			case member.zone() != zone:
			case member.ref == n.focus:
				boxes[i] = n.box(diagram.Node{Ref: n.focus})
			default:
				if member.boxes[way.by] == nil {
					member.boxes[way.by] = n.box(n.boxOf(member.ref, member.containers, way.by))
				}
				grouped, boxes[i] = append(grouped, i), member.boxes[way.by]
				sizes[boxes[i]]++
			}
		}
		small := boxesToMerge(sizes, way.most)
		others := n.box(n.othersBoxIn(zone))
		for _, i := range grouped {
			if box := boxes[i]; small[box] {
				boxes[i] = others
			} else if box.Ref == "" && sizes[box] == 1 {
				boxes[i] = n.box(diagram.Node{Ref: n.list[i].ref})
			}
		}
	}
	return boxes
}

// boxesToMerge returns the boxes that must become one to leave at most a number, unless that is zero.
func boxesToMerge(sizes map[*diagram.Node]int, most int) map[*diagram.Node]bool {
	small := map[*diagram.Node]bool{}
	if most > 0 && len(sizes) > most {
		for _, box := range slices.SortedFunc(maps.Keys(sizes), func(a, b *diagram.Node) int {
			return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a.Key(), b.Key()))
		})[most-1:] {
			small[box] = true
		}
	}
	return small
}

func (r *region) othersBoxIn(zone int) diagram.Node {
	others := otherBoxes[zone]
	if zone == 0 && r.hasParts {
		others.Group = string(r.focus)
	}
	return others
}

// boxOf takes the containers that the entity is drawn in, nearest first.
func (r *region) boxOf(ref graph.Ref, containers []graph.Ref, by granularity) diagram.Node {
	if by == ungrouped {
		return diagram.Node{Ref: ref}
	}
	within := ""
	if at := slices.Index(containers, r.focus); at >= 0 {
		containers, within = containers[:at], string(r.focus)
	}
	domain := slices.IndexFunc(containers, func(whole graph.Ref) bool { return whole.Kind() == graph.KindDomain })
	switch owner := r.owner[ref]; {
	case len(containers) == 0 && owner != "":
		return diagram.Node{
			ID: ownedByPrefix + string(owner) + ")" + within, Label: "Owned by " + labelOf(owner, ""), Kind: "other",
			Group: within,
		}
	case len(containers) == 0:
		kind := oneLine(ref.Kind(), labelRunes)
		return diagram.Node{
			ID: "(kind " + kind + ")" + within, Label: "Other " + kind + " entities", Kind: "other", Group: within,
		}
	case by == bySystem:
		return diagram.Node{Ref: containers[0]}
	case by == byDomain && domain >= 0:
		return diagram.Node{Ref: containers[domain]}
	default:
		return diagram.Node{Ref: containers[len(containers)-1]}
	}
}

func (m *Map) noteGrouping(picture diagram.Picture) {
	entities, boxes := 0, map[string]int{}
	for _, node := range picture.Nodes {
		if node.Count > 0 {
			entities += node.Count
			boxes[node.Kind]++
		}
	}
	var kinds []string
	for _, names := range [][3]string{{"domain", "domain", "domains"}, {"system", "system", "systems"},
		{"other", "box of others", "boxes of others"}} {
		if count := boxes[names[0]]; count > 0 {
			kinds = append(kinds, words.Counted(count, names[1], names[2]))
		}
	}
	if entities > 0 {
		m.Gapf("To keep the map readable, %s grouped into %s. A box counts only the entities that this map covers. "+
			"Edges between boxes are counted, and those inside one are not drawn. Give a domain or a system as the "+
			"focus to open it.",
			words.Counted(entities, "entity is", "entities are"), words.Some(kinds))
	}
}
