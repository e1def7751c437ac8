package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/retry"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

// pollEvery is the shortest pause between two looks at the files.
const pollEvery = 200 * time.Millisecond

// Watcher holds the latest good graph of some files, read while they were not changing.
type Watcher struct {
	files Files
	store atomic.Pointer[memory.Store]
	// served is the reading behind the store.
	served atomic.Pointer[Reading]
	// latest is the last reading, good or not. lost counts, by file, the lost documents of the last good one.
	latest *Reading
	lost   map[string]int
}

// NewWatcher starts from a successful reading of the files.
func NewWatcher(files Files, first *Reading) *Watcher {
	files.Memo = first.files.Memo
	w := &Watcher{files: files, latest: first}
	w.lost, _ = first.lostSince(nil)
	store := memory.New(first.Inputs...)
	if first.unsettled != "" {
		store = store.Outdated(first.unsettled)
	}
	w.store.Store(store)
	w.served.Store(first)
	return w
}

// Store returns the current graph.
func (w *Watcher) Store() *memory.Store {
	return w.store.Load()
}

// WorkingTree is that of the reading behind the current graph.
func (w *Watcher) WorkingTree(ctx context.Context) (commit string, dirty, changed bool) {
	return w.served.Load().WorkingTree(ctx)
}

// Run reloads after each change of a file, and at the interval if a server is
// among the inputs, until the context is done. It reports how each reload went.
func (w *Watcher) Run(ctx context.Context, interval time.Duration, report func(error)) {
	for pause, readAt := pollEvery, time.Now(); retry.Sleep(ctx, pause) == nil; {
		began := time.Now()
		changed := w.latest.unsettled != "" || w.latest.Changed()
		pause = pauseAfter(began)
		if due := w.files.Live() && time.Since(readAt) >= interval; !changed && !due {
			continue
		}
		if err := w.reload(ctx); ctx.Err() == nil {
			report(err)
		}
		readAt = time.Now()
	}
}

func (w *Watcher) reload(ctx context.Context) error {
	// A copy may keep old modification times, so only the time since reading counts.
	sinceReading := func(*Reading) time.Time { return time.Now() }
	reading, err := w.files.readStill(ctx, w.latest.ingested.GitOperation(), sinceReading, func(why string) bool {
		w.store.Store(w.Store().Outdated(why))
		return true
	})
	w.latest = reading
	// The served graph stays if the new one would lose more, unless it was itself read from changing files.
	lost, newLoss := reading.lostSince(w.lost)
	isWhole := w.served.Load().unsettled == ""
	if isWhole {
		err = cmp.Or(err, newLoss)
	}
	if err != nil {
		w.store.Store(w.Store().Outdated(fmt.Sprintf("%.300s", err)))
		reading.Inputs = nil
		return err
	}
	w.lost = lost
	if isWhole {
		w.store.Store(w.Store().Reloaded(reading.Inputs...))
	} else {
		// The history starts anew, as a difference from a mix of two states would mislead.
		w.store.Store(memory.New(reading.Inputs...))
	}
	reading.Inputs = nil // The store may hold equal records in their place.
	w.served.Store(reading)
	return nil
}

// lostSince counts the lost documents by file, and returns the first that exceeds the earlier counts as an error.
func (r *Reading) lostSince(earlier map[string]int) (lost map[string]int, first error) {
	lost = map[string]int{}
	for _, finding := range sets.Filter(r.Findings(), func(f graph.Finding) bool { return f.Effect == graph.Lost }) {
		lost[finding.File]++
		if first == nil && lost[finding.File] > earlier[finding.File] {
			first = errors.New(finding.String())
		}
	}
	return lost, first
}
