package resolve

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file matches what was deployed to entities, and notes the deploys on them.

// annotationOfTarget holds the annotations by which Backstage's plugins find an entity's deploys.
var annotationOfTarget = map[graph.TargetKind]string{
	graph.TargetApplication: "argocd/app-name",
	graph.TargetRepository:  "github.com/project-slug",
}

// DeployAnnotations lists the annotations that decide which entities a deploy is of.
func DeployAnnotations() []string {
	return []string{annotationOfTarget[graph.TargetApplication], annotationOfTarget[graph.TargetRepository]}
}

func handleOfTarget(kind graph.TargetKind, name string) string {
	if name = strings.ToLower(strings.TrimSpace(name)); kind == graph.TargetApplication {
		name = path.Base(name) // Argo CD may write its own namespace first.
	}
	return KeyedHandle + "deploy " + string(kind) + " " + strings.TrimSuffix(name, ".git")
}

func handleOfRunning(workload string) string {
	return KeyedHandle + "deploy workload " + strings.ToLower(workload)
}

// annotatedTargets returns the handles of the targets that a definition, which may be nil, names.
func annotatedTargets(entity *graph.Entity) (handles []string) {
	if entity == nil || len(entity.Annotations) == 0 {
		return nil
	}
	for kind, key := range annotationOfTarget {
		for name := range strings.SplitSeq(string(entity.Annotations[key]), ",") {
			if name != "" && len(name) <= graph.MaxRefLength {
				handles = append(handles, handleOfTarget(kind, name))
			}
		}
	}
	return sets.Sorted(handles)
}

func (n *Node) deployHandles() []string {
	handles := annotatedTargets(n.Claimed)
	for _, workload := range n.Workloads {
		handles = append(handles, handleOfRunning(cmp.Or(workload.Namespace, defaultNamespace)+"/"+workload.Name))
	}
	return handles
}

// targetName matches a graph.DeployTarget, which may mean several entities.
type targetName struct {
	graph.DeployTarget
}

func nameOfTarget(target graph.DeployTarget) NameID {
	id := NameID{Text: target.Name, Target: asKey(target)}
	if target.External {
		id.Match = graph.MatchOptional
	}
	return id
}

func targetNameOf(id NameID) targetName {
	return targetName{fromKey[graph.DeployTarget](id.Target)}
}

func (t targetName) handles() []string {
	if t.Entity != "" {
		return []string{t.Entity.Name()}
	}
	var handles []string
	for _, workload := range t.Workloads {
		handles = append(handles, handleOfRunning(workload))
	}
	for _, name := range slices.Concat(t.Workloads, t.Names) {
		handles = append(handles, strings.ToLower(name), strings.ToLower(path.Base(name)))
	}
	return withFirst(handleOfTarget(t.Kind, t.Name), handles...)
}

// rank only says whether the node is in question. targets chooses among those.
func (t targetName) rank(node *Node) int {
	targets, _ := t.targets([]*Node{node})
	return firstThatHolds(len(targets) > 0)
}

// targets returns the annotated entities and those of the workloads or, failing both, the one with a name of the
// target's. It returns several as ambiguous if they have that name.
func (t targetName) targets(nodes []*Node) (refs []graph.Ref, ambiguous bool) {
	if t.Entity != "" {
		return refsOf(bestNodes(nodes, func(node *Node) int { return firstThatHolds(node.Ref == t.Entity) })), false
	}
	found := bestNodes(nodes, t.rankByAnnotation)
	if t.Service != "" {
		if one := bestNodes(found, rankByDeployedName(t.Service)); len(one) == 1 {
			found = one
		}
	}
	for _, workload := range t.Workloads {
		running := bestNodes(nodes, func(node *Node) int {
			return firstThatHolds(slices.Contains(node.deployHandles(), handleOfRunning(workload)))
		})
		if named := bestNodes(nodes, rankByDeployedName(workload)); len(running) == 0 && len(named) == 1 {
			running = named
		}
		found = append(found, running...)
	}
	if len(found) > 0 {
		return refsOf(found), false
	}
	for _, name := range t.Names {
		if named := bestNodes(nodes, rankByDeployedName(name)); len(named) > 0 {
			return refsOf(named), len(named) > 1
		}
	}
	return nil, false
}

