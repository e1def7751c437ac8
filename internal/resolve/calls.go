package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// This file turns observed calls and workloads' addresses into edges or loose ends.

func (w *work) stateCalls(record *Record, sign int) {
	for at, call := range record.Calls {
		clientID, serverID := namesOfCall(call)
		client, server, host := w.nameFor(clientID, sign), w.nameFor(serverID, sign), &Name{}
		if hostID, hasHost := nameOfHost(call); hasHost {
			host = w.nameFor(hostID, sign)
		}
		called := w.stateHosts(record, at, server, host, sign)
		for _, from := range client.targets() {
			for _, to := range called {
				w.state(callStatement(record, at, graph.Calls, w.nodes[from].After, w.nodes[to].After), sign)
				if call.Queued {
					w.nodes[from].After.noteReading(to, sign)
				}
			}
		}
		w.noteUnknownEnds(call, client, server, host, called, sign)
	}
}

// stateHosts lays a database on its host, or a topic on its broker, and returns what the client calls.
func (w *work) stateHosts(record *Record, at int, server, host *Name, sign int) (called []graph.Ref) {
	called = server.targets()
	for _, lower := range host.targets() {
		w.nodes[lower].After.Hosts += sign
		switch {
		case slices.Contains(called, lower):
		case server.Ref.Is(graph.KindResource) || server.StandIn:
			w.state(callStatement(record, at, graph.DependsOn, w.nodes[server.Ref].After, w.nodes[lower].After), sign)
		default:
			called = append(slices.Clip(called), lower)
		}
	}
	return called
}

// optionalChannel marks a consumer's own queue or subscription, which few catalogs list.
const optionalChannel = graph.MatchChannel | graph.MatchOptional

func (w *work) noteUnknownEnds(call graph.Call, client, server, host *Name, called []graph.Ref, sign int) {
	end := func(cause cause, from, to graph.Ref) looseEnd {
		ends := graph.LooseEnd{From: from, To: to, Environment: call.Environment}
		return looseEnd{Cause: cause, Open: sortOfServer(call), LooseEnd: ends}
	}
	for _, from := range client.targets() {
		if len(called) == 0 && call.ServerMatch&optionalChannel != optionalChannel {
			w.nodes[from].After.count(unknownCallees, call.Server, sign)
		}
		if len(called) == 0 || server.Ref == "" && len(server.Candidates) > 0 {
			w.noteUnplaced(end(unknownService, from, ""), server, sign)
		}
	}
	hostIsUnknown := host.Text != "" && host.Ref == "" && call.HostMatch == 0
	if lying := cmp.Or(server.Ref, client.Ref); lying != "" && hostIsUnknown {
		w.noteUnknownHost(end(unknownHost, lying, ""), call, server, host, sign)
	}
	if client.Ref != "" {
		return
	}
	for _, to := range called {
		w.nodes[to].After.count(UnknownCallers, call.Client, sign)
	}
	if len(called) == 0 {
		called = server.Candidates
	}
	for _, to := range called {
		w.noteUnplaced(end(unknownService, "", to), client, sign)
	}
}

// noteUnknownHost passes over a host that is named like the database on it, and like nothing else.
func (w *work) noteUnknownHost(end looseEnd, call graph.Call, server, host *Name, sign int) {
	end.Open = graph.AnyDatabaseHost
	if call.ServerMatch&graph.MatchChannel == graph.MatchChannel {
		end.Open = graph.AnyBrokerHost
	}
	hasOtherCandidate := slices.ContainsFunc(host.Candidates, isNot(end.From))
	if hasOtherCandidate || len(host.Candidates) == 0 && server.Ref.Is(graph.KindResource) {
		w.noteUnplaced(end, host, sign)
	}
}

func isNot(ref graph.Ref) func(graph.Ref) bool {
	return func(other graph.Ref) bool { return other != ref }
}

// sortOfServer says what a callee may be if no name is like its own. It is empty for a host outside the company.
func sortOfServer(call graph.Call) graph.Sort {
	switch sort := graph.SortOf(call.Server, call.Host); {
	case call.ServerMatch&graph.MatchChannel == graph.MatchChannel:
		return graph.AnyBroker
	case sort != "":
		return sort
	case call.ServerMatch&graph.MatchResource != 0:
		return graph.AnyDatabase
	case strings.Contains(call.Server, ".") && !hostNameOf(call.Server).inCluster && !isPrivateIP(call.Server):
		return ""
	default:
		return graph.AnyUntraced
	}
}

func (w *work) stateAddresses(record *Record, sign int) {
	if record.Workload == nil {
		return
	}
	from := w.nameFor(nameOfWorkload(record.Workload.ID), sign).Ref
	for at, need := range record.Workload.Needs {
		if need.Address == "" || from == "" {
			continue
		}
		host := w.nameFor(nameOfNeed(need), sign)
		for _, to := range host.targets() {
			if to != from {
				w.state(workloadStatement(record, at, w.nodes[from].After, w.nodes[to].After), sign)
				w.nodes[from].After.notePurpose(need, to, sign)
			}
		}
		if host.Ref == "" {
			end := looseEnd{Cause: unknownAddress, Open: sortOfAddress(need)}
			end.From, end.Environment, end.Origin = from, record.Workload.ID.Environment, need.Origin
			w.noteUnplaced(end, w.withHinted(host, need.Hint, from, sign), sign)
		}
	}
}

// sortOfAddress is empty for a host outside the company.
func sortOfAddress(need graph.Need) graph.Sort {
	if sort := cmp.Or(graph.SortOf(need.Address), need.Sort); sort != "" {
		return sort
	}
	if hostNameOf(need.Address).inCluster || isPrivateIP(need.Address) && !need.Exports {
		return graph.AnyUndeployed
	}
	return ""
}

// withHinted gives a host that is like no entity the candidates that its variable is named after.
func (w *work) withHinted(host *Name, hint string, holder graph.Ref, sign int) *Name {
	if hint == "" || slices.ContainsFunc(host.Candidates, isNot(holder)) {
		return host
	}
	hinted := *host
	hinted.Candidates = w.nameFor(nameOfHint(hint), sign).Candidates
	return &hinted
}
