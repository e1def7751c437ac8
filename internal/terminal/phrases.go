package terminal

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// A lead is the conclusion that opens a result. This file has the helpers for its sentences.

// require takes a field that the lead cannot do without. The path may be "field.member".
func (p *page) require(path string) any {
	value, found := p.takePath(path)
	p.lacksField = p.lacksField || !found
	return value
}

// takePath takes a field, or one of its members. What else that field has stays to be shown.
func (p *page) takePath(path string) (value any, found bool) {
	name, inner, isNested := strings.Cut(path, ".")
	if !isNested {
		found = p.has(name)
		return p.take(name), found
	}
	nested, _ := p.get(name).(object)
	if !nested.has(inner) {
		return nil, false
	}
	value = nested.take(inner)
	p.set(name, nested)
	if len(nested) == 0 {
		p.drop(name)
	}
	return value, true
}

func (p *page) set(name string, value any) {
	p.object = slices.Clone(p.object)
	p.object[p.index(name)].value = value
}

// flatten puts the members of a field in its place, unless one's name is taken.
func (p *page) flatten(name string) {
	nested, _ := p.get(name).(object)
	isTaken := func(m member) bool { return p.has(m.name) }
	if at := p.index(name); nested != nil && !slices.ContainsFunc(nested, isTaken) {
		p.object = slices.Concat(p.object[:at], nested, p.object[at+1:])
	}
}

func (p *page) count(path string) int {
	return numberOf(p.require(path))
}

// counted takes a number, and gives it its noun.
func (p *page) counted(path, one, many string) string {
	return counted(p.count(path), one, many)
}

// optional takes a number that is left out when it is 0.
func (p *page) optional(path string) int {
	value, _ := p.takePath(path)
	return numberOf(value)
}

func (p *page) name(path string) string {
	return paint(strong, inline(p.require(path)))
}

func (p *page) quoted(path string) string {
	return `"` + inline(p.require(path)) + `"`
}

// column returns a member of each row of a list, and leaves the list to be shown.
func (p *page) column(list, name string) (texts []string) {
	for _, row := range rowsOf(p.get(list)) {
		texts = append(texts, row.text(name))
	}
	return texts
}

// size counts a list's rows, with those that the result leaves out.
func (p *page) size(list string) int {
	items, _ := p.get(list).([]any)
	omitted, _ := p.get("omitted").(object)
	return len(items) + numberOf(omitted.get(list))
}

// counted is words.Counted with "no" for 0.
func counted(count int, one, many string) string {
	if count == 0 {
		return "no " + many
	}
	return words.Counted(count, one, many)
}

// ifAny is words.Counted with nothing for 0.
func ifAny(count int, one, many string) string {
	return when(count > 0, words.Counted(count, one, many))
}

// series joins items as a sentence does, without the empty ones.
func series(items ...string) string {
	items = sets.Without(items, []string{""})
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// some names the first few of total items.
func some(items []string, total int) string {
	if total > min(len(items), words.InSentence) {
		return words.SomeOf(items, total)
	}
	return series(items...)
}

// when returns the text if the condition holds.
func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// around returns the text between two others, unless it is empty.
func around(before, text, after string) string {
	return when(text != "", before+text+after)
}

// capitalized is for ccg's own words, which start with a letter or a digit.
func capitalized(text string) string {
	first := min(len(text), 1)
	return strings.ToUpper(text[:first]) + text[first:]
}

func sum(counts any) (total int) {
	members, _ := counts.(object)
	for _, m := range members {
		total += numberOf(m.value)
	}
	return total
}
