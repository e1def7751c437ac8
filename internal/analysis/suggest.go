package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// smallGraph is the size up to which every name is compared with a misspelt one.
const smallGraph = 2000

// DidYouMean asks after the entities whose names are nearest, or is empty.
func (q *Query) DidYouMean(name string) string {
	if q.withoutNearMatches {
		return ""
	}
	return q.NearestAmong(name, func(graph.Ref) bool { return true })
}

// NearestAmong asks after the wanted entities whose names are nearest, or is empty.
func (q *Query) NearestAmong(name string, wanted func(graph.Ref) bool) string {
	name = strings.ToLower(name)
	distances := map[graph.Ref]int{}
	var near []graph.Ref
	for _, entity := range q.namedSomewhatLike(name) {
		if _, seen := distances[entity.Ref]; seen || !wanted(entity.Ref) {
			continue
		}
		for _, known := range append([]string{entity.Ref.Name()}, entity.Aliases...) {
			known = strings.ToLower(known)
			distance := levenshtein.ComputeDistance(name, known)
			if distance <= max(2, len(name)/3) || len(name) > 2 && strings.Contains(known, name) ||
				len(known) > 3 && strings.Contains(name, known) {
				distances[entity.Ref], near = distance, append(near, entity.Ref)
				break
			}
		}
	}
	slices.SortFunc(near, func(a, b graph.Ref) int { return cmp.Or(distances[a]-distances[b], cmp.Compare(a, b)) })
	return words.DidYouMean(near...)
}

// namedSomewhatLike gathers, by index, entities that a misspelt name may mean.
func (q *Query) namedSomewhatLike(name string) (pool []graph.Entity) {
	size := q.Status.Counts.Undefined
	for _, count := range q.Status.Counts.Entities {
		size += count
	}
	if size <= smallGraph {
		pool = q.FindFirst("namespace", "default", smallGraph).Rows
	}
	parts := sets.First(terms.Split(name), 6)
	starts := sets.Map(parts, func(word string) string { return fmt.Sprintf("%.3s", word) })
	// One typing mistake spoils one word: try the words' starts, and each word left out.
	queries := [][]string{parts, starts}
	for i := range parts {
		queries = append(queries, slices.Delete(slices.Clone(parts), i, i+1))
	}
	for _, query := range queries {
		pool = append(pool, q.search(graph.SearchQuery{Terms: query, Limit: 100}).Rows...)
	}
	return pool
}
