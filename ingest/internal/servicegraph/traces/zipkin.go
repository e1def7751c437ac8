package traces

import (
	"cmp"
	"errors"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// zipkinSpan is a span of Zipkin's API v2.
type zipkinSpan struct {
	TraceID, ID, ParentID, Kind   string
	Timestamp, Duration           any
	LocalEndpoint, RemoteEndpoint struct{ ServiceName, IPv4, IPv6 string }
	Tags                          map[string]any
	BinaryAnnotations             []any
}

var (
	errBadZipkinSpan = errors.New("this span is not an object whose members have the types that Zipkin gives them")
	errZipkinV1      = errors.New("this span is in Zipkin's v1 format: download it from /api/v2")
	errNoZipkinID    = errors.New(`this span has no "traceId" and "id" in hexadecimal`)
)

// HoldsZipkin reports whether a list holds Zipkin's spans, or lists of them.
func HoldsZipkin(list yamljson.Value) bool {
	for item := range list.Items() {
		members := item.Fields()
		if members["traceid"].Present() && members["id"].Present() || item.IsList() && HoldsZipkin(item) {
			return true
		}
	}
	return false
}

// ReadZipkin takes in a trace or a list of traces.
func (s *Set) ReadZipkin(list yamljson.Value) {
	for item := range list.Items() {
		if item.IsList() {
			s.ReadZipkin(item)
		} else {
			s.report.YieldOrLose("invalid-span", item.Origin(), s.readZipkinSpan(item))
		}
	}
}

func (s *Set) readZipkinSpan(item yamljson.Value) error {
	var written zipkinSpan
	if !item.IsMapping() || item.Decode(&written) != nil {
		return errBadZipkinSpan
	}
	if len(written.BinaryAnnotations) > 0 {
		return errZipkinV1
	}
	id, ok := writtenLink{TraceID: written.TraceID, SpanID: written.ID}.id()
	if !ok {
		return errNoZipkinID
	}
	var a attributes
	for key, value := range written.Tags {
		a = append(a, attribute{key, tagText(value)})
	}
	remote, writtenKind := written.RemoteEndpoint, kindsByName[strings.ToLower(written.Kind)]
	// A server's remote end is its caller.
	if writtenKind != server {
		a = append(a, attribute{"peer.service", remote.ServiceName})
		a = append(a, attribute{"net.peer.ip", cmp.Or(remote.IPv4, remote.IPv6)})
	}
	// The tag marks a failure even when it is empty.
	_, failed := written.Tags["error"]
	one := newSpan(id, written.ParentID, reporter(written.LocalEndpoint.ServiceName, a), item.Origin())
	one.failed = failed && a.text("error") != "false"
	return s.takeTimed(one, writtenKind, a, written.Timestamp, written.Duration)
}
