package traces

import (
	"cmp"
	"math"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/calls"
)

// Set holds the spans of one read.
type Set struct {
	report *files.Report
	spans  []*span
	index  map[spanKey]*span
	// first and last bound the spans in nanoseconds, or are zero.
	first, last float64
}

// NewSet returns an empty Set that adds its findings to a report.
func NewSet(report *files.Report) *Set {
	return &Set{report: report, index: map[spanKey]*span{}}
}

// spanKey tells apart the two halves of a call, which Zipkin's tracers give one ID.
type spanKey struct {
	id       spanID
	isServer bool
}

// take classifies a span and keeps it, unless it was exported before.
func (s *Set) take(one *span, written kind, a attributes) error {
	one.classify(written, a)
	if err := calls.Check(one.needs()...); err != nil {
		return err
	}
	if one.kind != consumer {
		one.links = nil
	}
	if key := (spanKey{one.id, one.kind == server}); s.index[key] == nil {
		s.index[key] = one
		s.spans = append(s.spans, one)
	}
	return nil
}

// extendWindow makes first and last include a time, unless that is zero.
func (s *Set) extendWindow(nanoseconds float64) {
	if nanoseconds > 0 && (s.first == 0 || nanoseconds < s.first) {
		s.first = nanoseconds
	}
	s.last = max(s.last, nanoseconds)
}

// find returns nil for a span that no file holds.
func (s *Set) find(id spanID) *span {
	if found := s.index[spanKey{id, true}]; found != nil {
		return found
	}
	return s.index[spanKey{id, false}]
}

// caller returns the span in another service that led to a span of any kind. Without
// one, nothing is known of the caller: it may be outside, or its span may be in no file.
func (s *Set) caller(of *span) *span {
	caller := s.find(of.parent)
	if half := s.index[spanKey{of.id, false}]; half != nil && of.kind == server {
		caller = half
	} else if half := s.index[spanKey{of.parent, false}]; half != nil && sameService(half, of) {
		caller = half
	}
	if caller == nil || sameService(caller, of) && of.kind != server {
		return nil
	}
	return caller
}

func sameService(a, b *span) bool {
	return a.service.Name == b.service.Name && a.service.Namespace == b.service.Namespace
}

// senders returns the spans that sent the messages which a span consumed.
func (s *Set) senders(of *span) (found []*span) {
	for _, id := range slices.Concat([]spanID{of.parent}, of.links) {
		sender := s.find(id)
		if sender != nil && (sender.kind == producer || id == of.parent && !sameService(sender, of)) {
			found = append(found, sender)
		}
	}
	return found
}

// AddCalls adds the calls that the spans show to the ledger. Their window is
// the time that the spans cover, or the declared one if they have no times.
func (s *Set) AddCalls(ledger *calls.Ledger, declaredSeconds int64) {
	t := callFinder{Set: s, ledger: ledger, windowSeconds: declaredSeconds, entered: map[entrance]bool{}}
	if s.last > 0 {
		t.windowSeconds = max(1, int64(math.Ceil((s.last-s.first)/1e9)))
	}
	for _, one := range s.spans {
		ledger.Know(*one.service)
		t.pair(one)
	}
	for _, one := range s.spans {
		t.nest(one)
	}
	for _, one := range s.spans {
		t.record(one)
	}
	t.joinChannels()
	t.unnamed.Notef(s.report, "unnamed-peer", "spans whose other end is neither traced nor named make no edge: %s. "+
		"Set peer.service or server.address on them", t.unnamed.Counts())
	if len(s.spans) > 0 && !t.anyCall {
		s.report.Notef("no-calls", s.spans[0].origin, "the traces show no call from one service to another")
	}
}

// callFinder turns the spans into calls.
type callFinder struct {
	*Set
	ledger        *calls.Ledger
	windowSeconds int64
	unnamed       calls.Tally
	anyCall       bool
	entered       map[entrance]bool
}

// entrance is a call that no server span stands for. Several spans may be its children.
type entrance struct {
	caller  *span
	service calls.Service
}

// pair marks the outgoing spans whose other end was traced.
func (t *callFinder) pair(one *span) {
	if one.kind == consumer {
		for _, sender := range t.senders(one) {
			sender.covered = sender.covered || sender.target == nil
		}
		return
	}
	switch caller := t.caller(one); {
	case caller == nil:
	case caller.kind == producer:
		caller.covered = caller.target == nil
	case caller.kind == client:
		// The caller may have a name for a server that has none for itself.
		one.nameless = one.service.Anonymous() && caller.target != nil
		// A database behind a traced proxy is still needed.
		caller.covered = caller.covered || !one.nameless && (caller.target == nil || !caller.target.IsResource())
	}
}

