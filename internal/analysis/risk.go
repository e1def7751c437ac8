package analysis

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
	"github.com/catalog-context-graph/ccg/internal/words"
)

const (
	// recentDays is how long an incident counts as recent.
	recentDays = 90
	recentAge  = recentDays * 24 * time.Hour

	runbookPoints = 4
)

// Factor is one part of a risk score.
type Factor struct {
	Name   string `json:"name" share:"metadata"`
	Points int    `json:"points"`
	Why    string `json:"why" share:"metadata"`
}

func tierFactor(steps []graph.Step) Factor {
	worst := slices.MinFunc(steps, func(a, b graph.Step) int { return CompareTiers(a.Tier, b.Tier) })
	if worst.Tier == nil {
		return Factor{"tiers_reached", 0, "Neither it nor anything that it affects has a tier."}
	}
	why := fmt.Sprintf("The most critical tier at stake is %d, that of %s.", *worst.Tier, worst.Ref)
	return Factor{"tiers_reached", 10 * min(max(3-*worst.Tier, 0), 2), why}
}

func productionFactor(lifecycle string) Factor {
	switch strings.ToLower(lifecycle) {
	case "production", "prod", "active":
		return Factor{"production", 10, "It is in production."}
	case "", "unknown":
		return Factor{"production", 5, "Its lifecycle is unknown, so it may be in production."}
	default:
		return Factor{"production", 0, fmt.Sprintf("Its lifecycle is %.60q.", lifecycle)}
	}
}

func missingFactor(what string, known bool, points int) Factor {
	if !known {
		return Factor{"missing_" + what, points, "It has no " + what + "."}
	}
	return Factor{"missing_" + what, 0, "Its " + what + " is known."}
}

var statefulWords = strings.Fields(`database db datastore store storage bucket s3 volume disk table index cache queue
	topic stream broker warehouse sql postgres postgresql mysql mongodb dynamodb cassandra redis kafka rabbitmq
	elasticsearch rds`)

func holdsState(entity graph.Entity) bool {
	return entity.Ref.Is(graph.KindResource) && shareAny(terms.Split(entity.Type), statefulWords)
}

func (q *Query) stateFactor(subject Scope) Factor {
	if holdsState(subject.Entity) {
		return Factor{"state", 10, "It holds state, which a rollback does not restore."}
	}
	near := append(subject.Refs(), Ends(q.edgesToScore(OutOf(subject.Refs(), graph.DependsOn)))...)
	resources := q.EntitiesInOrder(sets.Sorted(ofKinds(near, graph.KindResource)))
	if stateful := sets.Filter(resources, holdsState); len(stateful) > 0 {
		return Factor{"state", 5, "It works directly on the state in " + words.Some(RefsOf(stateful)) + "."}
	}
	return Factor{"state", 0, "It is not known to hold state."}
}

func (q *Query) undeclaredFactor(subject Scope) Factor {
	const name = "undeclared_calls"
	switch {
	case subject.Ref.IsMessage():
		return Factor{name, 0, "A message makes no calls; assess_impact names its undeclared consumers."}
	case !q.HasTelemetry():
		return Factor{name, 0, "Unknown, as no telemetry is loaded."}
	case subject.Telemetry == nil && !StandsForParts(subject.Ref):
		return Factor{name, 0, "Unknown, as it does not appear in the telemetry."}
	}
	undeclared, outside := q.Drift(subject.Refs(), graph.Page{Limit: 2}).Undeclared, q.callsOutsideCatalog(subject)
	total := undeclared.Total + len(outside)
	if total == 0 {
		return Factor{name, 0, "No undeclared call to or from it was observed."}
	}
	calls := append(sets.Map(undeclared.Rows, Arrow), outside...)
	return Factor{name, min(5*total, 10), "The catalog does not declare " + words.SomeOf(calls, total) + "."}
}

// callsOutsideCatalog returns the observed calls whose other end matches no entity, and so make no edge.
func (q *Query) callsOutsideCatalog(subject Scope) (calls []string) {
	for _, entity := range q.EntitiesInOrder(sets.First(subject.WithUnknownServices(), mostInspected)) {
		for _, caller := range UnknownServices(entity, graph.Dependents) {
			calls = append(calls, Arrow(graph.Pair{From: graph.Ref(caller), To: entity.Ref}))
		}
		for _, callee := range UnknownServices(entity, graph.Dependencies) {
			calls = append(calls, Arrow(graph.Pair{From: entity.Ref, To: graph.Ref(callee)}))
		}
	}
	return calls
}

