package resolve

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// definedByApply reports whether the winning definition came from apply, and not from a pipeline.
func (n *Node) definedByApply() bool {
	return n.Claimed != nil && graph.IsWritersSource(n.Claimed.Origin.Source)
}

// preferPipelines drops the entities from apply, however well they match, if an entity from a pipeline
// matches at all. It does not filter an API's consumers, which all count.
func preferPipelines(rule matcher, nodes []*Node) []*Node {
	if parties, ofAPI := rule.(apiParties); ofAPI && parties.consumers {
		return nodes
	}
	pipelineMatches := func(node *Node) bool {
		return node.Claimed != nil && !node.definedByApply() && rule.rank(node) != noMatch
	}
	if slices.ContainsFunc(nodes, (*Node).definedByApply) && slices.ContainsFunc(nodes, pipelineMatches) {
		return slices.DeleteFunc(slices.Clone(nodes), (*Node).definedByApply)
	}
	return nodes
}

// LostTargets returns the entities that a name stood for before a change, and no longer does.
func LostTargets(diff Diff[Name]) []graph.Ref {
	if diff.Before == nil || diff.After == nil {
		return nil
	}
	return sets.Without(diff.Before.targets(), diff.After.targets())
}
