package push

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"errors"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/retry"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

const (
	defaultTerm = 12 * time.Second
	// A lease is renewed this many times in its term.
	renewalsPerTerm = 6
	// leaseLockTimeout bounds taking and releasing a lease, whose lock a stalled push may hold.
	leaseLockTimeout = 2 * time.Second
	// writeRetryTime is how long a write is retried after temporary failures.
	// It covers a cluster's change of leader.
	writeRetryTime = 10 * time.Second
	// turnsAfterOutages bounds how often one push takes the lease again.
	turnsAfterOutages = 3
)

var errLeaseLost = errors.New("this push stalled for so long that it lost its turn, " +
	"and wrote nothing after that; run it again")

// lease is the right to write, which one process has at a time.
type lease struct {
	store  *Database
	holder string
	source string
	turn   Turn
	term   time.Duration
	// renewing keeps heartbeats out of a commit. A heartbeat that waited for the commit's
	// lock would revive the lease just when another push evicted the stalled commit.
	renewing sync.Mutex
	// committing keeps the holder's own reads out of its commits, as a read can see half a commit.
	committing sync.Mutex
}

// write runs a statement in a write transaction of its own, and retries after temporary failures.
func (s *Database) write(ctx context.Context, name string, given cypher.Parameters) ([]any, error) {
	return retry.Do(ctx, writeRetryTime, func() ([]any, error) { return s.db.Write(ctx, cypher.Named(name), given) })
}

// writeBriefly is write for a statement whose lock a stalled push may hold.
func (s *Database) writeBriefly(ctx context.Context, name string, given cypher.Parameters) ([]any, error) {
	ctx, cancel := context.WithTimeout(ctx, leaseLockTimeout)
	defer cancel()
	return s.write(ctx, name, given)
}

// Turn says how to wait for other pushes.
type Turn struct {
	// Patience is the longest wait.
	Patience time.Duration
	// Term is how long the lease lasts after its last heartbeat, and zero for the default. Tests shorten it.
	Term time.Duration
	// Waiting, unless nil, is told which source holds the lease meanwhile.
	Waiting func(source string)

	// ownSourceOnly is true for work that writes one source. It may run between the transactions of another's push.
	ownSourceOnly bool
}

// WithoutPushes runs work while no push can write. It fails if the lease
// was lost before work was done.
func (s *Database) WithoutPushes(ctx context.Context, turn Turn, work func(context.Context) error) error {
	return s.withLease(ctx, "(export)", turn, func(ctx context.Context, held *lease) error {
		if err := work(ctx); err != nil {
			return err
		}
		return held.renew(ctx)
	})
}

// withLeaseDespiteOutages is withLease for work that is safe to start again. No one can renew
// a lease while the database is down, so one that expired then is no sign of a stalled push.
func (s *Database) withLeaseDespiteOutages(ctx context.Context, source string, turn Turn, work leasedWork) error {
	for again := 0; ; again++ {
		outages := s.db.Outages()
		err := s.withLease(ctx, source, turn, work)
		if !errors.Is(err, errLeaseLost) || s.db.Outages() == outages || again == turnsAfterOutages {
			return err
		}
	}
}

type leasedWork func(context.Context, *lease) error

// withLease waits for the lease and runs work, which it cancels if the lease is lost.
func (s *Database) withLease(ctx context.Context, source string, turn Turn, work leasedWork) error {
	held := &lease{store: s, holder: cryptorand.Text(), source: source, turn: turn}
	held.term = cmp.Or(turn.Term, defaultTerm)
	if err := (&ticket{lease: held}).acquire(ctx, turn.Patience); err != nil {
		return err
	}
	working, stop := context.WithCancelCause(ctx)
	var beating sync.WaitGroup
	beating.Go(func() {
		for retry.Sleep(working, held.term/renewalsPerTerm) == nil {
			// The work reports any other failure, as its own statements fail too.
			if err := held.heartbeat(working); errors.Is(err, errLeaseLost) {
				stop(err)
			}
		}
	})
	err := work(working, held)
	stop(nil)
	beating.Wait()

	// A lease that cannot be released expires by itself.
	_, _ = s.writeBriefly(context.WithoutCancel(ctx), "lease_release", cypher.Parameters{"holder": held.holder})
	return err
}

