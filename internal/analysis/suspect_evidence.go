package analysis

import (
	"maps"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file weighs what is known of a suspect besides the graph's shape: sizes, deploys and open incidents.

const (
	// deployWindow is how long before an alert a deploy counts.
	deployWindow = time.Hour
	// A deploy's time is its end, which may follow the first alert. One that fails ends only at its deadline.
	rolloutTime, failedRolloutTime = 2 * time.Minute, 10 * time.Minute
	// deployFactor multiplies the score, so that a deploy cannot lift a symptom over a cause that explains far more.
	deployFactor = 1.5
	// incidentWindow is how long before an alert an incident may have been opened, and still be about it.
	incidentWindow = 24 * time.Hour
)

// openStatuses are those of incidents that still go on. One with no status is taken for a past one.
var openStatuses = []string{
	"triggered", "acknowledged", "open", "active", "ongoing", "firing", "investigating", "identified", "in progress",
}

// weighSizes discounts the alerts that are far larger than the suspect's own, and all that those explain.
func (all suspects) weighSizes(alerts []Alert) {
	for _, own := range alerts {
		s, credits := all[own.Ref], map[graph.Ref]float64{}
		for _, other := range alerts {
			if other.timesAsLargeAs(own) > 1 {
				s.larger++
			}
			credit := own.accountsFor(other)
			if credit == 1 || !slices.Contains(s.Explains, other.Ref) {
				continue
			}
			s.Outweighed = append(s.Outweighed, other.Ref)
			for _, ref := range all[other.Ref].Explains {
				if known, has := credits[ref]; ref != own.Ref && (!has || credit < known) {
					credits[ref] = credit
				}
			}
		}
		// A warning may well cause a critical alert, and another alert that only it explains bears that out.
		isBorneOut := slices.ContainsFunc(s.Explains, func(ref graph.Ref) bool {
			_, isOutweighed := credits[ref]
			return ref != own.Ref && !isOutweighed
		})
		for _, ref := range s.Explains {
			if credit, has := credits[ref]; has && (credit == 0 || !isBorneOut) {
				s.discount += 1 - credit
			}
		}
		if s.discount == 0 {
			s.Outweighed = nil
		}
	}
}

// weighEvents gives the suspects their deploys and their open incidents.
func (q *Query) weighEvents(all suspects, alerts []Alert) {
	refs := slices.Sorted(maps.Keys(all))
	if len(refs) > mostInspected {
		q.Gapf("Deploys and incidents were weighed only for the likeliest %d of %d suspects.", mostInspected, len(refs))
		slices.SortStableFunc(refs, func(a, b graph.Ref) int { return compareSuspects(all[a], all[b]) })
		refs = refs[:mostInspected]
	}
	var entities map[graph.Ref]graph.Entity
	if len(q.Status.Counts.Deploys) > 0 {
		entities = q.Entities(refs...)
	}
	incidents := q.incidentsAffecting(refs, q.EveryEdge)
	for _, ref := range refs {
		s, deploys := all[ref], q.DeploysOf(entities[ref])
		if s.hasNoIncidents = len(incidents[ref]) == 0; s.hasNoIncidents && len(deploys) == 0 {
			continue
		}
		dated := sets.Filter(alerts, func(alert Alert) bool {
			return !alert.Since.IsZero() && slices.Contains(s.Explains, alert.Ref)
		})
		if at := slices.IndexFunc(deploys, func(d graph.Deploy) bool { return q.precedes(d, ref, dated) }); at >= 0 {
			s.Deploy = &deploys[at]
		}
		for _, incident := range incidents[ref] {
			if q.isOpen(incident, dated) && (s.Incident == nil || incident.Date().After(s.Incident.Date())) {
				s.Incident = &incident
			}
		}
	}
}

// precedes reports whether a deploy came shortly before the first of the alerts, or before now if none is dated.
// An alert on another entity that began long before is about something else.
func (q *Query) precedes(deploy graph.Deploy, of graph.Ref, dated []Alert) bool {
	var first time.Time
	if len(dated) == 0 {
		first = q.Now
	}
	for _, alert := range dated {
		if alert.Ref == of || deploy.Time.Sub(alert.Since) <= deployWindow {
			first = Earlier(first, alert.Since)
		}
	}
	var late time.Duration
	switch deploy.Status {
	case graph.DeployFailed:
		late = failedRolloutTime
	case graph.DeployRolledBack:
		// After the alert, it is the remedy.
	default:
		late = rolloutTime
	}
	lead := first.Sub(deploy.Time)
	return !first.IsZero() && -late <= lead && lead <= deployWindow
}

// isOpen reports whether an incident still goes on. It leaves out one that someone forgot to close.
func (q *Query) isOpen(incident graph.Entity, dated []Alert) bool {
	switch {
	case !incident.Resolved().IsZero() || !slices.Contains(openStatuses, incident.Lifecycle):
		return false
	case incident.Date().IsZero():
		return true
	case len(dated) == 0:
		return q.Now.Sub(incident.Date()) <= recentAge
	default:
		return slices.ContainsFunc(dated, func(a Alert) bool { return a.Since.Sub(incident.Date()) <= incidentWindow })
	}
}

// incidentsAffecting returns each entity's incidents. It reads edges with AllEdges or EveryEdge.
func (q *Query) incidentsAffecting(
	refs []graph.Ref, read func(graph.EdgeQuery) []graph.Edge,
) map[graph.Ref][]graph.Entity {
	if q.Status.Counts.Entities[graph.KindIncident] == 0 {
		return nil
	}
	edges := read(Into(refs, graph.Affects))
	incidents, byEntity := q.Entities(sets.NonZero(Starts(edges))...), map[graph.Ref][]graph.Entity{}
	for _, edge := range edges {
		byEntity[edge.To] = append(byEntity[edge.To], incidents[edge.From])
	}
	return byEntity
}

// RecentIncidents returns each suspect's, newest first. Their age is counted at the last alert, so that a saved
// alert keeps its answer.
func (q *Query) RecentIncidents(among []*Suspect, alerts []Alert) map[graph.Ref][]graph.Entity {
	var then time.Time
	for _, alert := range alerts {
		if alert.Since.After(then) {
			then = alert.Since
		}
	}
	if then.IsZero() || then.After(q.Now) {
		then = q.Now
	}
	among = sets.Filter(among, func(s *Suspect) bool { return !s.hasNoIncidents })
	recent := q.incidentsAffecting(sets.Map(among, func(s *Suspect) graph.Ref { return s.Ref }), q.AllEdges)
	for ref, incidents := range recent {
		recent[ref] = sets.Filter(incidents, func(incident graph.Entity) bool {
			return q.isInThePast(incident.Date()) && then.Sub(incident.Date()) <= recentAge
		})
		slices.SortStableFunc(recent[ref], func(a, b graph.Entity) int { return b.Date().Compare(a.Date()) })
	}
	return recent
}
