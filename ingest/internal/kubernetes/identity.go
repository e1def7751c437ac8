package kubernetes

import (
	"cmp"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file decides which workloads are one service, and which only have a name in common.

const (
	nameLabel      = "app.kubernetes.io/name"
	instanceLabel  = "app.kubernetes.io/instance"
	componentLabel = "app.kubernetes.io/component"
)

// labelledEnvironment reads annotations, labels and the namespace. A container's variables may overrule it.
func (w *workload) labelledEnvironment(own graph.OwnEnvironments) string {
	const attribute = telemetryAnnotations + "deployment.environment"
	name := safeName(cmp.Or(w.annotations[attribute+".name"], w.annotations[attribute]))
	keys := []string{"deployment.environment.name", "deployment.environment", "environment", "env"}
	name = cmp.Or(name, cmp.Or(refs.LabelValues(w.id.Labels, keys...)...))
	return cmp.Or(own.Of(name, w.id.Namespace), graph.EnvironmentNamed(name), graph.EnvironmentIn(w.id.Namespace))
}

func orProduction(environment string) string {
	return cmp.Or(environment, graph.Production)
}

// markShared marks the workloads whose name occurs in several namespaces of their environment, or of production.
func markShared(workloads []*workload) {
	type nameAndStage struct{ name, stage string }
	first, shared := map[nameAndStage]string{}, map[nameAndStage]bool{}
	for _, w := range workloads {
		key, place := nameAndStage{w.name, orProduction(w.id.Environment)}, refs.WithoutEnvironment(w.namespace)
		if known, seen := first[key]; !seen {
			first[key] = place
		} else if known != place {
			shared[key] = true
		}
	}
	for _, w := range workloads {
		w.id.Shared = shared[nameAndStage{w.name, orProduction(w.id.Environment)}] ||
			shared[nameAndStage{w.name, graph.Production}]
	}
}

func (w *workload) labelNames() []string {
	return sets.Filter([]string{w.id.Labels[nameLabel], w.id.Labels["app"]}, func(s string) bool { return s != "" })
}

// release and part say what tells the workload from others of a name. Words such as primary or prod tell nothing.
func (w *workload) release(name string) string {
	return likenessUnlike(name, cmp.Or(w.id.Labels[instanceLabel], w.id.Labels["release"]))
}

func (w *workload) part(name string) string {
	return likenessUnlike(name, cmp.Or(w.id.Labels[componentLabel], w.id.Labels["component"]))
}

// likenessUnlike returns a label's likeness, or "" if it is the name's.
func likenessUnlike(name, label string) string {
	if likeness := graph.LikenessOf(label); likeness != graph.LikenessOf(name) {
		return likeness
	}
	return ""
}

// nameUsers describes the workloads that have one name, as their own or in a label.
type nameUsers struct {
	releases, parts map[string]bool
	// taken is true when one of them has the name as its own, or as its release's.
	taken bool
}

func usersOfNames(workloads []*workload) map[string]*nameUsers {
	all := map[string]*nameUsers{}
	for _, w := range workloads {
		for _, name := range append(w.labelNames(), w.name) {
			if all[name] == nil {
				all[name] = &nameUsers{releases: map[string]bool{}, parts: map[string]bool{}}
			}
			// A migration or a test belongs to what it is installed with.
			if users := all[name]; w.kind != "Job" && w.kind != "Pod" {
				users.releases[w.release(name)], users.parts[w.part(name)] = true, true
				users.taken = users.taken || w.name == name || w.release(name) == ""
			}
		}
	}
	return all
}

// giveLabelNames gives workloads the names in their labels, unless unlike workloads have the same.
func giveLabelNames(workloads []*workload) {
	all := usersOfNames(workloads)
	for _, w := range workloads {
		for _, name := range w.labelNames() {
			users, instance, component := all[name], w.id.Labels[instanceLabel], w.id.Labels[componentLabel]
			// A chart's own Redis is not the company's.
			embedded := graph.SortOf(name) != "" && graph.SortOf(instance) == "" && all[instance] != nil
			switch {
			case name == w.name:
			case w.release(name) != "" && (len(users.releases) > 1 || embedded):
				if instance != "" {
					w.addName(instance + "-" + name)
				}
				if !users.taken {
					w.id.WeakNames = distinctNames(append(w.id.WeakNames, name)...)
				}
			case w.part(name) != "" && len(users.parts) > 1:
				if component != "" {
					w.addName(name + "-" + component)
				}
				w.id.WeakNames = distinctNames(append(w.id.WeakNames, name, component)...)
			default:
				w.addName(name)
			}
		}
	}
}
