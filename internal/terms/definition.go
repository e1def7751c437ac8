package terms

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/catalog-context-graph/ccg/graph"
)

// OfDefinitions lists the attributes whose values come from claims, as entities do not hold APIs' texts.
func OfDefinitions() []string {
	return []string{graph.DefinitionAttribute, graph.DefinitionWordAttribute}
}

// DefinitionValues is Values for those attributes, from the definitions of one entity. A definition may be nil.
func DefinitionValues(attribute string, definitions ...*graph.Definition) []string {
	found := map[string]bool{}
	for _, definition := range definitions {
		if definition == nil || definition.API() == nil {
			continue
		}
		if attribute == graph.DefinitionAttribute {
			return []string{Fold(attribute, string(definition.Entity.Ref))}
		}
		for _, text := range definition.API().Files {
			for word := range strings.FieldsFuncSeq(Fold(attribute, string(text)), endsIdentifier) {
				found[word] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// DefinitionWord returns the longest word of a field's name. Every definition with that field contains it.
func DefinitionWord(name string) (longest string) {
	for word := range strings.FieldsFuncSeq(name, endsIdentifier) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

func endsIdentifier(r rune) bool {
	return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}
