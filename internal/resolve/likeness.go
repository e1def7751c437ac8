package resolve

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file finds the candidates of a name that matches nothing.

// handleOfLikeness is empty for a name that says nothing.
func handleOfLikeness(likeness string) string {
	if likeness == "" {
		return ""
	}
	return KeyedHandle + "like " + likeness
}

// likenessHandles returns the handles by which a name like the node's finds it.
func (n *Node) likenessHandles() (handles []string) {
	if !n.Ref.Is(graph.KindComponent, graph.KindResource) {
		return nil
	}
	names := []string{n.Ref.Name()}
	for _, workload := range n.Workloads {
		names = append(names, workload.Name)
	}
	if n.Claimed != nil {
		names = append(names, n.Claimed.Aliases...)
	}
	for _, name := range names {
		if handle := handleOfLikeness(graph.LikenessOf(name)); handle != "" {
			handles = append(handles, handle)
		}
	}
	return handles
}

// withFirst returns distinct handles, none of them empty.
func withFirst(first string, others ...string) []string {
	others = slices.DeleteFunc(sets.Sorted(others), func(handle string) bool { return handle == "" || handle == first })
	return append([]string{first}, others...)
}

// guesser is a matcher that can name candidates among the nodes with its handles.
type guesser interface {
	mayMean(node *Node) bool
}

func (h hostName) mayMean(node *Node) bool {
	return node.Ref.Is(graph.KindComponent, graph.KindResource) && !node.Claimed.IsLibrary()
}

func (s serviceName) mayMean(node *Node) bool {
	switch {
	case s.Match&graph.MatchRef != 0:
		return false
	case node.Ref.Is(graph.KindAPI):
		return s.Match&graph.MatchAdopt == 0
	case s.isChannel():
		return node.couldBeChannel()
	case s.Match&graph.MatchResource != 0:
		return node.Ref.Is(graph.KindResource) || s.isNamedAfter(node)
	case node.Ref.Is(graph.KindResource):
		return node.Ref.Name() == s.name || graph.SortOf(s.name) != "" || strings.Contains(s.name, ".")
	default:
		return node.Ref.Is(graph.KindComponent) && !node.Claimed.IsLibrary()
	}
}

// mayMean leaves out an entity that says where its workloads are, as it has not chosen this one.
func (w workloadName) mayMean(node *Node) bool {
	says := selectionOf(node.Claimed)
	elsewhere := says.namespace != "" && w.Namespace != "" && says.namespace != w.namespace
	// Only the definition counts, as the node's workloads are being matched too.
	likeness := graph.LikenessOf(w.Name)
	isLike := func(name string) bool { return likeness != "" && graph.LikenessOf(name) == likeness }
	isNamed := isLike(node.Ref.Name()) || slices.ContainsFunc(node.Claimed.Aliases, isLike) || w.isWeaklyNamed(node)
	isStore := w.Sort != "" || graph.SortOf(w.Name) != ""
	return w.Entity == "" && isNamed && says.selector == "" && !elsewhere && !node.Claimed.IsLibrary() &&
		(node.Ref.Is(graph.KindComponent) || node.Ref.Is(graph.KindResource) && isStore)
}

// hint is a name in a graph.Doubt. It means every entity with that name or, if there is none, with a like one.
type hint struct {
	folded string
	// sort, unless empty, makes it mean every defined resource with such a name whose type is of no other sort.
	sort graph.Sort
}

func nameOfHint(text string) NameID {
	return NameID{Text: text, Hint: true, Match: graph.MatchOptional}
}

// nameInDoubt narrows a hint to resources where the doubt can mean nothing else.
func nameInDoubt(doubt graph.Doubt, text string) NameID {
	id := nameOfHint(text)
	if doubt.Twin || doubt.Sort == graph.AnyBucket {
		id.Sort = doubt.Sort
	}
	return id
}

func (h hint) handles() []string {
	others := []string{handleOfLikeness(graph.LikenessOf(h.folded))}
	if h.sort == graph.AnyBucket {
		// The address finds the catalog's resource that stands for the bucket.
		others = append(others, handleOfCloudName(h.folded), handleOfAddress(h.folded+".s3.amazonaws.com"))
	}
	return withFirst(h.folded, others...)
}

func (h hint) rank(node *Node) int {
	if h.sort != "" {
		isDefinedResource := node.Ref.Is(graph.KindResource) && node.Claimed != nil
		return firstThatHolds(isDefinedResource && !h.sort.Excludes(node.Claimed.Type))
	}
	needable := node.Ref.Is(graph.KindComponent, graph.KindResource) || node.Ref.IsInterface()
	isWorkload := func(workload graph.Deployment) bool { return strings.EqualFold(workload.Name, h.folded) }
	named := node.Ref.Name() == h.folded || node.hasAlias(h.folded) || slices.ContainsFunc(node.Workloads, isWorkload)
	return firstThatHolds(needable && named, needable)
}

// definedRef matches one entity, and only while a source defines it.
type definedRef graph.Ref

func nameOfDefined(ref graph.Ref) NameID {
	return NameID{Text: string(ref), Hint: true, Match: graph.MatchRef | graph.MatchOptional}
}

func (d definedRef) handles() []string {
	return []string{graph.Ref(d).Name()}
}

func (d definedRef) rank(node *Node) int {
	return firstThatHolds(node.Ref == graph.Ref(d) && node.Claimed != nil)
}

// emailName is an address that a user or a group has.
type emailName struct {
	folded string
}

func handleOfEmail(address string) string {
	return KeyedHandle + "email " + strings.ToLower(address)
}

func (e emailName) handles() []string {
	return []string{handleOfEmail(e.folded)}
}

func (emailName) rank(node *Node) int {
	return firstThatHolds(node.Ref.Is(graph.KindGroup), node.Ref.Is(graph.KindUser))
}
