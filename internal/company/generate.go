package company

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// MinEntities is the size of the smallest company.
const MinEntities = 100

// HubRef is the resource that Options.Hub adds.
const HubRef = "resource:hub"

// Options describes a company. Equal options give equal companies.
type Options struct {
	// Entities is the exact number of catalog documents, unless MinEntities or
	// Hub needs more.
	Entities int
	Seed     uint64
	// Hub, if positive, is how many components depend directly on HubRef.
	// About half of all entities are components.
	Hub int
	// Dense gives a second shape: half as many edges again, and a file for each component.
	Dense bool
}

type generator struct {
	*Company
	rand *rand.Rand
	// taken counts the uses of each name.
	taken map[string]int
	users int

	domain *domain // the latest
	team   string  // the latest
	// parts holds the components, resources and APIs outside the island.
	parts      []*part
	components []*part
}

// Generate builds a company.
func Generate(options Options) *Company {
	size := max(options.Entities, MinEntities)
	g := &generator{
		Company: &Company{Entities: make([]Entity, 0, size)},
		rand:    rand.New(rand.NewPCG(options.Seed, 0)),
		taken:   map[string]int{},
	}
	g.addIsland()
	g.add("org.yaml", "Every engineering department.", Entity{Ref: rootGroup, Type: "organization"})
	if options.Hub > 0 {
		hub := Entity{Ref: HubRef, Owner: rootGroup, Tier: 1, Type: "kubernetes-cluster"}
		g.add("hub.yaml", "The shared cluster.", hub)
	}
	for left := size - len(g.Entities); left > 0; left = size - len(g.Entities) {
		next := g.between(minSystemSize, maxSystemSize)
		if left < next+minSystemSize {
			next = left
		}
		g.addSystem(next)
	}
	for len(g.components) < options.Hub {
		g.addSystem(maxSystemSize)
	}

	g.addDependencies()
	if options.Dense {
		g.makeDense()
	}
	g.addCycles()
	g.addDanglingReferences()
	g.addCalls()
	g.addIncidents()
	g.addHubDependents(options.Hub)
	return g.Company
}

// add returns the entity's index.
func (g *generator) add(file, description string, e Entity) int {
	e.file, e.Description = file, description
	g.Entities = append(g.Entities, e)
	return len(g.Entities) - 1
}

func (g *generator) addHubDependents(count int) {
	for _, i := range g.rand.Perm(len(g.components))[:max(count, 0)] {
		dependent := g.entity(g.components[i])
		dependent.DependsOn = append(dependent.DependsOn, HubRef)
	}
}

var firstIncident = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

func (g *generator) addIncidents() {
	const minutes = 345 * 24 * 60
	for n := range 1 + len(g.parts)/200 {
		failed := g.entity(pick(g, g.parts))
		g.Incidents = append(g.Incidents, Incident{
			ID:      fmt.Sprintf("INC-%d", 1000+n),
			Title:   failed.Name() + " " + pick(g, symptoms),
			Date:    firstIncident.Add(time.Duration(g.rand.IntN(minutes)) * time.Minute),
			Affects: []string{failed.Ref},
		})
	}
}

func (g *generator) chance(probability float64) bool {
	return g.rand.Float64() < probability
}

// between includes both ends.
func (g *generator) between(least, most int) int {
	return least + g.rand.IntN(most-least+1)
}

func pick[T any](g *generator, choices []T) T {
	return choices[g.rand.IntN(len(choices))]
}
