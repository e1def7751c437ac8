package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file finds what plain words name.

const (
	longestPhrase = 6
	// mostNamed bounds the entities that one look-up of phrases reads.
	mostNamed = 500
	// At most mostLooseWords of a task are searched for inside names.
	// A word that is in more than rareWord names says little alone.
	mostLooseWords, rareWord = 12, 10
)

// commonWords name nothing when they stand alone in a task.
var commonWords = sets.OfWords(`
	a an the and or but not no nor so if then than that this these those it its is are was were be been being am do
	does did done have has had will would shall should can could may might must of to in into on onto at by for
	from with without as about after before when while where which who what why how all any each every some more
	most other another same only also just too very up down out off over under per via s t i we you they he she me
	us our your their my them there here now please need needs want wants let lets add new make use using get set
	fix change update remove delete create move allow implement`)

// wordsOfKinds are part of too many names to point at any.
var wordsOfKinds = sets.OfWords(`
	service component api db database resource system domain event command query team group app server client data
	support test`)

// PhraseSpan is a phrase: a run of a text's words.
type PhraseSpan struct {
	Words      []string
	start, end int
	// token, unless negative, counts the token, such as order-worker, of which the phrase is only a part.
	token int
}

// NamedEntity is an entity with the words that name it.
type NamedEntity struct {
	graph.Entity
	PhraseSpan
	// By is "name", "alias", "title" or "part".
	By string
}

var (
	clauseEnd = lazy.Regexp(`[.!?:](\s|$)|[,;()\[\]\n]`)
	tokenEnd  = lazy.Regexp(`[\s:/]+`)
)

// PhrasesOf returns the runs of words that stay in one clause. A token is one however many words it has.
func PhrasesOf(text string) (phrases []PhraseSpan) {
	position := 0
	for _, clause := range clauseEnd().Split(text, -1) {
		var words []string
		var tokens []PhraseSpan
		for _, token := range tokenEnd().Split(clause, -1) {
			own := terms.Words(strings.TrimSuffix(strings.TrimSuffix(token, "'s"), "’s"))
			for range own {
				tokens = append(tokens, PhraseSpan{start: len(words), end: len(words) + len(own)})
			}
			words = append(words, own...)
		}
		for start, token := range tokens {
			for end := start + 1; end <= len(words); end++ {
				each := PhraseSpan{words[start:end], position + start, position + end, -1}
				isToken := start == token.start && end == token.end
				if end <= token.end && !isToken {
					each.token = position + token.start
				}
				isTelling := slices.ContainsFunc(each.Words, func(word string) bool { return !commonWords[word] })
				if isToken && end-start > 1 || end-start <= longestPhrase && isTelling {
					phrases = append(phrases, each)
				}
			}
		}
		position += len(words)
	}
	return phrases
}

