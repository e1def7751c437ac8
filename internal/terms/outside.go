package terms

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// Outside is the attribute for an entity's names in Kubernetes, DNS, PagerDuty, Argo CD and git hosts. A query's value
// is any number of names, separated by spaces. It only narrows the search: the caller decides which entities fit.
const Outside = "outside"

// PodPrefixLength is how much of its controller's name Kubernetes keeps in a pod's.
const PodPrefixLength = 58

func outsideNames(entity *graph.Entity) []string {
	names := slices.Concat(entity.PagerDutyIDs(), Applications(entity), Repositories(entity),
		RunningNames(entity), StaticPods(entity))
	for _, workload := range entity.Workloads() {
		names = append(names, workload.Name, workload.Name[:min(len(workload.Name), PodPrefixLength)])
	}
	for _, address := range entity.ReachedAt() {
		service, _, _ := graph.ServiceAt(address)
		names = append(names, address, service)
	}
	return names
}

// StaticPods returns the names that the entity's pods have if a node runs them from a file.
func StaticPods(entity *graph.Entity) (names []string) {
	for _, placement := range entity.Placements() {
		if placement.Kind != "Pod" {
			continue
		}
		for _, node := range placement.RunsOn {
			names = append(names, strings.ToLower(placement.Name)+"-"+node.Name())
		}
	}
	return names
}

// Applications returns the entity's applications in Argo CD, in lower case.
func Applications(entity *graph.Entity) []string {
	return annotated(entity, "argocd/app-name")
}

// Repositories returns the slugs of the entity's repositories, in lower case.
func Repositories(entity *graph.Entity) []string {
	return annotated(entity, "github.com/project-slug", "gitlab.com/project-slug")
}

// RunningNames returns the names under which a component or resource may be running, in lower case.
func RunningNames(entity *graph.Entity) []string {
	if !entity.Ref.Is(graph.KindComponent, graph.KindResource) {
		return nil
	}
	names := append(annotated(entity, graph.KubernetesID), entity.Ref.Name())
	for _, alias := range entity.Aliases {
		names = append(names, strings.ToLower(alias))
	}
	return names
}

func annotated(entity *graph.Entity, keys ...string) (values []string) {
	for _, key := range keys {
		for value := range strings.SplitSeq(string(entity.Annotations[key]), ",") {
			if value = strings.ToLower(strings.TrimSpace(value)); value != "" {
				values = append(values, value)
			}
		}
	}
	return values
}
