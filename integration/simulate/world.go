package main

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/internal/company"
)

// This file is the truth. It uses the generated company, and nothing else of ccg.

const (
	// leastFailed keeps out the faults that are too small to need triage.
	leastFailed = 3
	mostAlerts  = 50
	mostHealthy = 10
)

// noise is how far the catalog and the alerts are from the truth.
type noise struct {
	name string
	// hidden is the share of dependencies that neither the catalog nor the telemetry has,
	// absorbed the chance that a dependent survives, and lost that a failed entity stays silent.
	// partial is the share of faults that spare half of their direct dependents besides.
	hidden, absorbed, lost, partial float64
	spurious                        int
}

// world is a company as it is, and as it is known.
type world struct {
	noise
	random *rand.Rand
	known  *company.Company
	// running holds the components and resources, which can fail and alert.
	running []string
	system  map[string]string
	// needers leads from what runs to all that truly needs it, directly or by its API.
	needers map[string][]string
	// clock is when the last outage began, and deploys holds those up to then.
	clock   time.Time
	deploys []deploy
}

func newWorld(entities int, seed uint64, level noise) *world {
	truth := company.Generate(company.Options{Entities: entities, Seed: seed})
	w := &world{noise: level, random: rand.New(rand.NewPCG(seed, 1))}
	w.system, w.needers = map[string]string{}, map[string][]string{}
	w.clock = time.Now().Add(-(faults + 1) * apart)
	provider := map[string]string{}
	for _, e := range truth.Entities {
		if e.Kind() == "component" || e.Kind() == "resource" {
			w.running, w.system[e.Ref] = append(w.running, e.Ref), e.Parent
		}
		for _, api := range e.ProvidesAPIs {
			provider[api] = e.Ref
		}
	}
	// A dependency is hidden whole: its declaration, by name or by API, and its calls.
	hidden := map[[2]string]bool{}
	pair := func(from, to string) [2]string { return [2]string{from, cmp.Or(provider[to], to)} }
	for edge := range truth.Edges() {
		key := pair(edge.From, edge.To)
		if _, drawn := hidden[key]; !drawn && edge.Relation != "providesApi" {
			hidden[key], w.needers[key[1]] = w.chance(w.hidden), append(w.needers[key[1]], edge.From)
		}
	}
	w.known = &company.Company{Entities: slices.Clone(truth.Entities), Incidents: truth.Incidents}
	w.known.Calls = without(truth.Calls, func(call company.Call) bool { return hidden[pair(call.From, call.To)] })
	for i := range w.known.Entities {
		e := &w.known.Entities[i]
		isHidden := func(to string) bool { return hidden[pair(e.Ref, to)] }
		e.DependsOn, e.ConsumesAPIs = without(e.DependsOn, isHidden), without(e.ConsumesAPIs, isHidden)
	}
	return w
}

func without[T any](items []T, unwanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), unwanted)
}

func (w *world) chance(probability float64) bool {
	return w.random.Float64() < probability
}

// some draws up to count of the refs, in a random order.
func (w *world) some(refs []string, count int) []string {
	refs = slices.Clone(refs)
	w.random.Shuffle(len(refs), func(i, j int) { refs[i], refs[j] = refs[j], refs[i] })
	return refs[:min(len(refs), count)]
}

// outage is one fault, and what the person on call sees of it.
type outage struct {
	cause           string
	alerts, healthy []string
	// raw holds the alerts with their severities and times.
	raw []any
}

// inject draws faults until one is large enough and raises several alerts.
func (w *world) inject() outage {
	for {
		failed, severity := w.spread(w.running[w.random.IntN(len(w.running))])
		alerts := without(failed, func(string) bool { return w.chance(w.lost) })
		if len(failed) < leastFailed || len(alerts) < 2 {
			continue
		}
		well := without(w.running, func(ref string) bool { return slices.Contains(failed, ref) })
		alerts = w.some(append(alerts, w.some(well, w.spurious)...), mostAlerts)
		o := outage{cause: failed[0], alerts: alerts, healthy: w.lookingFine(well, alerts)}
		w.clock = w.clock.Add(apart)
		w.deployBefore(w.clock, o.cause)
		for _, ref := range alerts {
			level, hasFailed := severity[ref]
			if !hasFailed {
				level = w.random.IntN(len(severities))
			}
			o.raw = append(o.raw, w.firing(ref, level, w.clock))
		}
		return o
	}
}

// lookingFine draws what someone would check and find working: the callers of what alerts, then its neighbours.
func (w *world) lookingFine(well, alerts []string) []string {
	var callers, neighbours []string
	for _, ref := range well {
		switch {
		case slices.Contains(alerts, ref):
		case slices.ContainsFunc(alerts, func(alert string) bool { return slices.Contains(w.needers[alert], ref) }):
			callers = append(callers, ref)
		case slices.ContainsFunc(alerts, func(alert string) bool { return w.system[alert] == w.system[ref] }):
			neighbours = append(neighbours, ref)
		}
	}
	callers = w.some(callers, mostHealthy)
	return append(callers, w.some(neighbours, mostHealthy-len(callers))...)
}

// spread returns the cause, and then all that fails with it. A cause is a warning or critical.
func (w *world) spread(cause string) (failed []string, severity map[string]int) {
	failed, severity = []string{cause}, map[string]int{cause: 1 + w.random.IntN(2)}
	isPartial := w.chance(w.partial)
	for i := 0; i < len(failed); i++ {
		for _, needer := range w.needers[failed[i]] {
			isSpared := w.chance(w.absorbed) || isPartial && i == 0 && w.chance(0.5)
			if !slices.Contains(failed, needer) && !isSpared {
				failed, severity[needer] = append(failed, needer), w.severityAfter(severity[failed[i]])
			}
		}
	}
	return failed, severity
}

// byDependents ranks the alerts by how much needs them, over any number of known edges.
func (w *world) byDependents(alerts []string) []string {
	dependents := map[string]int{}
	for _, alert := range alerts {
		dependents[alert] = len(w.known.Dependents(alert, len(w.known.Entities)))
	}
	mostFirst := func(a, b string) int { return cmp.Or(dependents[b]-dependents[a], strings.Compare(a, b)) }
	return slices.SortedFunc(slices.Values(alerts), mostFirst)
}
