package push

import (
	"context"
	"fmt"
	"time"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/internal/retry"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

const (
	// pausePerPlace is how long a waiter sleeps between polls, for each waiter ahead of it.
	pausePerPlace = 20 * time.Millisecond
	// resumePatience is the least time that a push which has yielded waits to get the lease back.
	resumePatience = 10 * time.Minute
)

// ticket is a place in the queue for the lease. The queue only makes turns fair: safety rests on the lease.
type ticket struct {
	*lease
	// begun is true for a push that has yielded halfway. No other push may write its source meanwhile.
	begun bool
	// since is the server's time when the ticket was drawn, and nil before that.
	since     any
	refreshed time.Time
}

// queue is what a waiter sees.
type queue struct {
	// source is the one that the holder, or else the first waiter, pushes.
	holder, source string
	expired        bool
	// ahead counts the waiters who go before this one, and waiting all the other waiters.
	ahead, waiting int
}

// lifetime is short, as a waiter that dies holds up the queue until its ticket expires.
func (t *ticket) lifetime() time.Duration {
	return t.term / 4
}

func (t *ticket) parameters() cypher.Parameters {
	return cypher.Parameters{
		"holder": t.holder, "source": t.source, "local": t.turn.ownSourceOnly, "begun": t.begun, "since": t.since,
		"millis": t.lifetime().Milliseconds(),
	}
}

func (t *ticket) peek(ctx context.Context) (queue, error) {
	row, err := t.store.write(ctx, "lease_peek", t.parameters())
	if err != nil {
		return queue{}, err
	}
	holder, source, expired := shape.Text(row[0]), shape.Text(row[1]), row[2] == true
	return queue{holder, source, expired, shape.Number(row[3]), shape.Number(row[4])}, nil
}

// refresh draws the ticket, or keeps it from expiring.
func (t *ticket) refresh(ctx context.Context) error {
	if time.Since(t.refreshed) < t.lifetime()/4 {
		return nil
	}
	row, err := t.store.write(ctx, "lease_queue", t.parameters())
	if err == nil {
		t.since, t.refreshed = row[0], time.Now()
	}
	return err
}

// acquire waits in the queue, and takes the lease.
func (t *ticket) acquire(ctx context.Context, patience time.Duration) (err error) {
	defer func() {
		if err != nil && t.since != nil {
			// Later waiters then need not wait for the ticket to expire.
			holder := cypher.Parameters{"holder": t.holder}
			_, _ = t.store.writeBriefly(context.WithoutCancel(ctx), "lease_leave", holder)
		}
	}()
	for giveUp := time.Now().Add(patience); ; {
		seen, err := t.peek(ctx)
		if err == nil && seen.expired {
			// A stalled holder may have a transaction open, which holds locks.
			_, err = t.store.write(ctx, "lease_evict", cypher.Parameters{"holder": seen.holder})
		}
		if err != nil {
			return err
		}
		isNext := seen.holder == t.holder || seen.ahead == 0 && (seen.holder == "" || seen.expired)
		if isNext {
			if taken, err := t.take(ctx); err != nil || taken {
				return err
			}
		}
		if late := time.Since(giveUp); late > t.term || late > 0 && !isNext {
			return fmt.Errorf("gave up after waiting %s for other pushes; source %s is being pushed now",
				patience, seen.source)
		}
		if err := t.refresh(ctx); err != nil {
			return err
		}
		if isNext {
			continue
		}
		if t.turn.Waiting != nil {
			t.turn.Waiting(seen.source)
		}
		if err := retry.Sleep(ctx, min(time.Duration(1+seen.ahead)*pausePerPlace, t.lifetime()/4)); err != nil {
			return err
		}
	}
}

// yield lets the waiting pushes of other sources go first, and then takes the lease again. If this push stalls
// meanwhile, its ticket expires and another may write its source. So it checks that the source is unchanged.
func (p *push) yield(ctx context.Context, held *lease) error {
	if !p.Turn.ownSourceOnly {
		return nil
	}
	place := &ticket{lease: held, begun: true}
	if seen, err := place.peek(ctx); err != nil || seen.ahead == 0 {
		return err
	}
	p.dropCache()
	held.renewing.Lock()
	defer held.renewing.Unlock()
	before, err := p.readState(ctx)
	if err != nil {
		return err
	}
	if err := place.refresh(ctx); err != nil {
		return err
	}
	// This proves that the lease was still held when the state was read and the ticket drawn.
	if err := held.renew(ctx); err != nil {
		return err
	}
	if _, err := p.store.write(ctx, "lease_release", cypher.Parameters{"holder": held.holder}); err != nil {
		return err
	}
	if err := place.acquire(ctx, max(p.Turn.Patience, resumePatience)); err != nil {
		return err
	}
	after, err := p.readState(ctx)
	if err != nil {
		return err
	}
	was, now := before.sources[held.source], after.sources[held.source]
	if was.digest != now.digest || was.data != now.data {
		return errLeaseLost
	}
	return nil
}
