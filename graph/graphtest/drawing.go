package graphtest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// Drawing is a graph as the test meant it. It shares no logic with the
// resolver or the stores, which could be wrong together.
type Drawing struct {
	// Refs lists the entities in the order in which they were added.
	Refs        []graph.Ref
	edges       map[edgeKey]graph.Evidence
	definitions map[graph.Ref]*graph.Definition
	calls       []graph.Call
}

type edgeKey struct {
	From     graph.Ref
	Relation graph.Relation
	To       graph.Ref
}

func newDrawing() *Drawing {
	return &Drawing{edges: map[edgeKey]graph.Evidence{}, definitions: map[graph.Ref]*graph.Definition{}}
}

func (d *Drawing) add(ref graph.Ref, evidence graph.Evidence) {
	d.Refs, d.definitions[ref] = append(d.Refs, ref), Define(ref)
	d.definitions[ref].Evidence = evidence
}

// join has the edge stated by its start or, with inverse, by its end.
func (d *Drawing) join(from graph.Ref, relation graph.Relation, target graph.Ref, inverse bool) {
	key := edgeKey{From: from, Relation: relation, To: target}
	if relation == graph.Calls {
		if from.Kind() == "component" && target.Kind() == "component" {
			d.calls = append(d.calls, Call(from.Name(), target.Name()))
			d.calls[len(d.calls)-1].Requests = new(float64(len(d.calls) - 1))
			d.edges[key] = graph.Observed
		}
		return
	}
	if inverse {
		from, target = target, from
	}
	stating, reference := d.definitions[from], graph.Reference{Relation: relation, Target: target, Inverse: inverse}
	stating.References = append(stating.References, reference)
	d.edges[key] |= stating.Evidence
}

// Input returns the claims that state the drawing.
func (d *Drawing) Input() Input {
	claims := graph.Claims{Definitions: slices.Collect(maps.Values(d.definitions)), Calls: d.calls}
	return Input{Source: graph.Source{Name: "drawing"}, Claims: claims}
}

func pick[T any](random *rand.Rand, items ...T) T {
	return items[random.IntN(len(items))]
}

// RandomDrawing has a long chain, cycles, diamonds, a hub, loops and parallel edges.
func RandomDrawing(random *rand.Rand) *Drawing {
	d := newDrawing()
	// Names of unequal length, where one starts another, catch a wrong order.
	for _, i := range random.Perm(24 + random.IntN(20)) {
		kind := pick(random, "component", "component", "component", "api", "widget", "event", "query")
		ref := graph.Ref(fmt.Sprintf("%s:n%d%s", kind, i/3, []string{"", "-x", "%20"}[i%3]))
		d.add(ref, pick(random, graph.Declared, graph.Declared, graph.InCode, graph.Reported, graph.Inferred))
		d.definitions[ref].Entity.Type = pick(random, "", "AsyncAPI")
	}
	join := func(from, target graph.Ref) {
		for range 1 + random.IntN(3) {
			relation := pick(random, graph.DependsOn, graph.DependsOn, graph.ConsumesAPI, graph.ProvidesAPI,
				graph.Calls, graph.PartOf, graph.OwnedBy)
			if target.IsMessage() {
				relation = pick(random, relation, graph.Sends, graph.Receives)
			}
			d.join(from, relation, target, random.IntN(3) == 0)
		}
		if dependent := &d.definitions[from].Entity; random.IntN(4) == 0 {
			dependent.Soft = append(dependent.Soft, target)
		}
	}
	chain, rest := d.Refs[:pick(random, 5, 10, 19)], d.Refs[pick(random, 4, 9, 18):]
	for i := range len(chain) - 1 {
		d.join(chain[i+1], graph.DependsOn, chain[i], false)
		join(chain[i+1], chain[i])
	}
	for _, ref := range rest[:len(rest)/2] {
		join(ref, rest[0])
	}
	for range rest {
		join(pick(random, rest...), pick(random, rest...))
	}
	join(chain[0], pick(random, rest...))
	for i := range d.calls {
		d.calls[i].Environment = pick(random, "", graph.Production, "staging", "qa")
		d.calls[i].Queued = random.IntN(3) == 0
	}
	return d
}

// Ladder is a chain in which every second hop is a diamond.
func Ladder(hops int) *Drawing {
	d := newDrawing()
	d.add(Numbered("c", 0), graph.Declared)
	for i := 1; i <= hops; i++ {
		d.add(Numbered("c", i), graph.Declared)
		for _, relation := range []graph.Relation{graph.DependsOn, graph.PartOf} {
			d.join(Numbered("c", i), relation, Numbered("c", i-1), false)
		}
		if i%2 == 0 {
			d.add(Numbered("a", i-1), graph.Declared)
			d.join(Numbered("c", i), graph.Calls, Numbered("a", i-1), false)
			d.join(Numbered("c", i-2), graph.ProvidesAPI, Numbered("a", i-1), false)
		}
	}
	return d
}
