package gateway

import (
	"net/http"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// metrics has no label whose value a caller chooses.
type metrics struct {
	registry                  *prometheus.Registry
	requests, calls, refusals *prometheus.CounterVec
	running                   prometheus.Gauge
	durations                 *prometheus.HistogramVec
	tools                     []tools.Tool
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	process := collectors.NewProcessCollector(collectors.ProcessCollectorOpts{})
	registry.MustRegister(collectors.NewGoCollector(), process)
	made := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return made.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &metrics{
		registry: registry, tools: tools.Declared(),
		requests: counter("ccg_http_requests_total", "Requests to /mcp.", "code"),
		calls:    counter("ccg_tool_calls_total", "Tool calls.", "tool", "outcome"),
		refusals: counter("ccg_refusals_total", "Refused requests and calls.", "reason"),
		running: made.NewGauge(prometheus.GaugeOpts{
			Name: "ccg_http_requests_in_flight", Help: "Requests to /mcp that are under way.",
		}),
		durations: made.NewHistogramVec(prometheus.HistogramOpts{
			Name: "ccg_tool_call_duration_seconds", Help: "The time that tool calls took.",
			Buckets: prometheus.ExponentialBuckets(0.001, 2, 15),
		}, []string{"tool"}),
	}
}

func (m *metrics) watchLog(losses func() (int, bool)) {
	options := prometheus.CounterOpts{Name: "ccg_log_lines_lost_total", Help: "Lines that standard error did not take."}
	promauto.With(m.registry).NewCounterFunc(options, func() float64 {
		lines, _ := losses()
		return float64(lines)
	})
}

func (m *metrics) counting(handler http.HandlerFunc) http.Handler {
	return promhttp.InstrumentHandlerInFlight(m.running, promhttp.InstrumentHandlerCounter(m.requests, handler))
}

func (m *metrics) observe(event access.Event) {
	if event.Outcome == access.Refused {
		m.refusals.WithLabelValues(event.Reason).Inc()
	}
	if slices.ContainsFunc(m.tools, func(tool tools.Tool) bool { return tool.Name == event.Tool }) {
		m.calls.WithLabelValues(event.Tool, event.Outcome).Inc()
		m.durations.WithLabelValues(event.Tool).Observe(event.Milliseconds / 1000)
	}
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
}
