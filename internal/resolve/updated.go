package resolve

import (
	"cmp"
	"context"
	"reflect"
	"slices"
)

// This file applies a small change to a Graph, and leaves the earlier one as it is.

// Edit leads from one state of a source to the next.
type Edit struct {
	// Records is the next state. Those that are as before are the earlier ones themselves.
	Records []*Record
	// Digest is what the edit adds to the revision.
	Digest Digest

	before  map[string]*Record
	changes []Change
}

// EditBetween compares two states of the only source of a graph. It returns false where
// Whole is the quicker, or where a record is queued, and Whole so holds a copy of it.
func EditBetween(before, after []*Record) (Edit, bool) {
	edit := Edit{Records: slices.Clone(after), before: make(map[string]*Record, len(before))}
	for _, record := range before {
		edit.before[record.Key()] = record
	}
	isQueued := func(record *Record) bool { return record.Queue != nil }
	if slices.ContainsFunc(before, isQueued) || slices.ContainsFunc(after, isQueued) {
		return Edit{}, false
	}
	var differing []*Record
	found := 0
	for i, record := range after {
		old := edit.before[record.Key()]
		if old != nil {
			found++
			if record.Definition != nil && record.Definition == old.Definition || reflect.DeepEqual(old, record) {
				edit.Records[i] = old
				continue
			}
			differing = append(differing, old)
		}
		differing = append(differing, record)
		edit.changes = append(edit.changes, Change{Source: record.Source, Key: record.Key(), Record: record})
	}
	if found < len(before) {
		for _, old := range missing(before, after, (*Record).Key) {
			differing = append(differing, old)
			edit.changes = append(edit.changes, Change{Source: old.Source, Key: old.Key()})
		}
	}
	const few = 100
	if len(edit.changes) > max(len(after)/4, few) {
		return Edit{}, false
	}
	_, edit.Digest = Digests(differing)
	return edit, true
}

// Updated returns the graph that Whole gives for the edit's records.
func (g *Graph) Updated(edit Edit) *Graph {
	// Only reading a database can fail.
	w, _ := resolveNodes(context.Background(), &held{Graph: g, records: edit.before}, edit.changes)
	nodes := changed(w.nodes, (*Node).exists)
	next := &Graph{Counts: (&Delta{Nodes: nodes}).Count(g.Counts)}
	moved := next.mergeNodes(g.Nodes, nodes)
	isTouched := func(name *Name) bool { return w.names[name.NameID].After != nil }
	next.names = slices.DeleteFunc(slices.Clone(g.names), isTouched)
	next.addNames(w.names)
	next.mergeStatements(g, moved, w.retracted, w.asserted)
	next.countLinks()
	return next
}

// mergeNodes sets the nodes, and returns the new position of each earlier one that stays.
func (g *Graph) mergeNodes(earlier []*Node, diffs []Diff[Node]) (moved []int32) {
	slices.SortFunc(diffs, func(a, b Diff[Node]) int { return compareNodes(a.Either(), b.Either()) })
	g.Nodes, moved = make([]*Node, 0, len(earlier)+len(diffs)), make([]int32, 0, len(earlier))
	keepUpTo := func(end int) {
		for _, node := range earlier[len(moved):end] {
			moved, g.Nodes = append(moved, int32(len(g.Nodes))), append(g.Nodes, node)
		}
	}
	for _, diff := range diffs {
		at, _ := slices.BinarySearchFunc(earlier, diff.Either(), compareNodes)
		keepUpTo(at)
		if diff.Before != nil {
			moved = append(moved, int32(len(g.Nodes)))
		}
		if diff.After != nil {
			g.Nodes = append(g.Nodes, diff.After)
		}
	}
	keepUpTo(len(earlier))
	return moved
}

// mergeStatements links the statements that stay and the new ones. Their nodes may
// be earlier copies, of which only the reference is read.
func (g *Graph) mergeStatements(earlier *Graph, moved []int32, retracted, asserted []statement) {
	type identity struct {
		EdgeKey
		at int32
	}
	gone := map[*Record]map[identity]int{}
	for _, stated := range retracted {
		counts := gone[stated.record]
		addTo(&counts, identity{stated.key(), stated.at}, +1)
		gone[stated.record] = counts
	}
	type placed struct {
		Link
		statement
	}
	added := make([]placed, len(asserted))
	for i, stated := range asserted {
		from, _ := g.Position(stated.from.Ref)
		to, _ := g.Position(stated.to.Ref)
		added[i] = placed{Link{From: from, To: to, Rank: stated.relation}, stated}
	}
	slices.SortFunc(added, func(a, b placed) int { return a.Compare(b.Link) })

	g.statements = make([]statement, 0, len(earlier.statements)+len(added))
	g.Links = make([]Link, 0, len(earlier.Links)+len(added))
	for _, link := range earlier.Links {
		link.From, link.To = moved[link.From], moved[link.To]
		for _, stated := range earlier.statements[link.first : link.last+1] {
			if counts := gone[stated.record]; counts != nil && counts[identity{stated.key(), stated.at}] > 0 {
				counts[identity{stated.key(), stated.at}]--
				continue
			}
			for ; len(added) > 0 && added[0].Compare(link) < 0; added = added[1:] {
				g.addStatement(added[0].From, added[0].To, added[0].statement)
			}
			g.addStatement(link.From, link.To, stated)
		}
	}
	for _, rest := range added {
		g.addStatement(rest.From, rest.To, rest.statement)
	}
}

// Compare orders the links of one graph as their keys are ordered.
func (l Link) Compare(other Link) int {
	switch {
	case l.From != other.From:
		return cmp.Compare(l.From, other.From)
	case l.Rank != other.Rank:
		return cmp.Compare(l.Relation(), other.Relation())
	default:
		return cmp.Compare(l.To, other.To)
	}
}
