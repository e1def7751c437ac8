package kubernetes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

const podNameLabel = "statefulset.kubernetes.io/pod-name"

// volatileLabels change with each pod, run or rollout.
var volatileLabels = []string{
	"pod-template-hash", "rollouts-pod-template-hash", "controller-revision-hash", "pod-template-generation",
	podNameLabel, "apps.kubernetes.io/pod-index", "controller-uid", "job-name", "batch.kubernetes.io/controller-uid",
	"batch.kubernetes.io/job-name", "batch.kubernetes.io/job-completion-index",
}

// workload is a top controller, with all that the files say of it.
type workload struct {
	objectKey
	// own holds the controller's occurrences in the files, and folded those of what it controls.
	own, folded            []*podSource
	replicaSets            []*podSource
	podLabels, annotations map[string]string
	id                     graph.WorkloadID
	serviceName, subdomain string
	// needs holds the workloads that it needs, each with the place where the address was first seen.
	needs map[*workload]graph.Need
	// outsideNeeds holds, by address, those that lead to no workload in the input.
	outsideNeeds map[string]graph.Need
	addresses    []string
	runsOn       []graph.Ref
	doubts       []graph.Doubt
	// doubted holds the names that need no further doubt.
	doubted map[string]bool
}

func (w *workload) sources() []*podSource {
	return slices.Concat(w.own, w.folded)
}

// sort says whether the workload is a database, a cache or a broker.
func (w *workload) sort() graph.Sort {
	return cmp.Or(w.id.Sort, graph.SortOf(w.name, w.id.Labels[nameLabel]))
}

func (w *workload) claim(ownerKeys []string) *graph.Workload {
	claim := &graph.Workload{
		ID: w.id, Kind: w.kind, Owner: owner(w.id.Labels, ownerKeys), ServiceName: w.serviceName,
		Origin: w.sources()[0].origin, Addresses: distinctNames(w.addresses...), Doubts: w.doubts,
		RunsOn: w.runsOn,
	}
	claim.Images, claim.Deploys = w.images(), w.deploys()
	for _, target := range slices.SortedFunc(maps.Keys(w.needs), compareWorkloads) {
		need := w.needs[target]
		need.On = target.id
		claim.Needs = append(claim.Needs, need)
	}
	for _, address := range slices.Sorted(maps.Keys(w.outsideNeeds)) {
		claim.Needs = append(claim.Needs, w.outsideNeeds[address])
	}
	return claim
}

func compareWorkloads(a, b *workload) int {
	return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name), cmp.Compare(a.kind, b.kind))
}

// workloads returns the top controllers, by namespace, name and kind.
func (c *cluster) workloads() []*workload {
	present := map[objectKey]bool{}
	for _, r := range c.podSources {
		present[r.objectKey] = true
	}
	grouped := map[objectKey][]*podSource{}
	for _, r := range c.podSources {
		key := c.topController(r, present)
		grouped[key] = append(grouped[key], r)
	}

	var all []*workload
	for key, podSources := range grouped {
		w := merge(key, podSources)
		w.id.Sort, w.id.Environment = c.sorts[key], w.labelledEnvironment(c.environments)
		all = append(all, w)
	}
	slices.SortFunc(all, compareWorkloads)
	giveLabelNames(all)
	return all
}

func merge(key objectKey, podSources []*podSource) *workload {
	replicaSets := replicaSetsAmong(podSources)
	if slices.ContainsFunc(podSources, func(r *podSource) bool { return !r.retired }) {
		podSources = slices.DeleteFunc(podSources, func(r *podSource) bool { return r.retired })
	}
	w := &workload{
		objectKey: key, id: graph.WorkloadID{Name: key.name}, replicaSets: replicaSets,
		podLabels: map[string]string{}, annotations: map[string]string{}, needs: map[*workload]graph.Need{},
		outsideNeeds: map[string]graph.Need{}, doubted: map[string]bool{},
	}
	for _, r := range podSources {
		if r.objectKey == key {
			w.own = append(w.own, r)
		} else {
			w.folded = append(w.folded, r)
		}
	}
	// The later wins: a controller over its pods, and a patch over its base.
	labels := map[string]string{}
	for _, r := range slices.Concat(w.folded, w.own) {
		maps.Copy(w.podLabels, r.podLabels)
		maps.Copy(w.annotations, r.annotations)
		maps.Copy(labels, r.podLabels)
		maps.Copy(labels, r.labels)
		w.subdomain = cmp.Or(r.subdomain, w.subdomain)
		if r.namesNamespace {
			w.id.Namespace = key.namespace
		}
	}
	maps.DeleteFunc(labels, func(key, value string) bool {
		return slices.Contains(volatileLabels, key) || redact.Pair(key, value) || !isSafeName(key) || !isSafeName(value)
	})
	if len(labels) > 0 {
		w.id.Labels = labels
	}
	return w
}

func (w *workload) addName(name string) {
	if name != "" && name != w.name && !slices.Contains(w.id.OtherNames, name) {
		w.id.OtherNames = append(w.id.OtherNames, name)
	}
}

// owner returns the group that the first key names, with or without a company's prefix.
func owner(labels map[string]string, keys []string) graph.Ref {
	sorted := slices.Sorted(maps.Keys(labels))
	for _, key := range keys {
		for _, prefixed := range []bool{false, true} {
			for _, label := range sorted {
				name := label
				if prefixed {
					_, name, _ = strings.Cut(label, "/")
				}
				team := labels[label]
				if !strings.EqualFold(name, key) || team == "" || refs.IsNoTeam(team) || strings.Contains(team, "@") {
					continue
				}
				if group, err := refs.New(graph.KindGroup, "", team); err == nil {
					return group
				}
			}
		}
	}
	return ""
}
