package access

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// The outcomes of an Event.
const (
	Answered = "ok"
	Failed   = "error"
	Refused  = "refused"
)

// Event is a call, or a request that was refused before it became one.
type Event struct {
	Time    time.Time `json:"time"`
	Caller  string    `json:"caller,omitempty" share:"metadata"`
	Name    string    `json:"caller_name,omitempty"`
	Role    string    `json:"role,omitempty" share:"metadata"`
	Client  string    `json:"client,omitempty" share:"metadata"`
	Agent   string    `json:"agent,omitempty" share:"metadata"`
	Address string    `json:"address,omitempty"`
	Tool    string    `json:"tool,omitempty" share:"metadata"`
	// Arguments holds each as a short text.
	Arguments map[string]string `json:"arguments,omitempty" share:"metadata"`
	Outcome   string            `json:"outcome" share:"metadata"`
	// Reason says why a request was refused, in a word such as "rate_limit".
	Reason string `json:"reason,omitempty" share:"metadata"`
	// Detail is the error that the caller got, or what a write did.
	Detail       string  `json:"detail,omitempty"`
	Milliseconds float64 `json:"duration_ms"`
	// Count, unless zero, makes this the sum of so many refusals that got no event of their own.
	Count int `json:"count,omitempty"`
}

// NewEvent returns the event of a request that began at a time, and ends now. A
// zero Caller is one who is not known.
func NewEvent(caller Caller, began time.Time) Event {
	event := Event{
		Time: began.UTC().Truncate(time.Millisecond), Name: caller.Name, Client: caller.Client, Agent: caller.Agent,
		Address:      caller.Address,
		Milliseconds: float64(time.Since(began).Microseconds()) / 1000,
	}
	if caller.SignIn != "" {
		event.Caller, event.Role = caller.ID(), caller.Role.String()
	}
	return event
}

// KeptEvents is how many events of known callers, and again of unknown ones, an
// Audit holds. They are kept apart so that strangers cannot push the first out.
const KeptEvents = 5000

// Audit logs events, and holds the latest. It is safe for concurrent use.
type Audit struct {
	Log *slog.Logger
	// Observe, unless nil, is told of each event but a sum. Its Tool may be any text.
	Observe func(Event)

	mu             sync.Mutex
	known, unknown []Event
	dropped        bool
}

// Record takes in an event, without what looks like a credential in it.
func (a *Audit) Record(ctx context.Context, event Event) {
	for _, text := range []*string{&event.Name, &event.Client, &event.Agent, &event.Tool, &event.Detail} {
		*text = ForLog(*text)
	}
	a.Log.LogAttrs(ctx, slog.LevelInfo, "audit", slog.Any("event", event))
	if a.Observe != nil && event.Count == 0 {
		a.Observe(event)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	kept := &a.known
	if event.Caller == "" || event.Role == NoRole.String() {
		kept = &a.unknown
	}
	if len(*kept) == KeptEvents {
		*kept, a.dropped = (*kept)[1:], true
	}
	*kept = append(*kept, event)
}

// RecordFailure records a call that failed outside the tools. A nil Audit records nothing.
func (a *Audit) RecordFailure(ctx context.Context, tool string, began time.Time, detail string) {
	if a != nil {
		event := NewEvent(CallerOf(ctx), began)
		event.Tool, event.Outcome, event.Detail = tool, Failed, detail
		a.Record(ctx, event)
	}
}

// Events returns the newest first, and whether older ones were dropped.
func (a *Audit) Events() ([]Event, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	events := slices.Concat(a.known, a.unknown)
	slices.Reverse(events)
	slices.SortStableFunc(events, func(a, b Event) int { return b.Time.Compare(a.Time) })
	return events, a.dropped
}

// ForLog returns the start of a text without credentials. It cuts before redacting too, so a huge text costs little.
func ForLog(text string) string {
	const longest = 400
	return strings.Clone(words.Excerpt(redact.Text(fmt.Sprintf("%.*s", 10*longest, text)), longest))
}