// NamedBy returns each entity that a phrase names, with its longest phrase, and the longest first.
func (q *Query) NamedBy(phrases []PhraseSpan) []NamedEntity {
	phrases = slices.SortedStableFunc(slices.Values(phrases), func(a, b PhraseSpan) int {
		return cmp.Or(len(b.Words)-len(a.Words), cmp.Compare(a.token, b.token))
	})
	firstWith := map[string]int{}
	for i, each := range slices.Backward(phrases) {
		for _, key := range terms.PhraseKeys(each.Words) {
			firstWith[key] = i
		}
	}
	delete(firstWith, "")
	attributes := []string{terms.Phrase}
	if !q.MetadataOnly {
		attributes = append(attributes, terms.Title)
	} else {
		q.Gapf("Titles were not matched, as this server shares only metadata.")
	}
	best, ranks := map[graph.Ref]NamedEntity{}, map[graph.Ref]int{}
	for _, attribute := range attributes {
		for keys := range slices.Chunk(slices.Sorted(maps.Keys(firstWith)), terms.MostSought) {
			found := q.FindFirst(attribute, strings.Join(keys, " "), mostNamed)
			if found.Total > mostNamed {
				q.Incompletef("The words name more than %d entities, and the rest were not read; use fewer words.",
					mostNamed)
			}
			for _, entity := range found.Rows {
				for _, key := range terms.Values(&entity, attribute) {
					rank, sought := firstWith[key]
					if known, met := ranks[entity.Ref]; sought && (!met || rank < known) {
						by := howNamed(entity, attribute, phrases[rank])
						best[entity.Ref], ranks[entity.Ref] = NamedEntity{entity, phrases[rank], by}, rank
					}
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(best), func(a, b NamedEntity) int {
		return cmp.Or(compareNamed(a, b), a.start-b.start, cmp.Compare(a.Ref, b.Ref))
	})
}

func howNamed(entity graph.Entity, attribute string, phrase PhraseSpan) string {
	own := sets.Of(terms.PhraseKeys(terms.Words(entity.Name)))
	switch {
	case attribute == terms.Title:
		return "title"
	case slices.ContainsFunc(terms.PhraseKeys(phrase.Words), func(key string) bool { return own[key] }):
		return "name"
	default:
		return "alias"
	}
}

// The categories, by which equally good matches are ordered.
const (
	Software = iota
	documentation
	people
)

// CategoryOf tells software from documentation and people.
func CategoryOf(ref graph.Ref) int {
	switch kind := ref.Kind(); {
	case IsPeople(ref):
		return people
	case ref.IsKnowledge() && kind != graph.KindDataProduct || kind == graph.KindIncident:
		return documentation
	default:
		return Software
	}
}

// WithoutPieces drops what only a piece of a longer name names: a word of
// order-worker, and the team payments in "payments service".
func WithoutPieces(all []NamedEntity) []NamedEntity {
	return sets.Filter(all, func(piece NamedEntity) bool {
		holdsPiece := func(whole NamedEntity) bool {
			return whole.start <= piece.start && piece.end <= whole.end && len(whole.Words) > len(piece.Words)
		}
		return piece.token < 0 && CategoryOf(piece.Ref) != people || !slices.ContainsFunc(all, holdsPiece)
	})
}

// compareNamed puts first what more words name, and then software.
func compareNamed(a, b NamedEntity) int {
	return cmp.Or(len(b.Words)-len(a.Words), cmp.Compare(CategoryOf(a.Ref), CategoryOf(b.Ref)))
}

// PartlyNamedBy returns the entities with a rare word of the text in their names, or several words, best first.
func (q *Query) PartlyNamedBy(phrases []PhraseSpan, named []NamedEntity) []NamedEntity {
	var uncommon []string
	for _, each := range phrases {
		word := each.Words[0]
		used := slices.ContainsFunc(named, func(n NamedEntity) bool {
			return len(n.Words) > 1 && n.start <= each.start && each.end <= n.end && CategoryOf(n.Ref) == Software
		})
		if len(each.Words) == 1 && len(word) > 2 && !used && !wordsOfKinds[word] &&
			!wordsOfKinds[strings.TrimSuffix(word, "s")] &&
			!slices.ContainsFunc(uncommon, func(other string) bool { return terms.Stem(other) == terms.Stem(word) }) {
			uncommon = append(uncommon, word)
		}
	}
	if len(uncommon) > mostLooseWords {
		q.Gapf("Only the first %d uncommon words were looked for inside names.", mostLooseWords)
		uncommon = uncommon[:mostLooseWords]
	}
	found, rarest := map[graph.Ref]NamedEntity{}, map[graph.Ref]int{}
	var frequent []string
	for _, word := range uncommon {
		stem := terms.Stem(word)
		prefix := cmp.Or(strings.TrimSuffix(stem, "i"), word)
		matches := q.search(graph.SearchQuery{Terms: []string{prefix}, Limit: rankedMatches})
		count := matches.Total - len(matches.Rows)
		isWord := func(own string) bool {
			// An event is named in the past tense.
			return terms.Stem(own) == stem || own == stem+"ed" || own == stem+"d" && strings.HasSuffix(stem, "e")
		}
		holders := sets.Filter(matches.Rows, func(entity graph.Entity) bool {
			return canFail(entity) && slices.ContainsFunc(terms.Words(entity.Name), isWord)
		})
		if count += len(holders); count > rareWord {
			frequent = append(frequent, word)
		}
		for _, entity := range holders {
			found[entity.Ref] = NamedEntity{entity, PhraseSpan{Words: append(found[entity.Ref].Words, word)}, "part"}
			rarest[entity.Ref] = min(count, cmp.Or(rarest[entity.Ref], count))
		}
	}
	q.GapIfAny("These words are in too many names to follow; search lists them: %s.", words.Some(frequent))
	for _, each := range named {
		delete(found, each.Ref)
	}
	maps.DeleteFunc(found, func(r graph.Ref, n NamedEntity) bool { return len(n.Words) == 1 && rarest[r] > rareWord })
	return slices.SortedFunc(maps.Values(found), func(a, b NamedEntity) int {
		return cmp.Or(compareNamed(a, b), rarest[a.Ref]-rarest[b.Ref],
			CompareTiers(a.Tier, b.Tier), len(a.Name)-len(b.Name), cmp.Compare(a.Ref, b.Ref))
	})
}
