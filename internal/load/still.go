package load

import (
	"context"
	"path"
	"time"

	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/retry"
)

// How long the files must stay as they were read before the reading counts as whole.
const (
	stillFor = 500 * time.Millisecond
	// A merge or a rebase pauses between its steps, but may also have stopped for its user.
	stillBetweenSteps = 5 * time.Second
	// Git may wait long for a download in the middle of a checkout, but a crash leaves its lock behind.
	stillUnderLock = time.Minute
)

// patience is how long answers may lag behind changing files without saying so.
const patience = 3 * time.Second

// ReadFirst is Read for a Watcher to start from. It waits a little for files that are
// changing, and then gives a reading that the Watcher serves as incomplete.
func (f Files) ReadFirst(ctx context.Context) (*Reading, error) {
	f.Memo = &ingest.Memo{}
	lastChange := func(reading *Reading) time.Time {
		if modified := reading.ingested.Modified(); modified.Before(time.Now()) {
			return modified
		}
		return time.Now()
	}
	return f.readStill(ctx, "", lastChange, func(string) bool { return false })
}

// readStill reads again and again, until the files have not changed for a while after lastChange. The operation is
// what git was doing when reading began, if anything. Once patience runs out, it asks keepWaiting whether to go on.
// If not, it returns the reading as unsettled.
func (f Files) readStill(
	ctx context.Context, operation string, lastChange func(*Reading) time.Time, keepWaiting func(why string) bool,
) (*Reading, error) {
	began := time.Now()
	reading, err := f.Read(ctx)
	since := lastChange(reading)
	for pause := stillFor - time.Since(since); retry.Sleep(ctx, pause) == nil; {
		// Git is checked before the files: if it has finished and they are unchanged, the reading is its result.
		looked, before := time.Now(), operation
		operation = reading.ingested.GitOperation()
		// A reading that was made during a git operation has an outdated commit once that ends.
		changed := reading.Changed() || before != "" && operation == ""
		if !changed && time.Since(since) >= stillnessDuring(operation) {
			return reading, err
		}
		pause = pauseAfter(looked)
		why := "the files are still changing"
		if operation != "" {
			why = "git is at work on the files, as " + operation + " shows"
		}
		if time.Since(began) >= patience && !keepWaiting(why) {
			reading.unsettled = why
			return reading, err
		}
		if changed {
			reading.Inputs = nil // A large catalog should not be held twice.
			reading, err = f.Read(ctx)
			since = lastChange(reading)
			pause = stillFor - time.Since(since)
		}
	}
	return reading, ctx.Err()
}

func stillnessDuring(operation string) time.Duration {
	switch {
	case operation == "":
		return stillFor
	case path.Base(operation) == "index.lock":
		return stillUnderLock
	default:
		return stillBetweenSteps
	}
}

// pauseAfter keeps the watching of very many files to a twentieth of a core.
func pauseAfter(lookBegan time.Time) time.Duration {
	return max(pollEvery, 20*time.Since(lookBegan))
}
