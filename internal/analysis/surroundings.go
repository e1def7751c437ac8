package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
)

// MeaningsOf returns terms, domain entities and, under "", all else.
// An alias leads on to whatever has its term's name.
func (q *Query) MeaningsOf(term string) map[string][]graph.Entity {
	named := q.NamedBy([]PhraseSpan{{Words: terms.Words(term)}})
	var proper []PhraseSpan
	for _, each := range named {
		if each.Ref.Kind() == graph.KindTerm && each.By != "name" {
			proper = append(proper, PhraseSpan{Words: terms.Words(each.Name)})
		}
	}
	if len(proper) > 0 {
		isDomainEntity := func(each NamedEntity) bool { return each.Ref.Is(graph.KindDomainEntity) }
		named = append(named, sets.Filter(q.NamedBy(proper), isDomainEntity)...)
	}
	slices.SortFunc(named, func(a, b NamedEntity) int { return cmp.Compare(a.Ref, b.Ref) })
	byKind := map[string][]graph.Entity{}
	for _, each := range slices.CompactFunc(named, func(a, b NamedEntity) bool { return a.Ref == b.Ref }) {
		kind := each.Ref.Kind()
		if kind != graph.KindTerm && kind != graph.KindDomainEntity {
			kind = ""
		}
		byKind[kind] = append(byKind[kind], each.Entity)
	}
	return byKind
}

const (
	// MostFollowed bounds the matches of a task whose edges are read.
	MostFollowed = 20
	mostPromoted = 5
)

// Surroundings is what a task touches.
type Surroundings struct {
	// Ranks holds the position of each match that is followed.
	Ranks map[graph.Ref]int
	Edges []graph.Edge
	// Subjects holds those matches, and what the words and documents among them are about.
	Subjects []graph.Entity
}

// PromoteSimilar adds the first similar entities to the matches, if one of their words names no software exactly.
func PromoteSimilar(named, similar []NamedEntity) (matches, rest []NamedEntity) {
	settled := map[string]bool{}
	for _, each := range named {
		for _, word := range each.Words {
			settled[terms.Stem(word)] = settled[terms.Stem(word)] || CategoryOf(each.Ref) == Software
		}
	}
	matches = slices.Clone(named)
	for _, each := range similar {
		if len(matches) < len(named)+mostPromoted &&
			slices.ContainsFunc(each.Words, func(word string) bool { return !settled[terms.Stem(word)] }) {
			matches = append(matches, each)
		} else {
			rest = append(rest, each)
		}
	}
	return matches, rest
}

// SurroundingsOf reads the edges at the matches of a task.
func (q *Query) SurroundingsOf(named []NamedEntity) (around Surroundings) {
	around.Ranks = map[graph.Ref]int{}
	for i, each := range named {
		around.Ranks[each.Ref], around.Subjects = i, append(around.Subjects, each.Entity)
	}
	refs := RefsOf(around.Subjects)
	around.Edges = slices.Concat(
		sets.Filter(q.AllEdges(OutOf(refs)), func(edge graph.Edge) bool { return edge.Relation != graph.RunsOn }),
		sets.Filter(q.AllEdges(Into(refs)), func(edge graph.Edge) bool { return !around.Has(edge.From) }),
	)
	slices.SortStableFunc(around.Edges, func(a, b graph.Edge) int {
		return cmp.Or(weightOf(a)-weightOf(b), around.rankOf(a)-around.rankOf(b))
	})
	var meant []graph.Ref
	for _, edge := range around.Edges {
		if edge.Relation == graph.About && around.Has(edge.From) && !around.Has(edge.To) &&
			CategoryOf(edge.To) == Software && !slices.Contains(meant, edge.To) && len(meant) < MostFollowed {
			meant = append(meant, edge.To)
		}
	}
	around.Subjects = append(around.Subjects, q.EntitiesInOrder(meant)...)
	return around
}

// Has reports whether an entity is a match that is followed.
func (s Surroundings) Has(ref graph.Ref) bool {
	_, found := s.Ranks[ref]
	return found
}

// Ends returns an edge's match, and its other end.
func (s Surroundings) Ends(edge graph.Edge) (match, other graph.Ref) {
	if s.Has(edge.From) {
		return edge.From, edge.To
	}
	return edge.To, edge.From
}

func (s Surroundings) rankOf(edge graph.Edge) int {
	match, _ := s.Ends(edge)
	return s.Ranks[match]
}

// weightOf puts last the edges that other lists repeat.
func weightOf(edge graph.Edge) int {
	forwards, backwards := graph.Dependents.Follows(edge.Relation, edge.To)
	switch {
	case forwards || backwards:
		return 0
	case edge.From.Is(documentKinds...) || edge.Relation == graph.OwnedBy || edge.Relation == graph.MemberOf:
		return 2
	default:
		return 1
	}
}

// documentKinds lists the kinds of the documents that a task is given.
var documentKinds = []string{graph.KindDecision, graph.KindRunbook, graph.KindDocument}

// mostDocuments bounds the decisions and runbooks that are read to be ordered.
const mostDocuments = 200

// DocumentsAround returns the documents that a task touches, and each one's edges. The nearest come
// first, and among those the ones in force and the newest.
func (q *Query) DocumentsAround(around Surroundings) ([]graph.Entity, map[graph.Ref][]graph.Edge) {
	// The distance is 0 for a match, 1 for what a match is about, and 2 for another neighbour.
	distances := map[graph.Ref]int{}
	for _, edge := range around.Edges {
		switch _, other := around.Ends(edge); {
		case CategoryOf(other) != Software:
		case len(distances) < mostInspected || distances[other] > 0:
			distances[other] = 2
		default:
			q.Incompletef("Decisions and runbooks were looked for only at the first %d neighbours.", mostInspected)
		}
	}
	for _, subject := range around.Subjects {
		if distances[subject.Ref] = 1; around.Has(subject.Ref) {
			distances[subject.Ref] = 0
		}
	}
	edges := q.edgesOfDocuments(slices.Sorted(maps.Keys(distances)), documentKinds...)
	slices.SortStableFunc(edges, func(a, b graph.Edge) int { return distances[a.To] - distances[b.To] })
	byDocument, nearest := map[graph.Ref][]graph.Edge{}, map[graph.Ref]int{}
	for _, edge := range edges {
		byDocument[edge.From] = append(byDocument[edge.From], edge)
		nearest[edge.From] = distances[byDocument[edge.From][0].To]
	}
	for ref := range around.Ranks {
		if ref.Is(documentKinds...) {
			nearest[ref] = 0
		}
	}
	refs := slices.SortedFunc(maps.Keys(nearest), func(a, b graph.Ref) int {
		return cmp.Or(nearest[a]-nearest[b], cmp.Compare(a, b))
	})
	if len(refs) > mostDocuments {
		q.Incompletef("Only the nearest %d of %d decisions and runbooks were read.", mostDocuments, len(refs))
	}
	documents := q.EntitiesInOrder(sets.First(refs, mostDocuments))
	slices.SortStableFunc(documents, func(a, b graph.Entity) int {
		return cmp.Or(nearest[a.Ref]-nearest[b.Ref], trueFirst(isInForce(a), isInForce(b)), b.Date().Compare(a.Date()))
	})
	return documents, byDocument
}

func isInForce(document graph.Entity) bool {
	return len(KnowledgeOf(document).SupersededBy) == 0 &&
		!slices.Contains([]string{"superseded", "deprecated", "rejected"}, document.Lifecycle)
}