// rankByAnnotation prefers what runs, as the libraries, APIs and databases of a repository have its slug too.
func (t targetName) rankByAnnotation(node *Node) int {
	if !slices.Contains(annotatedTargets(node.Claimed), handleOfTarget(t.Kind, t.Name)) {
		return noMatch
	}
	isResource := node.Ref.Is(graph.KindResource)
	return firstThatHolds(node.Callable() || isResource && t.Kind == graph.TargetApplication,
		isResource || node.Ref.Is(graph.KindComponent), node.Ref.Is(graph.KindSystem))
}

// rankByDeployedName ranks by a "name" or a "namespace/name". A component wins over a resource.
func rankByDeployedName(text string) func(*Node) int {
	whole := strings.ToLower(text)
	namespace, name := path.Split(whole)
	namespace = strings.TrimSuffix(namespace, "/")
	return func(node *Node) int {
		isComponent, says := node.Ref.Is(graph.KindComponent), selectionOf(node.Claimed).namespace
		if !isComponent && !node.Ref.Is(graph.KindResource) {
			return noMatch
		}
		named, defined := node.Ref.Name() == name, node.Claimed != nil
		rank := firstThatHolds(
			node.hasAlias(whole),
			defined && named && namespace != "" && (node.Ref.Namespace() == namespace || says == namespace),
			node.hasAlias(name),
			defined && named && node.Ref.Namespace() == defaultNamespace,
			defined && named,
			node.runs(namespace, name),
			named,
		)
		if rank == noMatch {
			return noMatch
		}
		return 2*rank + firstThatHolds(isComponent, true)
	}
}

func (n *Name) matchTarget(rule targetName, nodes []*Node) {
	refs, ambiguous := rule.targets(preferPipelines(rule, nodes))
	*n = Name{NameID: n.NameID, Uses: n.Uses, Ambiguous: ambiguous}
	switch {
	case ambiguous:
		n.Candidates = refs
	case len(refs) == 1:
		n.Ref = refs[0]
	case len(refs) > 1:
		n.Ref, n.Also = refs[0], refs[1:]
	}
}

// unmatchedTarget words the finding for deploys that are of no entity.
func unmatchedTarget(name *Name) (rule, message string) {
	target := targetNameOf(name.NameID)
	rule, matches, fix := "unknown-deploy", "no entity", "give --alias "+target.Name+"=REF"
	if name.Ambiguous {
		rule, matches = "ambiguous-deploy", name.describeCandidates()
	}
	if target.Entity != "" {
		fix = "define " + string(target.Entity) + ", or correct the alias"
	} else if key := annotationOfTarget[target.Kind]; key != "" {
		fix = "give the right entity the annotation " + key + " with this value, or " + fix
	}
	const format = "the %s %q matches %s, so no answer has its deploys; %s"
	return rule, fmt.Sprintf(format, target.Kind, target.Name, matches, fix)
}

// noteDeploys puts a record's deploys on their entities, or takes them off.
func (w *work) noteDeploys(record *Record, sign int) {
	if len(record.deploys()) == 0 {
		return
	}
	var id NameID
	var via, environment string
	if workload := record.Workload; workload != nil {
		id, environment = nameOfWorkload(workload.ID), workload.ID.Environment
		via = workload.Kind + " " + id.Text
	} else {
		id = nameOfTarget(record.Deploys.Target)
		via = string(record.Deploys.Target.Kind) + " " + id.Text
	}
	for _, ref := range w.nameFor(id, sign).targets() {
		node := w.nodes[ref].After
		for _, deploy := range record.deploys() {
			deploy.Via, deploy.Origin.Source = via, record.Source
			deploy.Environment = cmp.Or(deploy.Environment, environment)
			node.Deploys = withItem(node.Deploys, deploy, sign, compareNotedDeploys)
		}
	}
}

// compareNotedDeploys tells all deploys apart, so that their order does not depend on that of the pushes.
func compareNotedDeploys(a, b graph.Deploy) int {
	if order := graph.CompareDeploys(a, b); order != 0 {
		return order
	}
	return cmp.Compare(fmt.Sprint(a, a.Origin.Source), fmt.Sprint(b, b.Origin.Source))
}

// distinctDeploys lists a deploy once, though several sources report it.
func (n *Node) distinctDeploys() []graph.Deploy {
	return slices.CompactFunc(slices.Clone(n.Deploys), func(a, b graph.Deploy) bool {
		return graph.CompareDeploys(a, b) == 0 && a.Version == b.Version && a.Status == b.Status
	})
}
