package resolve

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	operators "k8s.io/apimachinery/pkg/selection"

	"github.com/catalog-context-graph/ccg/graph"
)

// The annotations by which Backstage finds an entity's workloads. The first is
// a label on the workload too.
const (
	kubernetesID        = graph.KubernetesID
	kubernetesSelector  = "backstage.io/kubernetes-label-selector"
	kubernetesNamespace = graph.KubernetesNamespace
)

// WorkloadAnnotations lists the annotations that decide which entity a workload joins.
func WorkloadAnnotations() []string {
	return []string{kubernetesID, kubernetesSelector, kubernetesNamespace}
}

// selection is what an entity says of its workloads.
type selection struct {
	id, selector, namespace string
}

func selectionOf(entity *graph.Entity) selection {
	if entity == nil {
		return selection{}
	}
	read := func(key string) string { return strings.TrimSpace(string(entity.Annotations[key])) }
	return selection{read(kubernetesID), read(kubernetesSelector), strings.ToLower(read(kubernetesNamespace))}
}

// anyLabel is the handle of a selector that demands no label's value.
const anyLabel = KeyedHandle + "label *"

func handleOfLabel(key, value string) string {
	return KeyedHandle + "label " + key + "=" + strings.ToLower(value)
}

// handles returns handles of which every selected workload has one.
func (s selection) handles() (handles []string) {
	if s.selector == "" {
		if s.id != "" {
			handles = append(handles, handleOfLabel(kubernetesID, s.id))
		}
		return handles
	}
	requirements, err := labels.ParseToRequirements(s.selector)
	if err != nil {
		return nil
	}
	for _, requirement := range requirements {
		if is := requirement.Operator(); is == operators.Equals || is == operators.DoubleEquals || is == operators.In {
			for _, value := range requirement.ValuesUnsorted() {
				handles = append(handles, handleOfLabel(requirement.Key(), value))
			}
			return handles
		}
	}
	return []string{anyLabel}
}

func (s selection) selects(entityName string, workload map[string]string) bool {
	if s.selector == "" {
		return strings.ToLower(workload[kubernetesID]) == cmp.Or(strings.ToLower(s.id), entityName)
	}
	selector, err := labels.Parse(s.selector)
	return err == nil && selector.Matches(labels.Set(workload))
}

// workloadName matches a workload by Backstage's label rules, else by name.
type workloadName struct {
	graph.WorkloadID
	// These are in lower case.
	namespace string
	names     []string
}

func nameOfWorkload(id graph.WorkloadID) NameID {
	return NameID{Text: cmp.Or(id.Namespace, defaultNamespace) + "/" + id.Name, Workload: asKey(id)}
}

func workloadNameOf(id NameID) (workload workloadName) {
	workload.WorkloadID = fromKey[graph.WorkloadID](id.Workload)
	workload.namespace = strings.ToLower(cmp.Or(workload.Namespace, defaultNamespace))
	for _, name := range append([]string{workload.Name}, workload.OtherNames...) {
		workload.names = append(workload.names, strings.ToLower(name))
	}
	return workload
}

func (w workloadName) handles() []string {
	if w.Entity != "" {
		return []string{w.Entity.Name()}
	}
	handles := []string{anyLabel, handleOfLikeness(graph.LikenessOf(w.Name))}
	for _, name := range w.names {
		handles = append(handles, name, w.namespace+"/"+name)
	}
	for _, name := range w.WeakNames {
		handles = append(handles, strings.ToLower(name))
	}
	for key, value := range w.Labels {
		// No selector can name a longer label.
		if len(key)+len(value) > graph.MaxRefLength {
			continue
		}
		if handles = append(handles, handleOfLabel(key, value)); key == kubernetesID {
			handles = append(handles, strings.ToLower(value))
		}
	}
	return withFirst(w.names[0], handles...)
}

func (w workloadName) rank(node *Node) int {
	if w.Entity != "" {
		return firstThatHolds(node.Ref == w.Entity)
	}
	kind, says := node.Ref.Kind(), selectionOf(node.Claimed)
	elsewhere := says.namespace != "" && w.Namespace != "" && says.namespace != w.namespace
	if elsewhere || kind != graph.KindComponent && kind != graph.KindResource {
		return noMatch
	}
	// Names also decide among the entities that select one workload.
	selected := says.selects(node.Ref.Name(), w.Labels)
	if !selected && !w.fits(node) {
		return noMatch
	}
	here := says.namespace == w.namespace || node.Ref.Namespace() == w.namespace
	anywhere := selected || !w.Shared
	var ways []bool
	for _, name := range w.names {
		named := node.Ref.Name() == name
		ways = append(ways,
			node.hasAlias(w.namespace+"/"+name) || here && node.hasAlias(name),
			here && named,
			anywhere && node.hasAlias(name),
			anywhere && named && node.Ref.Namespace() == defaultNamespace,
			anywhere && named)
	}
	rank := firstThatHolds(append(ways, selected)...)
	if rank == noMatch {
		return noMatch
	}
	if !selected {
		rank += len(ways) + 1
	}
	return 2*rank + firstThatHolds((kind == graph.KindComponent) == (w.Sort == ""), true)
}

// fits keeps an operator's database from the service that it is named after.
func (w workloadName) fits(node *Node) bool {
	if w.Sort == "" || node.Claimed == nil {
		return true
	}
	if node.Ref.Is(graph.KindComponent) {
		return graph.SortOf(node.Ref.Name(), node.Claimed.Type) != ""
	}
	return !w.Sort.Excludes(node.Claimed.Type)
}

// isWeaklyNamed reports whether the node has a name that the workload shares with unlike ones.
func (w workloadName) isWeaklyNamed(node *Node) bool {
	return slices.ContainsFunc(w.WeakNames, func(name string) bool {
		return strings.EqualFold(node.Ref.Name(), name) || node.hasAlias(strings.ToLower(name))
	})
}

func (w workloadName) standIn() (graph.Ref, string) {
	if w.Entity != "" {
		return w.Entity, w.Entity.Name()
	}
	ref, spelling := componentFor(w.namespace, w.Name, w.Shared)
	if ref != "" && w.Sort != "" {
		ref = graph.KindResource + ref[len(graph.KindComponent):]
	}
	return ref, spelling
}

// runs reports whether a workload of the node has a name in traces. An empty
// namespace stands for any.
func (n *Node) runs(namespace, name string) bool {
	return slices.ContainsFunc(n.Workloads, func(workload graph.Deployment) bool {
		return strings.ToLower(workload.TracedName()) == name &&
			(namespace == "" || strings.ToLower(cmp.Or(workload.Namespace, defaultNamespace)) == namespace)
	})
}
