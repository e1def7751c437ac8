package resolve

import (
	"cmp"
	"context"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// define gives each changed entity its winning definition, or none.
func (w *work) define(ctx context.Context, subjects *subjects) error {
	refs := make([]graph.Ref, 0, len(subjects.all))
	for _, subject := range subjects.all {
		if subject.isEntity() {
			refs = append(refs, graph.Ref(subject.key))
		}
	}
	if err := w.readNodes(ctx, refs); err != nil {
		return err
	}
	abandoned := map[graph.Ref]bool{}
	for _, subject := range subjects.all {
		if !subject.isEntity() {
			continue
		}
		node, records := w.nodes[graph.Ref(subject.key)].After, subject.after
		node.Claimed, node.Shadowed, node.Provides, node.Consumes = nil, nil, nil, nil
		put(&node.Tallies, mentions, nil, true)
		if len(records) == 0 {
			abandoned[node.Ref] = true
			continue
		}
		node.defineBy(records)
	}
	return w.countMentions(ctx, abandoned)
}

// defineBy takes every source's definition of the entity.
func (n *Node) defineBy(records []*Record) {
	counted := definitionsInForce(records)
	n.Claimed = entityOf(counted)
	n.Provides, n.Consumes = apisOf(counted, graph.ProvidesAPI), apisOf(counted, graph.ConsumesAPI)
	for _, record := range records {
		if !slices.Contains(counted, record) && (!record.queued() || !sameDefinition(record, counted[0])) {
			n.Shadowed = append(n.Shadowed, record.Definition.Entity.Origin)
		}
	}
}

func (s subject) isEntity() bool {
	return len(s.after) > 0 && s.after[0].Definition != nil || len(s.before) > 0 && s.before[0].Definition != nil
}

// countMentions counts the stored references to entities that lose their
// definition. Defined nodes keep no such count, so that pointing at a hub
// does not write to it.
func (w *work) countMentions(ctx context.Context, abandoned map[graph.Ref]bool) error {
	edges, err := w.stored.EdgesAt(ctx, keysOf(abandoned))
	for _, edge := range edges {
		for _, assertion := range edge.Assertions {
			if target, spelling := assertion.target(edge.EdgeKey); abandoned[target] && !assertion.ByName {
				w.nodes[target].After.count(mentions, spelling, +1)
			}
		}
	}
	return err
}

// followReferences states the edges whose target is given as a reference, and
// so decides which undefined entities exist.
func (w *work) followReferences(ctx context.Context) error {
	count := 0
	for _, record := range w.newRecords {
		count += record.Edges()
	}
	w.asserted = make([]statement, 0, count)

	type unreadTarget struct {
		record   *Record
		at, sign int
	}
	var postponed []unreadTarget
	unread := map[graph.Ref]bool{}
	w.eachInForce(func(record *Record, sign int) {
		subject := w.nodes[graph.Ref(record.Key())].After
		for at, reference := range record.references() {
			if target := w.nodes[reference.Target].After; target != nil {
				w.refer(referenceStatement(record, at, subject, target), target, sign)
			} else if reference.Target != "" {
				postponed, unread[reference.Target] = append(postponed, unreadTarget{record, at, sign}), true
			}
		}
	})
	defined, err := w.stored.Defined(ctx, keysOf(unread))
	if err != nil {
		return err
	}
	for _, ref := range defined {
		w.stillDefined[ref] = &Node{Ref: ref, Claimed: definedMarker}
		delete(unread, ref)
	}
	if err := w.readNodes(ctx, keysOf(unread)); err != nil {
		return err
	}
	for _, later := range postponed {
		ref := later.record.references()[later.at].Target
		subject, target := w.nodes[graph.Ref(later.record.Key())].After, cmp.Or(w.stillDefined[ref], w.nodes[ref].After)
		w.refer(referenceStatement(later.record, later.at, subject, target), target, later.sign)
	}
	return nil
}

// definedMarker marks a stand-in as defined.
var definedMarker = &graph.Entity{}

// refer queues a reference, and counts it as a mention if its target is undefined.
func (w *work) refer(stated statement, target *Node, sign int) {
	w.state(stated, sign)
	if target.Claimed != nil {
		return
	}
	// A count is already missing if someone deleted its edge by hand.
	if _, spelling := stated.assertion().target(stated.key()); sign > 0 || target.Tallies[mentions][spelling] > 0 {
		target.count(mentions, spelling, sign)
	}
}

// readNodes makes sure that w.nodes has an entry for each of refs.
func (w *work) readNodes(ctx context.Context, refs []graph.Ref) error {
	unread := slices.DeleteFunc(slices.Clone(refs), func(ref graph.Ref) bool { return w.nodes[ref].After != nil })
	stored, err := w.stored.Nodes(ctx, unread)
	w.remember(stored)
	for _, ref := range unread {
		if w.nodes[ref].After == nil {
			w.nodes[ref] = Diff[Node]{After: &Node{Ref: ref}}
		}
	}
	return err
}

func (w *work) remember(stored []*Node) {
	for _, node := range stored {
		if w.nodes[node.Ref].After == nil {
			w.nodes[node.Ref] = Diff[Node]{Before: node, After: node.clone()}
		}
	}
}

func (w *work) existed(ref graph.Ref) bool {
	return w.stillDefined[ref] != nil || w.nodes[ref].Before != nil
}
