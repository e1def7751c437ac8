// Package calls gathers the calls that every format reports, and settles the
// names of their ends once all are known.
package calls

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// Call is traffic as one row, series or span gives it.
type Call struct {
	Client, Server Service
	// Queued is true when the client consumes the server's messages.
	Queued bool
	graph.Traffic
	// Operations splits the requests. The Ledger keeps the map, and changes it.
	Operations Operations
	Origin     graph.Origin
}

// Ledger holds the calls of one read.
type Ledger struct {
	environments graph.OwnEnvironments
	// An entry is large, so it is held once, by a pointer.
	entries   []*entry
	index     map[entryKey]*entry
	numbers   map[Service]int32
	traced    directory
	anonymous Tally
	// ips holds the IP addresses that each client calls.
	ips map[Service][]string
}

// NewLedger returns an empty Ledger that applies a company's own names of environments.
func NewLedger(environments graph.OwnEnvironments) *Ledger {
	return &Ledger{
		environments: environments, traced: newDirectory(),
		index: map[entryKey]*entry{}, numbers: map[Service]int32{}, ips: map[Service][]string{},
	}
}

type entry struct {
	Call
	// keepLoop keeps a call from a service to itself.
	keepLoop bool
	// environment is the client's or, if it has none, the server's.
	environment string
}

type entryKey struct {
	// client and server are from numberOf, which keeps the key small.
	client, server int32
	window         int64
	keepLoop       bool
}

// AddStated adds a call as it stands.
func (l *Ledger) AddStated(call Call) {
	call.Client, call.Server = l.withEnvironment(call.Client), l.withEnvironment(call.Server)
	l.add(entry{Call: call, keepLoop: true})
}

// Add adds a call that a tracer saw. It makes no edge if it stays within one
// service. An end without a name gets a placeholder.
func (l *Ledger) Add(call Call) {
	call.Client, call.Server = l.withEnvironment(call.Client), l.withEnvironment(call.Server)
	switch {
	case call.Client.Anonymous() && call.Server.Anonymous():
		return
	case call.Client.Anonymous():
		l.anonymous.Add(call.Server.String(), call.Origin)
		environment := call.Client.Environment
		call.Client = Unnamed("caller", call.Server)
		call.Client.Environment = environment
	case call.Server.Anonymous():
		l.anonymous.Add(call.Client.String(), call.Origin)
		call.Server = Unnamed("peer", call.Client)
	case call.Server.IsIP() && !l.admitIP(call):
		call.Server = Unnamed("peer", call.Client)
	}
	l.add(entry{Call: call})
}

// withEnvironment applies the company's own names of environments to a service.
func (l *Ledger) withEnvironment(service Service) Service {
	if len(l.environments) > 0 && !service.IsResource() {
		own := l.environments.Of(service.writtenEnvironment, service.Kubernetes, service.Namespace)
		service.Environment = cmp.Or(own, service.Environment)
	}
	service.writtenEnvironment = ""
	return service
}

// mostIPs bounds the IP addresses that are kept as one client's peers. More are those of passing pods,
// which no other input knows, and one placeholder stands for them.
const mostIPs = 20

func (l *Ledger) admitIP(call Call) bool {
	known := l.ips[call.Client]
	if !slices.Contains(known, call.Server.Name) && len(known) < mostIPs {
		l.ips[call.Client] = append(known, call.Server.Name)
	}
	return slices.Contains(l.ips[call.Client], call.Server.Name)
}

// Know adds a service to those that a caller's name for its peer may mean.
func (l *Ledger) Know(service Service) {
	l.traced.add(l.withEnvironment(service))
}

