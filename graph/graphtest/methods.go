package graphtest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
)

// CheckShop tests each method of a reader that held the first state of Shop, and now holds the second.
func CheckShop(t *testing.T, reader graph.Reader) {
	for name, test := range map[string]func(*testing.T, graph.Reader){
		"Status": statusConforms, "Entities": entitiesConform, "Find": findConforms, "Search": searchConforms,
		"Edges": edgesConform, "Walk": walkConforms, "Drift": driftConforms, "Findings": findingsConform,
		"History": historyConforms, "Matches": matchesConform,
	} {
		t.Run(name, func(t *testing.T) { test(t, reader) })
	}
}

func rows[T any](total int, items ...T) graph.Rows[T] {
	return graph.Rows[T]{Rows: items, Total: total}
}

func printRows[T any](all graph.Rows[T], printed func(T) string) graph.Rows[string] {
	lines := graph.Rows[string]{Total: all.Total}
	for _, item := range all.Rows {
		lines.Rows = append(lines.Rows, printed(item))
	}
	return lines
}

func printRefs(all graph.Rows[graph.Entity]) graph.Rows[string] {
	return printRows(all, func(entity graph.Entity) string { return string(entity.Ref) })
}

func printEdges(all graph.Rows[graph.Edge]) graph.Rows[string] {
	return printRows(all, func(e graph.Edge) string {
		return fmt.Sprintf("%s %s %s %s", e.From, e.Relation, e.To, e.Evidence.Names())
	})
}

var firstPage = graph.Page{Limit: 25}

func statusConforms(t *testing.T, reader graph.Reader) {
	status := must(reader.Status(t.Context()))(t)
	equal(t, "a second status", must(reader.Status(t.Context()))(t), status)
	equal(t, "writing", status.Writing, 0)
	equal(t, "counts", status.Counts, graph.Counts{
		Entities: map[string]int{
			"component": 4, "api": 1, "group": 1, "domain": 1, "system": 1, "widget": 1, "incident": 1,
		},
		Undefined: 1, Conflicts: 1, Open: map[graph.Sort]int{graph.AnyUntraced: 1},
		Fleet: graph.FleetCounts{Services: 3, Owner: 1, Tier: 2, Pager: 1, Runbook: 1, Telemetry: 3, Tiered: 2},
		Relations: map[graph.Relation]int{
			"dependsOn": 4, "consumesApi": 1, "providesApi": 1, "calls": 4, "ownedBy": 1, "partOf": 3, "affects": 1,
		},
	})
	sources := slices.Clone(status.Sources)
	for i := range sources {
		sources[i].Time = time.Time{}
	}
	equal(t, "sources", sources, []graph.Source{
		{Name: "catalog", Commit: "abc123", Entities: 10, Relations: 11, Ignored: 1, Noted: 1},
		{Name: "other", Entities: 1}, {Name: "traces", Calls: 7},
	})
}

func entitiesConform(t *testing.T, reader graph.Reader) {
	origin := graph.Origin{Source: "catalog", File: "catalog.yaml", Line: 1}
	full := cart
	full.Defined, full.Owner, full.System, full.Origin = true, "group:shop", "system:shop", origin
	full.Telemetry = &graph.Telemetry{UnknownCallers: []string{"ghost"}}
	full.Others = &graph.Others{LooseDependents: []graph.LooseEnd{{
		To: "component:cart", Name: "ghost", Why: "the name in the telemetry matches no entity",
		Fix: "--alias ghost=REF, or --external ghost", Evidence: graph.Observed,
	}}}
	want := map[graph.Ref]graph.Entity{
		"component:cart":    full,
		"resource:big%20db": {Ref: "resource:big%20db", Name: "Big DB"},
		"incident:one":      {Ref: "incident:one", Name: "one", Defined: true, Dated: &incidentDate, Origin: origin},
		"component:lib": {
			Ref: "component:lib", Name: "lib", Defined: true, Type: "library", Origin: origin,
			Others: &graph.Others{Shadowed: []graph.Origin{{Source: "other", File: "catalog.yaml", Line: 1}}},
		},
	}
	refs := append(slices.Collect(maps.Keys(want)), "component:cart", "component:absent")
	equal(t, "entities", must(reader.Entities(t.Context(), refs))(t), want)
	equal(t, "no references", must(reader.Entities(t.Context(), nil))(t), nil)
}

