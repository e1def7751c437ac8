package load

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
)

const teams = 8

// watched is a running Watcher of a folder with a file for each team. Its tests run on synctest's clock, so they do
// not really wait.
type watched struct {
	*testing.T
	*Watcher
	folder string
}

func teamsFolder(t *testing.T) watched {
	w := watched{T: t, folder: t.TempDir()}
	for i := range teams {
		w.writeTeam(i)
	}
	return w
}

func (w watched) path(team int) string {
	return filepath.Join(w.folder, fmt.Sprint("t", team, ".yaml"))
}

func (w watched) writeTeam(team int) {
	write(w.T, w.path(team), groups(fmt.Sprint("t", team)))
}

func (w watched) remove(path string) {
	if err := os.Remove(path); err != nil {
		w.Fatal(err)
	}
}

// lock makes the folder a checkout in which git is at work.
func (w watched) lock() (unlock func()) {
	if err := os.Mkdir(filepath.Join(w.folder, ".git"), 0o700); err != nil {
		w.Fatal(err)
	}
	write(w.T, filepath.Join(w.folder, ".git", "HEAD"), "ref: refs/heads/main\n")
	lock := filepath.Join(w.folder, ".git", "index.lock")
	write(w.T, lock, "")
	return func() { w.remove(lock) }
}

func (w watched) start() watched {
	files := catalogs(w.folder)
	first, err := files.ReadFirst(w.Context())
	if err != nil {
		w.Fatal(err)
	}
	w.Watcher = NewWatcher(files, first)
	ctx, stop := context.WithCancel(w.Context())
	var running sync.WaitGroup
	running.Go(func() { w.Watcher.Run(ctx, time.Hour, func(error) {}) })
	w.Cleanup(func() { stop(); running.Wait() })
	return w
}

func (w watched) await(what string, holds func(graph.Status) bool) {
	w.Helper()
	for giveUp := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		status, _ := w.Store().Status(w.Context())
		if holds(status) {
			return
		}
		if time.Now().After(giveUp) {
			w.Fatalf("never %s: %+v", what, status)
		}
	}
}

func (w watched) awaitWhole(groups, updates int) {
	w.Helper()
	w.await("whole", func(s graph.Status) bool { return s.Outdated == "" && s.Counts.Entities["group"] == groups })
	if history, _ := w.Store().History(w.Context(), time.Time{}); len(history) != updates {
		w.Errorf("the history has %d updates, want %d: %+v", len(history), updates, history)
	}
}

func TestFilesThatChangeOneByOneArePublishedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := teamsFolder(t).start()
		for i := range teams {
			w.writeTeam(teams + i)
			time.Sleep(stillFor / 5)
		}
		w.awaitWhole(2*teams, 1)
	})
}

func TestACheckoutThatPausesIsNotPublished(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := teamsFolder(t).start()
		unlock := w.lock()
		w.remove(w.path(0))
		w.await("outdated", func(s graph.Status) bool {
			if s.Counts.Entities["group"] != teams {
				t.Fatalf("half a checkout was published: %+v", s)
			}
			return strings.Contains(s.Outdated, "index.lock")
		})
		w.writeTeam(0)
		unlock()
		w.awaitWhole(teams, 0)
	})
}

func TestAStartInsideACheckoutIsIncompleteAndLeavesNoHistory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := teamsFolder(t)
		unlock := w.lock()
		w = w.start()
		if status, _ := w.Store().Status(t.Context()); !strings.Contains(status.Outdated, "git is at work") {
			t.Errorf("the first graph passes for whole: %+v", status)
		}
		w.writeTeam(teams)
		unlock()
		w.awaitWhole(teams+1, 0)
	})
}
