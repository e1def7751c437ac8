package protobuf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

const httpOption = "(google.api.http)"

// implied holds what an absent option means, where that is not false.
var implied = map[string]string{
	"optimize_for": "SPEED", "cc_enable_arenas": "true", "idempotency_level": "IDEMPOTENCY_UNKNOWN",
	"jstype": "JS_NORMAL", "ctype": "STRING",
}

// harmOfOption goes by the start of a name. The harmless options are judged by what they
// bring about, or change nothing for a reader.
func harmOfOption(name string) harm {
	switch {
	case hasAnyPrefix(name, "message_set_wire_format"):
		return breaksWire
	case hasAnyPrefix(name, "features.(", "(gogoproto."):
		return breaksCode
	case hasAnyPrefix(name, "default", "json_name", "packed", "allow_alias", "features."):
		return harmless
	case hasAnyPrefix(name, "deprecated", "debug_redact", "lazy", "unverified_lazy"),
		hasAnyPrefix(name, "(grpc.gateway.protoc_gen_", "(gnostic.openapi.", "(openapi.v3."):
		return cosmetic
	case hasAnyPrefix(name, "("):
		return unknownHarm
	}
	return breaksCode
}

// compareOptions quotes no value, as one may be free text.
func (s subject) compareOptions(was, is options) {
	for _, name := range sets.Keys(was, is) {
		absent := cmp.Or(implied[name], "false")
		s.setting = name
		switch h := harmOfOption(name); {
		case slices.Equal(was[name], is[name]) || h == harmless:
		case h != unknownHarm && cmp.Or(was.one(name), absent) == cmp.Or(is.one(name), absent):
		case strings.HasPrefix(name, httpOption):
			s.compareRoute(name, was, is)
		case name == "deprecated":
			s.note(cosmetic, "deprecated", "is %s deprecated", nowOrNoLonger(is.one(name) == "true"))
		case h == unknownHarm:
			s.note(unknownHarm, "option-changed",
				"has another value for the option %.200s, whose effect is unknown", name)
		default:
			s.note(h, "option-changed", "has another value for the option %.200s", name)
		}
	}
}

func (s subject) compareRoute(name string, was, is options) {
	isLost := slices.ContainsFunc(was[name], func(value string) bool { return !sets.Has(is[name], value) })
	// On a route that was there, a body moves fields out of the query, and a response body unwraps the response.
	movesFields := s.servesJSON && (name == httpOption+".body" || name == httpOption+".response_body")
	if isLost || movesFields {
		s.note(breaksCalls, "route-changed", "changed or lost %.200s; gRPC is kept, but this breaks JSON callers", name)
	} else {
		s.note(harmless, "route-added", "has a new %.200s", name)
	}
}

// options holds sorted values by the path to them, so that the ways of writing one option are equal.
type options map[string][]string

func (o options) one(name string) string { return strings.Join(o[name], ",") }

func (o options) add(name string, node ast.ValueNode) {
	switch value := node.Value().(type) {
	case []*ast.MessageFieldNode:
		if len(value) == 0 {
			o[name] = append(o[name], "{}")
		}
		for _, member := range value {
			o.add(name+"."+member.Name.Value(), member.Val)
		}
	case []ast.ValueNode:
		for _, item := range value {
			o.add(name, item)
		}
	case string:
		o[name] = append(o[name], strconv.Quote(value))
	case float64:
		o[name] = append(o[name], strconv.FormatFloat(value, 'f', -1, 64))
	default:
		o[name] = append(o[name], fmt.Sprint(value))
	}
}
