package kubernetes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
)

// topic is a KafkaTopic. It runs nothing, so it is a resource and no workload.
type topic struct {
	address
	// broker is the host of its Kafka, or empty.
	broker string
	origin graph.Origin
}

func (r *fileReader) addTopic(at address, object fields) {
	metadata := object.in("metadata")
	added := topic{address: at, origin: r.origin(object.line)}
	if kafka := safeName(metadata.texts("labels")[strimziCluster]); kafka != "" {
		bootstrap := address{at.namespace, kafka + "-kafka-bootstrap"}
		added.broker = strings.ToLower(bootstrap.host(metadata.text("namespace") == ""))
	}
	name := strings.ToLower(cmp.Or(safeName(object.in("spec").text("topicName")), at.name))
	known := slices.ContainsFunc(r.topics[name], func(other topic) bool { return other.namespace == at.namespace })
	if !object.failed() && !known {
		r.topics[name] = append(r.topics[name], added)
	}
}

// refOfTopic is empty for a name that is too long.
func (c *cluster) refOfTopic(name string, t topic) graph.Ref {
	if len(c.topics[name]) == 1 {
		t.namespace = ""
	}
	ref, _ := refs.New(graph.KindResource, t.namespace, "kafkatopic."+name)
	return ref
}

func (c *cluster) defineTopics() (definitions []*graph.Definition) {
	for _, name := range slices.Sorted(maps.Keys(c.topics)) {
		for _, t := range c.topics[name] {
			if ref := c.refOfTopic(name, t); ref != "" {
				definitions = append(definitions, t.definition(ref, name))
			}
		}
	}
	return definitions
}

func (t topic) definition(ref graph.Ref, name string) *graph.Definition {
	d := &graph.Definition{Evidence: graph.InCode, Extras: &graph.Extras{Sort: graph.AnyBroker}, Entity: graph.Entity{
		Ref: ref, Name: "KafkaTopic." + name, Title: graph.Text(name), Type: "topic", Defined: true, Origin: t.origin,
	}}
	need := graph.Reference{Relation: graph.DependsOn, Line: int32(t.origin.Line)}
	if t.broker != "" {
		need.Name, need.Match = t.broker, graph.MatchAddress
		d.References = append(d.References, need)
	}
	if !graph.IsPreProduction(graph.EnvironmentIn(t.namespace)) {
		need.Name, need.Match, need.Inverse = name, graph.MatchIfResource, true
		d.References = append(d.References, need)
	}
	return d
}

// topicsIn returns the topics that a variable such as ORDERS_TOPIC names, in the workload's environment.
func (c *cluster) topicsIn(w *workload, v variable) (found []graph.Ref) {
	if len(c.topics) == 0 || !strings.Contains(strings.ToLower(v.name), "topic") {
		return nil
	}
	for name := range strings.SplitSeq(strings.ToLower(strings.ReplaceAll(v.value, " ", "")), ",") {
		for _, t := range c.topics[name] {
			sameStage := orProduction(graph.EnvironmentIn(t.namespace)) == orProduction(w.id.Environment)
			if ref := c.refOfTopic(name, t); ref != "" && (sameStage || len(c.topics[name]) == 1) {
				found = append(found, ref)
			}
		}
	}
	return found
}
