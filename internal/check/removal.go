package check

import (
	"cmp"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

func (c comparison) findRemoval(ref graph.Ref) {
	switch was := c.before.entity(ref); {
	case c.newRefOf(ref) != "":
	case was != nil && c.after.entity(ref) == nil && !ref.Is(graph.KindLocation) && !was.IsPlace():
		c.reportRemoval(ref)
	case ref.IsInterface():
		c.findLostSupplier(ref)
	}
}

func (c comparison) reportRemoval(ref graph.Ref) {
	dependents := c.remainingDependents(ref)
	var referring []graph.Ref
	for _, edge := range c.after.edgesInto(ref) {
		if edge.Relation != graph.Affects {
			referring = append(referring, edge.From)
		}
	}
	finding := Finding{
		Class: schema.Info, Rule: "entity-removed", Ref: ref, Message: "it was removed, and nothing needs it",
	}
	switch callers := c.outsideCallers(ref); {
	case len(callers) > 0:
		finding.Class, finding.Consumers = schema.Breaking, dependents
		finding.Message = "it was removed, and is still called from outside the catalog, by " + listed(callers, plain)
	case len(dependents) > 0:
		finding.Class, finding.Consumers = schema.Breaking, dependents
		finding.Message = "it was removed, and others still need it"
	case isContract(c.before.entity(ref)):
		finding.Class, finding.Unsafe, finding.Consumers = schema.Suspicious, true, sets.Sorted(referring)
		finding.Message = "it was removed, and its contract may have consumers that no input shows"
	case len(referring) > 0:
		finding.Class, finding.Consumers = schema.Suspicious, sets.Sorted(referring)
		finding.Message = "it was removed, and others still refer to it"
	}
	c.add(finding)
}

// outsideCallers returns the services that were seen to call an entity, and match none themselves.
// It leaves out those that only another environment has.
func (c comparison) outsideCallers(ref graph.Ref) (names []string) {
	for _, state := range []side{c.before, c.after} {
		node := state.nodes[ref]
		if node == nil {
			continue
		}
		counts, selected := map[string]bool{}, analysis.DefaultEnvironments(state.status)
		for _, end := range node.Entity().LooseEnds(graph.Dependents) {
			counts[end.Name] = counts[end.Name] || selected.Has(end.Environment)
		}
		for name := range node.Tallies[resolve.UnknownCallers] {
			if counted, isLoose := counts[name]; counted || !isLoose {
				names = append(names, name)
			}
		}
	}
	return sets.Sorted(names)
}

// remainingDependents also finds the needs that vanish with the entity although nobody
// gave them up: calls, addresses in manifests, and its own dependencyOf.
func (c comparison) remainingDependents(ref graph.Ref) []graph.Ref {
	dependents := c.after.neighbours(ref, graph.Dependents, graph.AnyEvidence)
	if ref.IsMessage() {
		return sets.Sorted(append(dependents, c.remainingConsumers(ref)...))
	}
	inverse := c.before.inverse()
	for _, edge := range c.before.edgesInto(ref) {
		dependent := c.after.nodes[edge.From]
		_, needs := graph.Dependents.Follows(edge.Relation, ref)
		if !needs || dependent == nil || dependent.Ref == ref {
			continue
		}
		if edge.Evidence&^graph.Declared != 0 || inverse[graph.Pair{From: edge.From, To: ref}] {
			dependents = append(dependents, edge.From)
		}
	}
	return sets.Sorted(dependents)
}

// findLostSupplier reports an API or a message that loses its last provider, sender or handler. One that
// is only inferred does not make up for one that was stated, nor does one that was seen in the past.
func (c comparison) findLostSupplier(ref graph.Ref) {
	const stated, seen = graph.Declared | graph.InCode, graph.Observed | graph.Reported
	for _, evidence := range []graph.Evidence{stated, stated | graph.Inferred, stated | seen} {
		had := c.before.neighbours(ref, graph.Dependencies, evidence)
		has := c.after.neighbours(ref, graph.Dependencies, evidence)
		if len(has) > 0 && evidence == stated {
			return // The other sets hold this one.
		}
		if len(had) > 0 && len(has) == 0 {
			c.reportLostSupplier(ref, had)
			return
		}
	}
}

func (c comparison) reportLostSupplier(ref graph.Ref, had []graph.Ref) {
	dependents := c.after.neighbours(ref, graph.Dependents, graph.AnyEvidence)
	verb := cmp.Or(map[string]string{graph.KindAPI: "provides", graph.KindEvent: "sends"}[ref.Kind()], "receives")
	class, who := schema.Breaking, "others still need it"
	if len(dependents) == 0 {
		class, who = schema.Suspicious, "it may have consumers that no input shows"
	}
	c.addContractChange(Finding{
		Class: class, Rule: "supplier-removed", Ref: ref, Consumers: dependents,
		Message: "nothing " + verb + " it any more, where " + listed(had, plain) + " did, and " + who,
	})
}

func (s side) neighbours(ref graph.Ref, direction graph.Direction, evidence graph.Evidence) (refs []graph.Ref) {
	walk, err := s.Walk(s.ctx, graph.WalkQuery{
		From: []graph.Ref{ref}, Direction: direction, Evidence: evidence, Depth: 1, Budget: len(s.nodes),
		Environments: analysis.DefaultEnvironments(s.status),
	})
	s.keep(err)
	for _, step := range walk.Steps {
		refs = append(refs, step.Ref)
	}
	return refs
}
