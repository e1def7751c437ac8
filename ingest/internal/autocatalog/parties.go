package autocatalog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
)

// evidenceOf holds what each provenance shows. What Autocatalog calls observed
// may be only a name in a snapshot, with no delivery seen.
var evidenceOf = map[string]graph.Evidence{
	"declared": graph.Declared, "overridden": graph.Declared, "extracted": graph.InCode,
	"inferred": graph.Inferred, "observed": graph.Reported,
}

// provenanceOf returns where the value of a manifest's key came from.
func (e *entry) provenanceOf(key string) string {
	if e.isManifest {
		return provenanceIn(e.get("provenance"), key, "declared")
	}
	return provenanceIn(e.get("provenance"), key, "extracted")
}

func provenanceIn(written form.Field, key, usual string) string {
	choices := []string{"declared", "extracted", "inferred", "overridden", "observed"}
	if !written.IsMapping() {
		return cmp.Or(written.OneOf(choices...), usual)
	}
	return cmp.Or(written.Get("fields").Get(key).OneOf(choices...), written.Get("default").OneOf(choices...), usual)
}

// readParties claims who sends and receives a message. Those of an older version are pinned to it.
func (c *catalog) readParties(e *entry, older bool) {
	claim := func(at form.Field, service string, relation graph.Relation, evidence graph.Evidence, use graph.Use) {
		if older {
			use.Version = e.version
		}
		exchange := graph.Exchange{Service: service, Relation: relation, Evidence: evidence, Use: use}
		at.Exchange(exchange, e.kind, cmp.Or(e.domain, "default"), e.id)
	}
	producers := e.relation("producers")
	for _, item := range producers.Items() {
		claim(item, item.Term(), graph.Sends, evidenceOf[e.provenanceOf("producers")], graph.Use{})
	}

	for _, item := range e.relation("senders").Items() {
		claim(item, item.Term(), graph.Sends, evidenceOf[e.provenanceOf("senders")], graph.Use{})
	}
	for _, item := range e.relation("handler").Items() {
		claim(item, item.Term(), graph.Receives, evidenceOf[e.provenanceOf("handler")], graph.Use{})
		// The manifest says that the event follows, but not who sends it.
		event := e.get("outcome").Get("event")
		domain, id := splitID(event.Term())
		follows := graph.Exchange{Service: item.Term(), Relation: graph.Sends, Evidence: graph.Inferred}
		event.Exchange(follows, graph.KindEvent, domain, id)
	}

	observed := e.get("observed").Mapping()
	consumers, provenance := e.relation("consumers").Items(), e.provenanceOf("consumers")
	seen := observed.Get("consumers").Terms()
	// A snapshot adds its consumers to the list, and keeps the list as it was.
	if declared := observed.Get("declaredConsumers"); declared.Exists() {
		names := declared.Terms()
		consumers = slices.DeleteFunc(consumers, func(item form.Field) bool {
			return !slices.Contains(names, item.Term()) && slices.Contains(seen, item.Term())
		})
		if provenance == "observed" {
			provenance = "declared"
		}
	}
	named := map[string]bool{}
	for key, fields := range e.relation("consumerFields").Entries {
		named[strings.ToLower(key.Term())] = true
		claim(key, key.Term(), graph.Receives, evidenceOf[provenance], graph.Use{Fields: fields.Aside().Terms()})
	}
	for _, item := range consumers {
		if name := item.Term(); !named[strings.ToLower(name)] {
			claim(item, name, graph.Receives, evidenceOf[provenance], graph.Use{})
		}
	}

	if !observed.Filled() {
		return
	}
	evidence := graph.Reported
	if observed.Get("consumerEvidence").Term() == "observed" {
		evidence = graph.Observed
	}
	for _, name := range seen {
		claim(observed.Get("consumers"), name, graph.Receives, evidence, graph.Use{})
	}
	for _, sent := range sightings(observed, producers) {
		claim(observed, sent.producer, graph.Sends, sent.evidence, sent.use)
	}
}

// sighting is what a snapshot saw of one producer.
type sighting struct {
	producer string
	evidence graph.Evidence
	use      graph.Use
}

// sightings gives counts that name no producer to the first one, so that they add up to the total.
func sightings(observed, declared form.Field) (all []sighting) {
	producers := observed.Get("producers").Terms()
	fallback, evidence := "", graph.Observed
	if len(producers) > 0 {
		fallback = producers[0]
	} else if names := declared.Terms(); len(names) > 0 {
		fallback, evidence = names[0], graph.Inferred
	}
	sources := observed.Get("sources").Items()
	if len(sources) == 0 {
		sources = []form.Field{observed}
	}
	shared := graph.Runtime{Taken: timeOf(observed.Get("snapshot").Get("generatedAt"))}
	shared.Fields, shared.TraceIDs = seenFields(observed), observed.Get("sampleTraceIds").Terms()
	for _, source := range sources {
		runtime := shared
		runtime.Count = count(source.Get("count"))
		runtime.FirstSeen, runtime.LastSeen = timeOf(source.Get("firstSeen")), timeOf(source.Get("lastSeen"))
		seen := sighting{producer: source.Get("producer").Term(), evidence: graph.Observed}
		seen.use = graph.Use{Channels: source.Get("channel").Terms(), Runtime: &runtime}
		switch {
		case seen.producer != "":
		case fallback == "":
			source.LeaveOut("its counts belong to a producer, and none is named")
		default:
			seen.producer, seen.evidence = fallback, evidence
			if len(producers) > 1 || len(producers) == 0 && len(declared.Items()) > 1 {
				source.Note("shared-count", "the count is of several producers, and is shown at the first")
			}
		}
		if runtime.Count == 0 && seen.evidence == graph.Observed {
			seen.evidence = graph.Reported
		}
		all = append(all, seen)
	}
	for _, name := range producers {
		if !slices.ContainsFunc(all, func(s sighting) bool { return s.producer == name }) {
			all = append(all, sighting{producer: name, evidence: graph.Observed})
		}
	}
	return all
}

func seenFields(observed form.Field) (fields []graph.Field) {
	for path, types := range observed.Get("fieldTypes").Entries {
		fields = append(fields, graph.Field{Path: path.Term(), Types: types.Terms()})
	}
	for _, path := range observed.Get("fieldPaths").Terms() {
		fields = append(fields, graph.Field{Path: path})
	}
	slices.SortStableFunc(fields, func(a, b graph.Field) int { return strings.Compare(a.Path, b.Path) })
	fields = slices.CompactFunc(fields, func(a, b graph.Field) bool { return a.Path == b.Path })
	return slices.DeleteFunc(fields, func(field graph.Field) bool { return field.Path == "" })
}

func count(value form.Field) int64 {
	// Doubles, which both JSON's writers and its readers use, are exact up to here.
	const bits = 53
	text := value.Term()
	number, err := strconv.ParseUint(text, 10, bits)
	if err != nil {
		value.LeaveOut("it must be a whole number, and not negative")
		return 0
	}
	return int64(number)
}

func timeOf(value form.Field) time.Time {
	text := value.Term()
	at, err := time.Parse(time.RFC3339, text)
	if at = at.UTC(); text != "" && (err != nil || at.Year() < 0 || at.Year() > 9999) {
		value.LeaveOut("write a time as in 2026-01-31T09:00:00Z")
		return time.Time{}
	}
	return at
}
