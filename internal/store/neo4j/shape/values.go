package shape

import (
	"encoding/json"
	"iter"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Text returns a string from Neo4j, or "" for any other value.
func Text(value any) string {
	s, _ := value.(string)
	return s
}

// Number returns an integer from Neo4j, or 0 for any other value.
func Number(value any) int {
	n, _ := value.(int64)
	return int(n)
}

// List returns a list from Neo4j, or nil for any other value.
func List(value any) []any {
	items, _ := value.([]any)
	return items
}

// Map returns a map from Neo4j, or nil for any other value.
func Map(value any) map[string]any {
	entries, _ := value.(map[string]any)
	return entries
}

// Time returns a time from Neo4j's milliseconds.
func Time(value any) time.Time {
	return time.UnixMilli(int64(Number(value))).UTC()
}

// Rows yields the lists in a list from Neo4j.
func Rows(values any) iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		for _, value := range List(values) {
			if !yield(List(value)) {
				return
			}
		}
	}
}

// Decoder converts a value from Neo4j.
type Decoder[T any] func(value any) (T, error)

// Decode reads one of ccg's JSON properties.
func Decode(value, into any) error {
	if err := json.Unmarshal([]byte(Text(value)), into); err != nil {
		return damagedf("a property that ccg stored in Neo4j is unreadable: %w", err)
	}
	return nil
}

// DecodeAs is Decode into a new value.
func DecodeAs[T any](value any) (T, error) {
	var item T
	err := Decode(value, &item)
	return item, err
}

// DecodeEach decodes a list of JSON properties.
func DecodeEach[T any](values any) ([]T, error) {
	return Each(values, DecodeAs[T])
}

// Each converts the items of a list from Neo4j, and stops at the first error.
func Each[T any](values any, decode Decoder[T]) (items []T, err error) {
	items = slices.Grow(items, len(List(values)))
	for _, value := range List(values) {
		item, err := decode(value)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// Encode returns the JSON of one of ccg's own types. Those cannot fail to encode.
func Encode[T any](value T) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// Texts returns a list of strings from Neo4j.
func Texts[T ~string](values any) (all []T) {
	for _, value := range List(values) {
		all = append(all, T(Text(value)))
	}
	return all
}

// Distinct is sets.Sorted for a parameter, which the driver encodes fastest as plain
// strings. Sorted keys also make Neo4j read an index in order.
func Distinct[T ~string](values []T) []string {
	sorted := sets.Map(values, func(value T) string { return string(value) })
	slices.Sort(sorted)
	return slices.Compact(sorted)
}

// OrNil returns nil for a zero value, which makes Neo4j leave the property out.
func OrNil[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// ListOrNil returns nil for a nil list, which the driver would send as an empty one.
func ListOrNil(values []string) any {
	if values == nil {
		return nil
	}
	return values
}

func valueOrNil[T any](pointer *T) any {
	if pointer == nil {
		return nil
	}
	return *pointer
}
