package snapshots

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// maxProducers bounds how often one event's fields are repeated.
const maxProducers = 100

// snapshot has the values that all events of one snapshot share.
type snapshot struct {
	service string
	taken   time.Time
}

// members holds an object's values by key, as yamljson.Value.Fields spells the keys.
type members = map[string]yamljson.Value

func (r *reader) readEvent(whole snapshot, name string, value yamljson.Value) error {
	if !value.IsMapping() {
		return errors.New("it must be an object")
	}
	message, err := messageOf(redact.Name(name))
	if err != nil {
		return fmt.Errorf("its name cannot be used: %w", err)
	}
	event := value.Fields()
	producers, err := r.producersOf(whole, value, event)
	if err != nil {
		return err
	}
	fields, traceIDs := r.fieldsOf(event), r.terms(event["sampletraceids"], "sampleTraceIds", graph.Noted)
	for _, producer := range slices.Sorted(maps.Keys(producers)) {
		sent := producers[producer]
		sent.Message, sent.Use.Runtime.Fields, sent.Use.Runtime.TraceIDs = message, fields, traceIDs
		sent.Use.Channels = sets.Sorted(sent.Use.Channels)
		r.exchanges = append(r.exchanges, *sent)
	}
	// The producer names its consumers. Nothing saw a delivery.
	for _, consumer := range r.terms(event["consumers"], "consumers", graph.Ignored) {
		r.exchanges = append(r.exchanges, graph.Exchange{
			Service: consumer, Relation: graph.Receives, Message: message, Evidence: graph.Reported,
			Origin: event["consumers"].Origin(),
		})
	}
	return nil
}

// messageOf reads "id" or "domain/id".
func messageOf(name string) (string, error) {
	if domain, id, _ := strings.Cut(name, "/"); domain != "" && id != "" && !strings.Contains(id, "/") {
		return refs.Message("", domain, id)
	}
	return refs.Message("", "", name)
}

// producersOf sums an event's sources by producer. In an older snapshot, the event is its own only source.
func (r *reader) producersOf(whole snapshot, value yamljson.Value, event members,
) (map[string]*graph.Exchange, error) {
	if event["sources"].Present() && !event["sources"].IsList() {
		return nil, errors.New("sources must be a list")
	}
	sources, unnamed := slices.Collect(event["sources"].Items()), cmp.Or(whole.service, event["producer"].Text())
	isOwnSource := len(sources) == 0
	if isOwnSource {
		sources = []yamljson.Value{value}
	}
	first, last := r.time(event["firstseen"], "firstSeen"), r.time(event["lastseen"], "lastSeen")
	producers, total := map[string]*graph.Exchange{}, int64(0)
	for _, written := range sources {
		source := written.Fields()
		producer := redact.Name(cmp.Or(source["producer"].Text(), unnamed))
		switch {
		case !written.IsMapping():
			return nil, errors.New("each of its sources must be an object")
		case producer == "" || len(producer) > graph.MaxRefLength:
			return nil, fmt.Errorf("it needs a producer, or the snapshot a service, of at most %d bytes",
				graph.MaxRefLength)
		case producers[producer] == nil && len(producers) == maxProducers:
			return nil, fmt.Errorf("it has more than the limit of %d producers", maxProducers)
		case producers[producer] == nil:
			producers[producer] = &graph.Exchange{
				Service: producer, Relation: graph.Sends, Evidence: graph.Reported, Origin: written.Origin(),
				Use: graph.Use{Runtime: &graph.Runtime{Taken: whole.taken}},
			}
		}
		count, known := r.count(written, source)
		if count > 0 || !known {
			producers[producer].Evidence = graph.Observed
		}
		seen := graph.Runtime{Count: count, FirstSeen: first, LastSeen: last}
		if !isOwnSource {
			seen.FirstSeen = cmp.Or(r.time(source["firstseen"], "firstSeen"), first)
			seen.LastSeen = cmp.Or(r.time(source["lastseen"], "lastSeen"), last)
		}
		add(&producers[producer].Use, seen, r.terms(source["channel"], "channel", graph.Noted))
		total = min(total+count, maxCount)
	}
	if stated, known := wholeNumber(event["observedcount"]); known && stated != total {
		r.note("invalid-count", event["observedcount"],
			"observedCount is %d, but the sources count %d, which is used", stated, total)
	}
	return producers, nil
}

func add(use *graph.Use, seen graph.Runtime, channels []string) {
	sum := use.Runtime
	sum.Count = min(sum.Count+seen.Count, maxCount)
	if sum.FirstSeen.IsZero() || !seen.FirstSeen.IsZero() && seen.FirstSeen.Before(sum.FirstSeen) {
		sum.FirstSeen = seen.FirstSeen
	}
	if seen.LastSeen.After(sum.LastSeen) {
		sum.LastSeen = seen.LastSeen
	}
	use.Channels = append(use.Channels, channels...)
}

// typeNames holds JSON's types and JavaScript's. Any other word may be a value.
var typeNames = sets.OfWords("array bigint boolean function integer null number object string symbol undefined")

func (r *reader) fieldsOf(event members) (fields []graph.Field) {
	types := map[string][]string{}
	for _, path := range r.terms(event["fieldpaths"], "fieldPaths", graph.Noted) {
		types[path] = nil
	}
	if stats := event["fieldstats"]; stats.Present() && !stats.IsMapping() {
		r.note("invalid-field", stats, "fieldStats must be an object, so it is left out")
	}
	for path, stats := range event["fieldstats"].Members() {
		if path == "" || len(path) > graph.MaxRefLength {
			r.note("invalid-field", stats,
				"a path of fieldStats is left out: it must have 1 to %d bytes", graph.MaxRefLength)
			continue
		}
		stated := r.terms(stats.Member("types"), "types", graph.Noted)
		known := sets.Filter(stated, func(name string) bool { return typeNames[name] })
		if len(known) < len(stated) {
			r.note("invalid-field", stats, "a type is left out: it is none of JSON's or JavaScript's")
		}
		types[redact.Name(path)] = known
	}
	for _, path := range slices.Sorted(maps.Keys(types)) {
		fields = append(fields, graph.Field{Path: path, Types: types[path]})
	}
	return fields
}
