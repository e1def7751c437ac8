package question

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/eval/internal/catalog"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

var wordings = map[Kind]string{
	Breaks: "What breaks if %s fails?",
	Page:   "Which teams do we page if %s fails?",
	Needs:  "What does %s depend on, directly or not?",
	Path:   "By what shortest chain does %s depend on %s?",
	Owner:  "Who owns %s, and which groups stand above that owner?",
}

// Generate makes count distinct questions, or as many as the catalog has. The
// kinds take turns, and each draws evenly from the entities that have an answer.
func Generate(c *catalog.Catalog, count int, seed uint64) (questions []Question) {
	random := rand.New(rand.NewPCG(seed, 0))
	subjects := sets.Filter(c.Refs, catalog.CanFail)
	untried := map[Kind][]int{}
	for _, kind := range kinds {
		untried[kind] = random.Perm(len(subjects))
	}
	for before := -1; before < len(questions); {
		before = len(questions)
		for _, kind := range kinds {
			for len(questions) < count && len(untried[kind]) > 0 {
				q := questionAbout(c, kind, subjects[untried[kind][0]], random)
				if untried[kind] = untried[kind][1:]; len(q.Expect) > 0 {
					q.ID = fmt.Sprintf("%s-%d", kind, len(questions)+1)
					questions = append(questions, q)
					break
				}
			}
		}
	}
	return questions
}

func questionAbout(c *catalog.Catalog, kind Kind, subject graph.Ref, random *rand.Rand) Question {
	q := Question{Kind: kind, About: subject}
	if kind == Path {
		q.To, q.Expect = onlyChain(c, subject, random)
		q.Ask = fmt.Sprintf(wordings[kind], inWords(subject), inWords(q.To))
	} else {
		q.Expect = slices.Sorted(maps.Keys(q.Follow(c).Hops))
		q.Ask = fmt.Sprintf(wordings[kind], inWords(subject))
	}
	return q
}

func inWords(ref graph.Ref) string {
	kind, name, _ := strings.Cut(string(ref), ":")
	return "the " + kind + " " + name
}

// onlyChain picks something that an entity needs by just one shortest chain, as
// a tie would have two right answers. It returns what lies between the two.
func onlyChain(c *catalog.Catalog, from graph.Ref, random *rand.Rand) (to graph.Ref, between []graph.Ref) {
	levels := c.Needs.Closure(from)
	chains, previous := map[graph.Ref]int{from: 1}, map[graph.Ref]graph.Ref{}
	var ends []graph.Ref
	for depth := 1; depth < len(levels); depth++ {
		ways := map[graph.Ref]int{}
		for _, ref := range levels[depth-1] {
			for _, next := range c.Needs[ref] {
				if chains[next] == 0 {
					ways[next], previous[next] = min(ways[next]+chains[ref], 2), ref
				}
			}
		}
		maps.Copy(chains, ways)
		for _, ref := range levels[depth] {
			if depth > 1 && chains[ref] == 1 && catalog.CanFail(ref) {
				ends = append(ends, ref)
			}
		}
	}
	if len(ends) == 0 {
		return "", nil
	}
	to = ends[random.IntN(len(ends))]
	for ref := previous[to]; ref != from; ref = previous[ref] {
		between = append(between, ref)
	}
	slices.Reverse(between)
	return to, between
}
