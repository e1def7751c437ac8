package graph

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file says when a dependency is soft or asynchronous although its dependent does not say so.

// collectors holds how the names of telemetry collectors end, once their decorations are off.
var collectors = []string{
	"otelcol", "otelcollector", "otel collector", "otel agent", "otel gateway", "opentelemetry collector",
	"otlp collector", "adot collector", "telemetry collector", "trace collector", "jaeger", "jaeger agent",
	"jaeger collector", "zipkin", "datadog agent", "dogstatsd", "statsd", "grafana agent", "grafana alloy",
	"xray daemon", "fluentd", "fluent bit",
}

// Each of the collectors has one of these.
var collectorStems = strings.Fields("otel collector jaeger zipkin agent statsd alloy xray fluent")

var collectorDecorations = sets.OfWords("contrib agent gateway daemonset")

// isCollector reports whether a name or a type is that of a well-known telemetry collector.
func isCollector(name string) bool {
	// Every step of a walk is checked, so rule out most names cheaply.
	lower := strings.ToLower(name)
	if !slices.ContainsFunc(collectorStems, func(stem string) bool { return strings.Contains(lower, stem) }) {
		return false
	}
	for words := wordsOf(lower); len(words) > 0; words = words[:len(words)-1] {
		phrase := " " + strings.Join(words, " ")
		if slices.ContainsFunc(collectors, func(known string) bool { return strings.HasSuffix(phrase, " "+known) }) {
			return true
		}
		last := strings.TrimRight(words[len(words)-1], digits)
		if last != "" && !decorations[last] && !collectorDecorations[last] && environmentsByWord[last] == "" {
			break
		}
	}
	return false
}

// IsSoftForAll reports whether all that need the entity can do without it: it says so, or is a telemetry collector.
func (e *Entity) IsSoftForAll() bool {
	if e.SoftForAll != nil {
		return *e.SoftForAll
	}
	return e.Ref.Is(KindComponent, KindResource) && (isCollector(e.Ref.Name()) || isCollector(e.Type))
}

// CanDoWithout reports whether the entity's need of another is soft, for whichever reason.
func (e *Entity) CanDoWithout(needed *Entity) bool {
	return slices.Contains(e.Soft, needed.Ref) || slices.Contains(e.others().ExportsTo, needed.Ref) ||
		needed.IsSoftForAll()
}

var (
	channelTypeWords = sets.OfWords("queue topic sqs sns exchange stream")
	consumerWords    = sets.OfWords("consumer subscriber listener worker")
)

// IsChannel reports whether a resource of some type is a queue or a topic.
func IsChannel(ref Ref, entityType string) bool {
	return ref.Is(KindResource) && hasWord(entityType, channelTypeWords)
}

// IsConsumer reports whether the entity's type or name ends in a word such as consumer or worker.
func (e *Entity) IsConsumer() bool {
	return e.Ref.Is(KindComponent) && slices.ContainsFunc([]string{e.Type, e.Ref.Name()}, func(text string) bool {
		words := wordsOf(text)
		return len(words) > 0 && consumerWords[words[len(words)-1]]
	})
}

// ConsumesFrom reports whether needed is a queue or a topic that the entity reads from. In doubt
// it is false, as the entity may be a producer, which fails with the queue.
func (e *Entity) ConsumesFrom(needed *Entity) bool {
	return IsChannel(needed.Ref, needed.Type) && (e.IsConsumer() || slices.Contains(e.others().ReadsFrom, needed.Ref))
}
