package lint

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

func TestDanglingAtEachPlace(t *testing.T) {
	report := checkLines(t,
		"Component a | dependsOn: [resource:gone], dependencyOf: [component:left]",
		"Component b | dependsOn: [resource:gone], owner: platform | namespace: shop",
		"Group platform",
	)
	equal(t, said(report, "dangling-reference"), []string{
		"1: component:a depends on resource:gone, which is not defined",
		"1: component:a is a dependency of component:left, which is not defined",
		"2: component:shop/b depends on resource:shop/gone, which is not defined",
		"2: component:shop/b is owned by group:shop/platform, which is not defined; did you mean group:default/platform?",
	})
	equal(t, report.Failures(Error), 4)
}

func TestLikelyTargets(t *testing.T) {
	defined := []string{
		"Resource orders-db", "Resource ledger | | namespace: finance", "Component checkout-service", "Component db1", "Component billing",
		"Group platform-team", "Group sre | | title: Site Reliability", "User jdoe", "API stock-v1", "API stock-v2", "Group storefront",
		"Resource cache-a", "Resource cache-b", "Resource cache-c", "Resource cache-d", "Resource café-menu",
	}
	for spec, want := range map[string]string{
		"dependsOn: [resource:order-db]":          "resource:orders-db",
		"dependsOn: [resource:ordres-db]":         "resource:orders-db",
		"dependsOn: [resource:Orders_DB]":         "resource:orders-db",
		"dependsOn: [resource:cafe-menu]":         "resource:caf%c3%a9-menu",
		"dependsOn: [component:chekout-servise]":  "component:checkout-service",
		"dependsOn: [component:checkout]":         "component:checkout-service",
		"dependsOn: [component:billing-service]":  "component:billing",
		"dependsOn: [component:orders-db]":        "resource:orders-db",
		"dependsOn: [database:order-db]":          "resource:orders-db",
		"dependsOn: [resource:ledger]":            "resource:finance/ledger",
		"owner: Platform Team":                    "group:platform-team",
		"owner: Site Reliability":                 "group:sre",
		"owner: jdoe":                             "user:jdoe",
		"consumesApis: [stock]":                   "api:stock-v1 api:stock-v2",
		"consumesApis: [billing]":                 "component:billing",
		"dependsOn: [component:db2]":              "",
		"dependsOn: [resource:cache-e]":           "",
		"dependsOn: [resource:nothing-like-that]": "",
		"providesApis: [subject]":                 "",
		"system: storefront":                      "",
	} {
		t.Run(spec, func(t *testing.T) {
			findings := checkLines(t, append(defined, "Component subject | "+spec)...).findings
			at := slices.IndexFunc(findings, func(finding Finding) bool { return finding.Rule == "dangling-reference" })
			equal(t, fmt.Sprint(findings[at].Suggestions), "["+want+"]")
		})
	}
}

func TestWhatNoCatalogStatesIsLesser(t *testing.T) {
	team := graph.Reference{Relation: graph.OwnedBy, Target: "group:data"}
	report := checkInputs(t, inputOf("s",
		definition("incident:1", graph.Reported, graph.Reference{Relation: graph.Affects, Target: "component:gone"}),
		definition("resource:a", graph.InCode, team), definition("resource:b", graph.InCode, team),
		definition("resource:c", graph.InCode), definition("resource:d", graph.InCode),
	))
	equal(t, string(report.Text()), `f: note: no tag names an owner of resource:c, resource:d [unowned-resources]
f:1: warning: incident:1 affects component:gone, which is not defined [dangling-mention]
f:1: warning: resource:a is owned by group:data, which is not defined (1 more mention in this file) [dangling-mention]

0 errors, 2 warnings, 1 note
`)
}

func TestWhatRunsDoesNotDangle(t *testing.T) {
	at := func(file string) graph.Origin { return graph.Origin{File: file, Line: 3} }
	report := checkInputs(t, resolve.NewInput(graph.Source{Name: "s"}, graph.Claims{
		Calls: []graph.Call{{Client: "web", Server: "mail", ServerMatch: graph.MatchAdopt, Origin: at("calls")}},
		Workloads: []*graph.Workload{
			{ID: graph.WorkloadID{Name: "web"}, Kind: "Deployment", Origin: at("web"), Needs: []graph.Need{{On: graph.WorkloadID{Name: "cart"}, Origin: at("web")}}},
			{ID: graph.WorkloadID{Name: "cart"}, Kind: "Deployment", Origin: at("cart"), Owner: "group:shop"},
		},
	}))
	var got []string
	for _, finding := range report.findings {
		got = append(got, fmt.Sprint(finding.File, " ", finding.Rule, " ", finding.Entity))
	}
	equal(t, got, []string{
		"calls undeclared-call component:web", "calls adopted-service component:mail",
		"cart dangling-mention component:cart", "cart unknown-workload component:cart", "web unknown-workload component:web",
		"web unobserved-dependency component:web",
	})
}

