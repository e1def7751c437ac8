package lint

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
)

// mostSuggestions is how many equally likely entities still make a hint.
const mostSuggestions = 3

// suggester finds the defined entities that a dangling reference may mean.
type suggester struct {
	// kinds indexes the entities of a kind on first use.
	kinds map[string]func() *names
}

// names indexes entities by their names' letters and digits.
type names struct {
	whole map[string][]graph.Ref
	// shortened has each name without its first word, and without its last.
	shortened map[string][]graph.Ref
	// titled has the entities' titles and their names in telemetry.
	titled map[string][]graph.Ref
	near   *dictionary
}

func newSuggester(entities []*entity) *suggester {
	byKind := map[string][]*graph.Entity{}
	for _, entity := range entities {
		if entity.defined() {
			kind := entity.Ref.Kind()
			byKind[kind] = append(byKind[kind], entity.Claimed)
		}
	}
	s := &suggester{kinds: map[string]func() *names{}}
	for kind, defined := range byKind {
		s.kinds[kind] = sync.OnceValue(func() *names { return indexNames(defined) })
	}
	return s
}

func indexNames(entities []*graph.Entity) *names {
	n := &names{whole: map[string][]graph.Ref{}, shortened: map[string][]graph.Ref{}, titled: map[string][]graph.Ref{}}
	for _, entity := range entities {
		add := func(index map[string][]graph.Ref, key string) {
			if key != "" {
				index[key] = append(index[key], entity.Ref)
			}
		}
		words := terms.Split(entity.Ref.Name())
		add(n.whole, strings.Join(words, ""))
		for _, key := range shortenings(words) {
			add(n.shortened, key)
		}
		add(n.titled, normalized(string(entity.Title)))
		for _, alias := range entity.Aliases {
			add(n.titled, normalized(alias))
		}
	}
	n.near = newDictionary(maps.Keys(n.whole))
	return n
}

// normalized returns a name without case, accents and separators.
func normalized(name string) string {
	return strings.Join(terms.Split(name), "")
}

func shortenings(words []string) []string {
	if len(words) < 2 {
		return nil
	}
	return []string{strings.Join(words[1:], ""), strings.Join(words[:len(words)-1], "")}
}

// A matcher returns the entities whose names resemble some words in one way.
type matcher func(index *names, words []string) []graph.Ref

func sameName(index *names, words []string) []graph.Ref {
	return index.whole[strings.Join(words, "")]
}

func sameTitle(index *names, words []string) []graph.Ref {
	return index.titled[strings.Join(words, "")]
}

func mistyped(index *names, words []string) (refs []graph.Ref) {
	for _, key := range index.near.nearest(strings.Join(words, "")) {
		refs = append(refs, index.whole[key]...)
	}
	return refs
}

func differsByOneWord(index *names, words []string) []graph.Ref {
	refs := slices.Clone(index.shortened[strings.Join(words, "")])
	for _, key := range shortenings(words) {
		refs = append(refs, index.whole[key]...)
	}
	return refs
}

// suggest returns the likeliest entities, sorted, or none when too many are as likely.
func (s *suggester) suggest(subject graph.Ref, relation graph.Relation, target graph.Ref) []graph.Ref {
	own, others := []string{target.Kind()}, otherKinds[relation]
	words := terms.Split(target.Name())
	for _, attempt := range []struct {
		like  matcher
		kinds []string
	}{
		{sameName, own}, {sameName, others}, {sameTitle, own}, {mistyped, own}, {differsByOneWord, own},
		{mistyped, others}, {sameName, mistakenKinds[relation]},
	} {
		var found []graph.Ref
		for _, kind := range attempt.kinds {
			if index := s.kinds[kind]; index != nil {
				found = append(found, attempt.like(index(), words)...)
			}
		}
		if found = slices.DeleteFunc(found, func(ref graph.Ref) bool { return ref == subject }); len(found) > 0 {
			return preferNamespace(found, target.Namespace())
		}
	}
	return nil
}

// otherKinds holds the kinds that a relation's target can well have.
var otherKinds = map[graph.Relation][]string{
	graph.OwnedBy:   {graph.KindGroup, graph.KindUser},
	graph.DependsOn: {graph.KindComponent, graph.KindResource, graph.KindAPI, graph.KindSystem},
	graph.Affects:   {graph.KindComponent, graph.KindResource, graph.KindAPI, graph.KindSystem},
}

// mistakenKinds holds the kinds that people name in place of the right one.
var mistakenKinds = map[graph.Relation][]string{
	graph.ChildOf:     {graph.KindGroup, graph.KindUser},
	graph.MemberOf:    {graph.KindGroup, graph.KindUser},
	graph.PartOf:      {graph.KindComponent, graph.KindSystem, graph.KindDomain},
	graph.ConsumesAPI: {graph.KindAPI, graph.KindComponent, graph.KindResource},
	graph.ProvidesAPI: {graph.KindAPI, graph.KindComponent, graph.KindResource},
}

// preferNamespace prefers the entities of one namespace.
func preferNamespace(refs []graph.Ref, namespace string) []graph.Ref {
	if local := sets.Filter(refs, func(ref graph.Ref) bool { return ref.Namespace() == namespace }); len(local) > 0 {
		refs = local
	}
	if refs = sets.Sorted(refs); len(refs) > mostSuggestions {
		return nil
	}
	return refs
}
