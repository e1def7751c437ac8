package tools_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// admits compares the names of the loose ends, which make an answer incomplete.
func (a reply) admits(names ...string) reply {
	a.t.Helper()
	if len(names) == 0 {
		return a.has(`"complete": true, "loose_ends": null, "loose_ends_total": null`)
	}
	var got []string
	if a.has(`"complete": false, "loose_ends_total": %d`, len(names)); a.fields["loose_ends"] != nil {
		for _, row := range a.rows("loose_ends") {
			got = append(got, fmt.Sprint(row["name"]))
		}
	}
	if diff := cmp.Diff(names, got); diff != "" {
		a.t.Errorf("loose ends (-want +got):\n%s", diff)
	}
	return a
}

func serviceOfClaims(claims graph.Claims) *tools.Service {
	return serviceOn(memory.New(inputOf(claims)))
}

func TestLooseEndsReachTheAnswersThatTheyCouldChange(t *testing.T) {
	service := serviceOf("resource:db", "cart dependsOn=resource:db", "web dependsOn=cart", "island",
		"stranger -> web", "zed -> cart", "cart -> pay.example.com")
	for _, tool := range []string{"blast_radius ref=resource:db", "change_risk ref=cart", "show_map focus=cart view=blast_radius"} {
		ask(t, service, "%s", tool).admits("zed", "stranger")
	}
	for _, tool := range []string{"dependencies ref=web", "path from=web to=island", "triage refs=web,cart", "weak_points ref=web"} {
		ask(t, service, "%s", tool).admits("pay.example.com")
	}
	for _, tool := range []string{"entity ref=cart", "show_map focus=cart"} {
		ask(t, service, "%s", tool).admits("zed", "pay.example.com")
	}
	for _, tool := range []string{
		"blast_radius ref=island", "dependencies ref=resource:db", "path from=web to=resource:db", "blast_radius ref=cart evidence=declared",
	} {
		ask(t, service, "%s", tool).admits()
	}
	service.Sharing = answer.ShareMetadata
	ask(t, service, "blast_radius ref=web").has(`"loose_ends": [{"to": "component:web", "name": "stranger",
		"why": "the name in the telemetry matches no entity", "fix": "--alias stranger=REF, or --external stranger"}]`)
}

func TestALooseEndWithBothSidesVisitedChangesNothing(t *testing.T) {
	ask(t, serviceOf("web", "cart", "web -> cart-svc-v2"), "blast_radius ref=cart").admits("cart-svc-v2")
	declared := serviceOf("web dependsOn=cart", "cart", "web -> cart-svc-v2")
	ask(t, declared, "blast_radius ref=cart").admits()
	ask(t, declared, "dependencies ref=web").admits()
}

func TestAnExternalNameIsNoLooseEnd(t *testing.T) {
	claims := claimsOf("web", "web -> vendor")
	claims.Calls[0].ServerMatch = graph.MatchOptional
	ask(t, serviceOfClaims(claims), "dependencies ref=web").admits()
}

func TestAnOpenLooseEndCountsOnlyWhereItsSortWasVisited(t *testing.T) {
	claims := claimsOf("orders", "resource:ledger type=database", "resource:jobs type=queue", "web")
	claims.Definitions[0].Amend().Doubts = []graph.Doubt{{Name: "DATABASE_URL", Why: "hidden", Fix: "declare it", Sort: graph.AnyDatabase}}
	service := serviceOfClaims(claims)
	ask(t, service, "dependencies ref=orders").admits("DATABASE_URL")
	ask(t, service, "blast_radius ref=ledger").has(`"complete": false`).says("1 loose end may mean any database").
		says("DATABASE_URL of component:orders")
	ask(t, service, "blast_radius ref=jobs").admits()
	ask(t, service, "blast_radius ref=web").admits()
}

