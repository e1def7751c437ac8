package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file answers questions about many entities at once.

const (
	// mostMatches bounds what one question reads. Past it the question is refused, as its counts must be exact.
	mostMatches = 1_500_000
	// batchSize is how many entities one read asks about.
	batchSize = 10_000
)

// Selection asks for the entities of which all of its parts hold.
type Selection struct {
	Where []graph.Condition
	// Among holds lists, and an entity must be in each.
	Among   [][]graph.Ref
	Missing []graph.Fact
}

func condition(attribute string, values ...string) graph.Condition {
	return graph.Condition{Attribute: attribute, Values: values}
}

// Select returns all the matches, by reference.
func (q *Query) Select(s Selection) (matches []graph.Step) {
	where := slices.Clone(s.Where)
	for _, fact := range s.Missing {
		where = append(where, condition(graph.LacksAttribute, string(fact)))
	}
	if len(s.Among) == 0 {
		matches = q.matching(where...)
	} else {
		matches = q.matchingAmong(where, s.Among...)
	}
	for _, fact := range s.Missing {
		matches = q.StillMissing(matches, fact)
	}
	return matches
}

func (q *Query) matching(where ...graph.Condition) []graph.Step {
	walk := q.Walk(graph.WalkQuery{Direction: graph.Matches, Where: where, Budget: mostMatches})
	if walk.OverBudget {
		q.fail(words.Usagef("more than %s match: narrow the question", words.Entities(mostMatches)))
		return nil
	}
	return walk.Steps
}

// matchingAnyOf adds a condition with any number of values, of which no entity has two.
func (q *Query) matchingAnyOf(where []graph.Condition, attribute string, values []string) (all []graph.Step) {
	for some := range slices.Chunk(sets.NonZero(values), terms.MostSought) {
		all = append(all, q.matching(append(slices.Clip(where), condition(attribute, some...))...)...)
	}
	slices.SortFunc(all, compareRefs)
	return all
}

func (q *Query) matchingAmong(where []graph.Condition, lists ...[]graph.Ref) []graph.Step {
	times := map[graph.Ref]int{}
	var names []string
	for _, list := range lists {
		for _, ref := range sets.NonZero(list) {
			if times[ref]++; times[ref] == len(lists) {
				names = append(names, terms.Fold("name", ref.Name()))
			}
		}
	}
	matches := q.matchingAnyOf(where, "name", names)
	return slices.DeleteFunc(matches, func(step graph.Step) bool { return times[step.Ref] < len(lists) })
}

func compareRefs(a, b graph.Step) int {
	return cmp.Compare(a.Ref, b.Ref)
}

// StillMissing takes entities that lack a fact themselves, and deletes those for which the owners tool gives
// it all the same: a stand-in's owner, the pager of that stand-in or of the owner, or a document as the runbook.
func (q *Query) StillMissing(lacking []graph.Step, fact graph.Fact) []graph.Step {
	has := func(graph.Step) bool { return false }
	switch fact {
	case graph.OwnerFact:
		owners := q.OwnersOf(lacking)
		has = func(step graph.Step) bool { return owners.Of(&step) != "" }
	case graph.PagerFact:
		owners, distinct := q.OwnersOf(lacking), map[graph.Ref]bool{}
		for i := range lacking {
			distinct[owners.Of(&lacking[i])] = true
		}
		teams := q.Entities(sets.NonZero(slices.Collect(maps.Keys(distinct)))...)
		has = func(step graph.Step) bool { return owners[step.Ref].HasPager() || teams[owners.Of(&step)].HasPager() }
	case graph.RunbookFact:
		documented := map[graph.Ref]bool{}
		for refs := range slices.Chunk(RefsOfSteps(lacking), batchSize) {
			maps.Copy(documented, sets.Of(Ends(q.edgesOfDocuments(refs, graph.KindRunbook))))
		}
		has = func(step graph.Step) bool { return documented[step.Ref] }
	case graph.TelemetryFact:
		// A host is seen through the databases and topics on it.
		has = func(step graph.Step) bool { return step.Traced }
	}
	return slices.DeleteFunc(lacking, has)
}

// Group is the entities with one value of an attribute, which is "" for none.
type Group struct {
	Value string
	Refs  []graph.Ref
}

// GroupAttributes lists what GroupBy takes.
func GroupAttributes() []string {
	return []string{"owner", "system", "domain", "tier", "kind", "type", "lifecycle", "namespace"}
}

// GroupBy puts each entity in one group. The largest comes first.
func (q *Query) GroupBy(attribute string, steps []graph.Step) (groups []Group) {
	valueOf, byValue := q.valuesOf(attribute, steps), map[string][]graph.Ref{}
	for i := range steps {
		value := terms.Fold(attribute, valueOf(&steps[i]))
		byValue[value] = append(byValue[value], steps[i].Ref)
	}
	for value, refs := range byValue {
		groups = append(groups, Group{value, refs})
	}
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(len(b.Refs)-len(a.Refs), cmp.Compare(a.Value, b.Value))
	})
	return groups
}

func (q *Query) valuesOf(attribute string, steps []graph.Step) func(*graph.Step) string {
	switch attribute {
	case "owner":
		owners := q.OwnersOf(steps)
		return func(step *graph.Step) string { return string(owners.Of(step)) }
	case "domain":
		domains := q.nearestDomains(RefsOfSteps(steps))
		return func(step *graph.Step) string { return string(domains[step.Ref]) }
	}
	return ownValueOf[attribute]
}

// ownValueOf has the attributes that a step holds itself.
var ownValueOf = map[string]func(*graph.Step) string{
	"system":    func(step *graph.Step) string { return string(step.System) },
	"kind":      func(step *graph.Step) string { return step.Ref.Kind() },
	"type":      func(step *graph.Step) string { return step.Type },
	"lifecycle": func(step *graph.Step) string { return step.Lifecycle },
	"namespace": func(step *graph.Step) string { return step.Ref.Namespace() },
	"tier": func(step *graph.Step) string {
		if step.Tier == nil {
			return ""
		}
		return strconv.Itoa(*step.Tier)
	},
}

// nearestDomains returns the nearest domain above each entity or, for a message without one, that of its namespace.
func (q *Query) nearestDomains(all []graph.Ref) map[graph.Ref]graph.Ref {
	domains := map[graph.Ref]graph.Ref{}
	for refs := range slices.Chunk(all, batchSize) {
		h := q.Climb(refs, graph.PartOf)
		for _, ref := range refs {
			if above := ofKinds(h.Above(ref), graph.KindDomain); len(above) > 0 {
				domains[ref] = above[0]
			} else if ref.IsMessage() && ref.Namespace() != "default" {
				domains[ref] = graph.NewRef(graph.KindDomain, "", ref.Namespace())
			}
		}
	}
	return domains
}

// NoTiers is the gap of an answer about tiers in a graph without any.
const NoTiers = "No entity has a tier under the tier key, so what is critical is unknown. " +
	"If the catalog has tiers, give their label or annotation as --tier-key."

// NoteIfNoTiers keeps an answer about tiers from suggesting that nothing is critical.
func (q *Query) NoteIfNoTiers() {
	if q.Status.Counts.Fleet.Tiered == 0 {
		q.Gapf(NoTiers)
	}
}
