package check

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// This file follows a message whose reference is gone from the new side.

func (c comparison) findNewMessages() map[string][]graph.Ref {
	newMessages := map[string][]graph.Ref{}
	for ref, node := range c.after.nodes {
		if !ref.IsMessage() {
			continue
		}
		if was := c.before.nodes[ref]; was == nil || was.Definition() == nil && node.Definition() != nil {
			newMessages[ref.Name()] = append(newMessages[ref.Name()], ref)
		}
	}
	return newMessages
}

// newRefOf returns the reference of a message that now has another kind or domain, or "".
// While something still names the old reference, the message counts as removed.
func (c comparison) newRefOf(ref graph.Ref) graph.Ref {
	if !ref.IsMessage() || c.after.nodes[ref] != nil {
		return ""
	}
	if sameName := c.newMessages[ref.Name()]; len(sameName) == 1 && c.after.entity(sameName[0]) != nil {
		return sameName[0]
	}
	return ""
}

// remainingConsumers returns the consumers of a removed message that did not give it up themselves.
func (c comparison) remainingConsumers(ref graph.Ref) (dependents []graph.Ref) {
	home := c.before.entity(ref).Origin
	for _, edge := range c.before.exchanges[ref] {
		// A service that no catalog defines may vanish with the message, and still run.
		isRetired := c.before.entity(edge.From) != nil && c.after.nodes[edge.From] == nil
		if edge.Relation != contract.Exposed(ref) || isRetired {
			continue
		}
		needs := c.after.neighbours(edge.From, graph.Dependencies, graph.AnyEvidence)
		survivesRemoval := func(assertion resolve.Assertion) bool {
			switch evidence := graph.Evidence(assertion.Evidence); {
			case evidence&(graph.Observed|graph.Reported) != 0:
				return true
			case assertion.Use != nil && assertion.Use.API != "":
				return evidence == graph.Inferred && slices.Contains(needs, assertion.Use.API)
			default:
				return assertion.Source == home.Source && assertion.File == home.File
			}
		}
		if slices.ContainsFunc(edge.Assertions, survivesRemoval) || c.stillNamesRemoved(edge) {
			dependents = append(dependents, edge.From)
		}
	}
	return dependents
}

// stillNamesRemoved reports whether the service still names the message. A bare id that
// matches nothing loses its kind and its domain, and so has another reference.
func (c comparison) stillNamesRemoved(was *resolve.Edge) bool {
	return slices.ContainsFunc(c.newMessages[was.To.Name()], func(ref graph.Ref) bool {
		return c.after.entity(ref) == nil && slices.Contains(c.after.partiesTo(ref, was.Relation), was.From)
	})
}

// exchangesAfter returns a message's edges on the new side, and those of the consumers that a move
// to another channel leaves behind, where they now wait for a message of the same name.
func (c comparison) exchangesAfter(from, ref graph.Ref) []graph.Edge {
	edges := c.after.edgesInto(ref)
	for _, edge := range c.before.edgesInto(from) {
		waitsFor := func(namesake graph.Ref) bool {
			return namesake != ref && slices.Contains(c.after.consumersOf(namesake), edge.From)
		}
		if edge.Relation == contract.Exposed(from) && slices.ContainsFunc(c.newMessages[ref.Name()], waitsFor) {
			edge.To = ref
			edges = append(edges, edge)
		}
	}
	return edges
}
