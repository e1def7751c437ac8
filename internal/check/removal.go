package check

import (
	"cmp"
	"context"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

func (c comparison) findRemoval(ctx context.Context, ref graph.Ref) error {
	switch was := c.before.entity(ref); {
	case c.newRefOf(ref) != "":
		return nil
	case was != nil && c.after.entity(ref) == nil && !ref.Is(graph.KindLocation) && !was.IsPlace():
		return c.reportRemoval(ctx, ref)
	case ref.IsInterface():
		return c.findLostSupplier(ctx, ref)
	default:
		return nil
	}
}

func (c comparison) reportRemoval(ctx context.Context, ref graph.Ref) error {
	dependents, err := c.remainingDependents(ctx, ref)
	if err != nil {
		return err
	}
	edges, err := c.after.edgesInto(ctx, ref)
	var referring []graph.Ref
	for _, edge := range edges {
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
	return err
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
func (c comparison) remainingDependents(ctx context.Context, ref graph.Ref) ([]graph.Ref, error) {
	dependents, err := c.after.neighbours(ctx, ref, graph.Dependents, graph.AnyEvidence)
	if err != nil {
		return nil, err
	}
	if ref.IsMessage() {
		expecting, err := c.remainingConsumers(ctx, ref)
		return sets.Sorted(append(dependents, expecting...)), err
	}
	inverse, err := c.before.inverse()
	if err != nil {
		return nil, err
	}
	edges, err := c.before.edgesInto(ctx, ref)
	for _, edge := range edges {
		dependent := c.after.nodes[edge.From]
		_, needs := graph.Dependents.Follows(edge.Relation, ref)
		if !needs || dependent == nil || dependent.Ref == ref {
			continue
		}
		if edge.Evidence&^graph.Declared != 0 || inverse[graph.Pair{From: edge.From, To: ref}] {
			dependents = append(dependents, edge.From)
		}
	}
	return sets.Sorted(dependents), err
}

// findLostSupplier reports an API or a message that loses its last provider, sender or handler. One that
// is only inferred does not make up for one that was stated, nor does one that was seen in the past.
func (c comparison) findLostSupplier(ctx context.Context, ref graph.Ref) error {
	const stated, seen = graph.Declared | graph.InCode, graph.Observed | graph.Reported
	for _, evidence := range []graph.Evidence{stated, stated | graph.Inferred, stated | seen} {
		had, errBefore := c.before.neighbours(ctx, ref, graph.Dependencies, evidence)
		has, errAfter := c.after.neighbours(ctx, ref, graph.Dependencies, evidence)
		if err := cmp.Or(errBefore, errAfter); err != nil {
			return err
		}
		if len(has) > 0 && evidence == stated {
			return nil // The other sets hold this one.
		}
		if len(had) > 0 && len(has) == 0 {
			return c.reportLostSupplier(ctx, ref, had)
		}
	}
	return nil
}

func (c comparison) reportLostSupplier(ctx context.Context, ref graph.Ref, had []graph.Ref) error {
	dependents, err := c.after.neighbours(ctx, ref, graph.Dependents, graph.AnyEvidence)
	verb := cmp.Or(map[string]string{graph.KindAPI: "provides", graph.KindEvent: "sends"}[ref.Kind()], "receives")
	class, who := schema.Breaking, "others still need it"
	if len(dependents) == 0 {
		class, who = schema.Suspicious, "it may have consumers that no input shows"
	}
	c.addContractChange(Finding{
		Class: class, Rule: "supplier-removed", Ref: ref, Consumers: dependents,
		Message: "nothing " + verb + " it any more, where " + listed(had, plain) + " did, and " + who,
	})
	return err
}

func (s side) neighbours(
	ctx context.Context, ref graph.Ref, direction graph.Direction, evidence graph.Evidence,
) (refs []graph.Ref, err error) {
	walk, err := s.Walk(ctx, graph.WalkQuery{
		From: []graph.Ref{ref}, Direction: direction, Evidence: evidence, Depth: 1, Budget: len(s.nodes),
		Environments: analysis.DefaultEnvironments(s.status),
	})
	for _, step := range walk.Steps {
		refs = append(refs, step.Ref)
	}
	return refs, err
}