func findConforms(t *testing.T, reader graph.Reader) {
	by := func(attribute, value string) graph.FindQuery {
		return graph.FindQuery{Attribute: attribute, Value: value, Page: firstPage}
	}
	paged := func(offset, limit int) graph.FindQuery {
		return graph.FindQuery{Attribute: "kind", Value: "component", Page: graph.Page{Offset: offset, Limit: limit}}
	}
	for query, want := range map[graph.FindQuery]graph.Rows[string]{
		by("name", "PAY"):             rows(2, "api:pay", "component:pay"),
		by("name", "big db"):          rows(1, "resource:big%20db"),
		by("name", "pa"):              {},
		by("alias", "paygateway"):     rows(1, "component:pay"),
		by("kind", "widget"):          rows(1, "widget:report"),
		by("namespace", "eu"):         rows(1, "component:eu/web"),
		by("owner", "group:shop"):     rows(1, "component:cart"),
		by("system", "system:shop"):   rows(2, "component:cart", "component:pay"),
		by("tier", "0"):               rows(1, "component:pay"),
		by("tier", "3"):               {},
		by("type", "Service"):         rows(2, "component:cart", "component:pay"),
		by("type", ""):                {},
		by("lifecycle", "production"): rows(1, "component:cart"),
		by("tag", "go"):               rows(1, "component:cart"),
		by("pagerduty", "p cart"):     rows(1, "component:cart"),
		by("label", "zone=eu"):        rows(1, "component:cart"),
		paged(1, 2):                   rows(4, "component:eu/web", "component:lib"),
		paged(3, 2):                   rows(4, "component:pay"),
		paged(9, 2):                   {Total: 4},
		paged(0, 0):                   {Total: 4},

		{Attribute: "phrase", Value: "absent pay pay", Page: firstPage}: rows(2, "api:pay", "component:pay"),
		{Attribute: "name", Value: "pay", Kind: "API", Page: firstPage}: rows(1, "api:pay"),
	} {
		equal(t, fmt.Sprint(query), printRefs(must(reader.Find(t.Context(), query))(t)), want)
	}
	_, err := reader.Find(t.Context(), by("colour", "red"))
	if err == nil || !strings.Contains(err.Error(), "unknown attribute") {
		t.Errorf("an unknown attribute gave the error %v", err)
	}
}

func searchConforms(t *testing.T, reader graph.Reader) {
	finds := func(terms string, query graph.SearchQuery, total int, want ...string) {
		t.Helper()
		query.Terms = strings.Fields(terms)
		equal(t, fmt.Sprint(query), printRefs(must(reader.Search(t.Context(), query))(t)), rows(total, want...))
	}
	inNames, inText := graph.SearchQuery{Limit: 9}, graph.SearchQuery{InText: true, Limit: 9}
	finds("pa", inNames, 2, "api:pay", "component:pay")
	finds("ay", inNames, 0)
	finds("comp", graph.SearchQuery{Limit: 3}, 4, "component:lib", "component:pay", "component:cart")
	finds("pay serv", inNames, 1, "component:pay")
	finds("shop", graph.SearchQuery{Kind: "system", Limit: 9}, 1, "system:shop")
	finds("shop", inNames, 2, "group:shop", "system:shop")
	finds("shop", inText, 3, "group:shop", "system:shop", "component:cart")
	finds("cafe 注 pci", inText, 1, "component:cart")
	finds("big db", inNames, 1, "resource:big%20db")
	finds("or", inText, 1, "component:cart")
	finds("", inNames, 0)
}

