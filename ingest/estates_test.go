package ingest_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
)

func TestAddressesKeepOnlyHosts(t *testing.T) {
	for written, want := range map[string]string{
		`"DB.example.com:5432, db.shop.svc.cluster.local."`:                       "db.example.com db.shop.svc",
		`"a.example.com,postgres://app:hunter2,x@y@b.example.com/db?key=hunter2"`: "a.example.com b.example.com",
		`"jdbc:sqlserver://c.example.com:1433;password=hunter2"`:                  "c.example.com",
		`"app:hunter2@d.example.com"`:                                             "d.example.com",
		`"host=e password=hunter2"`:                                               "",
		`[f.example.com, "[::1]:80"]`:                                             "::1 f.example.com",
	} {
		one(component("db, annotations: {example.com/hosts: "+written+"}", "")).enter(t)
		claims := read(t, ingest.Inputs{Catalogs: list("."), Keys: ingest.Keys{Addresses: "example.com/hosts"}})
		equal(t, written, strings.Join(claims.Definitions[0].Entity.Addresses, " "), want)
		if all, _ := json.Marshal(claims); strings.Contains(string(all), "hunter2") || want == "" && len(claims.Findings) == 0 {
			t.Errorf("%s gave %s", written, all)
		}
	}
}

// doubtsIn has ">hint" for each thing that may be needed, and "<hint" for each that may be in need.
func doubtsIn(claims graph.Claims) string {
	var words []string
	for _, definition := range claims.Definitions {
		for _, doubt := range definition.Doubts() {
			words = append(words, map[bool]string{false: ">", true: "<"}[doubt.Incoming]+strings.Join(doubt.Hints, ""))
		}
	}
	return strings.Join(words, " ")
}

func TestAnIgnoredRelationIsADoubt(t *testing.T) {
	for _, test := range []struct {
		files tree
		want  string
	}{
		{one(component("a", "dependOn: ['resource:db']")), ">db"},
		{one(component("a", "dependsOn: [db, {name: cache, password: hunter2}]")), ">db >cache"},
		{one(component("a", "dependsOn: 'resource:db, component:b'")), ">db >b"},
		{one(component("a", "dependsOn: {$yaml: ./none.txt}")), ">"},
		{one(component("a", "dependents: [b], systm: shop")), "<b"},
		{one(component("a, consumesApis: [pay]", "")), ">pay"},
		{one(component("a", "") + "providesApis: [pay]\n"), "<pay"},
		{one(component("a", "dependsOn: ['resource:db'], depends_on: [db]")), ""},
		{tree{"services/a/index.md": "---\nid: a\nversion: 1.0.0\nreceivs: [{id: Paid}]\nsends: [{name: Sent}]\n---\n"}, "<Sent >Paid"},
		{tree{"commands/pay/index.md": "---\nid: pay\nversion: 1.0.0\nconsumer: [bank]\n---\n"}, ">bank"},
		{tree{"events/shop/Paid/autocatalog.json": `{"id": "Paid", "consumer": ["mail"]}`}, "<mail"},
	} {
		test.files.enter(t)
		equal(t, fmt.Sprint(test.files), doubtsIn(read(t, catalogs("."))), test.want)
	}
}

func TestOwnersFromCodeOwnersAndAddresses(t *testing.T) {
	for _, test := range []struct{ place, rules, spec, want string }{
		{".github/CODEOWNERS", "* @org/all\n/apps/cart/ @ann @org/shop # why\r\n/cart/ @org/no", "", "group:shop user:ann"},
		{"CODEOWNERS", "* @org/all\napps/* @org/no\ncart/c.yaml @org/no", "", "group:all"},
		{"docs/CODEOWNERS", "* @org/all\ncart", "", ""},
		{".gitlab/CODEOWNERS", "cart/c.yaml @org/sub/shop", "", "group:shop"},
		{"CODEOWNERS", "[A][2] @sales\n*.yaml\n^[B] @org/no\n!/apps/\n*\n[C]\n* ann@example.com @@developer", "", "group:sales ann@example.com"},
		{"CODEOWNERS", "* @org/no", "owner: sales", "group:sales"},
		{"CODEOWNERS", "* @org/no", "owner: Shop@example.com", "shop@example.com"},
	} {
		tree{test.place: test.rules, "apps/cart/c.yaml": stream(entity("Component", "cart", test.spec), entity("Group", "sales", ""))}.enter(t)
		var owners []string
		for _, definition := range read(t, catalogs(".")).Definitions {
			for _, reference := range definition.References {
				if reference.Match == graph.MatchEmail {
					owners = append(owners, reference.Name)
				} else {
					owners = append(owners, string(reference.Target))
				}
			}
		}
		equal(t, test.rules, strings.Join(owners, " "), test.want)
	}
}

