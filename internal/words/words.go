// Package words writes the small parts of messages: lists, counts, ages and suggestions.
package words

import (
	"fmt"
	"strings"
	"time"
)

// InSentence is how many examples a sentence names.
const InSentence = 5

// Some names the first few items and counts the rest. It is empty for none.
func Some[T ~string](items []T) string {
	return SomeOf(items, len(items))
}

// UpTo is Some for another number of items.
func UpTo[T ~string](most int, items []T) string {
	return Listed(items, most, len(items))
}

// SomeOf is Some for the first items of a longer list.
func SomeOf[T ~string](items []T, total int) string {
	return Listed(items, InSentence, total)
}

// Listed names at most so many items, and counts the rest of total.
func Listed[T ~string](items []T, most, total int) string {
	return ListedAs(items, most, total, func(item T) string { return string(item) })
}

// ListedAs is Listed for items that show writes.
func ListedAs[T any](items []T, most, total int, show func(T) string) string {
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, show(item))
	}
	return strings.Join(shown, ", ") + andMore(" ", total-len(shown))
}

// Lines joins at most so many lines, and counts the rest on a line of its own.
func Lines(lines []string, most int) string {
	return strings.Join(lines[:min(len(lines), most)], "\n") + andMore("\n", len(lines)-most)
}

func andMore(separator string, count int) string {
	if count <= 0 {
		return ""
	}
	return fmt.Sprintf("%sand %d more", separator, count)
}

// Counted returns "1 entity" or "2 entities".
func Counted(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", count, many)
}

// Entities counts entities.
func Entities(count int) string {
	return Counted(count, "entity", "entities")
}

// Age returns a duration in its largest unit.
func Age(duration time.Duration) string {
	switch {
	case duration >= 48*time.Hour:
		return fmt.Sprintf("%d days", duration/(24*time.Hour))
	case duration >= 2*time.Hour:
		return fmt.Sprintf("%d hours", duration/time.Hour)
	case duration >= 2*time.Minute:
		return fmt.Sprintf("%d minutes", duration/time.Minute)
	default:
		return Counted(int(max(duration, 0)/time.Second), "second", "seconds")
	}
}

// Excerpt returns the start of a text on one line, ending in … if there is more.
func Excerpt[T ~string](text T, runes int) T {
	line := strings.Join(strings.Fields(string(text)), " ")
	if start := fmt.Sprintf("%.*s", runes, line); start != line {
		return T(start + "…")
	}
	return T(line)
}
