package metrics

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/calls"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// result is a series in an answer of the query API.
type result struct {
	labels labels
	// points is never empty. A vector has one.
	points []point
	origin graph.Origin
}

type point struct {
	seconds float64
	value   string
}

var errBadResult = errors.New(
	`this series is not {"metric": {…}, "value": [time, "number"]}, or the same with a list of "values"`)

// openAnswer returns the data of an answer, and reports each warning.
// The server's words pass through quote, which takes out credentials.
func openAnswer(report *files.Report, answer yamljson.Value, quote func(string) string) (yamljson.Value, error) {
	top := answer.Fields()
	switch top["status"].Text() {
	case "success":
	case "error":
		return yamljson.Value{}, fmt.Errorf("the query failed: %s", quote(top["error"].Text()))
	default:
		return yamljson.Value{}, errors.New("this is not an answer of Prometheus's query API")
	}
	for warning := range top["warnings"].Items() {
		// Before Prometheus had a list for mere remarks, they were among the warnings.
		if text := warning.Text(); !strings.HasPrefix(text, "PromQL info") {
			cause := fmt.Errorf("calls may be missing, as the server warned: %s", quote(text))
			report.Lose("partial-result", warning.Origin(), cause)
		}
	}
	return top["data"], nil
}

func parseAnswer(report *files.Report, answer yamljson.Value, quote func(string) string) ([]result, error) {
	data, err := openAnswer(report, answer, quote)
	if err != nil {
		return nil, err
	}
	parts := data.Fields()
	if kind := parts["resulttype"].Text(); kind != "vector" && kind != "matrix" {
		return nil, fmt.Errorf("the result is of type %s, not a vector or a matrix", quote(kind))
	}
	var results []result
	for item := range parts["result"].Items() {
		if one, ok := parseResult(item); ok {
			results = append(results, one)
		} else {
			report.Lose("invalid-edge", item.Origin(), errBadResult)
		}
	}
	return results, nil
}

func parseResult(item yamljson.Value) (result, bool) {
	var written struct {
		Metric labels
		Value  []any
		Values [][]any
	}
	if item.Decode(&written) != nil {
		return result{}, false
	}
	if len(written.Values) == 0 {
		written.Values = [][]any{written.Value}
	}
	one := result{labels: written.Metric, origin: item.Origin()}
	for _, pair := range written.Values {
		if len(pair) != 2 {
			return result{}, false
		}
		// A time has the bounds of a count.
		seconds := calls.Count(yamljson.DecodedText(pair[0]))
		if seconds == nil {
			return result{}, false
		}
		one.points = append(one.points, point{*seconds, yamljson.DecodedText(pair[1])})
	}
	return one, true
}

// ReadAnswer takes in a saved answer of the query API. A function such as
// increase or rate drops the metric's name, so that the values could be
// anything: they count as requests only if the user declared their window.
func (s *Set) ReadAnswer(answer yamljson.Value, declaredSeconds int64) {
	before := len(s.report.Findings)
	// lose reports a fault of the whole answer, in place of the findings on its parts.
	lose := func(err error) {
		s.report.Findings = s.report.Findings[:before]
		s.report.Lose("invalid-document", answer.Origin(), err)
	}
	results, err := parseAnswer(s.report, answer, redact.Quote)
	switch {
	case err != nil:
		lose(err)
	case len(results) == 0:
		s.report.Notef("no-calls", answer.Origin(), "the query found no series")
	default:
		before = len(s.report.Findings)
		found := s.interpret(results, declaredSeconds)
		s.noteDropped(results, declaredSeconds)
		if kept, lost := s.add(found); kept+lost == 0 {
			lose(errors.New(`no series is a service-graph metric with both a "client" and a "server" label, ` +
				`or one of Istio or Linkerd`))
		}
	}
}

func (s *Set) interpret(results []result, declaredSeconds int64) (found []series) {
	start, end := timeRange(results)
	for _, r := range results {
		name := r.labels.name()
		one := series{labels: r.labels, origin: r.origin}
		last := r.points[len(r.points)-1]
		isCounter := r.labels.isCounter()
		switch {
		case isCounter && end-start >= 1:
			one.count, one.windowSeconds = growth(r.points), int64(math.Round(end-start))
		case isCounter, name == "" && declaredSeconds > 0 && last.seconds == end:
			// The steps of a range query overlap, so only the last one counts.
			one.count = countOf(s.report, last.value, r.origin)
			if !isCounter {
				one.windowSeconds = declaredSeconds
			}
		case name != "" && !strings.Contains(name, "service_graph") && !strings.HasPrefix(name, "istio_"):
			continue
		}
		found = append(found, one)
	}
	return found
}

// countOf reports a value that is no count, and returns nil for it.
func countOf(report *files.Report, value string, origin graph.Origin) *float64 {
	count := calls.Count(value)
	if count == nil {
		calls.NoteBadCount(report, "the value", value, origin)
	}
	return count
}

// noteDropped reports the names and labels that a query dropped, and that are needed to understand its result.
func (s *Set) noteDropped(results []result, declaredSeconds int64) {
	first := func(holds func(l labels) bool) int {
		return slices.IndexFunc(results, func(r result) bool { return holds(r.labels) })
	}
	unnamed := first(func(l labels) bool { return l.name() == "" })
	switch {
	case unnamed >= 0 && declaredSeconds == 0:
		s.report.Notef("unknown-counts", results[unnamed].origin,
			"the result names no metric, so its values could be rates or failures, and its calls are kept "+
				"without counts: if they are numbers of requests, give the time that they cover with --window")
	case unnamed < 0 && first(labels.isCounter) < 0:
		s.report.Notef("unknown-counts", results[0].origin,
			"the result is of a metric other than %s, so its calls are kept without counts", requestsSuffix)
	}
	user := first(func(l labels) bool { return l["client"] == "user" })
	if unnamed >= 0 && user >= 0 && first(func(l labels) bool { return l["connection_type"] != "" }) < 0 {
		s.report.Notef("possible-placeholder", results[user].origin,
			`"user" is kept as a service, but may stand for all outside callers: sum by connection_type too`)
	}
}

func timeRange(results []result) (start, end float64) {
	start = math.Inf(1)
	for _, r := range results {
		start, end = min(start, r.points[0].seconds), max(end, r.points[len(r.points)-1].seconds)
	}
	return start, end
}

// growth returns how much a counter grew, allowing for restarts from zero. It
// returns nil unless there are two values to compare.
func growth(points []point) *float64 {
	var previous, grown float64
	valid := 0
	for _, p := range points {
		value := calls.Count(p.value)
		switch {
		case value == nil:
			continue
		case *value < previous:
			grown += *value
		case valid > 0:
			grown += *value - previous
		}
		previous = *value
		valid++
	}
	if valid < 2 {
		return nil
	}
	return &grown
}
