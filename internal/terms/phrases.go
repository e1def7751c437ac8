package terms

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// These attributes are for ccg's own look-ups. The value sought is any number of
// PhraseKeys between spaces, of which an entity needs one.
const (
	// Phrase finds names and aliases, and Title titles, which are free text.
	Phrase = "phrase"
	Title  = "title"
)

// MostSought is how many keys one look-up may have.
const MostSought = 500

// Indexed lists every attribute that a store indexes.
func Indexed() []string {
	return append(Attributes(), Phrase, Title, Outside, graph.OpenAttribute, graph.DeployedAttribute,
		graph.LacksAttribute, graph.LooseAttribute)
}

// Sought returns the folded values of which an entity needs one to match a query.
func Sought(query graph.FindQuery) []string {
	if slices.Contains([]string{graph.DeployedAttribute, Phrase, Title, Outside}, query.Attribute) {
		return strings.Split(query.Value, " ")
	}
	return []string{Fold(query.Attribute, query.Value)}
}

// Words is Split, and also splits camel case.
func Words(text string) []string {
	return Split(spacedCamelCase(text))
}

// PhraseKeys returns one or two keys, of which "partial refunds", partial-refund
// and PartialRefund share one. The first serves names that are typed as one word.
func PhraseKeys(words []string) []string {
	var stems strings.Builder
	for _, word := range words {
		stems.WriteString(Stem(word))
	}
	return slices.Compact([]string{Stem(strings.Join(words, "")), stems.String()})
}

// Stem is the same for an English word in lower case and its regular plural. It need not be a word.
func Stem(word string) string {
	cut := func(letter string, longerThan int, after ...string) {
		rest, found := strings.CutSuffix(word, letter)
		if found && len(word) > longerThan && !strings.HasSuffix(word, "ss") &&
			slices.ContainsFunc(after, func(end string) bool { return strings.HasSuffix(rest, end) }) {
			word = rest
		}
	}
	cut("s", 2, "")
	cut("e", 3, "s", "x", "z", "ch", "sh", "i")
	cut("s", 4, "")
	if rest, found := strings.CutSuffix(word, "y"); found && len(word) > 3 {
		return rest + "i"
	}
	return word
}

// keysOfPhrases returns an entity's keys for Phrase or for Title.
func keysOfPhrases(entity *graph.Entity, attribute string) (keys []string) {
	// A long title is a sentence, which no one would use as a name.
	const mostWords = 8
	if attribute == Title {
		if words := Words(string(entity.Title)); len(words) <= mostWords {
			return PhraseKeys(words)
		}
		return nil
	}
	for _, name := range append(aliases(entity), entity.Name) {
		keys = append(keys, PhraseKeys(Words(name))...)
	}
	return keys
}
