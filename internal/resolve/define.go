package resolve

import (
	"context"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// define gives each changed entity its winning definition, or none.
func (w *work) define(ctx context.Context, subjects map[string]subject) error {
	refs := make([]graph.Ref, 0, len(subjects))
	for key, subject := range subjects {
		if isDefinition(subject.before) || isDefinition(subject.after) {
			refs = append(refs, graph.Ref(key))
		}
	}
	if err := w.readNodes(ctx, refs); err != nil {
		return err
	}
	abandoned := map[graph.Ref]bool{}
	for _, ref := range refs {
		node, records := w.nodes[ref].After, subjects[string(ref)].after
		node.Claimed, node.Shadowed, node.Mentions = nil, nil, nil
		if len(records) == 0 {
			abandoned[ref] = true
			continue
		}
		node.Claimed = &records[0].Definition.Entity
		for _, loser := range records[1:] {
			node.Shadowed = append(node.Shadowed, loser.Definition.Entity.Origin)
		}
	}
	return w.countMentions(ctx, abandoned)
}

func isDefinition(records []*Record) bool {
	return len(records) > 0 && records[0].Definition != nil
}

// countMentions counts the stored references to entities that lose their
// definition. Defined nodes keep no such count, so that pointing at a hub
// does not write to it.
func (w *work) countMentions(ctx context.Context, abandoned map[graph.Ref]bool) error {
	edges, err := w.stored.EdgesAt(ctx, keysOf(abandoned))
	for _, edge := range edges {
		for _, assertion := range edge.Assertions {
			if target, spelling := assertion.target(edge.EdgeKey); abandoned[target] && !assertion.ByName {
				w.nodes[target].After.Mentions.add(spelling, +1)
			}
		}
	}
	return err
}

// followReferences states the edges whose target is given as a reference, and
// so decides which undefined entities exist.
func (w *work) followReferences(ctx context.Context) error {
	unread := map[graph.Ref]bool{}
	w.eachReference(func(_ *Record, reference graph.Reference, _ int) {
		if _, read := w.nodes[reference.Target]; !read {
			unread[reference.Target] = true
		}
	})
	defined, err := w.stored.Defined(ctx, keysOf(unread))
	if err != nil {
		return err
	}
	for _, ref := range defined {
		w.stillDefined[ref] = true
		delete(unread, ref)
	}
	if err := w.readNodes(ctx, keysOf(unread)); err != nil {
		return err
	}
	w.eachReference(func(record *Record, reference graph.Reference, sign int) {
		edge := statedBy(record, reference, reference.Target)
		w.state(edge, sign)
		if node := w.nodes[reference.Target].After; node != nil && node.Claimed == nil {
			_, spelling := edge.Assertions[0].target(edge.EdgeKey)
			// A count is already missing if someone deleted its edge by hand.
			if sign > 0 || node.Mentions[spelling] > 0 {
				node.Mentions.add(spelling, sign)
			}
		}
	})
	return nil
}

func (w *work) eachReference(visit func(record *Record, reference graph.Reference, sign int)) {
	w.eachInForce(func(record *Record, sign int) {
		for _, reference := range record.references() {
			if reference.Target != "" {
				visit(record, reference, sign)
			}
		}
	})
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
	return w.stillDefined[ref] || w.nodes[ref].Before != nil
}
