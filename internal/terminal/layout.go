package terminal

import (
	"slices"
	"strings"
)

// codeMark starts a line of code, whose indent is part of it. It takes no room.
const codeMark = "\x1e"

// linesOf lays out any value.
func linesOf(name string, value any, width int) (lines []string) {
	switch value := value.(type) {
	case code:
		for _, line := range value {
			lines = append(lines, codeMark+line)
		}
		return lines
	case prose:
		for _, line := range value {
			text := strings.TrimLeft(line, " ")
			indent := line[:min(len(line)-len(text), max(width/2, 0))]
			lines = append(lines, hangingIndent(indent, wrap(text, width-len(indent)))...)
		}
		return lines
	case object:
		if widthOf(inline(value)) > width && !isCounts(value) || slices.ContainsFunc(value, isNested) {
			return fields(value, width)
		}
	case []any:
		if rows := rowsOf(value); len(rows) > 1 {
			return table(rows, width)
		}
		// Sentences and objects get a line each, and names share lines.
		if slices.ContainsFunc(value, isPhrase) {
			for _, item := range value {
				lines = append(lines, linesOf(name, item, width)...)
			}
			return lines
		}
	}
	return wrap(highlighted(name, inline(value)), width)
}

func isPhrase(item any) bool {
	_, isRest := item.(rest)
	return !isRest && strings.ContainsAny(inline(item), " "+noBreak)
}

func isCounts(o object) bool {
	return !slices.ContainsFunc(o, func(m member) bool { return numberOf(m.value) == 0 && inline(m.value) != "0" })
}

// isNested is true of what takes lines of its own.
func isNested(m member) bool {
	switch value := m.value.(type) {
	case code, prose:
		return true
	case object:
		return len(value) > 0
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return isNested(member{value: item}) })
	default:
		return false
	}
}

// fields puts each value beside its name, or below it if there is no room.
func fields(o object, width int) (lines []string) {
	o = merged(o)
	names := 0
	for _, m := range o {
		if size := widthOf(m.name); size <= width/2 {
			names = max(names, size)
		}
	}
	for _, m := range o {
		room, name := width-names-len(gutter), paint(faint, m.name)
		beside := linesOf(m.name, m.value, room)
		if widthOf(name) <= names && widest(beside) <= room && len(beside) > 0 {
			lines = append(lines, hangingIndent(padded(name, names)+gutter, beside)...)
		} else {
			below := linesOf(m.name, m.value, width-len(gutter))
			lines = slices.Concat(lines, wrap(name, width), indented(below, width))
		}
	}
	return lines
}

// labelled is for objects whose names are ccg's own, and not an input's.
func labelled(o object) (renamed object) {
	for _, m := range merged(o) {
		renamed = append(renamed, member{label(m.name), m.value})
	}
	return renamed
}

func label(name string) string {
	return strings.ReplaceAll(name, "_", " ")
}

// records gives each row a sentence, and puts below it what that leaves unsaid.
func records(rows []object, sentence func(*object) string, width int) (lines []string) {
	for _, row := range rows {
		said := sentence(&row)
		first := wrap(said, width)
		if len(first) > 1 {
			first = wrap(said, width-len(gutter))
		}
		lines = append(lines, first[0])
		lines = append(lines, indented(append(first[1:], fields(labelled(row), width-len(gutter))...), width)...)
	}
	return lines
}

// sortedBy returns a copy in which items of equal rank keep their order.
func sortedBy[T any](items []T, rank func(T) int) []T {
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return rank(a) - rank(b) })
}

// rankAmong ranks a name that is not listed after those that are.
func rankAmong(names []string, name string) int {
	return slices.Index(append(slices.Clip(names), name), name)
}
