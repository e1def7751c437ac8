package servicegraph

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/traces"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

type fields = map[string]yamljson.Value

func (r *reader) readJSON(file files.Whole) {
	var values, unknown []yamljson.Value
	values, r.Findings = documents(file)
	for _, value := range values {
		if read := r.readerOf(value); read != nil {
			read()
		} else {
			unknown = append(unknown, value)
		}
	}
	switch {
	case r.Yielded:
		for _, value := range unknown {
			r.Lose("invalid-document", value.Origin(), describe(value))
		}
	case len(unknown) > 0:
		r.refuse(file, unknown[0].Origin(), describe(unknown[0]))
	case len(r.Findings) == 0 && file.Named:
		r.Notef("no-calls", values[0].Origin(), "the file holds no spans: logs and metrics in OTLP are not read")
	}
}

// documents returns the values of a file. In JSON Lines a broken line costs
// only itself, as when a collector was stopped in the middle of one.
func documents(file files.Whole) ([]yamljson.Value, []graph.Finding) {
	values, findings := yamljson.ReadJSON(file.Name, file.Text)
	if len(findings) == 0 || !isJSONLines(file.Text) {
		return values, findings
	}
	values, findings = nil, nil
	number := 0
	for line := range bytes.Lines(file.Text) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		found, faults := yamljson.ReadJSONFrom(file.Name, bytes.TrimSpace(line), number)
		values, findings = append(values, found...), append(findings, faults...)
	}
	return values, findings
}

// isJSONLines looks at two lines, since the first may be the broken one.
func isJSONLines(text []byte) bool {
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	second, _, _ := bytes.Cut(rest, []byte("\n"))
	isObject := func(line []byte) bool { return bytes.HasPrefix(line, []byte("{")) && json.Valid(line) }
	return isObject(first) ||
		isObject(second) && textfile.ExplainStrayText(first) == "" &&
			!bytes.HasSuffix(bytes.TrimSpace(first), []byte("["))
}

// readerOf returns a function that reads a value, or nil if it is of no known format.
func (r *reader) readerOf(value yamljson.Value) func() {
	if value.IsList() {
		return r.readerOfList(value)
	}
	top := value.Fields()
	has := func(name string) bool { return top[name].Exists() }
	otherSignal := has("resourcelogs") || has("resourcemetrics") || has("resourceprofiles")
	switch {
	case has("edges"):
		return func() { r.readEdges(top) }
	case has("status") && (has("errortype") || top["data"].Member("resultType").Present()):
		return func() { r.series.ReadAnswer(value, r.windowSeconds) }
	case holdsDependencies(top["data"]), top["errors"].IsList() && !top["data"].Present():
		return func() {
			r.readJaegerDependencies(top["data"])
			r.loseServerErrors(top["errors"])
		}
	case traces.HoldsJaeger(top["data"]):
		return func() {
			for trace := range top["data"].Items() {
				r.spans.ReadJaeger(trace)
			}
			r.loseServerErrors(top["errors"])
		}
	case traces.IsJaeger(top):
		return func() { r.spans.ReadJaeger(value) }
	case holdsDependencies(top["dependencies"]):
		return func() { r.readJaegerDependencies(top["dependencies"]) }
	case otherSignal && !has("resourcespans"), value.IsMapping() && len(top) == 0:
		return func() {}
	}
	for _, holder := range []fields{top, top["result"].Fields(), top["trace"].Fields()} {
		for _, name := range []string{"resourcespans", "batches"} {
			if holder[name].IsList() {
				return func() { r.spans.ReadOTLP(holder[name]) }
			}
		}
	}
	return nil
}

// readerOfList knows Zipkin's lists, and the list that "jq -s" makes of JSON Lines.
func (r *reader) readerOfList(list yamljson.Value) func() {
	if holdsDependencies(list) {
		return func() { r.readZipkinDependencies(list) }
	}
	if traces.HoldsZipkin(list) {
		return func() { r.spans.ReadZipkin(list) }
	}
	var parts []func()
	for item := range list.Items() {
		if !item.IsMapping() || item.IsEmpty() {
			return nil
		}
		part := r.readerOf(item)
		if part == nil {
			return nil
		}
		parts = append(parts, part)
	}
	return func() {
		for _, read := range parts {
			read()
		}
	}
}

// describe says what a value of no known format holds.
func describe(value yamljson.Value) error {
	const most = 5
	var names []string
	for name := range value.Members() {
		names = append(names, redact.Quote(name))
		if len(names) == most {
			break
		}
	}
	switch {
	case value.IsList():
		return errors.New(`this is a list, but not of spans, nor of objects with "parent" and "child"`)
	case value.IsMapping():
		return fmt.Errorf("this object is in none of the formats: its members begin %s", strings.Join(names, ", "))
	default:
		return errors.New("this is neither an object nor a list")
	}
}
