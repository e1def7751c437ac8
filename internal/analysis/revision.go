package analysis

import (
	"cmp"
	"context"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// StatusReader is the part of a store that tells one state from the next.
type StatusReader interface {
	Status(context.Context) (graph.Status, error)
}

func isUnchanged(before, after graph.Status) bool {
	return before.Stamp == after.Stamp && before.Revision == after.Revision
}

// WriteOverlapped reports whether what was read between two statuses may mix revisions.
func WriteOverlapped(before, after graph.Status) bool {
	return before.Writing > 0 || after.Writing > 0 || !isUnchanged(before, after)
}

// ReadOnce calls read, and returns the error changed if a write overlapped it. Neo4j has no
// snapshots, so the status is compared before and after. An overlap explains any error of read.
func ReadOnce(ctx context.Context, store StatusReader, changed error, read func(graph.Status) error) error {
	before, err := store.Status(ctx)
	if err != nil {
		return err
	}
	readErr := read(before)
	after, err := store.Status(ctx)
	if err == nil && WriteOverlapped(before, after) {
		return changed
	}
	return cmp.Or(readErr, err)
}

// ReadSettled repeats read until all that it read is of one state, and returns the status that followed.
// A repeat goes to the store only for what the writes between may have touched. Once its patience is
// spent, it says so in the notes of the last read. If the caller has a recent status, passing that as
// recent saves a round trip.
func ReadSettled(
	ctx context.Context, store graph.Reader, recent *graph.Status, patience time.Duration,
	read func(graph.Reader, graph.Status) (*Notes, error),
) (*graph.Status, error) {
	began := time.Now()
	if recent == nil || recent.Writing > 0 {
		status, err := statusAfterWrites(ctx, store, patience, began.Add(patience))
		if err != nil {
			return nil, err
		}
		recent = &status
	}
	kept := &readCache{reader: store}
	reader := graph.Reader(kept)
	if isInMemory(*recent) {
		reader = store
	}
	kept.moveTo(*recent)
	for {
		before, started := kept.at, time.Now().Add(-kept.timeKept())
		notes, err := read(reader, before)
		if ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		whole := time.Since(started)
		after, statusErr := statusAfterWrites(ctx, store, patience, began.Add(2*patience))
		if statusErr != nil {
			return nil, statusErr
		}
		unchanged := isUnchanged(before, after)
		if unchanged && before.Writing+after.Writing == 0 {
			return &after, err
		}
		kept.moveTo(after)
		switch spent, next := time.Since(began), max(whole-kept.timeKept(), 0); {
		case unchanged && after.Writing >= patience:
			notes.Incompletef("A push began to commit %s ago and has not reported back, "+
				"so this answer may mix two revisions. If it died, running any push clears this.",
				words.Age(after.Writing))
		// A short repeat is worth trying for longer.
		case spent > patience && spent+2*next >= 2*patience:
			notes.Incompletef("Pushes kept changing the graph while this answer was read, " +
				"so it may mix revisions. Ask again.")
		default:
			continue
		}
		return &after, err
	}
}

// statusAfterWrites waits for a commit to end. One that is older than the patience has died, so waiting is no use.
func statusAfterWrites(
	ctx context.Context, store StatusReader, patience time.Duration, giveUp time.Time,
) (graph.Status, error) {
	for pause := 2 * time.Millisecond; ; pause = min(2*pause, 40*time.Millisecond) {
		status, err := store.Status(ctx)
		if err != nil || status.Writing == 0 || status.Writing >= patience || !time.Now().Before(giveUp) {
			return status, err
		}
		time.Sleep(pause)
	}
}
