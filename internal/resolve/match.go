package resolve

import (
	"cmp"
	"context"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// matchNames states the edges whose ends are given as names: those of the
// changed records, and those of any record whose names now match otherwise.
func (w *work) matchNames(ctx context.Context, changed *subjects) error {
	disturbed := w.disturbedNames()
	if err := w.readNames(ctx, disturbed); err != nil {
		return err
	}
	if err := w.readUsedNames(ctx); err != nil {
		return err
	}
	moved, err := w.rematch(ctx, disturbed)
	if err != nil {
		return err
	}
	if err := w.includeUsers(ctx, moved, changed); err != nil {
		return err
	}
	if err := w.readMatchedNodes(ctx); err != nil {
		return err
	}
	w.eachInForce(w.stateByName)
	for _, diff := range w.names {
		w.countTraced(diff.Before, -1)
		w.countTraced(diff.After, +1)
	}
	return nil
}

// disturbedNames returns the lower-case names whose stored match may be wrong now.
func (w *work) disturbedNames() map[string]bool {
	disturbed := map[string]bool{}
	if _, blank := w.stored.(empty); blank {
		return disturbed
	}
	for _, diff := range w.nodes {
		if !matchesAlike(diff.Before, diff.After) {
			for _, folded := range append(diff.Before.foldedNames(), diff.After.foldedNames()...) {
				disturbed[folded] = true
			}
		}
	}
	return disturbed
}

func (w *work) readNames(ctx context.Context, folded map[string]bool) error {
	stored, err := w.stored.Names(ctx, keysOf(folded))
	for _, name := range stored {
		if w.names[name.NameID].After == nil {
			w.names[name.NameID] = Diff[Name]{Before: name, After: new(*name)}
		}
	}
	return err
}

// readUsedNames makes sure that w.names has every name of the records in force.
func (w *work) readUsedNames(ctx context.Context) error {
	unread, folded := map[NameID]bool{}, map[string]bool{}
	w.eachInForce(func(record *Record, _ int) {
		for id := range record.Names() {
			if w.names[id].After == nil && !unread[id] {
				unread[id], folded[id.Folded()] = true, true
			}
		}
	})
	err := w.readNames(ctx, folded)
	for id := range unread {
		if w.names[id].After == nil {
			w.names[id] = Diff[Name]{After: &Name{NameID: id}}
		}
	}
	return err
}

// rematch matches the new names and the disturbed ones. It returns the stored
// names that now point elsewhere.
func (w *work) rematch(ctx context.Context, disturbed map[string]bool) (moved []NameID, err error) {
	var open []Diff[Name]
	called := map[string][]*Node{}
	for id, diff := range w.names {
		if diff.Before == nil || disturbed[id.Folded()] {
			open = append(open, diff)
			called[id.Folded()] = nil
		}
	}
	if len(open) == 0 {
		return nil, nil
	}
	stored, err := w.stored.NodesCalled(ctx, keysOf(called))
	if err != nil {
		return nil, err
	}
	w.remember(stored)
	for _, diff := range w.nodes {
		for _, folded := range diff.After.foldedNames() {
			if nodes, wanted := called[folded]; wanted {
				called[folded] = append(nodes, diff.After)
			}
		}
	}
	for _, diff := range open {
		diff.After.match(called[diff.After.Folded()])
		if diff.Before != nil && diff.Before.Ref != diff.After.Ref {
			moved = append(moved, diff.After.NameID)
		}
	}
	return moved, nil
}

// includeUsers retires and adopts again the unchanged records that use a moved
// name, so that their edges move with it.
func (w *work) includeUsers(ctx context.Context, moved []NameID, changed *subjects) error {
	keys, err := w.stored.KeysUsing(ctx, moved)
	if err != nil || len(keys) == 0 {
		return err
	}
	users, err := w.readSubjects(ctx, slices.DeleteFunc(keys, func(key string) bool { return changed.byKey[key] != nil }))
	if err != nil {
		return err
	}
	w.include(users)
	return w.readUsedNames(ctx)
}

// readMatchedNodes reads both ends of every edge that stateByName will state.
func (w *work) readMatchedNodes(ctx context.Context) error {
	refs := map[graph.Ref]bool{}
	for _, diff := range w.names {
		for _, name := range []*Name{diff.After, cmp.Or(diff.Before, diff.After)} {
			refs[name.Ref] = true
			for _, candidate := range name.Candidates {
				refs[candidate] = true
			}
		}
	}
	w.eachInForce(func(record *Record, _ int) {
		if slices.ContainsFunc(record.references(), func(reference graph.Reference) bool { return reference.Target == "" }) {
			refs[record.Definition.Entity.Ref] = true
		}
	})
	delete(refs, "")
	return w.readNodes(ctx, keysOf(refs))
}

// stateByName retracts a record's edges as its names matched before, or
// asserts them as they match now.
func (w *work) stateByName(record *Record, sign int) {
	use := func(id NameID) graph.Ref {
		diff := w.names[id]
		diff.After.Uses += sign
		if sign < 0 && diff.Before != nil {
			return diff.Before.Ref
		}
		return diff.After.Ref
	}
	for at, call := range record.Calls {
		client, server := use(NameID{Text: call.Client, Service: true}), use(NameID{Text: call.Server, Service: true})
		switch {
		case client != "" && server != "":
			w.state(callStatement(record, at, w.nodes[client].After, w.nodes[server].After), sign)
		case client != "":
			w.nodes[client].After.UnknownCallees.add(call.Server, sign)
		case server != "":
			w.nodes[server].After.UnknownCallers.add(call.Client, sign)
		}
	}
	for at, reference := range record.references() {
		if reference.Target != "" {
			continue
		}
		if target := use(NameID{Text: reference.Name}); target != "" {
			w.state(referenceStatement(record, at, w.nodes[record.Definition.Entity.Ref].After, w.nodes[target].After), sign)
		}
	}
}

func (w *work) countTraced(name *Name, sign int) {
	if name == nil || !name.Service || name.Uses <= 0 {
		return
	}
	if name.Ref != "" {
		w.nodes[name.Ref].After.TracedAs += sign
	}
	for _, candidate := range name.Candidates {
		w.nodes[candidate].After.Unattached.add(name.Text, sign)
	}
}
