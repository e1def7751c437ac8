package gateway

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/catalog-context-graph/ccg/internal/access"
)

// Of each kind of refusal, the first logBurst are logged, and then one every logInterval.
const (
	logBurst    = 20
	logInterval = 10 * time.Second
)

// refusalLog audits the refusals that no caller's limit bounds. Past its rate it only counts
// them, and logs the count. Each kind has its own rate, so a flood hides no other kind.
type refusalLog struct {
	audit *access.Audit

	mu      sync.Mutex
	budgets map[refusalKind]*rate.Limiter
	counted map[refusalKind]int
}

type refusalKind struct {
	reason   string
	signedIn bool
}

func newRefusalLog(audit *access.Audit) *refusalLog {
	return &refusalLog{audit: audit, budgets: map[refusalKind]*rate.Limiter{}, counted: map[refusalKind]int{}}
}

func (r *refusalLog) record(ctx context.Context, event access.Event, signedIn bool) {
	if r.allow(refusalKind{event.Reason, signedIn}) {
		r.audit.Record(ctx, event)
	} else {
		r.audit.Observe(event)
	}
}

// allow reports whether a refusal gets a log line, and counts it if not.
func (r *refusalLog) allow(kind refusalKind) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.budgets[kind] == nil {
		r.budgets[kind] = rate.NewLimiter(rate.Every(logInterval), logBurst)
	}
	if r.budgets[kind].Allow() {
		return true
	}
	if len(r.counted) == 0 {
		time.AfterFunc(logInterval, r.flush)
	}
	r.counted[kind]++
	return false
}

// flush logs one event for each kind that was only counted.
func (r *refusalLog) flush() {
	r.mu.Lock()
	counted := r.counted
	r.counted = map[refusalKind]int{}
	r.mu.Unlock()
	for kind, count := range counted {
		whose := "strangers"
		if kind.signedIn {
			whose = "signed-in callers"
		}
		event := access.NewEvent(access.Caller{}, time.Now())
		event.Outcome, event.Reason, event.Count = access.Refused, kind.reason, count
		event.Detail = fmt.Sprintf("%d more requests of %s were refused, too many to log each", count, whose)
		r.audit.Record(context.Background(), event)
	}
}

// connectionLog rate-limits the log of net/http, as anyone can cause a line there with a failed TLS handshake.
type connectionLog struct {
	refusals *refusalLog
	log      *slog.Logger
}

func (c connectionLog) Write(message []byte) (int, error) {
	text := strings.TrimSpace(string(message))
	if strings.Contains(text, "panic serving") || c.refusals.allow(refusalKind{reason: "connection"}) {
		c.log.Warn(text)
	}
	return len(message), nil
}
