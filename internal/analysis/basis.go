package analysis

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// BasisOf names the kinds of input that a graph rests on.
func BasisOf(status graph.Status) []string {
	basis := []string{}
	add := func(name string, present bool) {
		if present {
			basis = append(basis, name)
		}
	}
	add("catalog", hasCatalog(status))
	add("kubernetes", hasWorkloads(status))
	add("terraform", slices.ContainsFunc(status.Sources, func(s graph.Source) bool { return s.Provisioned > 0 }))
	add("telemetry", hasTelemetry(status))
	add("incidents", status.Counts.Entities[graph.KindIncident] > 0)
	add("deploys", HasDeploys(status))
	return basis
}

func hasTelemetry(status graph.Status) bool {
	return slices.ContainsFunc(status.Sources, func(source graph.Source) bool { return source.Calls > 0 })
}

func hasWorkloads(status graph.Status) bool {
	return slices.ContainsFunc(status.Sources, func(source graph.Source) bool { return source.Workloads > 0 })
}

// hasCatalog reports whether anything is defined but incidents, places and Terraform's resources.
func hasCatalog(status graph.Status) bool {
	resources := status.Counts.Entities[graph.KindResource]
	for _, source := range status.Sources {
		resources -= source.Provisioned
	}
	for kind, count := range status.Counts.Entities {
		ref := graph.NewRef(kind, "", "")
		if count > 0 && !ref.Is(graph.KindIncident, graph.KindResource) && !ref.IsPlace() {
			return true
		}
	}
	return resources > 0
}
