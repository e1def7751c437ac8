package terraform

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

// State names a dependency without indexes, so n instances that need a resource
// of m instances make n×m edges. These limits bound that.
const (
	// maxPairs is for one dependency, where both n and m exceed one.
	maxPairs = 10_000
	// maxDependencies is for all the states of one read.
	maxDependencies = 1_000_000
)

// group is the instances of one resource inside one module instance, at any depth.
type group struct {
	module, configured string
}

// linker adds the dependsOn references, one state after another.
type linker struct {
	*files.Report
	states []*state
	// budget is what is left of maxDependencies.
	budget int
	// origins caches originsOf.
	origins map[*instance][]*state

	state  *state
	groups map[group][]*instance
	// refused holds the pairs of the state's resources that were reported.
	refused map[[2]string]bool
}

func (l *linker) link(s *state) {
	l.state, l.groups, l.refused = s, map[group][]*instance{}, map[[2]string]bool{}
	for _, instance := range s.instances {
		configured := instance.address.configured()
		for depth := range len(instance.address.modules) + 1 {
			key := group{instance.address.module(depth), configured}
			l.groups[key] = append(l.groups[key], instance)
		}
	}
	for _, instance := range s.instances {
		if instance.definition != nil && !l.follow(instance) {
			l.Ignoref("too-many-dependencies", instance.origin, "the states pass the limit of %d dependencies, "+
				"so those from here on make no edge: read them as separate sources", maxDependencies)
			return
		}
	}
}

// follow links an instance to what it needs, directly or through instances that
// make no node. It returns false when the budget runs out.
func (l *linker) follow(from *instance) bool {
	reached := map[*instance]bool{from: true}
	for queue := []*instance{from}; len(queue) > 0; queue = queue[1:] {
		for _, need := range queue[0].needs {
			targets := l.targets(queue[0], need)
			for _, target := range targets {
				if target.imports != nil && !reached[target] {
					targets = append(slices.Clip(targets), l.throughRemote(from, target)...)
				}
			}
			cost := len(targets)
			if queue[0] != from {
				// Every instance that passes through here repeats even a fruitless look-up.
				cost = max(cost, 1)
			}
			if cost > l.budget {
				return false
			}
			l.budget -= cost
			for _, target := range targets {
				switch {
				case reached[target]:
				case target.definition == nil:
					queue = append(queue, target)
				default:
					needed := target.definition.Entity.Ref
					refer(from.definition, graph.Reference{Relation: graph.DependsOn, Target: needed})
				}
				reached[target] = true
			}
		}
	}
	return true
}

// targets returns the instances that a dependency means. Within a module it
// means those of the same module instance, as one cannot refer to another.
func (l *linker) targets(from *instance, need string) []*instance {
	module := from.address.sharedModule(need)
	targets := l.groups[group{module, need}]
	if len(targets) <= 1 {
		return targets
	}
	configured := from.address.configured()
	peers := len(l.groups[group{module, configured}])
	if peers == 1 || peers*len(targets) <= maxPairs {
		return targets
	}
	if pair := [2]string{configured, need}; !l.refused[pair] {
		l.refused[pair] = true
		l.Ignoref("too-many-dependencies", from.origin, "this resource's %d instances need the %d of that at line %d, "+
			"and state does not say which needs which: past the limit of %d pairs, none makes an edge",
			peers, len(targets), targets[0].origin.Line, maxPairs)
	}
	return nil
}
