package kubernetes

import (
	"cmp"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// This file tells from a variable's name what a workload does with the address in it.

var (
	telemetryName = lazy.Regexp(`(?i)(^|[^a-z])(otel[_.-]?(exporter|collector|agent|endpoint|host)|otlp|` +
		`opentelemetry|(jaeger|zipkin|tracing)[_.-]?(agent|collector|endpoint|sampler|service|base|url|host|addr)|` +
		`(dog)?statsd|dd[_.-](agent|trace)|elastic[_.-]apm|xray[_.-]daemon)`)
	consumedName = lazy.Regexp(`(?i)(^|[^a-z])(consume|subscri|input|inbound|incoming)`)
	producedName = lazy.Regexp(`(?i)(^|[^a-z])(produce|publish|output|outbound|outgoing|dlq|dead|retry)`)
)

// needBy returns a need without a target, with the purpose that the variable's name suggests.
func needBy(v variable) graph.Need {
	return graph.Need{
		Origin: v.origin, Exports: telemetryName().MatchString(v.name),
		Consumes: consumedName().MatchString(v.name) && !producedName().MatchString(v.name),
	}
}

// needOfHost adds what the host may be, should no entity answer to it.
func needOfHost(v variable, h host) graph.Need {
	need, stem := needBy(v), stemOf(safeName(v.name))
	scheme := v.value[:max(strings.Index(v.value, "://"), 0)]
	need.Sort = cmp.Or(graph.SortOf(scheme), sortsByPort[h.port], graph.SortOf(stem))
	if refs.IsCloudSQLName(h.name) {
		need.Sort = graph.AnyDatabase
	}
	if !isGeneric(stem) && v.name != unnamedArgument && addressName().MatchString(v.name) {
		need.Hint = stem
	}
	return need
}

var sortsByPort = map[string]graph.Sort{
	":1433": graph.AnyDatabase, ":1521": graph.AnyDatabase, ":3306": graph.AnyDatabase, ":5432": graph.AnyDatabase,
	":6432": graph.AnyDatabase, ":9042": graph.AnyDatabase, ":27017": graph.AnyDatabase,
	":6379": graph.AnyCache, ":6380": graph.AnyCache, ":11211": graph.AnyCache,
	":4222": graph.AnyBroker, ":5671": graph.AnyBroker, ":5672": graph.AnyBroker, ":9092": graph.AnyBroker,
}

// addNeed keeps the first of two needs of one target, and only a purpose that both have.
func addNeed[Target comparable](needs map[Target]graph.Need, target Target, need graph.Need) {
	if first, known := needs[target]; known {
		first.Exports, first.Consumes = first.Exports && need.Exports, first.Consumes && need.Consumes
		first.Sort, first.Hint = cmp.Or(first.Sort, need.Sort), cmp.Or(first.Hint, need.Hint)
		need = first
	}
	needs[target] = need
}
