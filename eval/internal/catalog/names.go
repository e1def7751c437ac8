package catalog

import (
	"strings"
	"unicode"

	"github.com/catalog-context-graph/ccg/graph"
)

const joiners = "-_."

// Words splits a text into lower-case words. A name such as orders-db stays whole.
func Words(text string) (words []string) {
	separates := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(joiners, r)
	}
	for field := range strings.FieldsFuncSeq(strings.ToLower(text), separates) {
		if word := strings.Trim(field, joiners); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// Called returns the entities of a lower-case name, of any kind and namespace.
func (c *Catalog) Called(name string) []graph.Ref {
	return c.byName[name]
}

// NamesIn returns the names of entities that appear anywhere in a text.
func (c *Catalog) NamesIn(text string) map[string]bool {
	names := map[string]bool{}
	for _, word := range Words(text) {
		if c.byName[word] != nil {
			names[word] = true
		}
	}
	text = strings.ToLower(text)
	for _, name := range c.oddNames {
		encoded := strings.TrimPrefix(string(graph.NewRef("", "", name)), ":")
		if strings.Contains(text, name) || strings.Contains(text, encoded) {
			names[name] = true
		}
	}
	return names
}