func edgesConform(t *testing.T, reader graph.Reader) {
	both := []graph.Ref{"component:pay", "component:cart", "component:cart", "component:absent"}
	relations := []graph.Relation{graph.ProvidesAPI, graph.OwnedBy}
	for _, test := range []struct {
		query graph.EdgeQuery
		want  graph.Rows[string]
	}{
		{graph.EdgeQuery{Refs: both, Incoming: true, Page: firstPage}, rows(5,
			"incident:one affects component:cart [declared]", "component:cart calls component:pay [observed]",
			"component:eu/web calls component:cart [observed]", "component:eu/web calls component:pay [observed]",
			"component:pay dependsOn component:cart [declared]")},
		{graph.EdgeQuery{Refs: both, Page: graph.Page{Offset: 1, Limit: 2}}, rows(9,
			"component:cart consumesApi api:pay [declared]", "component:cart dependsOn component:lib [declared]")},
		{graph.EdgeQuery{Refs: both, Relations: relations, Page: firstPage}, rows(2,
			"component:cart ownedBy group:shop [declared]", "component:pay providesApi api:pay [declared]")},
		{graph.EdgeQuery{Refs: []graph.Ref{"component:eu/web"}, Incoming: true, Page: firstPage}, rows(2,
			"component:eu/web calls component:eu/web [observed]",
			"widget:report dependsOn component:eu/web [declared]")},
		{graph.EdgeQuery{Refs: both, Page: graph.Page{Offset: 9, Limit: 2}}, rows[string](9)},
		{graph.EdgeQuery{Page: firstPage}, rows[string](0)},
	} {
		equal(t, fmt.Sprint(test.query), printEdges(must(reader.Edges(t.Context(), test.query))(t)), test.want)
		for _, measured := range []bool{false, true} {
			brief, want := test.query, must(reader.Edges(t.Context(), test.query))(t)
			brief.Brief, brief.Measured = true, measured
			for i, edge := range want.Rows {
				want.Rows[i] = brief.Trim(edge)
			}
			equal(t, fmt.Sprint(brief), must(reader.Edges(t.Context(), brief))(t), want)
		}
	}
	first := must(reader.Edges(t.Context(), graph.EdgeQuery{Refs: both, Page: graph.Page{Limit: 1}}))(t)
	equal(t, "a whole edge", first.Rows, []graph.Edge{{
		From: "component:cart", Relation: graph.Calls, To: "component:pay", Evidence: graph.Observed,
		Traffic: graph.Traffic{Requests: new(5.0)},
		Origins: []graph.Origin{{Source: "traces", File: "calls.json", Line: 1}},
	}})
}

func walkConforms(t *testing.T, reader graph.Reader) {
	walk := func(from graph.Ref, direction graph.Direction, evidence graph.Evidence, depth int) graph.Walk {
		query := walkFrom(from, direction)
		query.Evidence, query.Depth = evidence, depth
		return must(reader.Walk(t.Context(), query))(t)
	}
	// What a step says of its entity is the same in every walk.
	known := map[graph.Ref]graph.Step{
		"component:pay": {
			Defined: true, Type: "service", Tier: new(0), System: "system:shop",
			Traced: true, HasLooseNeeds: true, HasUnknownCallees: true,
		},
		"component:cart": {
			Defined: true, Type: "service", Lifecycle: "production", Tier: new(1), Owner: "group:shop",
			System: "system:shop", PagerDuty: "P CART", Traced: true, HasLooseDependents: true, HasUnknownCallers: true,
		},
		"component:eu/web": {Defined: true, Traced: true}, "component:lib": {Defined: true, Type: "library"},
		"api:pay": {Defined: true}, "system:shop": {Defined: true},
	}
	step := func(depth int, ref, via graph.Ref, relation graph.Relation, evidence graph.Evidence) graph.Step {
		s := known[ref]
		s.Ref, s.Depth, s.Via, s.Relation, s.Evidence = ref, depth, via, relation, evidence
		return s
	}
	dependents := walk("resource:big%20db", graph.Dependents, graph.AnyEvidence, 2)
	equal(t, "dependents", dependents, graph.Walk{OverDepth: true, Steps: []graph.Step{
		step(1, "component:pay", "resource:big%20db", graph.DependsOn, graph.Declared),
		step(2, "api:pay", "component:pay", graph.ProvidesAPI, graph.Declared),
		step(2, "component:cart", "component:pay", graph.Calls, graph.Observed),
		step(2, "component:eu/web", "component:pay", graph.Calls, graph.Observed),
	}})
	equal(t, "dependencies", walk("api:pay", graph.Dependencies, graph.Declared, 16), graph.Walk{Steps: []graph.Step{
		step(1, "component:pay", "api:pay", graph.ProvidesAPI, graph.Declared),
		step(2, "component:cart", "component:pay", graph.DependsOn, graph.Declared),
		step(2, "resource:big%20db", "component:pay", graph.DependsOn, graph.Declared),
		step(3, "component:lib", "component:cart", graph.DependsOn, graph.Declared),
	}})
	equal(t, "parts", walk("domain:sales", graph.Parts, graph.AnyEvidence, 16), graph.Walk{Steps: []graph.Step{
		step(1, "system:shop", "domain:sales", graph.PartOf, graph.Declared),
		step(2, "component:cart", "system:shop", graph.PartOf, graph.Declared),
		step(2, "component:pay", "system:shop", graph.PartOf, graph.Declared),
	}})
	equal(t, "along ownership", walk("group:shop", graph.Dependents, graph.AnyEvidence, 16), graph.Walk{})
	equal(t, "from nowhere", walk("component:absent", graph.Dependents, graph.AnyEvidence, 16), graph.Walk{})

	late, cancel := context.WithDeadline(t.Context(), time.Now().Add(-time.Second))
	defer cancel()
	if _, err := reader.Walk(late, walkFrom("api:pay", graph.Dependents)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("after the deadline: %v", err)
	}
}

