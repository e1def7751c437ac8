package graphtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
)

// walkFrom follows all evidence, as far as a walk goes.
func walkFrom(start graph.Ref, direction graph.Direction) graph.WalkQuery {
	return graph.WalkQuery{
		From: []graph.Ref{start}, Direction: direction,
		Evidence: graph.AnyEvidence, Depth: graph.MaxDepth, Budget: 1000,
	}
}

func refsOf(steps []graph.Step) (refs []graph.Ref) {
	for _, step := range steps {
		refs = append(refs, step.Ref)
	}
	return refs
}

func wantNaiveWalk(t *testing.T, d *Drawing, reader graph.Reader, query graph.WalkQuery) {
	t.Helper()
	query.Measured = 4
	got, want := must(reader.Walk(t.Context(), query))(t), d.Walk(query)
	for i, step := range got.Steps {
		call := edgeKey{From: step.Ref, Relation: graph.Calls, To: step.Via}
		if query.Direction == graph.Dependencies {
			call.From, call.To = call.To, call.From
		}
		levelStart := slices.IndexFunc(got.Steps, func(first graph.Step) bool { return first.Depth == step.Depth })
		measured := levelStart < query.Measured
		crossed := query.Direction != graph.Parts && d.edges[call]&query.Evidence != 0 && !d.skips(query, call)
		equal(t, fmt.Sprintf("%+v: traffic to %s", query, step.Ref), step.Traffic != nil, measured && crossed)
		got.Steps[i] = graph.Step{
			Ref: step.Ref, Depth: step.Depth, Via: step.Via,
			Relation: step.Relation, Evidence: step.Evidence, Queued: step.Queued,
		}
	}
	if want.OverBudget {
		last := want.Steps[len(want.Steps)-1].Depth
		wasCut := func(step graph.Step) bool { return step.Depth == last && !slices.Contains(got.Steps, step) }
		want.Steps = slices.DeleteFunc(want.Steps, wasCut)
		equal(t, "steps at the budget", len(got.Steps), query.Budget)
	}
	if !equal(t, fmt.Sprintf("%+v", query), got, want) || t.Failed() {
		t.FailNow()
	}
}

func checkRandomWalks(t *testing.T, open Open, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 2))
	d := RandomDrawing(random)
	reader := open(t, []Input{d.Input()})
	for i := range 9 {
		directions := []graph.Direction{graph.Dependents, graph.Dependencies, graph.Dependents, graph.Parts}
		query := walkFrom(pick(random, d.Refs[0], pick(random, d.Refs...)), directions[i%4])
		query.Evidence = pick(random, graph.AnyEvidence, graph.AnyEvidence, graph.Evidence(1+random.IntN(31)))
		query.SkipSoft, query.SkipEvents = random.IntN(3) == 0, random.IntN(3) == 0
		query.Environments = pick(random, nil, []string{graph.Production}, []string{"qa", "staging"})
		if i%3 == 1 {
			query.From = append(query.From, pick(random, d.Refs...), pick(random, d.Refs...), "component:absent")
		}
		if i%3 == 2 {
			query.Until = []graph.Ref{pick(random, d.Refs...), pick(random, d.Refs...)}
		}
		for _, bounded := range aroundTheBounds(random, query, d.Walk(query)) {
			wantNaiveWalk(t, d, reader, bounded)
		}
	}
}

// aroundTheBounds sets each bound just below, at and above what the walk needs.
func aroundTheBounds(random *rand.Rand, query graph.WalkQuery, whole graph.Walk) []graph.WalkQuery {
	queries, depth := []graph.WalkQuery{query}, 0
	if len(whole.Steps) > 0 {
		depth = whole.Steps[len(whole.Steps)-1].Depth
	}
	for _, off := range []int{-1, 0, +1} {
		shallow, small, both := query, query, query
		shallow.Depth, small.Budget = min(max(depth+off, 1), graph.MaxDepth), max(len(whole.Steps)+off, 0)
		both.Depth, both.Budget = 1+random.IntN(min(depth+1, graph.MaxDepth)), random.IntN(len(whole.Steps)+1)
		queries = append(queries, shallow, small, both)
	}
	return queries
}

func checkWalksOfEveryLength(t *testing.T, open Open) {
	const longest = graph.MaxDepth + 2
	d := Ladder(longest)
	reader := open(t, []Input{d.Input()})
	for hops := 1; hops <= longest; hops++ {
		starts := map[graph.Direction]int{
			graph.Dependencies: hops, graph.Dependents: longest - hops, graph.Parts: longest - hops,
		}
		for direction, start := range starts {
			query := walkFrom(Numbered("c", start), direction)
			for _, depth := range []int{hops - 1, hops, hops + 1, graph.MaxDepth} {
				query.Depth = min(max(depth, 1), graph.MaxDepth)
				wantNaiveWalk(t, d, reader, query)
			}
		}
		query := walkFrom(Numbered("c", 0), graph.Dependents)
		query.Until = []graph.Ref{Numbered("c", hops)}
		wantNaiveWalk(t, d, reader, query)
		query.Until, query.Budget = nil, len(d.Walk(query).Steps)
		wantNaiveWalk(t, d, reader, query)
	}
}
