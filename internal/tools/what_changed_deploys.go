package tools

import (
	"maps"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

func changeRowOfDeploy(ref graph.Ref, deploy graph.Deploy) changeRow {
	return changeRow{
		Time: deploy.Time, Change: graph.Change{What: "deployed", Ref: ref, Before: deploy.Previous},
		Version: deploy.Version, Artifact: deploy.Artifact, Status: deploy.Status, Environment: deploy.Environment,
		Via: deploy.Via, Noticed: deploy.Noticed, Source: deploy.Origin.Source,
	}
}

// deployRows lists the deploys since a time of the relevant entities, or with nil of all.
func (c *call) deployRows(since time.Time, relevant map[graph.Ref]bool) (rows []changeRow) {
	c.NoteIfNoDeploys()
	if len(c.Status.Counts.Deploys) == 0 {
		return nil
	}
	var entities []graph.Entity
	if relevant == nil {
		entities = c.DeployedSince(since)
	} else {
		entities = c.EntitiesInOrder(slices.Sorted(maps.Keys(relevant)))
	}
	var full []graph.Ref
	var elsewhere []string
	for _, entity := range entities {
		selected, counts := c.DeploysOf(entity), map[string]int{}
		for _, deploy := range entity.Deploys() {
			switch {
			case deploy.Time.Before(since):
			case slices.Contains(selected, deploy):
				rows = append(rows, changeRowOfDeploy(entity.Ref, deploy))
				if counts[deploy.Via]++; counts[deploy.Via] == graph.MostDeploys {
					full = append(full, entity.Ref)
				}
			default:
				elsewhere = append(elsewhere, deploy.Environment)
			}
		}
	}
	c.GapIfAny("Deploys to %s are left out. The argument environment asks about one.",
		words.Some(sets.Sorted(elsewhere)))
	if len(full) > 0 {
		c.Gapf("Only the latest %d deploys of %s are kept.", graph.MostDeploys, words.Some(slices.Compact(full)))
	}
	if since.Before(c.Now.AddDate(0, 0, -graph.DeployDays)) {
		c.Gapf("Deploys older than %d days are known only while an input holds them.", graph.DeployDays)
	}
	return rows
}