func (q *Query) incidentFactor(subject Scope) Factor {
	const name = "recent_incidents"
	if q.Status.Counts.Entities[graph.KindIncident] == 0 {
		return Factor{name, 0, "Unknown, as no incidents are loaded."}
	}
	var recent, undated []graph.Ref
	edges := q.edgesToScore(Into(subject.Refs(), graph.Affects))
	for _, incident := range q.EntitiesInOrder(slices.Compact(Starts(edges))) {
		if !q.isInThePast(incident.Date()) {
			undated = append(undated, incident.Ref)
		} else if q.Now.Sub(incident.Date()) <= recentAge {
			recent = append(recent, incident.Ref)
		}
	}
	q.GapIfAny("Not counted, for want of a date in the past: %s.", words.Some(undated))
	if len(recent) == 0 {
		return Factor{name, 0, fmt.Sprintf("No incident affected it in the last %d days.", recentDays)}
	}
	why := fmt.Sprintf("In the last %d days it was affected by %s.", recentDays, words.Some(recent))
	return Factor{name, min(5*len(recent), 15), why}
}

// isInThePast allows a day for a time written without its zone.
func (q *Query) isInThePast(date time.Time) bool {
	return !date.IsZero() && !date.After(q.Now.Add(24*time.Hour))
}

func (q *Query) edgesToScore(query graph.EdgeQuery) []graph.Edge {
	edges := q.Edges(query, graph.Page{Limit: mostInspected})
	if edges.Total > mostInspected {
		q.Incompletef("Only %d of its %d %s edges were inspected, so the score is a lower bound.", mostInspected,
			edges.Total, query.Relations[0])
	}
	return edges.Rows
}

// factorsOfTeam goes by a team's services, as the team itself has no lifecycle and does not run.
func (q *Query) factorsOfTeam(parts []graph.Step) (production, runbook Factor) {
	services := sets.Filter(parts, func(part graph.Step) bool { return part.IsService() })
	production = Factor{"production", 0, "None of its services is in production."}
	for _, service := range services {
		if own := productionFactor(service.Lifecycle); own.Points > production.Points {
			production.Points, production.Why = own.Points, fmt.Sprintf("It owns %s. %s", service.Ref, own.Why)
		}
	}
	runbook = Factor{"missing_runbook", 0, "None of its services is without a runbook."}
	bare := q.Select(Selection{Among: [][]graph.Ref{RefsOfSteps(services)}, Missing: []graph.Fact{graph.RunbookFact}})
	if len(bare) > 0 {
		runbook.Points, runbook.Why = runbookPoints, "There is no runbook for "+words.Some(RefsOfSteps(bare))+"."
	}
	return production, runbook
}

// RiskFactors weighs a change to an entity, given the walk to its dependents. The heaviest comes first.
func (q *Query) RiskFactors(subject Scope, walk graph.Walk) []Factor {
	state, undeclared, incidents := q.stateFactor(subject), q.undeclaredFactor(subject), q.incidentFactor(subject)
	production := productionFactor(subject.Lifecycle)
	runbook := missingFactor("runbook", q.RunbooksOf(subject.Entity)[subject.Ref].Exist(), runbookPoints)
	if subject.Ref.IsMessage() {
		runbook = Factor{"missing_runbook", 0, "A message does not run, so it needs no runbook."}
		q.Gapf("check_change judges a proposed schema for %s.", subject.Ref)
	} else if subject.Ref.Is(graph.KindGroup) {
		production, runbook = q.factorsOfTeam(subject.Parts)
	}
	reached := len(walk.Steps)
	factors := []Factor{
		{"reach", min(5*bits.Len(uint(reached)), 25), "A failure reaches " + words.Entities(reached) + "."},
		tierFactor(append(subject.steps(), walk.Steps...)), production, state, undeclared, incidents,
		missingFactor("owner", subject.Owner != "" || IsPeople(subject.Ref), 6), runbook,
	}
	q.NoteIfNoTiers()
	slices.SortStableFunc(factors, func(a, b Factor) int { return b.Points - a.Points })
	return factors
}
