package graph

import (
	"slices"
	"strings"
	"unicode"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file compares names by their words. A similar name makes a candidate, and never an edge.

const digits = "0123456789"

// wordsOf splits a name at separators and where camel case starts a word, and returns lower case.
func wordsOf(name string) (words []string) {
	start, afterLower := -1, false
	for at, r := range name + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if start >= 0 && (!inWord || afterLower && unicode.IsUpper(r)) {
			words, start = append(words, strings.ToLower(name[start:at])), -1
		}
		if start < 0 && inWord {
			start = at
		}
		afterLower = unicode.IsLower(r)
	}
	return words
}

// hasWord reports whether one of a name's words is in a set.
func hasWord(name string, set map[string]bool) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return set[word] })
}

// decorations are what deployments add to a service's name.
var decorations = sets.OfWords(`svc service srv server app api www internal headless http grpc deployment v
	canary stable blue green primary replica master main rw ro`)

// LikenessOf returns a key that the spellings of one name share, such as cart, CartService and
// cart-svc-v2-prod. It is empty for a name that is all decoration.
func LikenessOf(name string) string {
	var kept []string
	for _, word := range wordsOf(name) {
		switch bare := strings.TrimRight(word, digits); {
		case bare == "" && len(kept) > 0:
			// A number tells svc-1 from svc-2.
			kept = append(kept, word)
		case decorations[word], bare == "v", environmentsByWord[bare] != "":
		case databaseWords[word]:
			kept = append(kept, "db")
		default:
			kept = append(kept, word)
		}
	}
	key := strings.Join(slices.Compact(kept), "")
	for _, suffix := range []string{"service", "svc", "s"} {
		if len(key) > len(suffix)+2 {
			key = strings.TrimSuffix(key, suffix)
		}
	}
	return key
}
