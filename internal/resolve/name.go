package resolve

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// NameID is a name as an input wrote it, where a reference would be exact.
type NameID struct {
	Text string `json:"text"`
	// Service is true for a name from telemetry, and false for one from an incident.
	Service bool `json:"service,omitempty"`
}

// Folded returns the form in which the name is compared with entities' names.
func (id NameID) Folded() string {
	return strings.ToLower(id.Text)
}

// Name is a name in use, and what it matches.
type Name struct {
	NameID
	// Uses counts the uses by records in force. The name lasts while it has one.
	Uses int `json:"uses"`
	// Ref is empty unless the name matches exactly one entity.
	Ref graph.Ref `json:"ref,omitempty"`
	// Candidates holds the entities that an Ambiguous name matches equally well,
	// or else the resources and APIs that have the name of an unknown service.
	Candidates []graph.Ref `json:"candidates,omitempty"`
	Ambiguous  bool        `json:"ambiguous,omitempty"`
}

// match points the name at the one best of the nodes, if there is only one.
func (n *Name) match(nodes []*Node) {
	var best []graph.Ref
	bestRank := noMatch
	for _, node := range nodes {
		switch rank := n.rank(node); {
		case rank < bestRank:
			best, bestRank = []graph.Ref{node.Ref}, rank
		case rank == bestRank && rank != noMatch:
			best = append(best, node.Ref)
		}
	}
	n.Ref, n.Candidates, n.Ambiguous = "", nil, len(best) > 1
	switch {
	case len(best) == 1:
		n.Ref = best[0]
	case n.Ambiguous:
		n.Candidates = best
	default:
		for _, node := range nodes {
			if kind := node.Ref.Kind(); kind == "resource" || kind == "api" {
				n.Candidates = append(n.Candidates, node.Ref)
			}
		}
	}
	slices.Sort(n.Candidates)
}

// How well a node matches a name, best first.
const (
	defaultComponent = iota
	byAlias
	definedByName
	undefinedByName
	noMatch
)

// rank is the matching rule. A service's name matches an alias, else a
// component's name. An incident's name is first the component of that name in
// the default namespace, and can match any kind. An entity that is only
// referred to matches when no defined one does.
func (id NameID) rank(node *Node) int {
	folded, kind := id.Folded(), node.Ref.Kind()
	named := node.Ref.Name() == folded && kind != "incident" && (kind == "component" || !id.Service)
	switch {
	case node.Claimed == nil && named:
		return undefinedByName
	case node.Claimed == nil:
		return noMatch
	case named && !id.Service && node.Ref == graph.NewRef("component", "", folded):
		return defaultComponent
	case slices.ContainsFunc(node.Claimed.Aliases, func(alias string) bool { return strings.ToLower(alias) == folded }):
		return byAlias
	case named:
		return definedByName
	default:
		return noMatch
	}
}

// foldedNames returns the lower-case names under which a node can match.
func (n *Node) foldedNames() []string {
	if !n.exists() {
		return nil
	}
	folded := []string{n.Ref.Name()}
	if n.Claimed != nil {
		for _, alias := range n.Claimed.Aliases {
			folded = append(folded, strings.ToLower(alias))
		}
	}
	slices.Sort(folded)
	return slices.Compact(folded)
}

// matchesAlike reports whether every name ranks two states of a node alike.
func matchesAlike(before, after *Node) bool {
	if !before.exists() || !after.exists() {
		return before.exists() == after.exists()
	}
	if before.Claimed == nil || after.Claimed == nil {
		return before.Claimed == after.Claimed
	}
	return slices.Equal(before.Claimed.Aliases, after.Claimed.Aliases)
}
