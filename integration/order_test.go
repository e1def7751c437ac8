package integration

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/push"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/resolve/resolvetest"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

func TestGraphDependsOnlyOnLatestInputsAndWhoCameFirst(t *testing.T) {
	for seed := range uint64(fewOrFull(4, 100)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			store, random := fresh(t), rand.New(rand.NewPCG(seed, 1))
			arrivals := resolvetest.NewArrivals()
			for step := range 16 {
				name := resolvetest.Sources()[random.IntN(len(resolvetest.Sources()))]
				previous, exists := arrivals.Latest(name)
				options := push.Options{AllowMassDelete: true, Remove: exists && random.IntN(4) == 0, BatchWeight: []int{0, 0, 1, 20}[random.IntN(4)]}
				options.TakeOver = !options.Remove && random.IntN(6) == 0
				input := resolvetest.Next(random, previous)
				arrivals.Push(input, options.TakeOver)
				if options.Remove {
					input = source(name)
					arrivals.Remove(name)
				}
				t.Logf("step %d: %s, %+v", step, name, options)

				options.DryRun = true
				foreseen := pushWith(t, store, options, input)
				options.DryRun = false
				done := pushWith(t, store, options, input)
				wantGraph(t, store, arrivals.Inputs()...)
				wantSound(t, store)
				equal(t, "the push beside its dry run", []any{done.Revision, done.Entities, done.Relations}, []any{foreseen.Revision, foreseen.Entities, foreseen.Relations})
			}
			wantSameIndexes(t, store, memory.New(arrivals.Inputs()...))

			for _, input := range arrivals.Inputs() {
				pushWith(t, store, push.Options{Remove: true}, source(input.Source.Name))
			}
			equal(t, "what outlives all sources", raw(t, "MATCH (n) WHERE NOT n:CcgMeta AND NOT n:CcgLog RETURN properties(n)", nil), nil)
		})
	}
}

// wantSameIndexes compares what is stored for walks and look-ups alone, which an export does not show.
func wantSameIndexes(t *testing.T, got, want graph.Reader) {
	t.Helper()
	read := func(reader graph.Reader) (results []any) {
		all := graph.Page{Limit: 200}
		results = append(results, must(reader.Drift(t.Context(), nil, all))(t))
		for _, ref := range refsOf(t, want.(*memory.Store)) {
			results = append(results, must(reader.Drift(t.Context(), []graph.Ref{ref}, all))(t),
				must(reader.Walk(t.Context(), graph.WalkQuery{From: []graph.Ref{ref}, Direction: graph.Dependents, Evidence: graph.AnyEvidence, Depth: 2, Budget: 200}))(t))
		}
		return append(results,
			must(reader.Search(t.Context(), graph.SearchQuery{Terms: []string{"s"}, Limit: 200}))(t),
			must(reader.Find(t.Context(), graph.FindQuery{Attribute: "tier", Value: "1", Page: all}))(t))
	}
	equal(t, "reads", read(got), read(want))
}

func refsOf(t *testing.T, store *memory.Store) (refs []graph.Ref) {
	t.Helper()
	check(t, store.EachNode(t.Context(), func(node *resolve.Node) error {
		refs = append(refs, node.Ref)
		return nil
	}))
	return refs
}

// edgesOf prints the edges that leave an entity.
func edgesOf(t *testing.T, reader graph.Reader, ref graph.Ref) (lines []string) {
	t.Helper()
	for _, edge := range must(reader.Edges(t.Context(), graph.EdgeQuery{Refs: []graph.Ref{ref}, Page: graph.Page{Limit: 200}}))(t).Rows {
		lines = append(lines, fmt.Sprintf("%s %s %s %s", edge.From, edge.Relation, edge.To, edge.Evidence.Names()))
	}
	return lines
}

func entityOf(t *testing.T, reader graph.Reader, ref graph.Ref) graph.Entity {
	t.Helper()
	return must(reader.Entities(t.Context(), []graph.Ref{ref}))(t)[ref]
}

func TestNamesAttachToEntitiesThatArriveLater(t *testing.T) {
	store := fresh(t)
	mustPush(t, store, traces("traces", call("cart", "pay")))
	outage := graph.Entity{Ref: "incident:one", Dated: new(time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC))}
	mustPush(t, store, source("pager", describe(outage, graph.Reference{Relation: graph.Affects, Name: "Pay"})))
	equal(t, "edges before the catalog", count(t, "MATCH (:Entity)-[r]->() RETURN count(r)"), 0)

	mustPush(t, store, source("shop", define("component:cart"), define("component:eu/pay")))
	equal(t, "the call", edgesOf(t, store, "component:cart"), []string{"component:cart calls component:eu/pay [observed]"})
	equal(t, "the incident", edgesOf(t, store, "incident:one"), []string{"incident:one affects component:eu/pay [declared]"})

	mustPush(t, store, source("rival", define("component:us/pay")))
	equal(t, "edges once the name is ambiguous", count(t, "MATCH (:Entity)-[r]->() RETURN count(r)"), 0)
}

