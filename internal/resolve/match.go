package resolve

import (
	"context"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// stage is the order in which names are matched. A name that matches nothing can create an undefined
// entity, which only the names of later stages see. So no match depends on itself.
type stage int

const (
	workloadStage stage = iota
	adoptionStage
	lastStage
	never
)

func (id NameID) stage() stage {
	switch {
	// A resource lends its addresses before any host is matched.
	case id.Workload != "", id.Match&graph.MatchIfResource != 0:
		return workloadStage
	case id.Match&graph.MatchAdopt != 0:
		return adoptionStage
	default:
		return lastStage
	}
}

// firstStage returns the first stage whose names see the node, which may be nil.
func (n *Node) firstStage() stage {
	switch {
	case n == nil:
		return never
	case n.Claimed != nil:
		return workloadStage
	case n.has(mentions) || n.has(deployed):
		return adoptionStage
	case n.has(adopted):
		return lastStage
	default:
		return never
	}
}

// matchNames states the edges whose ends are given as names: those of the
// changed records, and those of any record whose names now match otherwise.
func (w *work) matchNames(ctx context.Context, changed *subjects) error {
	// Most definitions name nothing, and each of the passes below would read them from memory again.
	w.oldRecords = sets.Filter(w.oldRecords, (*Record).needsMatching)
	w.newRecords = sets.Filter(w.newRecords, (*Record).needsMatching)
	if err := w.readUsedNames(ctx, w.oldRecords, w.newRecords); err != nil {
		return err
	}
	w.eachInForce(func(record *Record, sign int) {
		for id := range record.Names() {
			w.names[id].After.Uses += sign
		}
	})
	included := map[string]bool{}
	for current := range never {
		moved, err := w.rematch(ctx, current)
		if err != nil {
			return err
		}
		if err := w.includeUsers(ctx, moved, changed, included); err != nil {
			return err
		}
		if err := w.noteMatches(ctx, current); err != nil {
			return err
		}
	}
	return w.stateByName(ctx)
}

// staleHandles returns the handles whose names' stored match may be wrong now.
func (w *work) staleHandles() map[string]bool {
	stale := map[string]bool{}
	if _, blank := w.stored.(empty); blank {
		return stale
	}
	for _, diff := range w.nodes {
		if !ranksTheSame(diff.Before, diff.After) {
			for _, handle := range append(diff.Before.Handles(), diff.After.Handles()...) {
				stale[handle] = true
			}
		}
	}
	return stale
}

// readNames makes sure that w.names has every stored name with one of the handles.
func (w *work) readNames(ctx context.Context, handles []string) error {
	if _, blank := w.stored.(empty); blank {
		return nil
	}
	handles = slices.DeleteFunc(handles, func(handle string) bool {
		read := w.handlesRead[handle]
		w.handlesRead[handle] = true
		return read
	})
	stored, err := w.stored.Names(ctx, handles)
	for _, name := range stored {
		if w.names[name.NameID].After == nil {
			w.names[name.NameID] = Diff[Name]{Before: name, After: new(*name)}
		}
	}
	return err
}

// readUsedNames makes sure that w.names has every name of the records.
func (w *work) readUsedNames(ctx context.Context, records ...[]*Record) error {
	unread, handles := map[NameID]bool{}, []string{}
	for _, record := range slices.Concat(records...) {
		for id := range record.Names() {
			if w.names[id].After == nil && !unread[id] {
				unread[id], handles = true, append(handles, id.Handles()[0])
			}
		}
	}
	err := w.readNames(ctx, handles)
	for id := range unread {
		if w.names[id].After == nil {
			w.names[id] = Diff[Name]{After: &Name{NameID: id}}
		}
	}
	return err
}

// rematch matches a stage's new names and its stale ones. It returns the
// stored names that now give other edges.
func (w *work) rematch(ctx context.Context, current stage) (moved []NameID, err error) {
	stale := w.staleHandles()
	if err := w.readNames(ctx, keysOf(stale)); err != nil {
		return nil, err
	}
	var open []Diff[Name]
	called := map[string][]*Node{}
	for id, diff := range w.names {
		if id.stage() != current {
			continue
		}
		handles := id.Handles()
		if diff.Before == nil || slices.ContainsFunc(handles, func(handle string) bool { return stale[handle] }) {
			open = append(open, diff)
			for _, handle := range handles {
				called[handle] = nil
			}
		}
	}
	if len(open) == 0 {
		return nil, nil
	}
	if err := w.findNodes(ctx, current, called); err != nil {
		return nil, err
	}
	for _, diff := range open {
		rule := diff.After.matcher()
		diff.After.match(rule, nodesWith(rule.handles(), called))
		if diff.Before != nil && !diff.Before.givesSameEdges(diff.After) {
			moved = append(moved, diff.After.NameID)
		}
	}
	return moved, nil
}

// findNodes fills called with the nodes that have each handle and are visible to the stage.
func (w *work) findNodes(ctx context.Context, current stage, called map[string][]*Node) error {
	stored, err := w.stored.NodesCalled(ctx, keysOf(called))
	w.remember(stored)
	for _, diff := range w.nodes {
		if diff.After.firstStage() > current {
			continue
		}
		for _, handle := range diff.After.Handles() {
			if nodes, wanted := called[handle]; wanted {
				called[handle] = append(nodes, diff.After)
			}
		}
	}
	return err
}

func nodesWith(handles []string, called map[string][]*Node) (nodes []*Node) {
	for _, handle := range handles {
		nodes = append(nodes, called[handle]...)
	}
	slices.SortFunc(nodes, compareNodes)
	return slices.Compact(nodes)
}

// includeUsers treats as changed the records that use a name whose match changed,
// so that their edges move to the new entity.
func (w *work) includeUsers(ctx context.Context, moved []NameID, changed *subjects, included map[string]bool) error {
	keys, err := w.stored.KeysUsing(ctx, moved)
	if err != nil || len(keys) == 0 {
		return err
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return changed.byKey[key] != nil || included[key] })
	users, err := w.readSubjects(ctx, keys)
	if err != nil {
		return err
	}
	for key := range users.byKey {
		included[key] = true
	}
	known := len(w.newRecords)
	w.include(users)
	return w.readUsedNames(ctx, w.newRecords[known:])
}
