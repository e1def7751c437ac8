package calls

import (
	"cmp"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// OperationKeys holds the attributes that Operation reads.
var OperationKeys = strings.Fields("rpc.service rpc.method http.request.method http.method http.route url.template")

// Operation names what a request asked for, or is empty. text returns the first value of some attributes.
func Operation(text func(keys ...string) string) string {
	return cmp.Or(
		graph.RPCOperation(text("rpc.service"), text("rpc.method")),
		graph.HTTPOperation(text("http.request.method", "http.method"), text("http.route", "url.template")),
	)
}

// Operations counts requests by operation.
type Operations map[string]float64

// With adds to the counts, which may be nil, in place.
func (o Operations) With(name string, requests float64) Operations {
	if name == "" || requests == 0 {
		return o
	}
	if o == nil {
		o = Operations{}
	}
	o[name] += requests
	return o
}

func (o Operations) plus(other Operations) Operations {
	for name, requests := range other {
		o = o.With(name, requests)
	}
	return o
}
