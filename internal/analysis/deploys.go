package analysis

import (
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// DeploysOf returns an entity's deploys in the query's environments, newest first. Unless one was asked for,
// a name that says nothing, such as eu-west, counts too while its target has no deploy to production.
func (q *Query) DeploysOf(entity graph.Entity) []graph.Deploy {
	namesProduction := map[string]bool{}
	for _, deploy := range entity.Deploys() {
		if deploy.Environment == graph.Production {
			namesProduction[deploy.Via] = true
		}
	}
	return sets.Filter(entity.Deploys(), func(deploy graph.Deploy) bool {
		mayBeProduction := !namesProduction[deploy.Via] && !graph.IsPreProduction(deploy.Environment)
		return q.environments.Has(deploy.Environment) || !q.askedEnvironment && mayBeProduction
	})
}

// DeployedSince returns, by an index of days, the entities that may have a deploy since a time.
func (q *Query) DeployedSince(since time.Time) []graph.Entity {
	found := q.FindFirst(graph.DeployedAttribute, graph.PeriodsSince(since, q.Now), q.Budget)
	if found.Total > len(found.Rows) {
		q.Incompletef("Only %d of the %d entities with deploys were read: give ref, or a shorter time.",
			len(found.Rows), found.Total)
	}
	return found.Rows
}

// HasDeploys reports whether any source holds a deploy.
func HasDeploys(status graph.Status) bool {
	return slices.ContainsFunc(status.Sources, func(source graph.Source) bool { return source.Deploys > 0 })
}

// NoteIfNoDeploys says that an answer's silence on deploys proves nothing.
func (q *Query) NoteIfNoDeploys() {
	switch {
	case len(q.Status.Counts.Deploys) > 0:
	case HasDeploys(q.Status):
		q.Gapf("No deploy in the inputs matches an entity, so what was deployed is unknown. ccg lint names them.")
	case hasWorkloads(q.Status):
		q.Gapf("There is no source of deploys but a workload's image that changes between two readings, " +
			"and none has. --deploys adds one.")
	default:
		q.Gapf("There is no source of deploys, so what was deployed is unknown. --deploys or --kubernetes adds one.")
	}
}
