package kubernetes

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file reads nodes, zones and clusters, and where workloads run.

// machine is a Node. Of one that only pods name, just the origin is known.
type machine struct {
	zone, cluster string
	origin        graph.Origin
}

func (r *fileReader) addNode(name string, metadata fields) {
	labels := metadata.texts("labels")
	added := machine{
		zone:    cmp.Or(labels["topology.kubernetes.io/zone"], labels["failure-domain.beta.kubernetes.io/zone"]),
		cluster: cmp.Or(clusterIn(labels), metadata.in("annotations").text("cluster.x-k8s.io/cluster-name")),
		origin:  r.origin(metadata.line),
	}
	checkPlace(metadata, name, added.zone, added.cluster)
	if !metadata.failed() {
		r.nodes[name] = added
	}
}

// clusterIn reads a label such as alpha.eksctl.io/cluster-name, as Kubernetes has no standard one.
func clusterIn(labels map[string]string) string {
	keys := slices.Sorted(maps.Keys(labels))
	for _, name := range []string{"cluster-name", "cluster"} {
		for _, key := range keys {
			if path.Base(key) == name && labels[key] != "" {
				return labels[key]
			}
		}
	}
	return ""
}

// nodeOf returns the node of a pod that has not ended.
func nodeOf(pod fields) string {
	if phase := pod.in("status").text("phase"); phase == "Succeeded" || phase == "Failed" {
		return ""
	}
	node := pod.in("spec").text("nodeName")
	checkPlace(pod, node)
	return node
}

const badPlaceName = "the name of a node, a zone or a cluster has at most 253 bytes, " +
	"and no credential or control character"

func isPlaceName(name string) bool {
	return isSafeName(name) && len(graph.NewRef("", "", name)) <= len(":")+253
}

func checkPlace(where fields, names ...string) {
	if !sets.All(names, isPlaceName) {
		where.fault.set(where.line, badPlaceName)
	}
}

// places holds the definitions of the nodes, zones and clusters.
type places map[graph.Ref]*graph.Definition

// define leaves a place as it was first defined. Several sources may see one place, so its definitions join.
func (p places) define(kind, namespace, name string, origin graph.Origin) *graph.Definition {
	ref, err := refs.New(kind, namespace, name)
	if err != nil {
		ref = graph.NewRef(kind, "", name)
	}
	if p[ref] == nil {
		entity := graph.Entity{Ref: ref, Name: name, Type: graph.PlaceType, Origin: origin}
		p[ref] = &graph.Definition{Entity: entity, Evidence: graph.InCode, Joins: graph.JoinsAsPage}
	}
	return p[ref]
}

// defineNode puts a node in its cluster's namespace, as two clusters may use one name.
func (p places) defineNode(name string, m machine) graph.Ref {
	node := p.define(graph.KindNode, m.cluster, name, m.origin)
	for _, whole := range [][2]string{{graph.KindCluster, m.cluster}, {graph.KindZone, m.zone}} {
		if kind, name := whole[0], whole[1]; name != "" {
			target := p.define(kind, "", name, m.origin).Entity.Ref
			node.References = append(node.References, graph.Reference{Relation: graph.PartOf, Target: target})
		}
	}
	if m.zone == "" {
		node.Entity.Tags = []string{graph.ZoneUnknown}
	}
	return node.Entity.Ref
}

// name returns the cluster's given name, else the only one that its nodes have.
func (c *cluster) name() string {
	named := map[string]bool{}
	for _, m := range c.nodes {
		named[m.cluster] = true
	}
	delete(named, "")
	if c.givenName != "" || len(named) != 1 {
		return c.givenName
	}
	return slices.Collect(maps.Keys(named))[0]
}

// place gives each workload the nodes of its pods or, in an input without placed pods, the cluster.
func (c *cluster) place(workloads []*workload) (definitions []*graph.Definition) {
	all, clusterName, hasPods := places{}, c.name(), false
	for _, pod := range c.podSources {
		if _, known := c.nodes[pod.node]; !known && pod.node != "" {
			c.nodes[pod.node] = machine{origin: pod.origin}
		}
		hasPods = hasPods || pod.node != ""
	}
	nodes := map[string]graph.Ref{}
	for _, name := range slices.Sorted(maps.Keys(c.nodes)) {
		m := c.nodes[name]
		m.cluster = cmp.Or(c.givenName, m.cluster, clusterName)
		nodes[name] = all.defineNode(name, m)
	}
	for _, w := range workloads {
		pods := w.sources()
		for _, pod := range pods {
			if pod.node != "" {
				w.runsOn = append(w.runsOn, nodes[pod.node])
			}
		}
		if !hasPods && clusterName != "" {
			w.runsOn = append(w.runsOn, all.define(graph.KindCluster, "", clusterName, pods[0].origin).Entity.Ref)
		}
		w.runsOn = sets.Sorted(w.runsOn)
	}
	for _, ref := range slices.Sorted(maps.Keys(all)) {
		definitions = append(definitions, all[ref])
	}
	return definitions
}
