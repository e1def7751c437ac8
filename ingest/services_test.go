package ingest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

// doubtfulClaims has a loose end of each cause that a flag can settle.
func doubtfulClaims() graph.Claims {
	var claims graph.Claims
	for _, ref := range []graph.Ref{"component:web", "component:cart", "resource:kafka", "resource:pg", "resource:ledger", "resource:sales"} {
		claims.Definitions = append(claims.Definitions, &graph.Definition{Entity: graph.Entity{Ref: ref, Name: ref.Name(), Defined: true}})
	}
	claims.Definitions[0].Amend().Doubts = []graph.Doubt{{Name: "Resource:Stock", Fix: "--alias Resource:Stock=REF, or --external Resource:Stock"}}
	claims.Calls = []graph.Call{
		{Client: "web", Server: "API.pay.example.com"},
		{Client: "Batch/Nightly", Server: "cart"},
		{Client: "web", Server: "[::1]"},
		{Client: "web", Server: "sales", ServerMatch: graph.MatchResource, Host: "kafka-prod.example.com"},
		{Client: "cart", Server: "pg-prod.example.com/ledger", ServerMatch: graph.MatchResource},
		{Client: "cart", Server: "other.example.com/books", ServerMatch: graph.MatchResource},
	}
	claims.Workloads = []*graph.Workload{
		{ID: graph.WorkloadID{Namespace: "shop", Name: "cart-svc"}, Kind: "Deployment"},
		{
			ID: graph.WorkloadID{Namespace: "shop", Name: "web"}, Kind: "Deployment",
			Needs:  []graph.Need{{Address: "tax.finance.svc"}, {Address: "x1.rds.example.com"}},
			Doubts: []graph.Doubt{{Name: "DB_URL", Fix: "--alias web/DB_URL=REF, or --external DB_URL"}},
		},
	}
	return claims
}

func looseEndsUnder(t *testing.T, services Services) (ends []graph.LooseEnd, claims graph.Claims) {
	t.Helper()
	claims = doubtfulClaims()
	services.adjust(&claims)
	refs := []graph.Ref{"component:web", "component:cart", "resource:ledger", "resource:sales"}
	entities, err := memory.New(resolve.NewInput(graph.Source{Name: "s"}, claims)).Entities(t.Context(), refs)
	if err != nil {
		t.Fatal(err)
	}
	for _, ref := range refs {
		ends = slices.Concat(ends, entities[ref].LooseEnds(graph.Dependents), entities[ref].LooseEnds(graph.Dependencies))
	}
	return ends, claims
}

func TestEachPrintedFixSettlesItsLooseEnd(t *testing.T) {
	ends, _ := looseEndsUnder(t, Services{})
	names := map[string]bool{}
	for _, end := range ends {
		names[end.Name] = true
		fixes := []Services{{Ignored: []string{end.Name}}}
		for _, flag := range regexp.MustCompile(`--(alias|external) ([^\s,]+)`).FindAllStringSubmatch(end.Fix, -1) {
			if name, ref, isAlias := strings.Cut(strings.Replace(flag[2], "=REF", "=resource:pg", 1), "="); isAlias {
				fixes = append(fixes, Services{Aliases: map[string]graph.Ref{name: graph.Ref(ref)}})
			} else {
				fixes = append(fixes, Services{External: []string{name}})
			}
		}
		if len(fixes) < 2 {
			t.Errorf("the fix of %s names no flag: %s", end.Name, end.Fix)
		}
		for _, fix := range fixes {
			left, _ := looseEndsUnder(t, fix)
			if slices.ContainsFunc(left, func(other graph.LooseEnd) bool { return other.Name == end.Name }) {
				t.Errorf("%+v leaves the loose end %s", fix, end.Name)
			}
		}
	}
	if len(names) < 10 {
		t.Errorf("too few loose ends to tell: %v", names)
	}
}

func TestAnAliasedDoubtOrAddressIsANeed(t *testing.T) {
	_, claims := looseEndsUnder(t, Services{Aliases: map[string]graph.Ref{"db_url": "resource:pg", "finance/tax": "component:cart"}})
	want := []graph.Need{
		{Address: "component:cart", Match: graph.MatchRef}, {Address: "x1.rds.example.com"}, {Address: "resource:pg", Match: graph.MatchRef},
	}
	same := func(a, b graph.Need) bool { return a.Address == b.Address && a.Match == b.Match }
	if got := claims.Workloads[1].Needs; !slices.EqualFunc(got, want, same) {
		t.Errorf("got %v", got)
	}
}
