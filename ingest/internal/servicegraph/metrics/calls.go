package metrics

import (
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/calls"
)

// messaging is the connection_type of a series from a producer to a consumer.
const messaging = "messaging_system"

// total sums the series of one pair and reporter over all other labels.
type total struct {
	call calls.Call
	// The Collector counts a failure twice: under a label, and in a counter of its own.
	byLabel, byCounter float64
	failuresKnown      bool
}

// AddCalls adds the calls that the series show to the ledger.
func (s *Set) AddCalls(ledger *calls.Ledger) {
	type link struct {
		client, server calls.Service
		windowSeconds  int64
	}
	var pairs []link
	byPair := map[link]map[string]*total{}
	var unnamed, products calls.Tally
	for _, one := range s.series {
		client, server := one.labels.ends()
		switch {
		case client.Name == "":
			ledger.Know(server)
			continue
		case server.Name == "":
			unnamed.Add(client.String(), one.origin)
			if calls.IsLocal(one.labels["server"]) && !server.IsResource() {
				continue
			}
			what := "peer"
			if server.IsResource() {
				what = "database"
			}
			server = calls.Unnamed(what, client)
		case server.IsResource() && server.IsProduct() && server.Namespace == "":
			products.Add(server.Name, one.origin)
		}
		pair := link{client, server, one.windowSeconds}
		if byPair[pair] == nil {
			pairs, byPair[pair] = append(pairs, pair), map[string]*total{}
		}
		if byPair[pair][one.reporter] == nil {
			call := calls.Call{Client: client, Server: server, Queued: true, Origin: one.origin}
			call.WindowSeconds = one.windowSeconds
			byPair[pair][one.reporter] = &total{call: call}
		}
		byPair[pair][one.reporter].add(one)
	}
	for _, pair := range pairs {
		ledger.Add(fullestReport(byPair[pair]))
	}
	s.repeated.Notef(s.report, "repeated-series", "this series was read before, as when there are several scrapes: "+
		"each such series counts once, at its greatest value")
	unnamed.Notef(s.report, "unnamed-peer", "some calls from %s make no edge, as their server has no name: "+
		"set peer.service on those spans", unnamed.Names())
	products.Notef(s.report, "generic-peer", "servers known only as %s may each stand for several databases or "+
		"brokers: set peer.service on those spans", products.Names())
}

// fullestReport counts each request once, by taking the most that any one reporter saw.
func fullestReport(byReporter map[string]*total) (call calls.Call) {
	greater := func(a, b *float64) *float64 {
		if a == nil || b != nil && *b > *a {
			return b
		}
		return a
	}
	for i, reporter := range slices.Sorted(maps.Keys(byReporter)) {
		report := byReporter[reporter].result()
		if i == 0 {
			call = report
		}
		call.Requests, call.Failures = greater(call.Requests, report.Requests), greater(call.Failures, report.Failures)
		call.Queued = call.Queued && report.Queued
		for name, requests := range report.Operations {
			call.Operations = call.Operations.With(name, max(0, requests-call.Operations[name]))
		}
	}
	return call
}

func (t *total) add(one series) {
	t.call.Queued = t.call.Queued && one.labels["connection_type"] == messaging
	if one.count == nil {
		return
	}
	t.failuresKnown = t.failuresKnown || one.failuresKnown
	if one.ofFailures() {
		t.byCounter += *one.count
		return
	}
	t.call.Traffic = t.call.Plus(graph.Traffic{Requests: one.count, WindowSeconds: one.windowSeconds})
	t.call.Operations = t.call.Operations.With(calls.Operation(one.labels.ofRequest), *one.count)
	if one.labels["failed"] == "true" {
		t.byLabel += *one.count
	}
}

func (t *total) result() calls.Call {
	if t.failuresKnown {
		failures := max(t.byLabel, t.byCounter)
		if t.call.Requests != nil {
			// Each counter is extrapolated on its own.
			failures = min(failures, *t.call.Requests)
		}
		t.call.Failures = &failures
	}
	return t.call
}

// ends returns the service that needs the other, and the other. A placeholder has no name.
func (l labels) ends() (client, server calls.Service) {
	client, server = l.service("client"), l.service("server")
	switch l["connection_type"] {
	case messaging:
		// The series follows the message, but it is the consumer that needs the producer.
		return server, client
	case "database":
		server = l.peer().AsHost().AsResource()
		if !server.IsIP() {
			// PostgreSQL's is database|schema.
			server.Name, _, _ = strings.Cut(server.Name, "|")
		}
	case "virtual_node":
		side := l["virtual_node"]
		if side != "server" && (client.Name == "user" || client.Name == "unknown") {
			return calls.Service{}, server
		}
		if side != "client" {
			server = l.peer()
			if server.IsProduct() {
				server = server.AsHost().AsResource()
			}
		}
	}
	return client, server
}

// peer returns a server that sent no span, and so is known only from its client's.
func (l labels) peer() calls.Service {
	if l["server"] == "unknown" {
		return calls.Service{}
	}
	peer := calls.Peer(l["server"])
	if namespace := l.service("server").Namespace; peer.Namespace == "" && peer.Name != "" && !peer.IsIP() {
		peer.Namespace = namespace
	}
	return peer
}
