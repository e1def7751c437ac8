package neo4j

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

func text(value any) string {
	s, _ := value.(string)
	return s
}

func number(value any) int {
	n, _ := value.(int64)
	return int(n)
}

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

// decode reads one of ccg's JSON properties. A reader meets a missing one when
// a push deletes the node under it, so the failure counts as temporary.
func decode(value, into any) error {
	if err := json.Unmarshal([]byte(text(value)), into); err != nil {
		return fmt.Errorf("%w: a property that ccg stored in Neo4j is unreadable: %w", graph.ErrTemporary, err)
	}
	return nil
}

func decodeAs[T any](value any) (T, error) {
	var item T
	err := decode(value, &item)
	return item, err
}

func decodeEach[T any](values any) ([]T, error) {
	return each(values, decodeAs[T])
}

func each[T any](values any, convert func(any) (T, error)) (items []T, err error) {
	for _, value := range list(values) {
		item, err := convert(value)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// encode is for ccg's own types, which always have a JSON form.
func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func texts[T ~string](values any) (all []T) {
	for _, value := range list(values) {
		all = append(all, T(text(value)))
	}
	return all
}

// distinct returns a sorted list parameter. Sorted keys read an index in order.
func distinct[T ~string](values []T) []string {
	sorted := make([]string, len(values))
	for i, value := range values {
		sorted[i] = string(value)
	}
	slices.Sort(sorted)
	return slices.Compact(sorted)
}
