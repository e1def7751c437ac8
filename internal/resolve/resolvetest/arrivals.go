package resolvetest

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// Arrivals is a naive model of a database: each source's latest input, and the
// order in which sources came to define each entity.
type Arrivals struct {
	latest map[string]resolve.Input
	queues map[string][]string
}

// NewArrivals returns a model without sources.
func NewArrivals() *Arrivals {
	return &Arrivals{latest: map[string]resolve.Input{}, queues: map[string][]string{}}
}

// Latest returns a source's input, which is empty but named if it has none.
func (a *Arrivals) Latest(source string) (input resolve.Input, exists bool) {
	input, exists = a.latest[source]
	input.Source.Name = source
	return input, exists
}

// Push replaces a source's input, but for its recent deploys.
func (a *Arrivals) Push(input resolve.Input, takeOver bool) {
	source, contests := input.Source.Name, map[string]bool{}
	input, _ = input.KeepingDeploys(a.latest[source].Records, time.Now())
	a.latest[source] = input
	for _, record := range input.Records {
		contests[contestOf(record)] = true
	}
	for contest, queue := range a.queues {
		if !contests[contest] || takeOver {
			a.queues[contest] = slices.DeleteFunc(queue, func(other string) bool { return other == source })
		}
	}
	delete(contests, "")
	for contest := range contests {
		switch queue := a.queues[contest]; {
		case takeOver:
			a.queues[contest] = slices.Insert(queue, 0, source)
		case !slices.Contains(queue, source):
			a.queues[contest] = append(queue, source)
		}
	}
}

// Remove forgets a source.
func (a *Arrivals) Remove(source string) {
	a.Push(resolve.Input{Source: graph.Source{Name: source}}, false)
	delete(a.latest, source)
}

// Inputs returns the latest inputs, whose records say who came first.
func (a *Arrivals) Inputs() []resolve.Input {
	inputs := slices.Collect(maps.Values(a.latest))
	for i := range inputs {
		inputs[i].Records = slices.Clone(inputs[i].Records)
		for j, record := range inputs[i].Records {
			if queue := a.queues[contestOf(record)]; !slices.IsSorted(queue) {
				queued := *record
				queued.Queue = slices.Clone(queue)
				inputs[i].Records[j] = &queued
			}
		}
	}
	return inputs
}

// contestOf is the same for definitions of which only one can count, and empty for other records.
func contestOf(record *resolve.Record) string {
	if record.Definition == nil || record.Definition.Joins == graph.JoinsAsReceiver ||
		graph.IsWritersSource(record.Source) {
		return ""
	}
	return fmt.Sprint(record.Key(), " ", record.Definition.Joins)
}