func TestRemovedEntityLastsAsLongAsAReference(t *testing.T) {
	store := fresh(t)
	mustPush(t, store, source("infra", define("resource:db")), source("shop", define("component:cart", needs("resource:db"))))
	replace(t, store, source("infra"))
	equal(t, "the entity", entityOf(t, store, "resource:db"), graph.Entity{Ref: "resource:db", Name: "db"})
	mustPush(t, store, source("shop", define("component:cart")))
	equal(t, "nodes of the entity", count(t, "MATCH (n {ref: 'resource:db'}) RETURN count(n)"), 0)
}

func TestEdgeStaysUntilBothSourcesDropIt(t *testing.T) {
	store := fresh(t)
	neededByCart := define("resource:db", graph.Reference{Relation: graph.DependsOn, Target: "component:cart", Inverse: true})
	neededByCart.Evidence = graph.InCode
	mustPush(t, store, source("infra", neededByCart))
	mustPush(t, store, source("shop", define("component:cart", needs("resource:db"))))
	equal(t, "with both", edgesOf(t, store, "component:cart"), []string{"component:cart dependsOn resource:db [declared in code]"})
	mustPush(t, store, source("shop", define("component:cart")))
	equal(t, "with one", edgesOf(t, store, "component:cart"), []string{"component:cart dependsOn resource:db [in code]"})
	replace(t, store, source("infra", define("resource:db")))
	equal(t, "with neither", edgesOf(t, store, "component:cart"), nil)
}

func TestLoserOfAConflictTakesOver(t *testing.T) {
	store := fresh(t)
	mustPush(t, store, source("a", define("component:cart", needs("resource:a"))))
	result := mustPush(t, store, source("b", define("component:cart", needs("resource:b"))))
	contains(t, "the push's findings", fmt.Sprint(result.Findings.Rows), "source a at catalog.yaml:1", "source b at catalog.yaml:1", "a holds it")
	equal(t, "the winner's edges", edgesOf(t, store, "component:cart"), []string{"component:cart dependsOn resource:a [declared]"})

	pushWith(t, store, push.Options{Remove: true}, source("a"))
	equal(t, "the loser's edges", edgesOf(t, store, "component:cart"), []string{"component:cart dependsOn resource:b [declared]"})
}

func TestWorkloadsFollowTheCatalog(t *testing.T) {
	web, db := graph.WorkloadID{Name: "web", Labels: map[string]string{"app": "shop"}}, graph.WorkloadID{Name: "db"}
	cluster := resolve.NewInput(graph.Source{Name: "cluster"}, graph.Claims{
		Workloads: []*graph.Workload{{ID: web, Owner: "group:label", Needs: []graph.Need{{On: db}}}, {ID: db}},
		Calls:     []graph.Call{{Client: "edge", ClientMatch: graph.MatchAdopt, Server: "web"}, {Client: "eu/x", ClientMatch: graph.MatchShared, Server: "db"}},
	})
	pager := source("pager", define("incident:one", graph.Reference{Relation: graph.Affects, Name: "P1", Match: graph.MatchPagerDuty}))
	shop := graph.Entity{Ref: "component:shop", PagerDuty: "P1", Annotations: map[string]graph.Text{"backstage.io/kubernetes-label-selector": "app=shop"}}
	store := fresh(t)
	mustPush(t, store, cluster)
	mustPush(t, store, pager)
	equal(t, "the workload alone", edgesOf(t, store, "component:web"),
		[]string{"component:web dependsOn component:db [in code]", "component:web ownedBy group:label [in code]"})

	catalog := source("shop", describe(shop, to(graph.OwnedBy, "group:shop")))
	mustPush(t, store, catalog)
	equal(t, "the entity", edgesOf(t, store, "component:shop"),
		[]string{"component:shop dependsOn component:db [in code]", "component:shop ownedBy group:shop [declared]"})
	equal(t, "the call", edgesOf(t, store, "component:edge"), []string{"component:edge calls component:shop [observed]"})
	equal(t, "the incident", edgesOf(t, store, "incident:one"), []string{"incident:one affects component:shop [declared]"})
	wantGraph(t, store, cluster, pager, catalog)
	wantAlike(t, store, memory.New(cluster, pager, catalog), []question{
		{"catalog_status", nil}, {"catalog_drift", nil}, {"entity", arguments{"ref": "db"}}, {"search", arguments{"query": "web"}},
	})
}