func (l *Ledger) add(e entry) {
	if e.Requests == nil && e.Failures == nil {
		e.WindowSeconds = 0
	}
	e.environment = cmp.Or(e.Client.Environment, e.Server.Environment)
	key := entryKey{l.numberOf(e.Client), l.numberOf(e.Server), e.WindowSeconds, e.keepLoop}
	if known := l.index[key]; known != nil {
		known.Traffic, known.Queued = known.Plus(e.Traffic), known.Queued && e.Queued
		known.Operations = known.Operations.plus(e.Operations)
		return
	}
	l.index[key] = new(e)
	l.entries = append(l.entries, l.index[key])
}

// numberOf also makes a new service known.
func (l *Ledger) numberOf(service Service) int32 {
	number, known := l.numbers[service]
	if !known {
		number = int32(len(l.numbers))
		l.numbers[service] = number
		l.traced.add(service)
	}
	return number
}

// Close returns one call for each pair of names, host, environment and window, in the
// order of first mention and with the counts summed. The Ledger cannot be used again.
func (l *Ledger) Close(report *files.Report) []graph.Call {
	settled := l.entries[:0]
	l.index, l.numbers = nil, nil
	var ambiguous Tally
	for _, e := range l.entries {
		e.Client, e.Server = l.traced.resolve(e.Client, e.Server), l.traced.resolve(e.Server, e.Client)
		if !e.keepLoop && e.Client.String() == e.Server.String() && e.Client.IsResource() == e.Server.IsResource() {
			continue
		}
		if l.traced.ambiguous(e.Server) {
			ambiguous.Add(e.Server.Name, e.Origin)
		}
		settled = append(settled, e)
	}
	for _, e := range settled {
		for _, end := range []Service{e.Client, e.Server} {
			if end.NamedByPeer || end.IsResource() {
				l.traced.shared.add(end, cmp.Or(graph.EnvironmentIn(end.Namespace), e.environment))
			}
		}
	}
	l.anonymous.Notef(report, "unnamed-service",
		"calls between a service that sets no name and %s are loose ends: set its OTEL_SERVICE_NAME",
		l.anonymous.Names())
	ambiguous.Notef(report, "ambiguous-peer",
		"callers give no namespace for %s, which several namespaces have, so those calls keep the bare name",
		ambiguous.Names())
	return merge(settled, l.traced.shared)
}

// pair is what the calls that merge have in common.
type pair struct {
	client, server, host, environment string
	channel                           graph.Match
}

func merge(settled []*entry, shared sharedNames) []graph.Call {
	merged := slices.Grow([]graph.Call(nil), len(settled))
	positions := make(map[pair][]int, len(settled))
	operations := map[int]Operations{}
	for _, call := range settled {
		// Tracers name a database by its address, password included.
		key := pair{
			redact.Name(call.Client.String()), redact.Name(call.Server.String()),
			call.Server.Host, call.environment, call.Server.Match & graph.MatchChannel,
		}
		at := slices.IndexFunc(positions[key], func(i int) bool { return addsUp(merged[i].Traffic, call.Traffic) })
		if at < 0 {
			at = len(positions[key])
			positions[key] = append(positions[key], len(merged))
			merged = append(merged, graph.Call{
				Client: key.client, Server: key.server, ServerMatch: call.Server.Match,
				Host: key.host, Environment: key.environment, Queued: true, Origin: call.Origin,
			})
		}
		into := &merged[positions[key][at]]
		into.Traffic, into.Queued = into.Plus(call.Traffic), into.Queued && call.Queued
		optional := into.ServerMatch & call.Server.Match & graph.MatchOptional
		into.ClientMatch |= shared.match(call.Client)
		into.ServerMatch = (into.ServerMatch|shared.match(call.Server))&^graph.MatchOptional | optional
		if call.Operations != nil {
			operations[positions[key][at]] = call.Operations.plus(operations[positions[key][at]])
		}
	}
	for at, requests := range operations {
		merged[at].Operations = graph.BusiestOperations(requests, merged[at].Requests)
	}
	return merged
}

func addsUp(a, b graph.Traffic) bool {
	return a.WindowSeconds == b.WindowSeconds || a == graph.Traffic{} || b == graph.Traffic{}
}
