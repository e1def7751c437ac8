package analysis

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

const mostFixes = 5

// Coverage says how well the graph knows its services, and what would help most.
type Coverage struct {
	// Services counts the components that are not libraries, and the next fields those of them that have each fact
	// themselves.
	Services  int `json:"services"`
	Owner     int `json:"owner"`
	Tier      int `json:"tier"`
	Pager     int `json:"pager"`
	Runbook   int `json:"runbook"`
	Telemetry int `json:"telemetry"`
	LooseEnds int `json:"loose_ends"`
	// AtLeast names the figures that are lower bounds.
	AtLeast []string `json:"at_least,omitempty" share:"metadata"`
	// Fixes holds the few that would settle the most loose ends.
	Fixes []Fix `json:"fixes,omitempty"`
}

// Fix is a setting or an edit that would settle the loose ends of one name.
type Fix struct {
	Name    string `json:"name" share:"metadata"`
	Fix     string `json:"fix" share:"metadata"`
	Settles int    `json:"settles"`
}

// Coverage takes its figures from the store's counts, so its cost does not grow with the fleet.
func (q *Query) Coverage() Coverage {
	counts := q.Status.Counts
	own := counts.Fleet
	c := Coverage{
		Services: own.Services, Owner: own.Owner, Tier: own.Tier,
		Pager: own.Pager, Runbook: own.Runbook, Telemetry: own.Telemetry,
	}
	for _, figure := range []struct {
		fact graph.Fact
		// fallbacks counts what could give the fact to a service that lacks it.
		count, fallbacks int
	}{
		{graph.OwnerFact, own.Owner, counts.Relations[graph.PartOf]},
		{graph.PagerFact, own.Pager, own.SharedPagers},
		{graph.RunbookFact, own.Runbook, counts.Entities[graph.KindRunbook]},
	} {
		if figure.count < own.Services && figure.fallbacks > 0 {
			c.AtLeast = append(c.AtLeast, string(figure.fact))
		}
	}
	q.GapIfAny("The coverage of %s counts what services have themselves. More may have it through a team, "+
		"a system or a document: find_by with missing lists exactly those without.", words.Some(c.AtLeast))
	if c.Services > 0 {
		q.NoteIfNoTiers()
	}
	q.countLooseEnds(&c)
	return c
}

func (q *Query) countLooseEnds(c *Coverage) {
	holders := q.FindFirst(graph.LooseAttribute, "true", mostInspected)
	if holders.Total > len(holders.Rows) {
		c.AtLeast = append(c.AtLeast, "loose_ends", "fixes")
		q.Gapf("Loose ends and their fixes were counted on only %d of the %d entities that have some.",
			len(holders.Rows), holders.Total)
	}
	counted, settles := map[looseEndKey]bool{}, map[Fix]int{}
	for _, holder := range holders.Rows {
		for _, end := range holder.OwnLooseEnds() {
			if q.follows(end) && !counted[keyOf(end)] {
				counted[keyOf(end)] = true
				settles[Fix{Name: end.Name, Fix: end.Fix}]++
			}
		}
	}
	for fix, count := range settles {
		c.Fixes = append(c.Fixes, Fix{fix.Name, fix.Fix, count})
	}
	slices.SortFunc(c.Fixes, func(a, b Fix) int {
		return cmp.Or(b.Settles-a.Settles, cmp.Compare(a.Name, b.Name), cmp.Compare(a.Fix, b.Fix))
	})
	c.LooseEnds, c.Fixes = len(counted), sets.First(c.Fixes, mostFixes)
}
