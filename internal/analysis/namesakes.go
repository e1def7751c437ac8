package analysis

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file decides between entities that share a name.

// chooseAmong returns the one of the entities that the text means, and names the others in a gap.
// The defined come first, and among equals the usual reading of the text. There must be at least one.
func (q *Query) chooseAmong(text string, named graph.Rows[graph.Entity], usual graph.Ref) (graph.Entity, error) {
	best := q.strongest(named.Rows)
	at := slices.IndexFunc(best, func(entity graph.Entity) bool { return entity.Ref == usual })
	hasMore := named.Total > len(named.Rows)
	if at < 0 && len(best) > 1 || hasMore && (at < 0 || !best[at].Defined) {
		return graph.Entity{}, ambiguous(text, named)
	}
	chosen := best[max(at, 0)]
	q.notePassedOver(chosen.Ref, named)
	return chosen, nil
}

// strongest narrows entities to the defined, if there are any. What a writer applies takes no name from a pipeline.
func (q *Query) strongest(entities []graph.Entity) []graph.Entity {
	isWriters := func(source graph.Source) bool { return graph.IsWritersSource(source.Name) }
	if len(entities) > 1 && slices.ContainsFunc(q.Status.Sources, isWriters) {
		if known := q.knownToPipelines(entities); len(known) > 0 {
			return preferring(known, isDefinedByPipeline)
		}
	}
	return preferring(entities, isDefined)
}

func isDefined(entity graph.Entity) bool {
	return entity.Defined
}

func (q *Query) notePassedOver(chosen graph.Ref, named graph.Rows[graph.Entity]) {
	var others []string
	for _, entity := range named.Rows {
		switch {
		case entity.Ref == chosen:
		case !entity.Defined:
			others = append(others, string(entity.Ref)+" (referred to but not defined)")
		case !isDefinedByPipeline(entity):
			others = append(others, string(entity.Ref)+" (from a writer's source)")
		default:
			others = append(others, string(entity.Ref))
		}
	}
	if len(others) > 0 {
		q.Gapf("The name was taken for %s. It also fits %s; give a full reference to ask about another.",
			chosen, words.SomeOf(others, len(others)+named.Total-len(named.Rows)))
	}
}

// withNamesakes adds the references that a wrong kind would have made.
func withNamesakes(ref graph.Ref) []graph.Ref {
	refs := []graph.Ref{ref}
	for _, kind := range []string{graph.KindComponent, graph.KindResource, graph.KindAPI} {
		if kind != ref.Kind() {
			refs = append(refs, graph.NewRef(kind, ref.Namespace(), ref.Name()))
		}
	}
	return refs
}

// noteNamesakes names the namesakes of an entity whose kind was given, where one of the two
// is undefined and so may be a mistake for the other. Found holds those of withNamesakes.
func (q *Query) noteNamesakes(entity graph.Entity, found map[graph.Ref]graph.Entity) {
	if !entity.Defined {
		if defined := RefsOf(sets.Filter(q.named(entity.Ref.Name(), "").Rows, isDefined)); len(defined) > 0 {
			q.Gapf("%s is defined, and may be what is meant by %s; ask about it too.", words.Some(defined), entity.Ref)
		}
		return
	}
	for _, ref := range withNamesakes(entity.Ref)[1:] {
		if namesake, exists := found[ref]; exists && !namesake.Defined {
			q.Gapf("%s is referred to but not defined, and may mean %s; what refers to it is not counted here.",
				ref, entity.Ref)
		}
	}
}

func isDefinedByPipeline(entity graph.Entity) bool {
	return entity.Defined && !graph.IsWritersSource(entity.Origin.Source)
}

// knownToPipelines returns the entities that a pipeline defines, runs or refers to.
// An edge that was matched by name follows an entity, and is no such reference.
func (q *Query) knownToPipelines(entities []graph.Entity) []graph.Entity {
	isKnown := func(e graph.Entity) bool { return isDefinedByPipeline(e) || !e.Defined && len(e.Workloads()) > 0 }
	others := RefsOf(sets.Filter(entities, func(entity graph.Entity) bool { return !isKnown(entity) }))
	byPipeline := func(origin graph.Origin) bool { return !graph.IsWritersSource(origin.Source) }
	stated := func(query graph.EdgeQuery) []graph.Edge {
		return sets.Filter(q.Edges(inFull(query), graph.Page{Limit: mostInspected}).Rows, func(edge graph.Edge) bool {
			return edge.Evidence&(graph.Declared|graph.InCode) != 0 && slices.ContainsFunc(edge.Origins, byPipeline)
		})
	}
	isReferredTo := sets.Of(append(Ends(stated(Into(others))), Starts(stated(OutOf(others)))...))
	return sets.Filter(entities, func(entity graph.Entity) bool { return isKnown(entity) || isReferredTo[entity.Ref] })
}
