package resolve

import (
	"math"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// matcher is the rule by which one name finds its entity.
type matcher interface {
	// handles returns the handles of every node that rank may accept. The first
	// is the least shared.
	handles() []string
	// rank says how well a node matches, with less being better.
	rank(node *Node) int
}

// adopter is a matcher that creates an undefined entity when its name matches nothing.
type adopter interface {
	// standIn returns that entity, if there is one, and the spelling of its name.
	standIn() (graph.Ref, string)
}

const noMatch = math.MaxInt

func (id NameID) matcher() matcher {
	switch {
	case id.Workload != "":
		return workloadNameOf(id)
	case id.Target != "":
		return targetNameOf(id)
	case id.Match&graph.MatchMessage != 0 && id.Detail != "":
		return routedNameOf(id)
	case id.Hint && id.Match&graph.MatchRef != 0:
		return definedRef(id.Text)
	case id.Hint:
		return hint{strings.ToLower(id.Text), id.Sort}
	case id.Match&graph.MatchEmail != 0:
		return emailName{strings.ToLower(id.Text)}
	case id.Match&(graph.MatchAddress|graph.MatchRef) == graph.MatchAddress:
		return hostNameOf(id.Text)
	case id.Service, id.Match&matchFromContract != 0:
		return serviceNameOf(id)
	case id.Match&graph.MatchSubject != 0:
		return subjectNameOf(id)
	case id.Match&graph.MatchMessage != 0:
		return messageNameOf(id)
	case id.Match&(graph.MatchProviders|graph.MatchConsumers) != 0:
		return apiParties{graph.Ref(id.Text), id.Match&graph.MatchConsumers != 0}
	case id.Match&graph.MatchPagerDuty != 0:
		return pagerNameOf(id)
	default:
		return entityName{strings.ToLower(id.Text), id.Match, id.Sort}
	}
}

// firstThatHolds ranks by the first way of matching that holds, and gives noMatch if none does.
func firstThatHolds(ways ...bool) int {
	if at := slices.Index(ways, true); at >= 0 {
		return at
	}
	return noMatch
}

func (n *Node) hasAlias(folded string) bool {
	isIt := func(alias string) bool { return strings.ToLower(alias) == folded }
	return n.Claimed != nil && slices.ContainsFunc(n.Claimed.Aliases, isIt)
}

// entityName is a bare name from an incident or a tag, which can mean any kind.
type entityName struct {
	folded string
	match  graph.Match
	sort   graph.Sort
}

func (e entityName) handles() []string {
	if e.match&graph.MatchRef != 0 {
		return []string{graph.Ref(e.folded).Name()}
	}
	return []string{e.folded}
}

func (e entityName) rank(node *Node) int {
	kind, defined := node.Ref.Kind(), node.Claimed != nil
	named := node.Ref.Name() == e.folded && kind != graph.KindIncident
	switch {
	case e.match&graph.MatchRef != 0:
		return firstThatHolds(node.Ref == graph.Ref(e.folded))
	case node.Claimed.IsPlace():
		// A cluster never takes the name of the system that it runs.
		return firstThatHolds(false, false, false, false, false, named && e.match&graph.MatchIfResource == 0)
	case node.Ref.IsKnowledge():
		// A glossary term never competes with another entity of the same name.
		return firstThatHolds(false, false, false, false, named && kind == graph.KindDataProduct)
	case e.match&graph.MatchIfResource != 0:
		return firstThatHolds(defined && named && kind == graph.KindResource && !e.sort.Excludes(node.Claimed.Type))
	default:
		isComponent := node.Ref == graph.NewRef(graph.KindComponent, "", e.folded)
		return firstThatHolds(defined && isComponent, node.hasAlias(e.folded), defined && named, named)
	}
}

const defaultNamespace = "default"

// componentFor gives traces and manifests the same stand-in for one service.
func componentFor(namespace, name string, shared bool) (graph.Ref, string) {
	if !shared {
		namespace = ""
	}
	return standInFor(graph.KindComponent, namespace, name)
}

// standInFor gives nothing where the reference would be too long.
func standInFor(kind, namespace, name string) (graph.Ref, string) {
	if ref := graph.NewRef(kind, namespace, name); len(ref) <= graph.MaxRefLength {
		return ref, name
	}
	return "", ""
}

func bestNodes(nodes []*Node, rankOf func(*Node) int) (best []*Node) {
	bestRank := noMatch
	for _, node := range nodes {
		switch rank := rankOf(node); {
		case rank < bestRank:
			best, bestRank = []*Node{node}, rank
		case rank == bestRank && rank != noMatch:
			best = append(best, node)
		}
	}
	return best
}

func refsOf(nodes []*Node) (refs []graph.Ref) {
	for _, node := range nodes {
		refs = append(refs, node.Ref)
	}
	return sets.Sorted(refs)
}
