package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
)

// rankedMatches is how many matches are ranked closely. It does not depend on
// the page, so that pages never overlap.
const rankedMatches = 100

// MatchingAll returns the best matches: at least count of them, if there are so many.
func (q *Query) MatchingAll(text string, tokens []string, kind string, count int) (found graph.Rows[graph.Entity]) {
	wanted := max(count, rankedMatches)
	exact := q.exactMatches(text, kind)
	byName := q.search(graph.SearchQuery{Terms: tokens, Kind: kind, Limit: wanted})
	textQuery := graph.SearchQuery{Terms: tokens, InText: true, Kind: kind}
	if byName.Total < wanted {
		textQuery.Limit = wanted
	}
	byText := q.search(textQuery)

	slices.SortStableFunc(sets.First(byName.Rows, rankedMatches), func(a, b graph.Entity) int {
		return cmp.Or(closeness(b, tokens)-closeness(a, tokens), len(a.Ref.Name())-len(b.Ref.Name()))
	})
	seen := map[graph.Ref]bool{}
	for _, entity := range slices.Concat(exact, byName.Rows, byText.Rows) {
		if !seen[entity.Ref] {
			seen[entity.Ref], found.Rows = true, append(found.Rows, entity)
		}
	}
	found.Total = max(byText.Total, len(found.Rows))
	return found
}

// AddMessagesOfParties adds to what MatchingAll found the messages of the services whose own names have
// every word. It returns the first such service of each.
func (q *Query) AddMessagesOfParties(
	found *graph.Rows[graph.Entity], tokens []string, kind string,
) (via map[graph.Ref]graph.Ref) {
	if len(tokens) == 0 || !HasMessages(q.Status.Counts) || kind != "" && !slices.Contains(graph.MessageKinds(), kind) {
		return nil
	}
	services := q.search(graph.SearchQuery{Terms: tokens, Kind: graph.KindComponent, Limit: rankedMatches})
	named := sets.Filter(services.Rows, func(service graph.Entity) bool { return terms.InOwnName(&service, tokens) })
	edges := q.AllEdges(OutOf(RefsOf(named), graph.Sends, graph.Receives))
	// Beyond this, which of the messages are among the matches would depend on the page.
	if len(edges) > 0 && max(found.Total, services.Total) > rankedMatches {
		q.Gapf("So much matches that the messages of matching services are not listed; give more words.")
		return nil
	}
	via = map[graph.Ref]graph.Ref{}
	listed := RefsOf(found.Rows)
	for _, edge := range edges {
		if (kind == "" || edge.To.Is(kind)) && !slices.Contains(listed, edge.To) {
			via[edge.To] = cmp.Or(via[edge.To], edge.From)
		}
	}
	found.Rows = append(found.Rows, q.EntitiesInOrder(slices.Sorted(maps.Keys(via)))...)
	found.Total += len(via)
	return via
}

// exactMatches returns the entities whose name or alias is the query, components first.
func (q *Query) exactMatches(text, kind string) (exact []graph.Entity) {
	for _, attribute := range []string{"name", "alias"} {
		query := graph.FindQuery{Attribute: attribute, Value: text, Kind: kind, Page: graph.Page{Limit: rankedMatches}}
		exact = append(exact, q.Find(query).Rows...)
	}
	usual := graph.NewRef(graph.KindComponent, "", text)
	slices.SortStableFunc(exact, func(a, b graph.Entity) int { return trueFirst(a.Ref == usual, b.Ref == usual) })
	return exact
}

// closeness is high when the words are whole words of the reference itself.
func closeness(entity graph.Entity, tokens []string) (score int) {
	own := terms.Split(entity.Ref.Kind() + " " + entity.Ref.Name())
	for _, word := range tokens {
		if slices.Contains(own, word) {
			score += 2
		} else if slices.ContainsFunc(own, func(has string) bool { return strings.HasPrefix(has, word) }) {
			score++
		}
	}
	return score
}

// MatchingSome ranks the first matches of each word. Rare words, and words in
// names, count most.
func (q *Query) MatchingSome(tokens []string, kind string) (found graph.Rows[graph.Entity]) {
	if len(tokens) < 2 {
		return found
	}
	entities, scores := map[graph.Ref]graph.Entity{}, map[graph.Ref]float64{}
	for _, word := range tokens {
		// A short word starts too many others to say anything alone.
		if len(word) < 3 {
			continue
		}
		matches := q.search(graph.SearchQuery{Terms: []string{word}, InText: true, Kind: kind, Limit: rankedMatches})
		for _, entity := range matches.Rows {
			entities[entity.Ref] = entity
			scores[entity.Ref] += float64(2+closeness(entity, []string{word})) / math.Log(float64(2+matches.Total))
		}
		if matches.Total > rankedMatches {
			q.Gapf("Only the first %d matches of each common word were ranked and counted.", rankedMatches)
		}
	}
	if len(entities) > 0 {
		q.Gapf("No entity has every word of the query; these have some.")
	}
	return asRows(slices.SortedFunc(maps.Values(entities), func(a, b graph.Entity) int {
		return cmp.Or(cmp.Compare(scores[b.Ref], scores[a.Ref]), cmp.Compare(a.Ref, b.Ref))
	})...)
}
