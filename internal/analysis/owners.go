package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// OwnerOf also returns the entity whose owner stands in, if one does.
func (q *Query) OwnerOf(entity graph.Entity) (owner graph.Ref, from graph.Entity) {
	if slices.ContainsFunc(entity.Workloads(), func(workload graph.Deployment) bool { return workload.Owner != "" }) {
		q.Gapf("No catalog names an owner of %s, so this is the team label of its workload.", entity.Ref)
	}
	if entity.Owner != "" || IsPeople(entity.Ref) {
		return cmp.Or(entity.Owner, entity.Ref), from
	}
	standIn := q.StandInsFor(entity.Ref)[entity.Ref]
	if standIn.Owner != "" {
		q.NoteStandIn(entity.Ref, standIn)
	} else if entity.Defined {
		q.Gapf("%s has no owner, and is part of no system or domain that has one.", entity.Ref)
	}
	return standIn.Owner, standIn.Entity
}

// NoteStandIn says whose owner an answer gives for an entity.
func (q *Query) NoteStandIn(ref graph.Ref, standIn StandIn) {
	q.Gapf("%s has no owner, so this falls back to the owner of %s, which %s.", ref, standIn.Ref, standIn.Tie)
}

// StandIn is the entity whose owner answers for one that has none.
type StandIn struct {
	graph.Entity
	// Tie says how the two are related, and follows "which".
	Tie string
}

// Owners holds the stand-ins of the entities that have one.
type Owners map[graph.Ref]StandIn

// Of returns an entity's owner, or "".
func (o Owners) Of(step *graph.Step) graph.Ref {
	if step.Owner != "" || IsPeople(step.Ref) {
		return cmp.Or(step.Owner, step.Ref)
	}
	return o[step.Ref].Owner
}

// OwnersOf is OwnerOf for any number of entities, without its gaps.
func (q *Query) OwnersOf(steps []graph.Step) Owners {
	var unowned []graph.Ref
	for i := range steps {
		if steps[i].Owner == "" && !IsPeople(steps[i].Ref) {
			unowned = append(unowned, steps[i].Ref)
		}
	}
	owners := Owners{}
	for refs := range slices.Chunk(unowned, batchSize) {
		maps.Copy(owners, q.StandInsFor(refs...))
	}
	return owners
}

// StandInsFor takes entities without an owner. The stand-in of a message is its supplier, if all
// those with an owner have the same. Otherwise it is the nearest container with an owner.
func (q *Query) StandInsFor(refs ...graph.Ref) Owners {
	suppliers, standIns := q.suppliersOf(refs...), Owners{}
	var rest []graph.Ref
	for _, ref := range refs {
		if len(ownersOf(suppliers[ref])) == 1 {
			standIns[ref] = StandIn{sets.Filter(suppliers[ref], hasOwner)[0], string(supplying(ref)) + " it"}
		} else {
			rest = append(rest, ref)
		}
	}
	for ref, container := range q.ownedAncestors(rest, IsContainer) {
		standIns[ref] = StandIn{container, "it is part of"}
	}
	return standIns
}

// suppliersOf returns, for each message among refs, the services that own its contract.
func (q *Query) suppliersOf(refs ...graph.Ref) map[graph.Ref][]graph.Entity {
	var edges []graph.Edge
	for _, relation := range []graph.Relation{graph.Sends, graph.Receives} {
		messages := sets.Filter(refs, func(ref graph.Ref) bool { return ref.IsMessage() && supplying(ref) == relation })
		edges = append(edges, q.EveryEdge(Into(messages, relation))...)
	}
	entities, suppliers := q.Entities(sets.NonZero(Starts(edges))...), map[graph.Ref][]graph.Entity{}
	for _, edge := range edges {
		suppliers[edge.To] = append(suppliers[edge.To], entities[edge.From])
	}
	return suppliers
}

// ownedAncestors returns, for each entity that has one, the nearest wanted ancestor with an owner.
func (q *Query) ownedAncestors(refs []graph.Ref, wanted func(graph.Ref) bool) map[graph.Ref]graph.Entity {
	h := q.Climb(refs, graph.PartOf)
	ancestors, nearest := q.Entities(sets.NonZero(Ends(h.Edges))...), map[graph.Ref]graph.Entity{}
	for _, ref := range refs {
		for _, above := range h.Above(ref) {
			if wanted(above) && hasOwner(ancestors[above]) {
				nearest[ref] = ancestors[above]
				break
			}
		}
	}
	return nearest
}

// ReviewersOf returns whom to ask about a change to an entity: its owner or the one who stands in,
// and the owner of each supplier of a message that has none. Failing those, any ancestor's owner will do.
func (q *Query) ReviewersOf(ref graph.Ref) ([]graph.Ref, error) {
	if own := q.Entities(ref)[ref]; hasOwner(own) {
		return []graph.Ref{own.Owner}, nil
	}
	suppliers := q.suppliersOf(ref)[ref]
	owners := ownersOf(append(suppliers, q.StandInsFor(ref)[ref].Entity))
	if len(owners) == 0 {
		ancestors := q.ownedAncestors(append(RefsOf(suppliers), ref), func(graph.Ref) bool { return true })
		owners = ownersOf(slices.Collect(maps.Values(ancestors)))
	}
	return owners, q.err
}

func hasOwner(entity graph.Entity) bool {
	return entity.Owner != ""
}

func ownersOf(entities []graph.Entity) []graph.Ref {
	return sets.NonZero(sets.Map(entities, func(entity graph.Entity) graph.Ref { return entity.Owner }))
}

// EscalationFrom returns an owner and the teams above it, nearest first.
func (q *Query) EscalationFrom(owner graph.Ref) []graph.Entity {
	chain := []graph.Ref{owner}
	return q.EntitiesInOrder(append(chain, q.Climb(chain, graph.ChildOf, graph.MemberOf).Above(owner)...))
}

// Directory holds services, each with its own owner or else that of the nearest container that has one.
type Directory map[graph.Ref]graph.Entity

// DirectoryOf reads services, and notes those without an owner of their own.
func (q *Query) DirectoryOf(refs []graph.Ref) Directory {
	services := q.Entities(refs...)
	unowned := sets.Filter(slices.Sorted(maps.Keys(services)), func(r graph.Ref) bool { return !hasOwner(services[r]) })
	containers := q.ownedAncestors(unowned, IsContainer)
	for ref, container := range containers {
		service := services[ref]
		service.Owner = container.Owner
		services[ref] = service
	}
	fallBack := slices.Sorted(maps.Keys(containers))
	q.GapIfAny("No owner is declared for %s, so that of the system or domain is given.", words.Some(fallBack))
	q.GapIfAny("No owner is known for %s.", words.Some(sets.Without(unowned, fallBack)))
	return services
}
