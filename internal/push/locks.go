package push

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/internal/retry"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var errLocked = errors.New("another open transaction holds a lock")

// lockPatience is how long a push waits for a lock that someone else holds.
func (l *lease) lockPatience() time.Duration {
	return 2 * l.term
}

// watchingLocks runs the statements of the holder's transaction. If one waits too long for a lock, it ends
// the transaction and returns errLocked. It does so much sooner while other pushes wait for the lease.
func (l *lease) watchingLocks(ctx context.Context, work func() error) error {
	var locked error
	var watcher sync.WaitGroup
	watching, stop := context.WithCancel(ctx)
	watcher.Go(func() { locked = l.endWhenBlocked(watching) })
	err := work()
	stop()
	watcher.Wait()
	if locked != nil {
		return locked
	}
	return err
}

func (l *lease) endWhenBlocked(ctx context.Context) error {
	pause, holder := l.term/24, cypher.Parameters{"holder": l.holder}
	for moving := time.Now(); retry.Sleep(ctx, pause) == nil; {
		// The work reports any failure, as its own statements fail too.
		wait, _ := l.store.db.Write(ctx, cypher.Named("lease_blocked"), holder)
		if wait == nil {
			moving = time.Now()
			continue
		}
		seen, _ := (&ticket{lease: l}).peek(ctx)
		if waited := time.Since(moving); waited > l.lockPatience() || waited > 2*pause && seen.waiting > 0 {
			locked := l.describeLock(ctx, wait)
			if _, err := l.store.db.Write(ctx, cypher.Named("lease_evict"), holder); err == nil || ctx.Err() != nil {
				return locked
			}
		}
	}
	return nil
}

func (l *lease) describeLock(ctx context.Context, wait []any) error {
	what := "a node or edge"
	if strings.HasPrefix(shape.Text(wait[1]), "NODE") {
		row, _ := l.store.db.Write(ctx, cypher.Named("locked_refs"), cypher.Parameters{"ids": wait[2]})
		if row != nil && len(shape.List(row[0])) > 0 {
			what = words.Some(shape.Texts[string](row[0]))
		}
	}
	return fmt.Errorf("%w on %s, which this push must write (%s); commit or close it, or end it with "+
		"TERMINATE TRANSACTION, and push again", errLocked, what, shape.Text(wait[0]))
}
