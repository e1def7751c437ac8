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
	drift, calls, err := c.drift(focus)
	if err != nil {
		return err
	}
	c.Set("telemetry", c.HasTelemetry())
	c.Set("undeclared_calls_total", drift.Undeclared.Total)
	c.Set("unobserved_dependencies_total", drift.Unobserved.Total)
	c.Set("unknown_services_total", drift.UnknownServices.Total)
	answer.AddRows(c.Answer, "undeclared_calls", drift.Undeclared, arrowOf)
	answer.AddRows(c.Answer, "unobserved_dependencies", drift.Unobserved, arrowOf)
	answer.AddRows(c.Answer, "unknown_services", drift.UnknownServices, func(name string) answer.Name {
		return answer.Name(name)
	})
	if drift.Unchecked > 0 {
		c.Gapf("%s could not be checked, as the dependent does not appear in the telemetry.",
			words.Counted(drift.Unchecked, "declared dependency", "declared dependencies"))
	}
	if drift.UnknownServices.Total > 0 {
		c.Gapf("The calls of unknown services could not be checked, and may be what an unobserved dependency lacks.")
	}
	return c.addFixes(calls)
}

// drift returns the call's page, and the undeclared calls that fixes are chosen among.
func (c *call) drift(focus *analysis.Scope) (drift graph.Drift, calls graph.Rows[graph.Pair], err error) {
	if !c.HasTelemetry() {
		c.Gapf("No telemetry is loaded, so ccg cannot tell whether there is drift. Give it a service graph.")
		return drift, calls, nil
	}
	var scope []graph.Ref
	if focus != nil {
		scope = focus.Refs()
	}
	if drift, err = c.Reader.Drift(c.Ctx, scope, graph.Page{Limit: mostRanked}); err != nil {
		return drift, calls, err
	}
	if calls = drift.Undeclared; c.page().Offset+c.page().Limit > mostRanked {
		drift, err = c.Reader.Drift(c.Ctx, scope, c.page())
	} else {
		drift.Undeclared.Rows = analysis.PageOf(drift.Undeclared.Rows, c.page()).Rows
		drift.Unobserved.Rows = analysis.PageOf(drift.Unobserved.Rows, c.page()).Rows
		drift.UnknownServices.Rows = analysis.PageOf(drift.UnknownServices.Rows, c.page()).Rows
	}
	if err == nil && focus != nil {
		drift.UnknownServices, err = c.unknownServicesAt(*focus)
	}
	return drift, calls, err
}

func (c *call) unknownServicesAt(focus analysis.Scope) (graph.Rows[string], error) {
	traced := []graph.Ref{focus.Ref}
	for _, part := range focus.Parts {
		if part.HasUnknownCallers || part.HasUnknownCallees {
			traced = append(traced, part.Ref)
		}
	}
	entities, err := c.Reader.Entities(c.Ctx, traced)
	var services []string
	for _, entity := range entities {
		services = slices.Concat(services, analysis.UnknownServices(entity, graph.Dependents),
			analysis.UnknownServices(entity, graph.Dependencies))
	}
	slices.Sort(services)
	c.NoteIfUntraced(focus.Entity)
	if names := focus.Unattached(); len(names) > 0 && !focus.Ref.IsMessage() {
		c.Gapf("The telemetry has calls of %s, which may mean %s but matches no single entity, so they are not counted.",
			words.Some(names), focus.Ref)
	}
	return analysis.PageOf(slices.Compact(services), c.page()), err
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
func (c *call) addFixes(calls graph.Rows[graph.Pair]) error {
	observed, whole, err := c.edgesOfCalls(calls.Rows)
	if err != nil {
		return err
	}
	if len(calls.Rows) < calls.Total || !whole {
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
	entities, err := c.Reader.Entities(c.Ctx, ends)
	edges, edgesErr := c.EveryEdge(graph.EdgeQuery{Refs: sets.NonZero(ends), Relations: fix.Relations(), Brief: true})
	answer.AddRows(c.Answer, "fixes", page, func(pair graph.Pair) fixRow {
		client := entities[pair.From]
		row := fixRow{
			From: pair.From, To: pair.To, Traffic: observed[pair].Traffic, File: client.Origin.File, Line: client.Origin.Line,
		}
		call := fix.Call{Client: client, Server: entities[pair.To], Queued: observed[pair].Queued, Edges: edges}
		if added, refusal := fix.Declaring(call); refusal != nil {
			row.Why = refusal.Error()
		} else {
			row.YAML = added.YAML()
		}
		return row
	})
	return cmp.Or(err, edgesErr)
}

// edgesOfCalls returns all calls of the calls' clients, and whether it read them all.
func (c *call) edgesOfCalls(calls []graph.Pair) (observed map[graph.Pair]graph.Edge, whole bool, err error) {
	if len(calls) == 0 {
		return nil, true, nil
	}
	clients := make([]graph.Ref, len(calls))
	for i, call := range calls {
		clients[i] = call.From
	}
	edges, err := c.Reader.Edges(c.Ctx, graph.EdgeQuery{
		Refs: clients, Relations: []graph.Relation{graph.Calls}, Brief: true, Measured: true,
		Page: graph.Page{Limit: 10 * mostRanked},
	})
	observed = map[graph.Pair]graph.Edge{}
	for _, edge := range edges.Rows {
		observed[graph.Pair{From: edge.From, To: edge.To}] = edge
	}
	return observed, edges.Total == len(edges.Rows), err
}