func (l *lease) heartbeat(ctx context.Context) error {
	l.renewing.Lock()
	defer l.renewing.Unlock()
	ctx, cancel := context.WithTimeout(ctx, l.term/2)
	defer cancel()
	return stillHeld(l.store.db.Write(ctx, cypher.Named("lease_renew"), l.renewal()))
}

// take tries once to take the lease. Another push may have come first and stalled with
// the lease's lock. Then take gives up soon, so that the caller can evict that push.
func (l *lease) take(ctx context.Context) (bool, error) {
	row, err := l.store.writeBriefly(ctx, "lease_acquire", cypher.Parameters{
		"holder": l.holder, "source": l.source, "local": l.turn.ownSourceOnly,
		"millis": l.term.Milliseconds(), "stamp": newStamp(),
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return false, ctx.Err()
	}
	return row != nil, err
}

// commit runs work as one transaction that only the lease's holder can commit.
//
// Neo4j has no snapshots: a reader can see part of a commit. So the lease's stamp is
// a seqlock. It is changed and marked as writing before the commit, and changed again
// after it, each in a transaction of its own. A reader that sees the same unmarked
// stamp before and after its reads has overlapped no commit.
func (l *lease) commit(ctx context.Context, work func(run cypher.Run) error) error {
	return l.commitTouching(ctx, graph.Commit{}, work)
}

// commitTouching is commit, and tells readers what it touches, so that they can keep their other reads.
func (l *lease) commitTouching(ctx context.Context, touched graph.Commit, work func(run cypher.Run) error) error {
	touched.To = newStamp()
	marked := false
	err := l.store.db.Transaction(ctx, l.holder, func(run cypher.Run) error {
		if err := l.watchingLocks(ctx, func() error { return work(run) }); err != nil {
			return err
		}
		l.committing.Lock()
		l.renewing.Lock()
		marked = true
		if err := l.mark(ctx, newStamp(), shape.Encode(touched)); err != nil {
			return err
		}
		return stillHeld(run(cypher.Named("lease_renew"), l.renewal()))
	})
	if !marked {
		return err
	}
	defer l.committing.Unlock()
	defer l.renewing.Unlock()
	// lease_renew has locked the lease, so this waits for a commit whose outcome is unknown. If it
	// fails, the stamp stays marked, and answers warn of that until the next push takes the lease.
	unmarking, cancel := context.WithTimeout(context.WithoutCancel(ctx), l.term)
	defer cancel()
	if unmarkErr := l.mark(unmarking, touched.To); err == nil && !errors.Is(unmarkErr, errLeaseLost) {
		return unmarkErr
	}
	return err
}

// mark sets the stamp. If it is given a commit that begins, it marks the stamp as writing.
func (l *lease) mark(ctx context.Context, stamp int64, beginning ...string) error {
	return stillHeld(l.store.write(ctx, "lease_mark", cypher.Parameters{
		"holder": l.holder, "millis": l.term.Milliseconds(),
		"stamp": stamp, "writing": len(beginning) > 0, "commits": beginning,
	}))
}

// betweenCommits runs a statement while the holder does not commit.
func (l *lease) betweenCommits(ctx context.Context, name string, given cypher.Parameters) ([]any, error) {
	l.committing.Lock()
	defer l.committing.Unlock()
	return l.store.write(ctx, name, given)
}

func (l *lease) renew(ctx context.Context) error {
	return stillHeld(l.store.write(ctx, "lease_renew", l.renewal()))
}

func (l *lease) renewal() cypher.Parameters {
	return cypher.Parameters{"holder": l.holder, "millis": l.term.Milliseconds()}
}

func stillHeld(row []any, err error) error {
	if err == nil && row == nil {
		return errLeaseLost
	}
	return err
}

// newStamp is random, so that a database that was wiped and filled again never repeats one.
func newStamp() int64 {
	return 1 + rand.Int64N(math.MaxInt64)
}
