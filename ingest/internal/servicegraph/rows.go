package servicegraph

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prometheus/common/model"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/calls"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// This file reads the formats that are lists of calls: ccg's own, and Jaeger's and Zipkin's dependencies.

// row is a call as written, with the names that its format gives to the members.
type row struct {
	client, server, requests, failures member
	environment                        string
}

// member has a value of any type, so that one of the wrong type costs only itself.
type member struct {
	name  string
	value any
}

// edge is a row of ccg's own format.
type edge struct {
	Client, Server, Requests, Failures, Failed, Environment any
}

func (e edge) row() row {
	return row{
		client: member{"client", e.Client}, server: member{"server", e.Server},
		requests: member{"requests", e.Requests}, failures: member{"failures", cmp.Or(e.Failures, e.Failed)},
		environment: yamljson.DecodedText(e.Environment),
	}
}

// dependency is a row from Jaeger or Zipkin. The parent is the caller.
type dependency struct {
	Parent, Child, CallCount, ErrorCount any
	SnakeCallCount                       any `json:"call_count"`
}

func (d dependency) row() row {
	return row{
		client: member{"parent", d.Parent}, requests: member{"callCount", cmp.Or(d.CallCount, d.SnakeCallCount)},
		server: member{"child", d.Child}, failures: member{"errorCount", d.ErrorCount},
	}
}

// readRows returns the calls of a list whose items have the JSON form T.
func readRows[T interface{ row() row }](
	report *files.Report, list yamljson.Value, windowSeconds int64, environment string,
) (found []*calls.Call) {
	for item := range list.Items() {
		var written T
		if !item.IsMapping() || item.Decode(&written) != nil {
			report.Lose("invalid-edge", item.Origin(), errors.New("this row is not an object"))
			continue
		}
		call, err := written.row().ends(environment)
		report.YieldOrLose("invalid-edge", item.Origin(), err)
		if err == nil {
			call.Traffic, call.Origin = written.row().traffic(report, item.Origin()), item.Origin()
			call.WindowSeconds = windowSeconds
			found = append(found, &call)
		}
	}
	return found
}

func (r row) ends(environment string) (calls.Call, error) {
	environment = cmp.Or(r.environment, environment)
	client, clientErr := r.client.service(environment)
	server, serverErr := r.server.service(environment)
	if environment == "" && server.Namespace == "" {
		// A server's name with dots may be an outside host's, such as pkg.dev.
		server.Environment = ""
	}
	return calls.Call{Client: client, Server: server}, cmp.Or(clientErr, serverErr)
}

func (m member) service(environment string) (calls.Service, error) {
	named := calls.Traced(yamljson.DecodedText(m.value), "", "", environment)
	if named.Name == "" {
		return named, fmt.Errorf("this edge has no %q with the name of a service", m.name)
	}
	return named, calls.Check(named)
}

func (r row) traffic(report *files.Report, origin graph.Origin) graph.Traffic {
	count := func(m member) *float64 {
		number := calls.Count(yamljson.DecodedText(m.value))
		if number == nil && m.value != nil {
			calls.NoteBadCount(report, m.name, fmt.Sprint(m.value), origin)
		}
		return number
	}
	traffic := graph.Traffic{Requests: count(r.requests), Failures: count(r.failures)}
	if traffic.Requests != nil && traffic.Failures != nil && *traffic.Failures > *traffic.Requests {
		traffic.Failures = nil
		report.Notef("invalid-count", origin,
			"%s is more than %s, which must include it, so the call is kept without it",
			r.failures.name, r.requests.name)
	}
	return traffic
}

func (r *reader) readEdges(top fields) {
	list := top["edges"]
	if !list.IsList() {
		r.Lose("invalid-document", list.Origin(), errors.New(`"edges" is not a list`))
		return
	}
	for _, call := range readRows[edge](&r.Report, list, r.window(top), top["environment"].Text()) {
		r.ledger.AddStated(*call)
	}
	r.Yielded = r.Yielded || list.IsEmpty()
}

// window returns the seconds that the file says it covers, or else the declared ones.
func (r *reader) window(top fields) int64 {
	value, unit := top["window"], ""
	if value.Text() == "" {
		value, unit = top["windowseconds"], "s"
	}
	if value.Text() == "" {
		return r.windowSeconds
	}
	window, err := model.ParseDuration(value.Text() + unit)
	if err != nil {
		r.Notef("invalid-window", value.Origin(), `the window %s is not a length of time, so the counts are kept `+
			`without it: write "window": "7d" or "window_seconds": 604800`, redact.Quote(value.Text()))
		return 0
	}
	return int64(time.Duration(window) / time.Second)
}

// holdsDependencies is true of an empty list too, which has an explanation of its own.
func holdsDependencies(list yamljson.Value) bool {
	for item := range list.Items() {
		if row := item.Fields(); row["parent"].Present() && row["child"].Present() {
			return true
		}
	}
	return list.IsList() && list.IsEmpty()
}

func (r *reader) dependencies(list yamljson.Value) []*calls.Call {
	if list.IsList() && list.IsEmpty() {
		r.Notef("no-calls", list.Origin(), "the list is empty. If it is from Jaeger or Zipkin, ask for a longer "+
			"lookback; on Elasticsearch and Cassandra they list nothing until their dependencies job has run")
	}
	return readRows[dependency](&r.Report, list, r.windowSeconds, "")
}

func (r *reader) readJaegerDependencies(list yamljson.Value) {
	for _, call := range r.dependencies(list) {
		r.ledger.Add(*call)
	}
}

func (r *reader) loseServerErrors(faults yamljson.Value) {
	for fault := range faults.Items() {
		r.Lose("partial-result", fault.Origin(),
			fmt.Errorf("the server answered with an error: %s", redact.Quote(fault.Member("msg").Text())))
	}
}

// readZipkinDependencies also reads Jaeger's list once it is taken out of its envelope.
func (r *reader) readZipkinDependencies(list yamljson.Value) {
	found := r.dependencies(list)
	// Zipkin leaves out an errorCount of zero, but Jaeger has none at all.
	countsErrors := slices.ContainsFunc(found, func(call *calls.Call) bool { return call.Failures != nil })
	var reversed calls.Tally
	for _, call := range found {
		if countsErrors && call.Failures == nil && call.Requests != nil {
			call.Failures = new(0.0)
		}
		// Zipkin follows the message, but it is the consumer that needs the broker.
		if call.Client.IsBroker() && !call.Server.IsBroker() {
			reversed.Add(call.Client.String(), call.Origin)
			call.Client, call.Server, call.Queued = call.Server, call.Client, true
		}
		if call.Server.IsProduct() {
			call.Server = call.Server.AsResource()
		}
		r.ledger.Add(*call)
	}
	reversed.Notef(&r.Report, "broker-assumed",
		"rows with the parent %s are taken for deliveries by a broker, so the child is the one that depends on it",
		reversed.Names())
}