func driftConforms(t *testing.T, reader graph.Reader) {
	drift := func(scope []graph.Ref, page graph.Page) graph.Drift {
		return must(reader.Drift(t.Context(), scope, page))(t)
	}
	webToCart := graph.Pair{From: "component:eu/web", To: "component:cart"}
	webToPay := graph.Pair{From: "component:eu/web", To: "component:pay"}
	payToCart := graph.Pair{From: "component:pay", To: "component:cart"}
	equal(t, "all", drift(nil, firstPage), graph.Drift{
		Undeclared: rows(2, webToCart, webToPay), Unobserved: rows(1, payToCart), Unchecked: 1,
		UnknownServices: rows(2, "bank", "ghost"),
	})
	equal(t, "a later page", drift(nil, graph.Page{Offset: 1, Limit: 1}), graph.Drift{
		Undeclared: rows(2, webToPay), Unobserved: rows[graph.Pair](1), Unchecked: 1, UnknownServices: rows(2, "ghost"),
	})
	equal(t, "one end in scope", drift([]graph.Ref{"component:cart"}, firstPage), graph.Drift{
		Undeclared: rows(1, webToCart), Unobserved: rows(1, payToCart),
	})
	bothEnds := []graph.Ref{"component:eu/web", "component:pay", "widget:report"}
	equal(t, "both ends in scope", drift(bothEnds, firstPage), graph.Drift{
		Undeclared: rows(2, webToCart, webToPay), Unobserved: rows(1, payToCart), Unchecked: 1,
	})
	equal(t, "an empty scope", drift([]graph.Ref{}, firstPage), graph.Drift{})
}

func findingsConform(t *testing.T, reader graph.Reader) {
	all := []string{
		"typo catalog b.yaml:2", "odd catalog a.yaml:1", "conflict catalog catalog.yaml:1",
		"unknown-service traces calls.json:1", "unknown-service traces calls.json:1",
		"dangling-reference catalog catalog.yaml:7",
	}
	printed := func(f graph.Finding) string { return f.Rule + " " + f.Source + " " + f.Origin.String() }
	for _, limit := range []int{0, 1, 4, 6, 7} {
		found := printRows(must(reader.Findings(t.Context(), limit))(t), printed)
		equal(t, fmt.Sprint("the first ", limit), found, rows(6, all[:min(limit, 6)]...))
	}
}

func historyConforms(t *testing.T, reader graph.Reader) {
	updates := must(reader.History(t.Context(), time.Time{}))(t)
	if len(updates) == 0 {
		t.Fatal("no history")
	}
	newest := updates[0]
	equal(t, "the newest changes", newest.Changes, []graph.Change{
		{What: "tier_changed", Ref: "component:pay", Before: "3", After: "0"},
		{What: "dependency_added", Ref: "component:pay", Needs: "resource:big%20db", Relation: graph.DependsOn},
	})
	equal(t, "since its own time", must(reader.History(t.Context(), newest.Time))(t), updates[:1])
	equal(t, "since just after it", must(reader.History(t.Context(), newest.Time.Add(time.Millisecond)))(t), nil)
}
