package ingest

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Environments says which environments calls, workloads and deploys are in.
type Environments struct {
	// Default labels those that have no environment.
	Default string
	// Names holds a company's own names, which the readers apply.
	Names graph.OwnEnvironments
}

func (e Environments) label(claims *graph.Claims) {
	e.labelPreProduction(claims.Definitions)
	fallback := cmp.Or(e.Names.Of(e.Default), graph.EnvironmentNamed(e.Default))
	if fallback == "" && len(e.Names) == 0 {
		return
	}
	for i, call := range claims.Calls {
		claims.Calls[i].Environment = cmp.Or(call.Environment, fallback)
	}
	for _, workload := range claims.Workloads {
		workload.ID.Environment = cmp.Or(workload.ID.Environment, fallback)
		for i, need := range workload.Needs {
			if need.Address == "" {
				workload.Needs[i].On.Environment = cmp.Or(need.On.Environment, fallback)
			}
		}
	}
	for _, log := range claims.Deploys {
		for i, deploy := range log.Deploys {
			log.Deploys[i].Environment = cmp.Or(deploy.Environment, fallback)
		}
		log.Deploys, _ = graph.MergeDeploys(log.Deploys)
	}
	claims.Workloads = mergeWorkloads(claims.Workloads)
}

// labelPreProduction keeps a resource that is tagged as staging's, or the like, out of production. Without one
// that is tagged as production's the tag is passed over, as the company may have nothing else.
func (e Environments) labelPreProduction(definitions []*graph.Definition) {
	environmentOf := func(definition *graph.Definition) string {
		if definition.Evidence != graph.InCode || definition.Entity.Labels["environment"] == "" {
			return ""
		}
		tag := definition.Entity.Labels["environment"]
		return cmp.Or(e.Names.Of(tag), graph.EnvironmentNamed(tag))
	}
	isProduction := func(definition *graph.Definition) bool { return environmentOf(definition) == graph.Production }
	if !slices.ContainsFunc(definitions, isProduction) {
		return
	}
	for at, definition := range definitions {
		if environment := environmentOf(definition); graph.IsPreProduction(environment) {
			editable(definitions, at, definition).Amend().Environment = environment
		}
	}
}

// mergeWorkloads merges the workloads that only their environments had kept apart.
func mergeWorkloads(workloads []*graph.Workload) []*graph.Workload {
	firsts := map[[4]string]*graph.Workload{}
	return slices.DeleteFunc(workloads, func(workload *graph.Workload) bool {
		id := workload.ID
		key := [4]string{workload.Kind, id.Namespace, id.Name, cmp.Or(id.Environment, graph.Production)}
		first := firsts[key]
		if first == nil {
			firsts[key] = workload
			return false
		}
		first.Needs = slices.Concat(first.Needs, workload.Needs)
		first.Doubts = slices.Concat(first.Doubts, workload.Doubts)
		first.Addresses = sets.Sorted(slices.Concat(first.Addresses, workload.Addresses))
		return true
	})
}
