// Package metrics reads the service-graph counters of the OpenTelemetry
// Collector and Tempo, and those of Istio and Linkerd: from a scrape, a saved query, or a live Prometheus.
package metrics

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/prometheus/common/model"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/calls"
)

// The counters' names end so. Exporters and older agents add various prefixes.
const (
	requestsSuffix = "service_graph_request_total"
	failuresSuffix = "service_graph_request_failed_total"
)

type labels map[string]string

// series is one counter with its value.
type series struct {
	labels labels
	// count is nil when the series only shows that there were calls.
	count         *float64
	windowSeconds int64
	origin        graph.Origin
	// failuresKnown is true when the source counts failures, so that a pair
	// without a series for them had none.
	failuresKnown bool
	// reporter tells apart the observers of one request, such as the proxies at its two ends.
	reporter string
}

// ofFailures is true of the counter of failed requests.
func (s series) ofFailures() bool {
	return strings.HasSuffix(s.labels.name(), failuresSuffix)
}

// Set holds the series of one read.
type Set struct {
	report   *files.Report
	series   []series
	index    map[identity]int
	repeated calls.Tally
}

// NewSet returns an empty Set that adds its findings to a report.
func NewSet(report *files.Report) *Set {
	return &Set{report: report, index: map[identity]int{}}
}

type identity struct {
	labels, reporter string
	ofFailures       bool
	counted          bool
	windowSeconds    int64
}

// add takes in the series of one source, and counts those that name two services.
func (s *Set) add(found []series) (kept, lost int) {
	failuresKnown := slices.ContainsFunc(found, series.ofFailures)
	for _, one := range found {
		one = one.translated()
		// Counters of unpaired spans have only one end.
		if one.labels["client"] == "" || one.labels["server"] == "" {
			continue
		}
		if err := calls.Check(one.labels.service("client"), one.labels.service("server")); err != nil {
			s.report.Lose("invalid-edge", one.origin, err)
			lost++
			continue
		}
		one.failuresKnown = failuresKnown && one.reporter == "" || one.labels["failed"] != ""
		s.keep(one)
		s.report.Yielded = true
		kept++
	}
	return kept, lost
}

// keep takes the greatest value of a series that repeats. The repeats may be
// scrapes of one collector or of several, and the sum is right only for several.
func (s *Set) keep(one series) {
	id := identity{one.labels.key(), one.reporter, one.ofFailures(), one.count != nil, one.windowSeconds}
	i, repeats := s.index[id]
	switch {
	case !repeats:
		s.index[id] = len(s.series)
		s.series = append(s.series, one)
	case id.counted:
		s.repeated.Add(one.labels["client"], one.origin)
		s.series[i].count = new(max(*one.count, *s.series[i].count))
		s.series[i].failuresKnown = s.series[i].failuresKnown || one.failuresKnown
	}
}

// name is empty for the result of a function.
func (l labels) name() string {
	return l[model.MetricNameLabel]
}

func (l labels) isCounter() bool {
	name := l.name()
	return strings.HasSuffix(name, requestsSuffix) || strings.HasSuffix(name, failuresSuffix) || isMeshCounter(name)
}

func (l labels) key() string {
	var key strings.Builder
	for _, name := range slices.Sorted(maps.Keys(l)) {
		if name != model.MetricNameLabel && l[name] != "" {
			key.WriteString(name + "\xff" + l[name] + "\xff")
		}
	}
	return key.String()
}

// The dimensions that hold a namespace, after "client_" or "server_". One with
// neither prefix is written by both ends, and so tells nothing.
var (
	serviceNamespaces    = []string{"service_namespace", "service.namespace"}
	kubernetesNamespaces = []string{"k8s_namespace_name", "k8s.namespace.name"}
)

// environments holds the dimensions for an environment. Both ends are in the same, so no prefix is needed.
var environments = []string{
	"deployment_environment_name", "deployment.environment.name", "deployment_environment", "deployment.environment",
}

// service returns the "client" or the "server".
func (l labels) service(side string) calls.Service {
	prefix := side + "_"
	return calls.Traced(strings.TrimSpace(l[side]),
		l.first(prefix, serviceNamespaces...), l.first(prefix, kubernetesNamespaces...),
		cmp.Or(l.first(prefix, environments...), l.first("", environments...)))
}

// requestLabels holds for each attribute of a request the labels that may give it, the server's first.
var requestLabels = func() map[string][]string {
	all := map[string][]string{}
	for _, key := range calls.OperationKeys {
		for _, prefix := range []string{"server_", "", "client_"} {
			// A client's route is that of the request that it is serving.
			if prefix+key != "client_http.route" {
				all[key] = append(all[key], prefix+strings.ReplaceAll(key, ".", "_"), prefix+key)
			}
		}
	}
	return all
}()

// ofRequest returns the value of the first of the attributes that a label gives.
func (l labels) ofRequest(keys ...string) (value string) {
	for _, key := range keys {
		value = cmp.Or(value, l.first("", requestLabels[key]...))
	}
	return value
}

// first returns the first value of the labels that have the prefix before one of the names.
func (l labels) first(prefix string, names ...string) (value string) {
	for _, name := range names {
		value = cmp.Or(value, l[prefix+name])
	}
	return value
}
