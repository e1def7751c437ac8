package writer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// removalsIn lists what a change takes from the source or the graph. What the
// source loses counts even while another source says the same.
func removalsIn(delta *resolve.Delta) (removals []string) {
	add := func(format string, values ...any) { removals = append(removals, fmt.Sprintf(format, values...)) }
	// listed spares an edge a second row under the bare name that an incident gave.
	listed := map[resolve.EdgeKey]bool{}
	for _, diff := range delta.Edges {
		if edge := diff.Before; diff.After == nil {
			add("relation %s %s %s", edge.From, edge.Relation, edge.To)
			listed[resolve.EdgeKey{From: edge.From, Relation: edge.Relation, To: graph.Ref(edge.To.Name())}] = true
		}
	}
	for _, diff := range delta.Records {
		if diff.Before == nil {
			continue
		}
		entity := diff.Before.Definition.Entity
		if diff.After == nil {
			add("entity %s", entity.Ref)
		} else {
			for _, field := range fieldsLost(entity, diff.After.Definition.Entity) {
				add("field %s of %s", field, entity.Ref)
			}
		}
		for _, reference := range diff.Before.ReferencesMissingFrom(diff.After) {
			from, to := entity.Ref, cmp.Or(reference.Target, graph.Ref(reference.Name))
			if reference.Inverse {
				from, to = to, from
			}
			if !listed[resolve.EdgeKey{From: from, Relation: reference.Relation, To: to}] {
				add("relation %s %s %s", from, reference.Relation, to)
			}
		}
	}
	return sets.Sorted(removals)
}

// fieldsLost names the fields that go, or that lose a key or an item.
func fieldsLost(before, after graph.Entity) (names []string) {
	kept := fieldsOf(after)
	for name, value := range fieldsOf(before) {
		if len(sets.Without(partsOf(value), partsOf(kept[name]))) > 0 {
			names = append(names, name)
		}
	}
	return names
}

func fieldsOf(entity graph.Entity) (fields map[string]any) {
	// These repeat relations, or say where the entity was read.
	entity.Owner, entity.System, entity.Origin = "", "", graph.Origin{}
	encoded, _ := json.Marshal(entity) // Every entity is stored this way.
	_ = json.Unmarshal(encoded, &fields)
	return fields
}

// partsOf returns a map's keys or a list's items, and one part for any other value.
func partsOf(value any) (parts []string) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		parts = slices.Collect(maps.Keys(value))
	case []any:
		for _, item := range value {
			parts = append(parts, fmt.Sprint(item))
		}
	default:
		parts = []string{""}
	}
	return parts
}
