package writer

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/push"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// The resolver prefers a pipeline's definition to a writer's. The checks here protect
// the rest: other writers, and entities that are known but not defined.

// checkOtherWriters keeps each entity in one writer's source, so that none shadows
// another. It returns the given entities that a pipeline defines too.
func checkOtherWriters(
	ctx context.Context, editor *push.Editor, given resolve.Input,
) (shadowed []graph.Ref, err error) {
	origins := map[graph.Ref]graph.Origin{}
	for _, record := range given.Records {
		origins[record.Definition.Entity.Ref] = record.Definition.Entity.Origin
	}
	nodes, err := editor.Nodes(ctx, slices.Collect(maps.Keys(origins)))
	if err != nil {
		return nil, err
	}
	var faults []string
	for _, node := range slices.DeleteFunc(nodes, func(node *resolve.Node) bool { return node.Claimed == nil }) {
		if !graph.IsWritersSource(node.Claimed.Origin.Source) {
			shadowed = append(shadowed, node.Ref)
		}
		for _, other := range append(node.Shadowed, node.Claimed.Origin) {
			if graph.IsWritersSource(other.Source) && other.Source != given.Source.Name {
				faults = append(faults, fmt.Sprintf("%s: %s is defined in the source %s, and can be changed only there",
					origins[node.Ref], node.Ref, other.Source))
			}
		}
	}
	slices.Sort(shadowed)
	slices.Sort(faults)
	return shadowed, refusal(faults...)
}

// checkNames refuses to take a name that another source uses from the entity
// that it stands for, unless that entity is the source's own.
func checkNames(delta *resolve.Delta, held []*resolve.Record) error {
	ownUses, own := map[resolve.NameID]int{}, map[graph.Ref]bool{}
	for _, record := range held {
		own[record.Definition.Entity.Ref] = true
		for id := range record.Names() {
			ownUses[id]++
		}
	}
	// An entity that only this source referred to goes when it no longer does.
	for _, diff := range delta.Nodes {
		if diff.After == nil && diff.Before.IsMentioned() {
			own[diff.Before.Ref] = true
		}
	}
	var faults []string
	for _, diff := range delta.Names {
		for _, ref := range resolve.LostTargets(diff) {
			if name := diff.Before; !own[ref] && name.Uses > ownUses[name.NameID] {
				const text = "another source's name %q stands for %s, and this would take it away: " +
					"change the name, reference, service name or Kubernetes annotation that matches it"
				faults = append(faults, fmt.Sprintf(text, name.Text, ref))
			}
		}
	}
	slices.Sort(faults)
	return refusal(faults...)
}
