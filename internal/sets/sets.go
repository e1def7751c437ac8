// Package sets treats slices as sets. No function changes its arguments.
package sets

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Of returns a map that is true for each value.
func Of[T comparable](values []T) map[T]bool {
	set := make(map[T]bool, len(values))
	for _, value := range values {
		set[value] = true
	}
	return set
}

// OfWords is Of for the words between the spaces of a text.
func OfWords(text string) map[string]bool {
	return Of(strings.Fields(text))
}

// Sorted returns each value once, in order. It is nil for no values.
func Sorted[T cmp.Ordered](values []T) []T {
	sorted := append([]T(nil), values...)
	slices.Sort(sorted)
	return slices.Compact(sorted)
}

// NonZero is Sorted without the zero value.
func NonZero[T cmp.Ordered](values []T) []T {
	var zero T
	return slices.DeleteFunc(Sorted(values), func(value T) bool { return value == zero })
}

// Keys returns the keys that either map has, in order.
func Keys[K cmp.Ordered, V any](a, b map[K]V) []K {
	return Sorted(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))
}

// Has reports whether a sorted slice holds a value.
func Has[T cmp.Ordered](sorted []T, value T) bool {
	_, found := slices.BinarySearch(sorted, value)
	return found
}

// Without returns the values that are not among the others. It keeps their order and their repeats.
func Without[T comparable](values, others []T) []T {
	isOther := Of(others)
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return isOther[value] })
}

// Filter returns the values that pass a test, in their order.
func Filter[T any](values []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return !test(value) })
}

// All reports whether every value passes a test. It stops at the first that does not.
func All[T any](values []T, test func(T) bool) bool {
	return !slices.ContainsFunc(values, func(value T) bool { return !test(value) })
}

// Map returns the result of convert for each value, in order. It is never nil.
func Map[T, U any](values []T, convert func(T) U) []U {
	converted := make([]U, len(values))
	for i, value := range values {
		converted[i] = convert(value)
	}
	return converted
}

// First returns at most the first count values.
func First[T any](values []T, count int) []T {
	return values[:min(len(values), count)]
}
