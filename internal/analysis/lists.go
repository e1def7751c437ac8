package analysis

import (
	"cmp"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// PageOf returns one page of a whole list.
func PageOf[T any](all []T, page graph.Page) graph.Rows[T] {
	rest := all[min(page.Offset, len(all)):]
	return graph.Rows[T]{Rows: rest[:min(page.Limit, len(rest))], Total: len(all)}
}

// Arrow writes a pair as "a -> b".
func Arrow(pair graph.Pair) string {
	return string(pair.From) + " -> " + string(pair.To)
}

// RefsOf returns the entities' references, in order.
func RefsOf(entities []graph.Entity) []graph.Ref {
	return sets.Map(entities, func(entity graph.Entity) graph.Ref { return entity.Ref })
}

// RefsOfSteps returns the steps' references, in order.
func RefsOfSteps(steps []graph.Step) []graph.Ref {
	return sets.Map(steps, func(step graph.Step) graph.Ref { return step.Ref })
}

// Starts returns the From of each edge.
func Starts(edges []graph.Edge) []graph.Ref {
	return sets.Map(edges, func(edge graph.Edge) graph.Ref { return edge.From })
}

// Ends returns the To of each edge.
func Ends(edges []graph.Edge) []graph.Ref {
	return sets.Map(edges, func(edge graph.Edge) graph.Ref { return edge.To })
}

// ByEnd groups edges by their To.
func ByEnd(edges []graph.Edge) map[graph.Ref][]graph.Edge {
	groups := map[graph.Ref][]graph.Edge{}
	for _, edge := range edges {
		groups[edge.To] = append(groups[edge.To], edge)
	}
	return groups
}

// ofKinds returns the references that are of one of the kinds.
func ofKinds(refs []graph.Ref, kinds ...string) []graph.Ref {
	return sets.Filter(refs, func(ref graph.Ref) bool { return ref.Is(kinds...) })
}

// narrowed keeps the wanted rows, and takes the others off the total.
func narrowed(found graph.Rows[graph.Entity], wanted func(graph.Entity) bool) graph.Rows[graph.Entity] {
	rows := sets.Filter(found.Rows, wanted)
	return graph.Rows[graph.Entity]{Rows: rows, Total: found.Total - len(found.Rows) + len(rows)}
}

// shareAny reports whether two short lists have an item in common.
func shareAny[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(item T) bool { return slices.Contains(b, item) })
}

// asRows returns a whole list as its only page.
func asRows(entities ...graph.Entity) graph.Rows[graph.Entity] {
	return graph.Rows[graph.Entity]{Rows: entities, Total: len(entities)}
}

// preferring returns the wanted items, or all if none is.
func preferring[T any](items []T, wanted func(T) bool) []T {
	if found := sets.Filter(items, wanted); len(found) > 0 {
		return found
	}
	return items
}

// Earlier returns the earlier of two times, of which a zero one is unknown.
func Earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// trueFirst orders true before false.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

// OnlyIfFalse keeps the usual value out of a row.
func OnlyIfFalse(value bool) *bool {
	if value {
		return nil
	}
	return &value
}

// CompareTiers puts the most critical tier first, and none last.
func CompareTiers(a, b *int) int {
	if a != nil && b != nil {
		return cmp.Compare(*a, *b)
	}
	return trueFirst(a != nil, b != nil)
}

// CompareSteps puts the nearest first, and among those the most critical.
func CompareSteps(a, b *graph.Step) int {
	if order := cmp.Or(cmp.Compare(a.Depth, b.Depth), CompareTiers(a.Tier, b.Tier)); order != 0 {
		return order
	}
	return cmp.Compare(a.Ref, b.Ref)
}
