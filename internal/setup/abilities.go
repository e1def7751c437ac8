package setup

import (
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// exactCoverage also counts the services that have a fact through a team, a system or a document.
func exactCoverage(q *analysis.Query) (analysis.Coverage, error) {
	if err := q.UseEnvironment(""); err != nil {
		return analysis.Coverage{}, err
	}
	fleet := q.Coverage()
	components := []graph.Condition{{Attribute: "kind", Values: []string{graph.KindComponent}}}
	for fact, count := range map[graph.Fact]*int{
		graph.OwnerFact: &fleet.Owner, graph.PagerFact: &fleet.Pager, graph.RunbookFact: &fleet.Runbook,
	} {
		if !slices.Contains(fleet.AtLeast, string(fact)) {
			continue
		}
		lacking := q.Select(analysis.Selection{Where: components, Missing: []graph.Fact{fact}})
		*count = fleet.Services - len(sets.Filter(lacking, func(step graph.Step) bool { return step.IsService() }))
	}
	return fleet, q.Err()
}

// answerableQuestions sorts the usual questions by whether the graph has what they need.
func answerableQuestions(status graph.Status, fleet analysis.Coverage, hasNeeds bool) (can, cannot []string) {
	add := func(question string, able bool, extent, remedy string) {
		if able {
			can = append(can, question+extent)
		} else {
			cannot = append(cannot, question+": "+remedy)
		}
	}
	of := func(count int) string {
		if fleet.Services == 0 {
			return ""
		}
		return fmt.Sprintf(", for %d of %s", count, words.Counted(fleet.Services, "service", "services"))
	}
	relations, basis, defaults := status.Counts.Relations, analysis.BasisOf(status), ingest.DefaultKeys()
	annotate := func(key string, m keyPurpose) string {
		if !slices.Contains(basis, "catalog") {
			return "add a catalog whose entities have the annotation " + key
		}
		return "annotate entities with " + key + ", or set " + m.setting
	}
	add("What breaks if something fails", hasNeeds, "", "add dependsOn to a catalog, or add manifests or traces")
	add("Who owns it", relations[graph.OwnedBy] > 0, of(fleet.Owner),
		"add spec.owner to a catalog, or a label or tag called team")
	add("How critical it is", fleet.Tier > 0, of(fleet.Tier), annotate(defaults.Tier, tier))
	add("Which pager to ring", fleet.Pager > 0, of(fleet.Pager), annotate(defaults.PagerDuty, pager))
	add("Where its runbook is", fleet.Runbook > 0, of(fleet.Runbook), annotate(defaults.Runbook, runbook))
	add("What really calls it", relations[graph.Calls] > 0, of(fleet.Telemetry),
		"add traces or metrics as service-graph")
	add("What went wrong before", slices.Contains(basis, "incidents"), "", "add an export of incidents")
	add("What was just deployed", analysis.HasDeploys(status), "", "add deploys from Argo CD, GitHub or CDEvents")
	hasContracts := analysis.HasMessages(status.Counts) || status.Counts.APIDefinitions > 0
	add("What a change to a contract breaks", hasContracts, "", "add API entities with their definitions to a catalog")
	return can, cannot
}

// mostNeeded returns the entity that most others need directly, or "" if none needs any.
func mostNeeded(edges []graph.Edge) (most graph.Ref) {
	dependents := map[graph.Ref]int{}
	for _, edge := range edges {
		if need, isNeed := graph.DependencyOf(edge.From, edge.Relation, edge.To); isNeed {
			if dependents[need.Needed]++; dependents[need.Needed] > dependents[most] {
				most = need.Needed
			}
		}
	}
	return most
}

// firstQuestion returns the arguments of a query that has something to say.
func firstQuestion(entities []graph.Entity, needed graph.Ref) string {
	component := slices.IndexFunc(entities, func(entity graph.Entity) bool {
		return entity.Ref.Is(graph.KindComponent)
	})
	switch {
	case needed != "":
		return "blast_radius " + shellWord(string(needed))
	case component >= 0:
		return "owners " + shellWord(string(entities[component].Ref))
	case len(entities) > 0:
		return "entity " + shellWord(string(entities[0].Ref))
	default:
		return "catalog_status"
	}
}