func TestAnIgnoredRelationWithALooseEndIsLocal(t *testing.T) {
	claims, origin := claimsOf("web", "island"), graph.Origin{File: "c.yaml", Line: 7}
	claims.Findings = []graph.Finding{{Rule: "misspelt-field", Effect: graph.Ignored, Origin: origin}}
	ask(t, serviceOfClaims(claims), "dependencies ref=island").says("could not be followed")
	claims.Definitions[0].Amend().Doubts = []graph.Doubt{{Name: "dependOn", Origin: origin}}
	ask(t, serviceOfClaims(claims), "dependencies ref=island").admits().neverSays("could not be followed")
	ask(t, serviceOfClaims(claims), "dependencies ref=web").admits("dependOn")
}

func TestLooseEndsThatDoNotFitAreCounted(t *testing.T) {
	got := ask(t, shortCrowd, "blast_radius ref=hub").has(`"loose_ends_total": 210`)
	omitted, _ := got.fields["omitted"].(map[string]any)
	if listed := len(got.rows("loose_ends")); listed == 0 || listed+number(omitted["loose_ends"]) != 210 {
		t.Errorf("%d are listed, and %v omitted", listed, omitted)
	}
}

func TestBasisNamesTheKindsOfInput(t *testing.T) {
	claims := claimsOf("resource:bucket", "incident:i")
	claims.Definitions[0].Evidence = graph.InCode
	ask(t, serviceOfClaims(claims), "blast_radius ref=bucket").has(`"basis": ["terraform", "incidents"]`)
	ask(t, serviceOf("a", "b", "a -> b"), "path from=a to=b").has(`"basis": ["catalog", "telemetry"]`)
}

// calling takes lines for claimsOf, in which a call may end in "@environment".
func calling(match graph.Match, lines ...string) *tools.Service {
	var claims graph.Claims
	for _, line := range lines {
		line, environment, _ := strings.Cut(line, " @")
		one := claimsOf(line)
		for _, call := range one.Calls {
			call.Environment, call.ClientMatch, call.ServerMatch = environment, match, match
			claims.Calls = append(claims.Calls, call)
		}
		claims.Definitions = append(claims.Definitions, one.Definitions...)
	}
	return serviceOfClaims(claims)
}

func TestAnswersKeepToOneEnvironment(t *testing.T) {
	service := calling(0, "web", "pay", "mock", "psp",
		"web -> pay", "pay -> psp @production", "pay -> psp @staging", "pay -> mock @staging", "tester -> web @staging")
	ask(t, service, "blast_radius ref=mock").lists("affected").admits().says("(staging): component:pay.")
	ask(t, service, "blast_radius ref=psp").lists("affected", "pay", "web").admits().neverSays("staging")
	ask(t, service, "blast_radius ref=mock environment=STG").lists("affected", "pay", "web").admits("tester")
	ask(t, service, "path from=web to=mock").has(`"found": false`).says("(staging): component:mock.")
	ask(t, service, "triage refs=pay,mock").has(`"groups_total": 2`).says("(staging)")
	ask(t, service, "entity ref=mock").has(`"incoming_total": 0`).says("(staging): 1 edge.")
	_ = wantError(t, service, "dependencies ref=web environment=moon", "the graph has production, staging")
}

func TestACompanyWithoutProductionStillHasAGraph(t *testing.T) {
	ask(t, calling(0, "a", "b", "c", "a -> b @blue", "c -> b @qa"), "blast_radius ref=b").lists("affected", "a").says("(qa)")
	ask(t, calling(graph.MatchAdopt, "a -> b @staging"), "blast_radius ref=b").lists("affected", "a").says("all were used: staging")
}

func TestAQueuedCallOnlyDelays(t *testing.T) {
	claims := claimsOf("orders", "mailer", "mailer -> orders")
	claims.Calls[0].Queued = true
	service := serviceOfClaims(claims)
	ask(t, service, "blast_radius ref=orders").has(`"by_impact": {"down": 0, "degraded": 0, "delayed": 1}`)
	ask(t, service, "weak_points ref=mailer").has(`"total": 0`)
}

func TestATwinCountsWhereItLeadsToSomethingNew(t *testing.T) {
	service := calling(graph.MatchAdopt, "resource:db", "cart dependsOn=resource:db", "web", "tax", "web -> cart-v2")
	ask(t, service, "blast_radius ref=db").admits("cart-v2")
	ask(t, service, "dependencies ref=cart").admits()
	ask(t, service, "dependencies ref=web").admits("cart-v2")
}
