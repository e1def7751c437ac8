package analysis

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/graph/graphtest"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

// service is an entity of a random graph, which needs and calls others by their numbers.
type service struct {
	tier         int
	needs, calls []int
}

func serviceRef(number int) graph.Ref {
	return graph.Ref(fmt.Sprint("component:s", number))
}

func storeOfServices(services []service) *memory.Store {
	var claims graph.Claims
	for i, s := range services {
		var needs []graph.Reference
		for _, other := range s.needs {
			needs = append(needs, graphtest.Needs(serviceRef(other)))
		}
		for _, other := range s.calls {
			call := graphtest.Call(serviceRef(i).Name(), serviceRef(other).Name())
			call.Requests = new(float64(1 + len(s.calls)))
			claims.Calls = append(claims.Calls, call)
		}
		entity := graph.Entity{Ref: serviceRef(i), Name: serviceRef(i).Name(), Tier: &s.tier}
		claims.Definitions = append(claims.Definitions, graphtest.Describe(entity, needs...))
	}
	return memory.New(resolve.NewInput(graph.Source{Name: "default"}, claims))
}

func TestALargeWalkHoldsExactlyIfItIsStillRight(t *testing.T) {
	const size = 1200
	random := rand.New(rand.NewPCG(1, 2))
	services := make([]service, size)
	for i := 1; i < size*9/10; i++ {
		services[i] = service{needs: []int{random.IntN(i), random.IntN(size)}, calls: []int{random.IntN(i)}}
	}
	query := graph.WalkQuery{
		From: []graph.Ref{serviceRef(0)}, Direction: graph.Dependents, Evidence: graph.AnyEvidence,
		Depth: graph.MaxDepth, Budget: size, Measured: 400,
	}
	walk, _ := storeOfServices(services).Walk(t.Context(), query)
	outcomes := map[bool]int{}
	for round := range 60 {
		changed, at, other := slices.Clone(services), random.IntN(size), random.IntN(size)
		s, linked := &changed[at], []int{at}
		switch round % 4 {
		case 0:
			s.tier++
		case 1:
			s.needs, linked = append(slices.Clone(s.needs), other), append(linked, other)
		case 2:
			s.needs, linked = nil, append(linked, s.needs...)
		case 3:
			linked = append(append(linked, other), s.calls...)
			s.calls = append(slices.Clone(s.calls), other)
		}
		var commit graph.Commit
		for _, number := range linked {
			commit.Linked = append(commit.Linked, serviceRef(number))
		}
		store := storeOfServices(changed)
		again, _ := store.Walk(t.Context(), query)
		holds := isWalkCurrent(t.Context(), store, query, walk, touchedBy([]graph.Commit{commit}))
		if outcomes[holds]++; holds != reflect.DeepEqual(walk, again) {
			t.Errorf("round %d, after a change of %v: holds is %t", round, linked, holds)
		}
	}
	if outcomes[true] < 10 || outcomes[false] < 10 {
		t.Errorf("the changes were too alike: %v", outcomes)
	}
}
