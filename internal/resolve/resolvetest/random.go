// Package resolvetest makes random inputs for tests of the order rule. They draw
// on so few names that sources keep colliding: in definitions, aliases, edges
// and names that several entities match.
package resolvetest

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// Sources lists the sources that Input knows.
func Sources() []string {
	return []string{"catalog-a", "catalog-b", "everything", "incidents", "traces"}
}

var (
	names     = []string{"cart", "Cart", "pay", "mail", "Big Data", "edge"}
	aliases   = []string{"pay", "cart-svc", "CART-SVC", "nobody"}
	evidences = []graph.Evidence{graph.Declared, graph.Declared, graph.InCode}
	relations = []graph.Relation{graph.DependsOn, graph.DependsOn, graph.ConsumesAPI, graph.ProvidesAPI, graph.OwnedBy, graph.PartOf}
)

// Input returns a new input of one of the Sources.
func Input(random *rand.Rand, source string) resolve.Input {
	var claims graph.Claims
	if strings.HasPrefix(source, "catalog") || source == "everything" {
		for range random.IntN(9) {
			claims.Definitions = append(claims.Definitions, definition(random))
		}
	}
	if source == "incidents" || source == "everything" {
		for range random.IntN(3) {
			claims.Definitions = append(claims.Definitions, incident(random))
		}
	}
	if source == "traces" || source == "everything" {
		for range random.IntN(7) {
			claims.Calls = append(claims.Calls, call(random))
		}
	}
	defined := map[graph.Ref]bool{}
	claims.Definitions = slices.DeleteFunc(claims.Definitions, func(definition *graph.Definition) bool {
		again := defined[definition.Entity.Ref]
		defined[definition.Entity.Ref] = true
		return again
	})
	return resolve.NewInput(graph.Source{Name: source}, claims)
}

// Next returns a source's next input: an edit of the previous one, or a new one.
func Next(random *rand.Rand, previous resolve.Input) resolve.Input {
	next := Input(random, previous.Source.Name)
	if random.IntN(3) == 0 {
		return next
	}
	kept := slices.DeleteFunc(slices.Clone(previous.Records), func(*resolve.Record) bool { return random.IntN(4) == 0 })
	for _, record := range next.Records {
		if !slices.ContainsFunc(kept, func(held *resolve.Record) bool { return held.Key() == record.Key() }) {
			kept = append(kept, record)
		}
	}
	next.Records = kept
	next.Recount()
	return next
}

func pick[T any](random *rand.Rand, items []T) T {
	return items[random.IntN(len(items))]
}

func origin(random *rand.Rand) graph.Origin {
	return graph.Origin{File: "input", Line: 1 + random.IntN(2)}
}

func entity(random *rand.Rand) (graph.Ref, string) {
	kind := pick(random, []string{"component", "component", "component", "api", "system", "widget"})
	name := pick(random, names)
	return graph.NewRef(kind, pick(random, []string{"", "", "", "eu"}), name), name
}

func reference(random *rand.Rand, relation graph.Relation) graph.Reference {
	target, name := entity(random)
	if name == target.Name() {
		name = ""
	}
	return graph.Reference{Relation: relation, Target: target, Name: name, Line: random.IntN(3)}
}

func definition(random *rand.Rand) *graph.Definition {
	ref, name := entity(random)
	made := &graph.Definition{
		Entity:   graph.Entity{Ref: ref, Name: name, Type: pick(random, []string{"", "service", "library"}), Origin: origin(random)},
		Evidence: pick(random, evidences),
	}
	if random.IntN(2) == 0 {
		made.Entity.Tier = new(random.IntN(3))
	}
	if random.IntN(4) == 0 {
		made.Entity.Aliases = []string{pick(random, aliases)}
	}
	for range random.IntN(4) {
		stated := reference(random, pick(random, relations))
		stated.Inverse = stated.Relation == graph.DependsOn && random.IntN(3) == 0
		made.References = append(made.References, stated)
	}
	return made
}

func incident(random *rand.Rand) *graph.Definition {
	name := pick(random, []string{"inc-1", "inc-2", "pay"})
	made := &graph.Definition{Entity: graph.Entity{Ref: graph.NewRef("incident", "", name), Name: name, Origin: origin(random)}, Evidence: graph.Declared}
	for range 1 + random.IntN(3) {
		affected := reference(random, graph.Affects)
		if random.IntN(3) > 0 {
			affected.Target, affected.Name = "", pick(random, slices.Concat(names, aliases))
		}
		made.References = append(made.References, affected)
	}
	return made
}

func call(random *rand.Rand) graph.Call {
	services := slices.Concat(names, aliases)
	made := graph.Call{Client: pick(random, services), Server: pick(random, services), Origin: origin(random)}
	if random.IntN(2) == 0 {
		made.Requests = new(float64(random.IntN(30)) / 10)
	}
	return made
}