func TestTracesAloneHaveNoUndeclaredCalls(t *testing.T) {
	report := checkInputs(t, resolve.NewInput(graph.Source{Name: "s"}, graph.Claims{
		Calls: []graph.Call{{Client: "web", ClientMatch: graph.MatchAdopt, Server: "mail", ServerMatch: graph.MatchAdopt}},
	}))
	equal(t, len(said(report, "undeclared-call")), 0)
	equal(t, len(said(report, "adopted-service")), 2)
	equal(t, report.gaps, []string{"Calls were not checked for drift, as there is no catalog or manifest to declare them in."})
}

func TestOwners(t *testing.T) {
	report := checkLines(t,
		"Component none", `Component blank | owner: ""`, `Component space | owner: " "`, "API filler | owner: Unknown", "System na | owner: N/A",
		"Group unknown", "Group hollow", "Group idle", "Group staffed | members: [u]", "Group parent | children: [idle]",
		"Group paged | | annotations: {pagerduty.com/service-id: P1}", "User u", "Gadget custom",
		"Resource a | owner: hollow", "Resource b | owner: staffed", "Resource c | owner: parent", "Resource d | owner: paged", "Resource e | owner: 'user:u'",
	)
	equal(t, said(report, "missing-owner", "empty-owner", "empty-owner-group"), []string{
		"1: component:none has no owner: set spec.owner",
		"2: component:blank has no owner: set spec.owner",
		"3: component:space is owned by group:%20, which names nobody: give the team that answers for it",
		"4: api:filler is owned by group:unknown, which names nobody: give the team that answers for it",
		"5: system:na is owned by group:n/a, which names nobody: give the team that answers for it",
		"7: group:hollow has no members, child groups or pager, yet owns resource:a",
	})
}

func TestCycles(t *testing.T) {
	report := checkLines(t,
		"Component a | dependsOn: [component:b]", "Component b | dependsOn: [component:c]", "Component c | dependsOn: [component:a, component:b, component:p]",
		"Component p | providesApis: [p], consumesApis: [q]", "Component q | providesApis: [q], consumesApis: [p]",
		"Component self | dependsOn: [component:self]", "Component monolith | providesApis: [m], consumesApis: [m]",
	)
	equal(t, said(report, "dependency-cycle"), []string{
		"2: component:b needs itself: component:b -> component:c -> component:b; it is one of 3 entities that all need each other",
		"4: component:p needs itself: component:p -> api:q -> component:q -> api:p -> component:p",
		"6: component:self needs itself: component:self -> component:self",
	})
}

func TestTiersAndDrift(t *testing.T) {
	tier := func(n int) string { return fmt.Sprintf(" | annotations: {cloudandsre.com/tier: '%d'}", n) }
	enter(t, "calls.json", `{"edges": [{"client": "top", "server": "direct"}, {"client": "top", "server": "called"}, {"client": "top", "server": "stranger"}]}`,
		"c.yaml", catalogOf(
			"Component top | consumesApis: [x], dependsOn: [component:direct, component:untiered]"+tier(1),
			"Component direct | dependsOn: [component:called]"+tier(2), "Component provider | providesApis: [x]"+tier(3),
			"Component called | "+tier(3), "Component untiered", "Component peer | dependencyOf: [component:top], type: library"+tier(1),
		))
	report := checkFiles(t, ingest.Inputs{Catalogs: []string{"c.yaml"}, ServiceGraphs: []string{"calls.json"}})
	equal(t, said(report, "tier-inversion", "undeclared-call", "unobserved-dependency"), []string{
		"1: component:top (tier 1) calls component:called (tier 3)",
		"1: component:top (tier 1) needs component:direct (tier 2)",
		"1: component:top (tier 1) needs component:provider (tier 3) through api:x",
		"1: component:top calls component:called, but neither depends on it nor consumes an API that it provides",
		"1: component:top depends on component:untiered, but was never seen to call it",
		"2: component:direct depends on component:called, but was never seen to call it",
	})
	equal(t, len(said(report, "unknown-service")), 1)
}

