// Package servicegraph reads observed calls between services, from files of
// several formats and from a live Prometheus.
package servicegraph

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/calls"
	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/metrics"
	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/traces"
)

const expected = `a service graph (Prometheus metrics or query JSON, Jaeger or Zipkin dependencies or traces, ` +
	`OTLP JSON, or {"edges": [{"client", "server", "requests"}]})`

// Prometheus says which server to ask, and how.
type Prometheus = metrics.Server

// Inputs names what to read.
type Inputs struct {
	Paths []string
	// Prometheus has no URL when there is no server to ask.
	Prometheus Prometheus
	// Window is the time that the server is asked about, and that counts cover
	// when their file does not say. It is zero when the user gave none.
	Window       time.Duration
	Environments graph.OwnEnvironments
}

// reader holds what the inputs gave so far. Series and spans become calls only
// at the end, since those that belong together may be in different files.
type reader struct {
	windowSeconds int64
	ledger        *calls.Ledger
	series        *metrics.Set
	spans         *traces.Set
	// Report is that of the file being read. The series and the spans add to it too.
	files.Report
}

// Read returns one call for each pair of names and window, with the counts summed.
func Read(ctx context.Context, set *files.Set, inputs Inputs) (graph.Claims, error) {
	r := &reader{windowSeconds: int64(inputs.Window / time.Second), ledger: calls.NewLedger(inputs.Environments)}
	r.series, r.spans = metrics.NewSet(&r.Report), traces.NewSet(&r.Report)
	findings, err := files.Format{
		Expected: expected,
		// The last three are taken only to say that they cannot be read.
		Extensions: []string{".json", ".jsonl", ".ndjson", ".prom", ".metrics", ".txt", ".gz", ".zst", ".pb"},
		Generated:  true,
		Read: func(file files.Whole) ([]graph.Finding, bool) {
			r.Report = files.Report{}
			r.readFile(file)
			return r.Findings, r.Yielded
		},
	}.ReadPaths(ctx, set, inputs.Paths)
	r.Findings = findings
	if inputs.Prometheus.URL != "" {
		err = errors.Join(err, r.series.Ask(ctx, inputs.Prometheus, inputs.Window))
	}
	r.series.AddCalls(r.ledger)
	r.spans.AddCalls(r.ledger, r.windowSeconds)
	observed := r.ledger.Close(&r.Report)
	return graph.Claims{Calls: observed, Findings: r.Findings}, err
}

func (r *reader) readFile(file files.Whole) {
	start := graph.Origin{File: file.Name, Line: 1}
	text := bytes.TrimSpace(file.Text)
	switch {
	case isBinary(text):
		r.Lose("invalid-document", start, errBinary)
	case metrics.IsExposition(text):
		r.series.ReadExposition(file)
	case len(text) == 0 && !file.Named:
		// A collector creates its file before it has anything to write.
	case len(text) == 0 || bytes.Contains(text, []byte(`":`)) || text[0] == '{' || text[0] == '[':
		r.readJSON(file)
	default:
		r.refuse(file, start, errNoCounter)
	}
}

var (
	errBinary = errors.New("the file is binary or compressed: decompress it, or save it as UTF-8 text; " +
		`a Collector's file exporter needs "format: json" and no "compression"`)
	errNoCounter = errors.New("the file is not JSON, and has no metric whose name ends in " +
		"service_graph_request_total, nor Istio's or Linkerd's")
)

func isBinary(text []byte) bool {
	const sample = 512
	return bytes.ContainsFunc(text[:min(len(text), sample)], func(r rune) bool { return r < '\t' })
}

// refuse reports a file of another kind. That is no loss in a folder, which may well hold one.
func (r *reader) refuse(file files.Whole, origin graph.Origin, cause error) {
	if file.Named {
		r.Lose("invalid-document", origin, cause)
	} else {
		r.Notef("not-a-service-graph", origin, "passed over: %v", cause)
	}
}
