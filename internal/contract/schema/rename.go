package schema

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// candidate is a field that only one of two objects has.
type candidate struct {
	name, types, description string
	isRequired               bool
	// hasParts is true of a record or an enum, which are seldom alike by chance.
	hasParts bool
}

var nameWords = lazy.Regexp(`\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|\d+`)

func wordsOf(name string) (words []string) {
	for _, word := range nameWords().FindAllString(name, 16) {
		words = append(words, strings.ToLower(word))
	}
	return words
}

// similarity is 0 for fields that give no sign of being one.
func similarity(a, b candidate, isSameSchema bool) (score int) {
	these, those := wordsOf(a.name), wordsOf(b.name)
	within := func(few, many []string) bool {
		return len(few) > 0 && sets.All(few, func(word string) bool { return slices.Contains(many, word) })
	}
	this, that := strings.Join(these, ""), strings.Join(those, "")
	switch shorter := min(len(this), len(that)); {
	case this == that && shorter > 0:
		return 8
	case a.types != b.types:
		return 0
	case within(these, those) || within(those, these),
		shorter >= 5 && len(this)+len(that) < 200 && levenshtein.ComputeDistance(this, that) <= 1+shorter/8:
		score = 4
	case isSameSchema && shorter >= 3 && this[:shorter] == that[:shorter]:
		score = 3
	}
	if a.description != "" && a.description == b.description {
		score += 2
	}
	if isSameSchema && (a.hasParts || a.isRequired && b.isRequired) {
		score++
	}
	return score
}

// renames gives the new name by the old, for the fields that are each other's single best match.
func renames(work *budget, removed, added []candidate, isSameSchema func(from, to string) bool) map[string]string {
	renamed := map[string]string{}
	if len(removed)*len(added) > maxSubschemas || !work.spend(20*len(removed)*len(added)) {
		return renamed
	}
	rows, columns := make([][]int, len(removed)), make([][]int, len(added))
	for i, a := range removed {
		for j, b := range added {
			score := similarity(a, b, isSameSchema(a.name, b.name))
			rows[i], columns[j] = append(rows[i], score), append(columns[j], score)
		}
	}
	for i, row := range rows {
		if j := soleBest(row); j >= 0 && soleBest(columns[j]) == i {
			renamed[removed[i].name] = added[j].name
		}
	}
	return renamed
}

func soleBest(scores []int) int {
	best := slices.Max(append(scores, 0))
	if at := slices.Index(scores, best); best > 0 && !slices.Contains(scores[at+1:], best) {
		return at
	}
	return -1
}
