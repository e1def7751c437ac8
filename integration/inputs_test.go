package integration

import (
	"fmt"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/load"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

const (
	acmeCatalog   = "../examples/acme/catalog-info.yaml"
	acmeCalls     = "../examples/acme/service-graph.json"
	acmeIncidents = "../examples/acme/incidents.json"
)

var acmeFlags = []string{"--catalog", acmeCatalog, "--service-graph", acmeCalls, "--incidents", acmeIncidents}

func acme(t *testing.T) resolve.Input {
	t.Helper()
	files := load.Files{Inputs: ingest.Inputs{Catalogs: []string{acmeCatalog}, ServiceGraphs: []string{acmeCalls}, Incidents: []string{acmeIncidents}}}
	return must(files.Read(t.Context()))(t).Inputs[0]
}

// source makes an input of definitions, and takes them over.
func source(name string, definitions ...*graph.Definition) resolve.Input {
	return resolve.NewInput(graph.Source{Name: name}, graph.Claims{Definitions: definitions})
}

func traces(name string, calls ...graph.Call) resolve.Input {
	return resolve.NewInput(graph.Source{Name: name}, graph.Claims{Calls: calls})
}

func define(ref graph.Ref, references ...graph.Reference) *graph.Definition {
	return describe(graph.Entity{Ref: ref}, references...)
}

func describe(entity graph.Entity, references ...graph.Reference) *graph.Definition {
	if entity.Name == "" {
		entity.Name = entity.Ref.Name()
	}
	entity.Origin = graph.Origin{File: "catalog.yaml", Line: 1}
	return &graph.Definition{Entity: entity, Evidence: graph.Declared, References: references}
}

func to(relation graph.Relation, target graph.Ref) graph.Reference {
	return graph.Reference{Relation: relation, Target: target}
}

func needs(target graph.Ref) graph.Reference {
	return to(graph.DependsOn, target)
}

func call(client, server string) graph.Call {
	return graph.Call{Client: client, Server: server, Origin: graph.Origin{File: "calls.json", Line: 1}}
}

func numbered(prefix string, i int) graph.Ref {
	return graph.Ref(fmt.Sprintf("component:%s%03d", prefix, i))
}

// components defines count components that all have the same references.
func components(prefix string, count int, references ...graph.Reference) (all []*graph.Definition) {
	for i := range count {
		all = append(all, define(numbered(prefix, i), references...))
	}
	return all
}

func cartOfTier(tier int) resolve.Input {
	return source("shop", describe(graph.Entity{Ref: "component:cart", Tier: &tier}))
}
