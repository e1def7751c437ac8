package analysis

import (
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// DefaultEnvironments returns the environments that count unless one is asked for: production or, in a
// graph without it, those that may be production. It is nil, for all, where nothing else would be left.
func DefaultEnvironments(status graph.Status) graph.Environments {
	selected, counts := graph.Environments{graph.Production}, status.Counts
	if counts.Environments[graph.Production] > 0 {
		return selected
	}
	unlabelled := 0
	for _, relation := range graph.NeedRelations() {
		unlabelled += counts.Relations[relation]
	}
	for _, name := range environmentsOf(status) {
		unlabelled -= counts.Environments[name]
		if !graph.IsPreProduction(name) {
			selected = append(selected, name)
		}
	}
	// Beside a catalog, one environment is a sample of a company, and several are all that it has.
	if len(selected) == 1 && unlabelled <= 0 && (!hasCatalog(status) || len(counts.Environments) > 1) {
		return nil
	}
	return selected
}

func environmentsOf(status graph.Status) []string {
	return slices.Sorted(maps.Keys(status.Counts.Environments))
}

// NamedEnvironments returns those of a graph's edges and deploys.
func NamedEnvironments(status graph.Status) []string {
	return sets.NonZero(slices.AppendSeq(environmentsOf(status), maps.Keys(status.Counts.Deploys)))
}

// UseEnvironment has all later walks and edge reads keep to one environment, or for "" to the default ones.
func (q *Query) UseEnvironment(asked string) error {
	known := NamedEnvironments(q.Status)
	q.askedEnvironment = graph.EnvironmentNamed(asked) != ""
	switch name := graph.EnvironmentNamed(asked); {
	case name == "":
		q.environments = DefaultEnvironments(q.Status)
	case name == graph.Production || slices.Contains(known, name):
		q.environments, q.asksBeforeProduction = graph.Environments{name}, graph.IsPreProduction(name)
	case len(known) == 0:
		return words.Usagef("there is no environment %.60q: no dependency in the graph has one", asked)
	default:
		return words.Usagef("there is no environment %.60q: the graph has %s", asked, words.Some(known))
	}
	if len(q.otherEnvironments()) > 0 {
		q.filter = q.environments
	}
	return nil
}

// otherEnvironments returns those of the graph that are left out.
func (q *Query) otherEnvironments() []string {
	return slices.DeleteFunc(environmentsOf(q.Status), q.environments.Has)
}

// noteOtherEnvironments names what a walk would have reached next in the environments that it left out.
func (q *Query) noteOtherEnvironments(query graph.WalkQuery, seen visited) {
	if query.Environments = q.otherEnvironments(); len(query.Environments) == 0 {
		return
	}
	query.From = nil
	for _, step := range seen.steps {
		if step.Depth < query.Depth {
			query.From = append(query.From, step.Ref)
		}
	}
	query.Depth, query.Budget = 1, q.Budget
	if left := slices.DeleteFunc(RefsOfSteps(q.Walk(query).Steps), seen.has); len(left) > 0 {
		q.noteLeftOut(words.Some(left))
	}
}

// NoteEdgesElsewhere counts the edges of some entities that only other environments have.
func (q *Query) NoteEdgesElsewhere(refs []graph.Ref) {
	if len(q.otherEnvironments()) == 0 {
		return
	}
	left := 0
	for _, query := range []graph.EdgeQuery{OutOf(refs), Into(refs)} {
		used := q.Edges(query, graph.Page{Limit: 1}).Total
		query.Environments = environmentsOf(q.Status)
		left += q.Edges(query, graph.Page{Limit: 1}).Total - used
	}
	if left > 0 {
		q.noteLeftOut(words.Counted(left, "edge", "edges"))
	}
}

func (q *Query) noteLeftOut(what string) {
	q.Gapf("This is about %s. Left out, as seen only in another environment (%s): %s. "+
		"The argument environment asks about one.",
		strings.Join(q.environments, ", "), words.Some(q.otherEnvironments()), what)
}
