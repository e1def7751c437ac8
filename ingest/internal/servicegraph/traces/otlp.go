// Package traces finds calls in spans, as OTLP JSON, Jaeger and Zipkin hold them.
package traces

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/calls"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// writtenSpan has each member as the specification spells it, and in snake case.
type writtenSpan struct {
	writtenLink
	ParentSpanID                       string
	SnakeParentSpanID                  string `json:"parent_span_id"`
	StartTimeUnixNano, EndTimeUnixNano any
	SnakeStart                         any `json:"start_time_unix_nano"`
	SnakeEnd                           any `json:"end_time_unix_nano"`
	Kind                               any
	Status                             struct{ Code any }
	Attributes                         writtenAttributes
	Links                              []writtenLink
}

type writtenLink struct {
	TraceID, SpanID string
	SnakeTraceID    string `json:"trace_id"`
	SnakeSpanID     string `json:"span_id"`
}

type writtenAttributes []struct {
	Key   string
	Value writtenValue
}

type writtenValue struct {
	StringValue, BoolValue any
	SnakeString            any `json:"string_value"`
	SnakeBool              any `json:"bool_value"`
	ArrayValue             struct{ Values []writtenValue }
}

// text gives the first item of an array.
func (v writtenValue) text() string {
	if v.BoolValue == true || v.SnakeBool == true {
		return "true"
	}
	if len(v.ArrayValue.Values) > 0 {
		return v.ArrayValue.Values[0].text()
	}
	return cmp.Or(yamljson.DecodedText(v.StringValue), yamljson.DecodedText(v.SnakeString))
}

func (w writtenAttributes) read() attributes {
	read := make(attributes, len(w))
	for i := range w {
		read[i] = attribute{w[i].Key, w[i].Value.text()}
	}
	return read
}

var (
	errBadResource = errors.New(`these spans have no readable "resource" with a list of "attributes"`)
	errNoScopes    = errors.New(`expected an object with a "resource" and a list of "scopeSpans"`)
	errBadSpan     = errors.New("this span is not an object whose members have the types that OTLP gives them")
	errBadKind     = errors.New(
		`this span's "kind" is neither a number from 0 to 5 nor a name such as SPAN_KIND_SERVER`)
	errNoID = errors.New(`this span has no "traceId" and "spanId" in hexadecimal or base64`)
)

// ReadOTLP takes in a list of resourceSpans.
func (s *Set) ReadOTLP(list yamljson.Value) {
	for batch := range list.Items() {
		service, scopes, err := openBatch(batch)
		if err != nil {
			s.report.Lose("invalid-span", batch.Origin(), err)
			continue
		}
		for scope := range scopes.Items() {
			for item := range scope.Member("spans").Items() {
				s.report.YieldOrLose("invalid-span", item.Origin(), s.readSpan(item, service))
			}
		}
	}
}

func openBatch(batch yamljson.Value) (service *calls.Service, scopes yamljson.Value, err error) {
	fields := batch.Fields()
	if scopes = fields["scopespans"]; !scopes.Present() {
		scopes = fields["instrumentationlibraryspans"]
	}
	if !batch.IsMapping() || scopes.Present() && !scopes.IsList() {
		return nil, scopes, errNoScopes
	}
	var resource struct{ Attributes writtenAttributes }
	if fields["resource"].Present() && fields["resource"].Decode(&resource) != nil {
		return nil, scopes, errBadResource
	}
	a := resource.Attributes.read()
	service = reporter(a.text("service.name"), a)
	return service, scopes, calls.Check(*service)
}

func (s *Set) readSpan(item yamljson.Value, service *calls.Service) error {
	var written writtenSpan
	if !item.IsMapping() || item.Decode(&written) != nil {
		return errBadSpan
	}
	id, ok := written.id()
	if !ok {
		return errNoID
	}
	kindNumber, ok := enum(written.Kind, "SPAN_KIND_",
		"UNSPECIFIED", "INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER")
	if !ok {
		return errBadKind
	}
	const statusError = 2
	status, _ := enum(written.Status.Code, "STATUS_CODE_", "UNSET", "OK", "ERROR")
	one := newSpan(id, cmp.Or(written.ParentSpanID, written.SnakeParentSpanID), service, item.Origin())
	one.failed = status == statusError
	for _, link := range written.Links {
		if id, ok := link.id(); ok {
			one.links = append(one.links, id)
		}
	}
	if err := s.take(one, kind(kindNumber), written.Attributes.read()); err != nil {
		return err
	}
	s.extendWindow(nanoseconds(written.StartTimeUnixNano, written.SnakeStart))
	s.extendWindow(nanoseconds(written.EndTimeUnixNano, written.SnakeEnd))
	return nil
}

func (l writtenLink) id() (id spanID, ok bool) {
	ok = decodeID(id.trace[:], cmp.Or(l.TraceID, l.SnakeTraceID)) &&
		decodeID(id.span[:], cmp.Or(l.SpanID, l.SnakeSpanID))
	return id, ok
}

// decodeID reads hexadecimal, from which Tempo and Jaeger drop leading zeros,
// or the base64 of plain protobuf JSON, which always ends in "=".
func decodeID(into []byte, text string) bool {
	decoded, err := hex.DecodeString(strings.Repeat("0", len(text)%2) + text)
	if err != nil {
		decoded, err = base64.StdEncoding.DecodeString(text)
	}
	if err != nil || len(decoded) == 0 || len(decoded) > len(into) {
		return false
	}
	copy(into[len(into)-len(decoded):], decoded)
	return true
}

// enum returns the number of a value that is absent, a number, or one of the names.
func enum(written any, prefix string, names ...string) (number int, ok bool) {
	text := cmp.Or(yamljson.DecodedText(written), "0")
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return int(number), number >= 0 && number < float64(len(names))
	}
	number = slices.Index(names, strings.TrimPrefix(strings.ToUpper(text), prefix))
	return number, number >= 0
}

// nanoseconds returns zero when neither spelling holds a time. It parses a
// float since jq rewrites large numbers with an exponent.
func nanoseconds(camel, snake any) float64 {
	nanos, err := strconv.ParseFloat(cmp.Or(yamljson.DecodedText(camel), yamljson.DecodedText(snake)), 64)
	if err != nil || !(nanos > 0 && nanos < 1<<64) {
		return 0
	}
	return nanos
}