func TestOrdinaryFoldersLoseOnlyWhatIsBroken(t *testing.T) {
	for name, test := range map[string]struct {
		files tree
		lost  bool
	}{
		"empty globs": {tree{"l.yaml": location("l", "targets: [./a/*.yaml, ./b/**/*.yaml]"), "a/README.md": "x"}, false},
		"other tools": {tree{
			"l.yaml": location("l", "target: './**/*.yaml'"), "compose.yaml": "services: {web: {image: x}}\n",
			"chart.yaml": "{{- if .Values.on }}\nkind: Service\n{{- end }}\n", "recipe.yaml": "metadata: {name: x}\nsteps: [a]\n",
		}, false},
		"after the colon":  {one(strings.Replace(component("b", ""), ": ", ":\u00a0", 1)), true},
		"after each colon": {one(strings.ReplaceAll(component("b", ""), ": ", ":\u00a0")), true},
	} {
		test.files["ok.yaml"] = component("a", "")
		test.files.enter(t)
		findings := read(t, catalogs(".")).Findings
		equal(t, name, slices.ContainsFunc(findings, func(finding graph.Finding) bool { return finding.Effect == graph.Lost }), test.lost)
	}
}

func TestEventCatalogOneAndPrefixedIDs(t *testing.T) {
	tree{
		"eventcatalog.config.js":  "module.exports = {}",
		"services/till/index.md":  "---\nname: till\n---\n",
		"events/Sold/index.md":    "---\nname: Sold\nproducers: [till]\n---\n",
		"events/Sold/schema.json": `{"properties": {"sku": {"type": "string"}}}`,
		"events/paid/index.md":    "---\nid: event:shop.paid\nversion: 1.0.0\n---\n",
		"services/bank/index.md":  "---\nid: bank\nversion: 1.0.0\nsends: [{id: 'event:shop.paid'}]\n---\n",
	}.enter(t)
	claims := read(t, catalogs("."))
	equal(t, "definitions", outline(claims), list("event:sold", "event:shop.paid", "component:bank", "component:till"))
	equal(t, "fields", len(claims.Definitions[0].Entity.Message.Fields), 1)
	equal(t, "messages", list(claims.Exchanges[0].Message, claims.Exchanges[1].Message), list("event:shop.paid", "event:Sold"))
	checkFindings(t, claims.Findings, nil)
}

func TestOneRowSettlesTheOrderOfDates(t *testing.T) {
	for other, want := range map[string]string{"01/30/2025": "April", "30.01.2025": "March", "30/01/2025\nc,01/30/2025": "", "01/01/2025": ""} {
		tree{"i.csv": "id,date\na,04/03/2025\nb," + other + "\n"}.enter(t)
		got := ""
		if first := read(t, ingest.Inputs{Incidents: list("i.csv")}).Definitions[0].Entity; first.Name == "a" {
			got = first.Date().Month().String()
		}
		equal(t, other, got, want)
	}
}

func TestSecondsAreNeverGuessed(t *testing.T) {
	for written, want := range map[string]time.Duration{
		"7.200": 0, "7,200": 0, "1m": 0, "7 200": 2 * time.Hour, "7.200,0": 2 * time.Hour, "1.080.000": 300 * time.Hour, "1,5": 1500 * time.Millisecond,
	} {
		tree{"i.csv": "id;date;affects;seconds to resolve\na;2025-01-02;x;" + written + "\n"}.enter(t)
		claims := read(t, ingest.Inputs{Incidents: list("i.csv")})
		incident := claims.Definitions[0].Entity
		equal(t, written, max(0, incident.Resolved().Sub(incident.Date())), want)
		equal(t, written+" is reported", len(claims.Findings) > 0, want == 0)
	}
}

func TestEnvironmentsAreLabelled(t *testing.T) {
	deployment := func(name, metadata string) string {
		return "{apiVersion: apps/v1, kind: Deployment, metadata: {name: " + name + ", " + metadata + "}, spec: {template: {spec: {containers: [{name: a}]}}}}\n"
	}
	series := func(client, labels string) string {
		return `traces_service_graph_request_total{client="` + client + `",server="z"` + labels + "} 1\n"
	}
	tree{
		"k.yaml": stream(deployment("a", "namespace: shop"), deployment("b", "namespace: test-results"),
			deployment("c", "namespace: test-results, labels: {env: qa}"), deployment("d", "labels: {env: prod-mirror}")),
		"m.prom": series("a", "") + series("test-results/b", "") +
			series("c", `,client_deployment_environment="prod"`) + series("d", `,client_deployment_environment="Prod-Mirror"`),
	}.enter(t)
	claims := read(t, ingest.Inputs{Kubernetes: list("k.yaml"), ServiceGraphs: list("m.prom"), Environments: ingest.Environments{
		Default: "STG", Names: graph.OwnEnvironments{{Pattern: "*-mirror", Environment: "dev"}, {Pattern: "test-results", Environment: "production"}},
	}})
	var got []string
	for _, call := range claims.Calls {
		got = append(got, "call "+call.Client+" "+call.Environment)
	}
	for _, workload := range claims.Workloads {
		got = append(got, workload.ID.Name+" "+workload.ID.Environment)
	}
	slices.Sort(got)
	equal(t, "environments", got, list("a staging", "b production", "c qa",
		"call a staging", "call c production", "call d development", "call test-results/b production", "d development"))
}
