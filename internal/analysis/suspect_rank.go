package analysis

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Suspect is an entity whose failure would reach at least one alert.
type Suspect struct {
	graph.Step
	// Explains is in the order of the alerts.
	Explains []graph.Ref
	// Hard counts those that it would take down, and hops sums the lengths of its chains.
	Hard, hops int
	// Chain is the longest, from the suspect to an alert.
	Chain []graph.Ref
	// Spared holds the healthy entities that its failure would take down, and Crossed the others on its chains.
	Spared, Crossed []graph.Ref
	// Rivals counts the other alerting entities that explain it.
	Rivals int
	// Suppliers holds what stands behind an API or a message.
	Suppliers []graph.Ref
	Group     int

	IsAlerting bool
	// isNextToAlert is true when an alert cannot do without it, directly or through an API.
	isNextToAlert bool
	// Deploy is nil unless one came shortly before the first alert that it explains, and Incident unless one is open.
	Deploy   *graph.Deploy
	Incident *graph.Entity
	// hasNoIncidents is true once that was read, and saves reading it again.
	hasNoIncidents bool
	// Outweighed holds the alerts in Explains that are far larger than its own.
	Outweighed []graph.Ref
	// discount is what those take off its score, and larger counts all alerts that exceed its own.
	discount float64
	larger   int
	// Rank counts from 1 in its list. Suspects that nothing separates share one, and are Tied.
	Rank int
	Tied bool
}

// Against returns the healthy entities that speak against the suspect.
func (s *Suspect) Against() []graph.Ref {
	return sets.NonZero(slices.Concat(s.Spared, s.Crossed))
}

// countAgainst counts the healthy entities against a silent suspect. One that alerts is at fault whatever they say.
func (s *Suspect) countAgainst() int {
	if s.IsAlerting {
		return 0
	}
	return len(s.Spared) + len(s.Crossed)
}

// Score counts the alerts that the suspect explains, weighed by their sizes and by its deploy.
func (s *Suspect) Score() float64 {
	score := float64(len(s.Explains)) - s.discount
	if s.Incident != nil && !s.IsAlerting {
		// The incident is its own alert.
		score++
	}
	// Much is deployed in any hour, so a deploy with no sign of trouble only settles a tie.
	// So does one of an entity whose alert another's explains.
	if s.Deploy != nil && s.Rivals == 0 && (s.IsAlerting || s.Incident != nil) {
		score *= deployFactor
	}
	return score
}

// compareSuspects puts the likelier first, and returns zero for a tie. Faults are often partial, so
// a healthy caller proves little: it only breaks a tie between silent suspects.
func compareSuspects(a, b *Suspect) int {
	return cmp.Or(
		cmp.Compare(b.Score(), a.Score()), trueFirst(a.Deploy != nil, b.Deploy != nil),
		trueFirst(a.IsAlerting, b.IsAlerting), cmp.Compare(a.larger, b.larger), cmp.Compare(b.Hard, a.Hard),
		cmp.Compare(a.Rivals, b.Rivals), trueFirst(a.Incident != nil, b.Incident != nil),
		cmp.Compare(a.hops, b.hops), cmp.Compare(a.countAgainst(), b.countAgainst()),
	)
}

// rank sorts suspects that are in the order of their references, and marks the ties.
func rank(list []*Suspect) {
	slices.SortStableFunc(list, compareSuspects)
	for i, s := range list {
		s.Rank = i + 1
		if i > 0 && compareSuspects(list[i-1], s) == 0 {
			s.Rank, s.Tied, list[i-1].Tied = list[i-1].Rank, true, true
		}
	}
}

// Ranking is what triage found. Both lists of suspects are ranked.
type Ranking struct {
	// Alerts holds each alerting entity once.
	Alerts []graph.Ref
	// Suspects holds what alerts, has an open incident, or is next to an alert and was just deployed.
	// Shared holds the rest of what several alerts need, or was just deployed.
	Suspects, Shared []*Suspect
	Groups           [][]graph.Ref
}

// formGroups joins the alerts that one suspect explains, unless it is silent and
// has evidence against it. Groups are numbered by their best suspects.
func (r *Ranking) formGroups() {
	label := map[graph.Ref]graph.Ref{}
	for _, alert := range r.Alerts {
		label[alert] = alert
	}
	for i, s := range slices.Concat(r.Suspects, r.Shared) {
		if i >= len(r.Suspects) && len(s.Against()) > 0 {
			continue
		}
		for _, other := range s.Explains[1:] {
			if from, to := label[other], label[s.Explains[0]]; from != to {
				for _, alert := range r.Alerts {
					if label[alert] == from {
						label[alert] = to
					}
				}
			}
		}
	}
	numbers := map[graph.Ref]int{}
	for _, s := range r.Suspects {
		group := label[s.Explains[0]]
		if numbers[group] == 0 {
			r.Groups = append(r.Groups, nil)
			numbers[group] = len(r.Groups)
		}
		s.Group = numbers[group]
		if s.IsAlerting {
			r.Groups[s.Group-1] = append(r.Groups[s.Group-1], s.Ref)
		}
	}
	for _, s := range r.Shared {
		s.Group = len(r.Groups)
		for _, alert := range s.Explains {
			s.Group = min(s.Group, numbers[label[alert]])
		}
	}
}
