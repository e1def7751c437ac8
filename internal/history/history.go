// Package history words what an update changed, and bounds the log of updates.
package history

import (
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
)

const (
	// MaxPerUpdate is the most changes that one push or reload logs. Calls get the room that the
	// rest leaves, and those of an earlier transaction take none from it.
	MaxPerUpdate = 1000
	// MaxWeight bounds each of the log's two parts, of which the oldest updates go first. Observed
	// calls come and go all day, so they have a part of their own and push out nothing else.
	MaxWeight = 50_000
)

// Weight is an update's share of MaxWeight.
func Weight(update graph.Update) int {
	return 1 + len(update.Changes)
}

// Split returns an update's share of each part of the log.
func Split(update graph.Update) (rest, calls graph.Update) {
	rest, calls = update, update
	rest.Changes, rest.Dropped, rest.DroppedCalls = nil, update.Dropped-update.DroppedCalls, 0
	calls.Changes, calls.Dropped = nil, update.DroppedCalls
	for _, change := range update.Changes {
		if change.Relation == graph.Calls {
			calls.Changes = append(calls.Changes, change)
		} else {
			rest.Changes = append(rest.Changes, change)
		}
	}
	return rest, calls
}

// Join undoes Split, in a list where the calls of an update follow its rest.
func Join(parts []graph.Update) (updates []graph.Update) {
	for _, part := range parts {
		last := len(updates) - 1
		isOfSamePush := last >= 0 && updates[last].Time.Equal(part.Time) && updates[last].Source == part.Source
		if rest, _ := Split(part); !isOfSamePush || !IsEmpty(rest) {
			updates = append(updates, part)
			continue
		}
		updates[last].Changes = slices.Concat(updates[last].Changes, part.Changes)
		updates[last].Dropped += part.Dropped
		updates[last].DroppedCalls += part.DroppedCalls
	}
	return updates
}

// IsEmpty reports whether there is nothing to log.
func IsEmpty(update graph.Update) bool {
	return len(update.Changes)+update.Dropped == 0
}

// Bounded returns what the log keeps of updates, which are newest first, and notes in the status how far it reaches.
func Bounded(updates []graph.Update, status *graph.Status) []graph.Update {
	var kept []graph.Update
	var restWeight, callsWeight int
	keep := func(part graph.Update, weight *int, from *time.Time) {
		if IsEmpty(part) {
			return
		}
		if *weight += Weight(part); *weight <= MaxWeight {
			kept = append(kept, part)
		} else if !part.Time.Before(*from) {
			*from = part.Time.Add(time.Millisecond)
		}
	}
	for _, update := range updates {
		rest, calls := Split(update)
		keep(rest, &restWeight, &status.HistoryFrom)
		keep(calls, &callsWeight, &status.CallHistoryFrom)
	}
	return Join(kept)
}