func TestSeverityOfReading(t *testing.T) {
	for finding, want := range map[graph.Finding]Severity{
		{Rule: "new", Effect: graph.Lost}:                 Error,
		{Rule: "new", Effect: graph.Ignored}:              Warning,
		{Rule: "new", Effect: graph.Noted}:                Note,
		{Rule: "misspelt-field", Effect: graph.Ignored}:   Error,
		{Rule: "invalid-field", Effect: graph.Ignored}:    Error,
		{Rule: "invalid-field", Effect: graph.Noted}:      Warning,
		{Rule: "duplicate-entity", Effect: graph.Ignored}: Warning,
		{Rule: "remote-target", Effect: graph.Ignored}:    Warning,
	} {
		if got := severityOf(finding); got != want {
			t.Errorf("%s, %s is %s, not %s", finding.Rule, finding.Effect, got, want)
		}
	}
}

func TestNoFindingIsCut(t *testing.T) {
	const count = 5001
	var lines []string
	for i := range count {
		lines = append(lines, fmt.Sprintf("Gadget g%d | ownr: x", i))
	}
	equal(t, len(said(checkLines(t, lines...), "misspelt-field")), count)

	noted := slices.Repeat([]graph.Finding{{Rule: "empty-file", Effect: graph.Noted}}, count)
	stored := checkInputs(t, resolve.NewInput(graph.Source{Name: "stored"}, graph.Claims{Findings: noted}))
	stored.Accept(stored.Baseline())
	equal(t, stored.Failures(Error), 1)
	equal(t, stored.complete, false)
}

func TestSourcesThatConflictOrAreUnfinished(t *testing.T) {
	first, second := inputOf("a", definition("user:u", graph.Declared)), inputOf("b", definition("user:u", graph.Declared))
	second.Source.Unfinished, second.Records[0].Definition.Entity.Type = true, "robot"
	report := checkInputs(t, first, second)
	equal(t, report.Baseline(), []fault{{Rule: "conflict", Entity: "user:u"}})
	equal(t, said(report, "unfinished-push"), []string{"0: the push of source b is unfinished, so only a part of it was checked: wait for it, or push again"})
	equal(t, report.complete, false)
}

func TestManualListsEveryRule(t *testing.T) {
	manual, err := os.ReadFile("../../docs/reference/rules.md")
	must(t, err)
	listed, want := map[string]string{}, map[string]string{}
	for _, section := range regexp.MustCompile(`### (Error|Warning|Note)s\n([^#]+)`).FindAllStringSubmatch(string(manual), -1) {
		for _, name := range regexp.MustCompile(`[a-z-]+`).FindAllString(section[2], -1) {
			listed[name] += strings.ToLower(section[1])
		}
	}
	for name, rule := range rules {
		want[name] = fmt.Sprint(rule.severity)
	}
	equal(t, listed, want)
}

func TestSamplesDangleAsInBackstage(t *testing.T) {
	folder := os.Getenv("CCG_SAMPLES")
	if folder == "" {
		t.Skip("set CCG_SAMPLES to the folder of sample catalogs")
	}
	t.Chdir("../..")
	for _, sample := range []string{"parasol", "backstage-examples", "boutique", "rhdh"} {
		var expected struct {
			Entities  []string
			Relations [][3]string
		}
		path := filepath.Join(folder, "backstage", sample)
		content, err := os.ReadFile(path + ".expected.json")
		must(t, err)
		must(t, json.Unmarshal(content, &expected))
		var got, want []string
		for _, relation := range expected.Relations {
			if !slices.Contains(expected.Entities, relation[2]) {
				want = append(want, strings.ReplaceAll(relation[0]+" "+relation[2], ":default/", ":"))
			}
		}
		for _, finding := range checkPath(t, path).findings {
			if finding.Severity == Error {
				got = append(got, string(finding.Entity+" "+finding.Target))
			}
		}
		equal(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
	}
}

func TestQueuedAndStagingCallsAreNoNeedsOfProduction(t *testing.T) {
	web, cart := definition("component:web", graph.Declared), definition("component:cart", graph.Declared)
	web.Entity.Tier, cart.Entity.Tier = new(1), new(3)
	rulesWith := func(call graph.Call) (rules []string) {
		call.Client, call.Server = "web", "cart"
		claims := graph.Claims{Definitions: []*graph.Definition{web, cart}, Calls: []graph.Call{call}}
		for _, finding := range checkInputs(t, resolve.NewInput(graph.Source{Name: "s"}, claims)).findings {
			if finding.Rule == "undeclared-call" || strings.Contains(finding.Rule, "tier") {
				rules = append(rules, finding.Rule)
			}
		}
		return rules
	}
	equal(t, len(rulesWith(graph.Call{})), 2)
	equal(t, slices.DeleteFunc(rulesWith(graph.Call{Queued: true}), func(rule string) bool { return rule == "undeclared-call" }), []string{})
	equal(t, rulesWith(graph.Call{Environment: "staging"}), nil)
}