// nest keeps one call from counting twice when a library's span holds that of its transport.
func (t *callFinder) nest(inner *span) {
	outer := t.find(inner.parent)
	if inner.kind != client || outer == nil || !sameService(outer, inner) {
		return
	}
	toResource := func(s *span) bool { return s.target != nil && s.target.IsResource() }
	switch {
	case outer.kind != client && outer.kind != producer:
	case toResource(outer) && !toResource(inner):
		inner.covered = true
	case outer.kind == client && (inner.covered || inner.target != nil):
		outer.covered = true
	}
}

func (t *callFinder) record(one *span) {
	if one.kind == consumer {
		t.recordConsumer(one)
		return
	}
	t.recordCaller(one)
	switch {
	case one.covered || one.kind < client:
	case one.target != nil:
		call := calls.Call{Client: *one.service, Server: *one.target, Operations: once(one.operation)}
		t.call(call, one, !one.uncounted, one.failed)
	case !one.uncounted:
		t.recordUnnamed(one)
	}
}

func (t *callFinder) recordCaller(one *span) {
	caller := t.caller(one)
	if caller == nil || one.nameless {
		return
	}
	if one.kind != server {
		if t.entered[entrance{caller, *one.service}] {
			return
		}
		t.entered[entrance{caller, *one.service}] = true
	}
	if caller.kind == producer {
		t.recordMessage(one, nil, []*span{caller})
		return
	}
	failed := one.failed && one.kind <= server || caller.failed && caller.kind == client
	var served, asked string
	if one.kind == server {
		served = one.operation
	}
	if caller.kind == client {
		asked = caller.operation
	}
	call := calls.Call{Client: *caller.service, Server: *one.service, Operations: once(cmp.Or(served, asked))}
	t.call(call, one, true, failed)
}

func once(operation string) calls.Operations {
	return calls.Operations(nil).With(operation, 1)
}

func (t *callFinder) recordConsumer(one *span) {
	needs, senders := one.needs(), t.senders(one)
	t.recordMessage(one, needs, senders)
	if len(needs)+len(senders) == 0 && !one.uncounted {
		t.recordUnnamed(one)
	}
}

// recordMessage makes a consumer need its own channels, those that its messages were sent to, and their
// senders. The message counts on the channel, or on the sender if that names none.
func (t *callFinder) recordMessage(one *span, needs []calls.Service, senders []*span) {
	need := func(service calls.Service, counts bool) {
		call := calls.Call{Client: *one.service, Server: service, Queued: true}
		t.call(call, one, counts && !one.uncounted, one.failed)
	}
	for _, service := range needs {
		need(service, service.Match&graph.MatchOptional == 0)
	}
	needOnce := func(service calls.Service, counts bool) {
		isSame := func(other calls.Service) bool {
			return other.String() == service.String() && other.IsResource() == service.IsResource()
		}
		if !slices.ContainsFunc(needs, isSame) {
			needs = append(needs, service)
			need(service, counts)
		}
	}
	for _, sender := range senders {
		hasChannel := sender.kind == producer && sender.target != nil
		if hasChannel {
			needOnce(*sender.target, true)
		}
		needOnce(*sender.service, !hasChannel && one.target == nil)
	}
}

// recordUnnamed leaves a loose end where a span's other end has no name.
func (t *callFinder) recordUnnamed(one *span) {
	t.unnamed.Add(one.service.String(), one.origin)
	if one.local || one.service.Anonymous() {
		return
	}
	what := "broker"
	if one.kind == client {
		what = "peer"
	}
	call := calls.Call{Client: *one.service, Server: calls.Unnamed(what, *one.service), Queued: one.kind == consumer}
	t.call(call, one, true, one.failed)
}

// call adds a call that a span shows, as one request if it counts.
func (t *callFinder) call(call calls.Call, one *span, counts, failed bool) {
	t.anyCall = t.anyCall || call.Client != call.Server
	call.Origin = one.origin
	if counts {
		call.Traffic = graph.Traffic{Requests: new(1.0), Failures: new(0.0), WindowSeconds: t.windowSeconds}
		if failed {
			call.Failures = new(1.0)
		}
	}
	t.ledger.Add(call)
}
