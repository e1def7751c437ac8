package lint

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// need is an entity's dependence on another. An API needs its providers, and a
// command or query its receivers. Nothing waits for an event.
type need struct {
	from, to *entity
}

// classify works out whether the statement is a need that is waited for. It runs once for all the rules.
func (s *statement) classify() {
	dependency, isNeed := graph.DependencyOf(s.from.Ref, s.relation, s.to.Ref)
	s.isNeed = isNeed && !s.otherEnvironment && !graph.Delays(s.relation, s.queued, s.to.Ref, s.from.Node, s.to.Node)
	s.reversed = dependency.Dependent != s.from.Ref
}

func (s statement) need() (n need, isNeed bool) {
	if s.reversed {
		return need{s.to, s.from}, s.isNeed
	}
	return need{s.from, s.to}, s.isNeed
}

// isSupply reports whether the statement says what provides an API, or what receives a command or a query.
func (s statement) isSupply() bool {
	return s.isNeed && s.reversed
}

// NewCycles returns the dependency cycles that have an edge which was in none before.
func NewCycles(ctx context.Context, before, after export.Store) ([]Finding, error) {
	var reports [2]Report
	declarable := sets.Without(graph.NeedRelations(), []graph.Relation{graph.Calls})
	var sides errgroup.Group
	for i, store := range []export.Store{before, after} {
		sides.Go(func() error {
			whole, err := readGraph(ctx, store, declarable...)
			if err == nil {
				reports[i].add(whole.cycles())
			}
			return err
		})
	}
	if err := sides.Wait(); err != nil {
		return nil, err
	}
	reports[1].Accept(reports[0].Baseline())
	slices.SortFunc(reports[1].findings, compareFindings)
	return slices.DeleteFunc(reports[1].findings, func(finding Finding) bool { return finding.baselined }), nil
}

// declaredNeeds returns the statements of what catalogs say is needed. To use an API that one
// provides oneself is no need.
func (c *catalog) declaredNeeds() (declared []*statement) {
	provided := map[need]bool{}
	for _, stated := range c.statements {
		if stated.isSupply() {
			provided[need{stated.from, stated.to}] = true
		}
	}
	for i, stated := range c.statements {
		if n, isNeed := stated.need(); isNeed && stated.evidence == graph.Declared && !provided[n] {
			declared = append(declared, &c.statements[i])
		}
	}
	return declared
}

// cyclicSet is a strongly connected set.
type cyclicSet struct {
	members []int
	origins map[need]graph.Origin
}

func (c *catalog) cycles() (findings []Finding) {
	next := make([][]int, len(c.entities))
	declared := c.declaredNeeds()
	for _, stated := range declared {
		n, _ := stated.need()
		next[n.from.position] = append(next[n.from.position], n.to.position)
	}
	component := analysis.StronglyConnected(next)

	cyclicSets := map[int]*cyclicSet{}
	for _, stated := range declared {
		n, _ := stated.need()
		if set := component[n.from.position]; set == component[n.to.position] {
			if cyclicSets[set] == nil {
				cyclicSets[set] = &cyclicSet{origins: map[need]graph.Origin{}}
			}
			if _, known := cyclicSets[set].origins[n]; !known {
				cyclicSets[set].origins[n] = stated.origin
			}
		}
	}
	for node, set := range component {
		if cyclic := cyclicSets[set]; cyclic != nil {
			cyclic.members = append(cyclic.members, node)
			next[node] = slices.DeleteFunc(next[node], func(to int) bool { return component[to] != set })
		}
	}
	for _, cyclic := range cyclicSets {
		findings = append(findings, c.cycleFinding(cyclic, analysis.ShortestCycle(next, cyclic.members)))
	}
	return findings
}

func (c *catalog) cycleFinding(cyclic *cyclicSet, cycle []int) Finding {
	// It reads best from an entity that needs an API, and not from the API.
	first := max(0, slices.IndexFunc(cycle, func(node int) bool { return !c.entities[node].Ref.IsInterface() }))
	cycle = slices.Concat(cycle[first:], cycle[:first+1])
	var refs []graph.Ref
	for _, node := range cycle {
		refs = append(refs, c.entities[node].Ref)
	}
	origin := cyclic.origins[need{c.entities[cycle[0]], c.entities[cycle[1]]}]
	finding := newFinding("dependency-cycle", origin, "%s needs itself: %s", refs[0], cycleText(refs))
	if len(cyclic.members) >= len(cycle) {
		finding.Message += fmt.Sprintf("; it is one of %d entities that all need each other", len(cyclic.members))
	}
	finding.Entity, finding.Cycle = refs[0], refs
	// With a fault for each edge, a set that shrinks stays accepted and one that grows is new.
	for n := range cyclic.origins {
		finding.faults = append(finding.faults, relationFault(finding.Rule, n.from.Ref, "needs", n.to.Ref))
	}
	slices.SortFunc(finding.faults, compareFaults)
	return finding
}

func cycleText(refs []graph.Ref) string {
	const longest = 30
	var shown []string
	for _, ref := range refs[:min(len(refs)-1, longest)] {
		shown = append(shown, string(ref))
	}
	if more := len(refs) - 1 - longest; more > 0 {
		shown = append(shown, fmt.Sprintf("(%d more)", more))
	}
	return strings.Join(append(shown, string(refs[len(refs)-1])), " -> ")
}
