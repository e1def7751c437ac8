package traces

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/calls"
)

type kind uint8

// The kinds, with OTLP's numbers. Lower ones are work within a service.
const (
	server kind = iota + 2
	client
	producer
	consumer
)

type spanID struct {
	trace [16]byte
	span  [8]byte
}

// span is what is kept of a span until all files are read.
type span struct {
	id, parent spanID
	links      []spanID
	service    *calls.Service
	// target is what the span says it talks to, or nil.
	target *calls.Service
	// route is nil unless the span is about a message on a named channel.
	route *route
	// operation is what a client or server span says was asked for.
	operation string
	origin    graph.Origin
	kind      kind
	failed    bool
	// uncounted is true of a messaging span that shows an edge but is not counted,
	// since it comes on top of the one that sends or processes a message.
	uncounted bool
	// covered is true when another span accounts for this one's call.
	covered bool
	// nameless is true when the span's service has no name, so the caller's name for it is used.
	nameless bool
	// local is true of a call that stays on the machine.
	local bool
}

// newSpan leaves the parent's span zero if its ID cannot be read.
func newSpan(id spanID, parentID string, service *calls.Service, origin graph.Origin) *span {
	one := &span{id: id, parent: spanID{trace: id.trace}, service: service, origin: origin}
	decodeID(one.parent.span[:], parentID)
	return one
}

type attribute struct{ key, value string }

type attributes []attribute

// text returns the value of the first of the keys that has one. Callers give
// the keys of every generation of the semantic conventions, the newest first.
func (a attributes) text(keys ...string) string {
	for _, key := range keys {
		for _, one := range a {
			if one.key == key && one.value != "" {
				return one.value
			}
		}
	}
	return ""
}

func (a attributes) without(key string) attributes {
	if a.text(key) == "" {
		return a
	}
	return slices.DeleteFunc(slices.Clone(a), func(one attribute) bool { return one.key == key })
}

// reporter returns the service that a resource's attributes describe.
func reporter(name string, a attributes) *calls.Service {
	return new(calls.Traced(cmp.Or(name, "unknown_service"), a.text("service.namespace"), a.text("k8s.namespace.name"),
		a.text("deployment.environment.name", "deployment.environment")))
}

// kindsByName has Jaeger's and Zipkin's names. Any other is work within a service.
var kindsByName = map[string]kind{"server": server, "client": client, "producer": producer, "consumer": consumer}

// classify sets the kind and the target.
func (s *span) classify(written kind, a attributes) {
	s.kind = written
	var target calls.Service
	switch system := databaseSystem(a); {
	case a.text("messaging.system") != "", written == producer, written == consumer:
		target = s.classifyMessage(a)
	case system != "" && written != server:
		s.kind = client
		target, s.local = database(system, a, *s.service)
	case written == client:
		target, s.local = peer(a), isLocal(a)
		// A client span's route may be that of the request that its own service is serving.
		s.operation = calls.Operation(a.without("http.route").text)
	case written == server:
		s.operation = calls.Operation(a.text)
	}
	if !target.Anonymous() {
		s.target = &target
	}
}
