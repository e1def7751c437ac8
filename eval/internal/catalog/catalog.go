// Package catalog holds a graph as plain lists, with the text that the baselines
// read. It uses neither a store nor a walk, so that it can check both.
package catalog

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Catalog is a whole graph. Callers do not modify it.
type Catalog struct {
	// Refs is sorted.
	Refs     []graph.Ref
	Entities map[graph.Ref]graph.Entity
	// Breaks leads from an entity to those that fail with it, and Needs leads back.
	Breaks, Needs Links
	// Owners, Parents and Parts follow ownership, the organisation and partOf.
	Owners, Parents, Parts Links

	edgesAt map[graph.Ref][]graph.Edge
	byName  map[string][]graph.Ref
	// oddNames holds the names that are not one word, such as "platform team".
	oddNames []string
}

// New takes the entities by reference, and the edges in any fixed order.
func New(entities []graph.Entity, edges []graph.Edge) *Catalog {
	c := &Catalog{
		Entities: map[graph.Ref]graph.Entity{}, edgesAt: map[graph.Ref][]graph.Edge{}, byName: map[string][]graph.Ref{},
		Breaks: Links{}, Needs: Links{}, Owners: Links{}, Parents: Links{}, Parts: Links{},
	}
	for _, entity := range entities {
		c.Refs, c.Entities[entity.Ref] = append(c.Refs, entity.Ref), entity
		name := entity.Ref.Name()
		if c.byName[name] == nil && !slices.Equal(Words(name), []string{name}) {
			c.oddNames = append(c.oddNames, name)
		}
		c.byName[name] = append(c.byName[name], entity.Ref)
	}
	for _, edge := range edges {
		c.link(edge)
		if c.edgesAt[edge.From] = append(c.edgesAt[edge.From], edge); edge.To != edge.From {
			c.edgesAt[edge.To] = append(c.edgesAt[edge.To], edge)
		}
	}
	for _, links := range []Links{c.Breaks, c.Needs, c.Owners, c.Parents, c.Parts} {
		for ref, next := range links {
			links[ref] = sets.Sorted(next)
		}
	}
	return c
}

// link states again which way a failure travels, as graph.Direction is under test.
func (c *Catalog) link(edge graph.Edge) {
	need := func(dependent, needed graph.Ref) {
		c.Needs[dependent], c.Breaks[needed] = append(c.Needs[dependent], needed), append(c.Breaks[needed], dependent)
	}
	switch from, to := edge.From, edge.To; edge.Relation {
	case graph.DependsOn, graph.ConsumesAPI, graph.Calls:
		need(from, to)
	case graph.ProvidesAPI:
		need(to, from)
	case graph.Sends, graph.Receives:
		// The one who waits is an event's receiver, and a command's or a query's sender.
		if (edge.Relation == graph.Sends) == to.IsEvent() {
			from, to = to, from
		}
		need(from, to)
	case graph.OwnedBy:
		c.Owners[from] = append(c.Owners[from], to)
	case graph.ChildOf, graph.MemberOf:
		c.Parents[from] = append(c.Parents[from], to)
	case graph.PartOf:
		c.Parts[to] = append(c.Parts[to], from)
	}
}

// Links gives each entity's distinct neighbours, sorted.
type Links map[graph.Ref][]graph.Ref

// Closure returns the starts, and then what each further hop reaches first. It
// has no bound.
func (l Links) Closure(starts ...graph.Ref) (levels [][]graph.Ref) {
	seen := map[graph.Ref]bool{}
	for reached := starts; ; {
		var level, next []graph.Ref
		for _, ref := range reached {
			if !seen[ref] {
				seen[ref], level, next = true, append(level, ref), append(next, l[ref]...)
			}
		}
		if len(level) == 0 {
			return levels
		}
		levels, reached = append(levels, level), next
	}
}

// IsContainer reports whether an entity stands for its parts.
func IsContainer(ref graph.Ref) bool {
	return ref.Is(graph.KindSystem, graph.KindDomain)
}

// IsPeople reports whether an entity can be paged.
func IsPeople(ref graph.Ref) bool {
	return ref.Is(graph.KindGroup, graph.KindUser)
}

// CanFail reports whether an entity is something that runs, such as a component.
func CanFail(ref graph.Ref) bool {
	return !IsContainer(ref) && !IsPeople(ref) && !ref.Is(graph.KindLocation, graph.KindIncident) && !ref.IsPlace() &&
		(!ref.IsKnowledge() || ref.Is(graph.KindDataProduct))
}
