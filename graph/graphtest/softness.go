package graphtest

import (
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
)

// checkSoftness tests that hard walks, both ways, agree with Edge.IsHard on each reason to be soft or queued.
func checkSoftness(t *testing.T, open Open) {
	const topic, flags, sink = "resource:paid", "resource:flags", "resource:sink"
	consumed := Call("ledger", "paid")
	consumed.ServerMatch, consumed.Queued = graph.MatchResource, true
	exporting := &graph.Workload{ID: graph.WorkloadID{Name: "exporter"}, Kind: "Deployment"}
	exporting.Needs = []graph.Need{{Address: "sink.example.com", Exports: true}}
	reader := open(t, []Input{{Source: graph.Source{Name: "default"}, Claims: graph.Claims{
		Calls: []graph.Call{consumed}, Workloads: []*graph.Workload{exporting},
		Definitions: []*graph.Definition{
			Describe(graph.Entity{Ref: topic, Type: "kafka-topic", Lifecycle: "end of life", HasPagerKey: true}),
			Describe(graph.Entity{Ref: flags, SoftForAll: new(true)}),
			Describe(graph.Entity{Ref: sink, Addresses: []string{"sink.example.com"}}),
			Describe(graph.Entity{Ref: "component:jaeger", SoftForAll: new(false)}),
			Define("component:till", Needs(topic), Needs(flags), Needs(sink),
				Needs("component:otel-collector"), Needs("component:jaeger")),
			Define("component:ledger", Needs(topic)),
			Define("component:mail-worker", Needs(topic), Needs(sink)),
		},
	}}})
	reached := func(from graph.Ref, direction graph.Direction, soft ...graph.Ref) []graph.Step {
		query := walkFrom(from, direction)
		query.Depth, query.SkipSoft, query.SkipEvents, query.SoftForAll = 1, true, true, soft
		return must(reader.Walk(t.Context(), query))(t).Steps
	}
	for needed, want := range map[graph.Ref][]graph.Ref{
		topic: {"component:till"}, sink: {"component:mail-worker", "component:till"},
		"component:jaeger": {"component:till"}, flags: nil, "component:otel-collector": nil,
	} {
		equal(t, "hard dependents of "+string(needed), refsOf(reached(needed, graph.Dependents)), want)
		var hard []graph.Ref
		incoming := graph.EdgeQuery{Refs: []graph.Ref{needed}, Incoming: true, Page: firstPage}
		edges := must(reader.Edges(t.Context(), incoming))(t)
		for _, edge := range edges.Rows {
			ends := must(reader.Entities(t.Context(), []graph.Ref{edge.From, needed}))(t)
			if edge.IsHard(new(ends[edge.From]), new(ends[needed])) {
				hard = append(hard, edge.From)
			}
		}
		equal(t, "hard edges to "+string(needed), hard, want)
	}
	steps := reached("component:till", graph.Dependencies, sink)
	if equal(t, "hard needs, with a soft one asked for", refsOf(steps), []graph.Ref{"component:jaeger", topic}) {
		equal(t, "lifecycle and pager", []any{steps[1].Lifecycle, steps[1].HasPagerKey}, []any{"end of life", true})
	}
}
