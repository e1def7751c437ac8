package tools

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/fix"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var catalogDrift = Tool{
	Name: "catalog_drift",
	Description: "Where the catalog and observed traffic disagree: undeclared calls with their fixes, " +
		"dependencies never seen, unknown services.",
	Toolset: catalogToolset,
	Params:  []Param{optionalRefParam("Only what starts or ends here"), limitParam, offsetParam},
	run:     runCatalogDrift,
}

func runCatalogDrift(c *call) error {
	var focus *analysis.Scope
	if c.text("ref") != "" {
		named, err := c.scopeAt("ref")
		if err != nil {
			return err
		}
		focus = &named
		c.About("ref", focus.Ref)
	}
	drift, calls := c.driftAt(focus)
	c.Set("telemetry", c.HasTelemetry())
	c.Set("undeclared_calls_total", drift.Undeclared.Total)
	c.Set("unobserved_dependencies_total", drift.Unobserved.Total)
	c.Set("unknown_services_total", drift.UnknownServices.Total)
	answer.AddRows(c.Answer, "undeclared_calls", drift.Undeclared, arrowOf)
	answer.AddRows(c.Answer, "unobserved_dependencies", drift.Unobserved, arrowOf)
	asName := func(name string) answer.Name { return answer.Name(name) }
	answer.AddRows(c.Answer, "unknown_services", drift.UnknownServices, asName)
	if drift.Unchecked > 0 {
		c.Gapf("%s could not be checked, as the dependent does not appear in the telemetry.",
			words.Counted(drift.Unchecked, "declared dependency", "declared dependencies"))
	}
	if drift.UnknownServices.Total > 0 {
		c.Gapf("The calls of unknown services could not be checked, and may be what an unobserved dependency lacks.")
	}
	c.addFixes(calls)
	return nil
}

// driftAt returns the call's page, and the undeclared calls that fixes are chosen among.
func (c *call) driftAt(focus *analysis.Scope) (drift graph.Drift, calls graph.Rows[graph.Pair]) {
	if !c.HasTelemetry() {
		c.Gapf("No telemetry is loaded, so ccg cannot tell whether there is drift. Give it a service graph.")
		return drift, calls
	}
	var scope []graph.Ref
	if focus != nil {
		scope = focus.Refs()
	}
	drift = c.Drift(scope, graph.Page{Limit: mostRanked})
	if calls = drift.Undeclared; c.page().Offset+c.page().Limit > mostRanked {
		drift = c.Drift(scope, c.page())
	} else {
		drift.Undeclared.Rows = analysis.PageOf(drift.Undeclared.Rows, c.page()).Rows
		drift.Unobserved.Rows = analysis.PageOf(drift.Unobserved.Rows, c.page()).Rows
		drift.UnknownServices.Rows = analysis.PageOf(drift.UnknownServices.Rows, c.page()).Rows
	}
	if focus != nil {
		drift.UnknownServices = analysis.PageOf(c.unknownServicesAt(*focus), c.page())
	}
	return drift, calls
}

func (c *call) unknownServicesAt(focus analysis.Scope) (services []string) {
	for _, entity := range c.Entities(focus.WithUnknownServices()...) {
		services = append(services, analysis.UnknownServices(entity, graph.Dependents)...)
		services = append(services, analysis.UnknownServices(entity, graph.Dependencies)...)
	}
	c.NoteIfUntraced(focus.Entity)
	if names := focus.Unattached(); len(names) > 0 && !focus.Ref.IsMessage() {
		c.Gapf("The telemetry has calls of %s, which may mean %s but matches no single entity, "+
			"so they are not counted.", words.Some(names), focus.Ref)
	}
	return sets.Sorted(services)
}

func arrowOf(pair graph.Pair) answer.Name {
	return answer.Name(analysis.Arrow(pair))
}

// mostRanked bounds the undeclared calls whose traffic is read.
const mostRanked = 10_000

type fixRow struct {
	From graph.Ref `json:"from"`
	To   graph.Ref `json:"to"`
	graph.Traffic
	File string `json:"file,omitempty" share:"metadata"`
	Line int    `json:"line,omitempty"`
	YAML string `json:"yaml,omitempty" share:"metadata"`
	Why  string `json:"why,omitempty" share:"metadata"`
}

// addFixes lists the undeclared calls, busiest first.
func (c *call) addFixes(calls graph.Rows[graph.Pair]) {
	query := analysis.OutOf(sets.Map(calls.Rows, func(call graph.Pair) graph.Ref { return call.From }), graph.Calls)
	query.Measured = true
	measured, observed := c.Edges(query, graph.Page{Limit: 10 * mostRanked}), map[graph.Pair]graph.Edge{}
	for _, edge := range measured.Rows {
		observed[graph.Pair{From: edge.From, To: edge.To}] = edge
	}
	if len(calls.Rows) < calls.Total || len(measured.Rows) < measured.Total {
		c.Gapf("Traffic was read for at most the first %d undeclared calls by name, so fixes may lack busier ones; "+
			"a system or a domain as ref narrows them.", len(calls.Rows))
	}
	requests := func(pair graph.Pair) float64 { return *cmp.Or(observed[pair].Requests, new(-1.0)) }
	page := analysis.PageOf(slices.SortedStableFunc(slices.Values(calls.Rows), func(a, b graph.Pair) int {
		return cmp.Compare(requests(b), requests(a))
	}), c.page())
	var ends []graph.Ref
	for _, pair := range page.Rows {
		ends = append(ends, pair.From, pair.To)
	}
	entities, edges := c.Entities(ends...), c.EveryEdge(analysis.OutOf(sets.NonZero(ends), fix.Relations()...))
	answer.AddRows(c.Answer, "fixes", page, func(pair graph.Pair) fixRow {
		client := entities[pair.From]
		row := fixRow{From: pair.From, To: pair.To, Traffic: observed[pair].Traffic}
		row.File, row.Line = client.Origin.File, client.Origin.Line
		call := fix.Call{Client: client, Server: entities[pair.To], Queued: observed[pair].Queued, Edges: edges}
		if added, refusal := fix.Declaring(call); refusal != nil {
			row.Why = refusal.Error()
		} else {
			row.YAML = added.YAML()
		}
		return row
	})
}
