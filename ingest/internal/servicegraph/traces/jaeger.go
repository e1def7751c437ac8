package traces

import (
	"errors"
	"strings"

	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/calls"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

type jaegerSpan struct {
	writtenLink
	ParentSpanID, ProcessID string
	References              []struct {
		writtenLink
		RefType string
	}
	StartTime, Duration any
	Tags                jaegerTags
	Process             *jaegerProcess
}

type jaegerProcess struct {
	ServiceName string
	Tags        jaegerTags
}

type jaegerTags []struct {
	Key   string
	Value any
}

func (tags jaegerTags) read() attributes {
	read := make(attributes, len(tags))
	for i, tag := range tags {
		read[i] = attribute{tag.Key, tagText(tag.Value)}
	}
	return read
}

func tagText(value any) string {
	if value == true {
		return "true"
	}
	return yamljson.DecodedText(value)
}

var (
	errBadJaegerTrace = errors.New(
		`this trace is not an object with a list of "spans" and the "processes" that they name`)
	errBadJaegerSpan = errors.New("this span is not an object whose members have the types that Jaeger gives them")
	errNoProcess     = errors.New(`this span's "processID" is not among the "processes" of its trace`)
)

// IsJaeger reports whether the members are those of a trace in Jaeger's own JSON.
func IsJaeger(members map[string]yamljson.Value) bool {
	return members["spans"].IsList() && (members["traceid"].Present() || members["processes"].Present())
}

// HoldsJaeger reports whether a list holds such a trace.
func HoldsJaeger(list yamljson.Value) bool {
	for item := range list.Items() {
		if IsJaeger(item.Fields()) {
			return true
		}
	}
	return false
}

// ReadJaeger takes in a trace as Jaeger's UI downloads it.
func (s *Set) ReadJaeger(trace yamljson.Value) {
	members := trace.Fields()
	var processes map[string]jaegerProcess
	if !IsJaeger(members) || members["processes"].Present() && members["processes"].Decode(&processes) != nil {
		s.report.Lose("invalid-span", trace.Origin(), errBadJaegerTrace)
		return
	}
	services := map[string]*calls.Service{}
	for id, process := range processes {
		services[id] = reporter(process.ServiceName, process.Tags.read())
	}
	for item := range members["spans"].Items() {
		s.report.YieldOrLose("invalid-span", item.Origin(), s.readJaegerSpan(item, services))
	}
}

func (s *Set) readJaegerSpan(item yamljson.Value, services map[string]*calls.Service) error {
	var written jaegerSpan
	if !item.IsMapping() || item.Decode(&written) != nil {
		return errBadJaegerSpan
	}
	id, ok := written.id()
	if !ok {
		return errNoID
	}
	service := services[written.ProcessID]
	if written.Process != nil {
		service = reporter(written.Process.ServiceName, written.Process.Tags.read())
	}
	if service == nil {
		return errNoProcess
	}
	a := written.Tags.read()
	one := newSpan(id, written.ParentSpanID, service, item.Origin())
	one.failed = a.text("error") == "true" || a.text("otel.status_code") == "ERROR"
	for _, reference := range written.References {
		switch other, ok := reference.id(); {
		case !ok:
		case reference.RefType == "CHILD_OF" && one.parent.span == [8]byte{}:
			one.parent = other
		default:
			one.links = append(one.links, other)
		}
	}
	// OpenTracing gives a parent that does not wait as FOLLOWS_FROM.
	if one.parent.span == [8]byte{} && len(one.links) > 0 && one.links[0].trace == id.trace {
		one.parent = one.links[0]
	}
	return s.takeTimed(one, kindsByName[strings.ToLower(a.text("span.kind"))], a, written.StartTime, written.Duration)
}

// takeTimed is take for Jaeger and Zipkin, which count microseconds and give each span its service.
func (s *Set) takeTimed(one *span, written kind, a attributes, start, duration any) error {
	if err := calls.Check(*one.service); err != nil {
		return err
	}
	if err := s.take(one, written, a); err != nil {
		return err
	}
	const perMicrosecond, latest = 1e3, 1 << 64
	from := nanoseconds(start, nil) * perMicrosecond
	if to := from + nanoseconds(duration, nil)*perMicrosecond; from > 0 && to < latest {
		s.extendWindow(from)
		s.extendWindow(to)
	}
	return nil
}
