package history

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// The kinds of change.
const (
	OwnerChanged      = "owner_changed"
	TierChanged       = "tier_changed"
	DependencyRemoved = "dependency_removed"
	DependencyAdded   = "dependency_added"
	EntityRemoved     = "entity_removed"
	EntityAdded       = "entity_added"
)

// rarestFirst is the order of an update's changes, so that a cut log keeps the
// ones that are most likely to explain an incident.
var rarestFirst = map[string]int{
	OwnerChanged: 0, TierChanged: 1, DependencyRemoved: 2, DependencyAdded: 3, EntityRemoved: 4, EntityAdded: 5,
}

// Room is how many more changes a push or reload may log, of observed calls and of the rest.
type Room struct {
	Calls, Rest int
}

// WholeRoom is the room that a push or reload begins with.
func WholeRoom() Room {
	return Room{MaxPerUpdate, MaxPerUpdate}
}

// UpdateOf returns what fits of a delta's changes, and the room that is left.
func UpdateOf(delta *resolve.Delta, room Room) (graph.Update, Room) {
	var changes Changes
	changes.Add(delta)
	return changes.Update(room)
}

// Of returns a delta's first changes, up to the limit and MaxPerUpdate, and how many more there were.
func Of(delta *resolve.Delta, limit int) (changes []graph.Change, dropped int) {
	var all firstChanges
	eachChange(delta, all.add)
	changes = all.first(min(limit, MaxPerUpdate))
	return changes, all.total - len(changes)
}

// Changes collects the changes of several deltas, and holds only those that an update may log.
type Changes struct {
	calls, rest firstChanges
}

// Add collects a delta's changes.
func (c *Changes) Add(delta *resolve.Delta) {
	eachChange(delta, func(change graph.Change) {
		if change.Relation == graph.Calls {
			c.calls.add(change)
		} else {
			c.rest.add(change)
		}
	})
}

// Update returns the changes that fit, and the room that is left.
func (c *Changes) Update(room Room) (graph.Update, Room) {
	rest := c.rest.first(room.Rest)
	calls := c.calls.first(min(room.Calls, room.Rest-len(rest)))
	update := graph.Update{Changes: slices.Concat(rest, calls), DroppedCalls: c.calls.total - len(calls)}
	update.Dropped = update.DroppedCalls + c.rest.total - len(rest)
	return update, Room{room.Calls - len(calls), room.Rest - len(rest)}
}

// firstChanges counts changes, and holds at least the first MaxPerUpdate of them.
type firstChanges struct {
	held  []graph.Change
	total int
}

func (f *firstChanges) add(change graph.Change) {
	f.held, f.total = append(f.held, change), f.total+1
	if len(f.held) == 4*MaxPerUpdate {
		f.held = f.first(MaxPerUpdate)
	}
}

func (f *firstChanges) first(limit int) []graph.Change {
	slices.SortFunc(f.held, func(a, b graph.Change) int {
		if a.What != b.What {
			return cmp.Compare(rarestFirst[a.What], rarestFirst[b.What])
		}
		return cmp.Or(cmp.Compare(a.Ref, b.Ref), cmp.Compare(a.Needs, b.Needs), cmp.Compare(a.Relation, b.Relation))
	})
	return f.held[:min(len(f.held), limit)]
}

func eachChange(delta *resolve.Delta, visit func(graph.Change)) {
	for _, diff := range delta.Nodes {
		visitEntityChanges(diff, visit)
	}
	for _, diff := range delta.Edges {
		visitDependencyChange(diff, visit)
	}
}

func visitEntityChanges(diff resolve.Diff[resolve.Node], visit func(graph.Change)) {
	ref, before, after := diff.Either().Ref, diff.Before.Definition(), diff.After.Definition()
	visitIfChanged := func(what, before, after string) {
		if before != after {
			visit(graph.Change{What: what, Ref: ref, Before: before, After: after})
		}
	}
	switch {
	case before == nil && after == nil, cmp.Or(after, before).IsPlace():
	case before == nil:
		visit(graph.Change{What: EntityAdded, Ref: ref})
	case after == nil:
		visit(graph.Change{What: EntityRemoved, Ref: ref})
	default:
		visitIfChanged(OwnerChanged, string(before.Owner), string(after.Owner))
		visitIfChanged(TierChanged, tierOf(before), tierOf(after))
	}
}

func tierOf(entity *graph.Entity) string {
	if entity.Tier == nil {
		return ""
	}
	return strconv.Itoa(*entity.Tier)
}

func visitDependencyChange(diff resolve.Diff[resolve.Edge], visit func(graph.Change)) {
	edge := diff.Either()
	forwards, backwards := graph.Dependencies.Follows(edge.Relation, edge.To)
	if diff.Before != nil && diff.After != nil || !forwards && !backwards {
		return
	}
	change := graph.Change{What: DependencyAdded, Ref: edge.From, Needs: edge.To, Relation: edge.Relation}
	if backwards {
		change.Ref, change.Needs = edge.To, edge.From
	}
	if diff.After == nil {
		change.What = DependencyRemoved
	}
	visit(change)
}
