package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file works out whom a change to a message, or to a field, reaches.

// MostCarriers bounds the messages that one look-up of a field reads.
const MostCarriers = 1000

// Carrier is one path of one message, with those who use it.
type Carrier struct {
	Ref graph.Ref
	FieldRow
	Consumers []graph.Ref
	// In is "request" or "response" for a field of an API's Operations.
	In         string
	Operations []string
}

// CarriersOf returns the paths that end in a name, by message and path, and counts the messages.
func (q *Query) CarriersOf(name string) (carriers []Carrier, total int) {
	found := q.FindFirst("field", contract.Key(name), MostCarriers)
	if found.Total > MostCarriers {
		q.Incompletef("Only the first %d of the %d messages with this field were read; "+
			"give a longer path, or list them all with find_by.", MostCarriers, found.Total)
	}
	return q.CarriersAmong(found.Rows, func(path string) bool { return contract.EndsIn(path, name) }), found.Total
}

// CarriersAmong returns the wanted paths of some messages.
func (q *Query) CarriersAmong(entities []graph.Entity, wanted func(path string) bool) (carriers []Carrier) {
	for _, m := range q.WithParties(entities...) {
		exposed := m.exposed()
		for _, field := range m.Fields() {
			if wanted(field.Path) {
				users := sets.Filter(exposed, func(party contract.Party) bool { return party.Uses(field.Path) })
				carriers = append(carriers, Carrier{Ref: m.Ref, FieldRow: field, Consumers: RefsOfParties(users)})
			}
		}
	}
	return carriers
}

// ByType groups carriers by their types, joined by spaces. It goes by what was seen only where a schema names none.
func ByType(carriers []Carrier) map[string][]graph.Ref {
	isInteger := func(each Carrier) bool { return slices.Equal(each.Types, []string{"integer"}) }
	hasIntegers, groups := slices.ContainsFunc(carriers, isInteger), map[string][]graph.Ref{}
	for _, each := range carriers {
		declared, seen := strings.Join(each.jsonTypes(), " "), strings.Join(each.SeenTypes, " ")
		// Snapshots call every integer a number.
		if seen == "number" && hasIntegers {
			seen = "integer"
		}
		if types := cmp.Or(declared, seen); types != "" {
			groups[types] = append(groups[types], each.Ref)
		}
	}
	return groups
}

// ConflictsAmong names what the carriers disagree on. Only a schema says whether a field is required.
func ConflictsAmong(carriers []Carrier) (conflicts []string) {
	if len(ByType(carriers)) > 1 {
		conflicts = append(conflicts, "type")
	}
	inSchema := sets.Filter(carriers, func(each Carrier) bool { return each.InSchema == nil })
	if !sets.All(inSchema, func(each Carrier) bool { return each.Required == inSchema[0].Required }) {
		conflicts = append(conflicts, "required")
	}
	return conflicts
}

// mostSharedFields bounds the look-ups for the fields of one message.
const mostSharedFields = 100

// sharersOf returns the paths of a message as they are in all messages.
// Only whole paths count, as most messages have some id.
func (q *Query) sharersOf(m Message) []Carrier {
	own, entities := map[string]bool{}, map[graph.Ref]graph.Entity{}
	for _, field := range m.Fields() {
		own[contract.Key(field.Path)] = true
	}
	// A message that has a path also has its parent, so the outermost paths find them all.
	outermost := slices.DeleteFunc(slices.Sorted(maps.Keys(own)), func(path string) bool {
		return own[path[:max(0, strings.LastIndex(path, "."))]]
	})
	if len(outermost) > mostSharedFields {
		q.Incompletef("Only %d of its %d fields were looked for in other messages; give a field.",
			mostSharedFields, len(outermost))
	}
	cut := false
	for _, path := range sets.First(outermost, mostSharedFields) {
		room := MostCarriers - len(entities)
		found := q.FindFirst("field", path, room)
		for _, entity := range found.Rows {
			entities[entity.Ref] = entity
		}
		cut = cut || found.Total > room
	}
	if cut {
		q.Incompletef("At most %d of the messages that share its fields were read; give a field.", MostCarriers)
	}
	sorted := sets.Map(slices.Sorted(maps.Keys(entities)), func(ref graph.Ref) graph.Entity { return entities[ref] })
	return q.CarriersAmong(sorted, func(path string) bool { return own[contract.Key(path)] })
}

// Impact is whom a change to a message reaches.
type Impact struct {
	// Paths holds what the name of the field means in the message.
	Paths                 []string
	Consumers, Unaffected []contract.Party
	// Related holds the field, or else each of the message's fields, in other messages.
	Related []Carrier
	Notices Notices
}

// ImpactOn weighs a change to the field of that name, or without one to the whole message.
func (q *Query) ImpactOn(m Message, name string) (found Impact) {
	q.NoteExposed(m)
	if name != "" {
		found.Paths = q.pathsMeant(m, name)
	}
	for _, party := range m.exposed() {
		if len(found.Paths) > 0 && !slices.ContainsFunc(found.Paths, party.Uses) {
			found.Unaffected = append(found.Unaffected, party)
			continue
		}
		reason := fmt.Sprintf("%s it", contract.Exposed(m.Ref))
		if len(found.Paths) > 0 && len(party.Fields) > 0 {
			reason += ", and declares the field"
		} else if len(found.Paths) > 0 {
			reason += ", and may use any field"
		}
		found.Consumers = append(found.Consumers, party)
		found.Notices.Add(party.Ref, reason)
	}
	var carriers []Carrier
	if name == "" {
		carriers = q.sharersOf(m)
	} else {
		carriers, _ = q.CarriersOf(name)
	}
	found.Related = slices.DeleteFunc(carriers, func(each Carrier) bool { return each.Ref == m.Ref })
	for _, each := range found.Related {
		reason := fmt.Sprintf("%s %s, which also has the field", contract.Exposed(each.Ref), each.Ref)
		if name == "" {
			reason += " " + each.Path
		}
		for _, ref := range each.Consumers {
			found.Notices.Add(ref, reason)
		}
	}
	if len(found.Related) > 0 {
		q.Gapf("Other messages are related by the field's name alone; " +
			"the graph does not know whether its value flows into them.")
	}
	return found
}

// pathsMeant is empty for a field that the message is not known to have, so that a typo hides no consumer.
func (q *Query) pathsMeant(m Message, name string) []string {
	if paths := contract.Resolve(m.Message, name); len(paths) > 0 {
		return paths
	}
	known := contract.Paths(m.Message)
	if len(known) == 0 {
		q.Gapf("The fields of %s are unknown, so every consumer is counted.", m.Ref)
		return nil
	}
	key := contract.Key(name)
	near := slices.DeleteFunc(known, func(path string) bool {
		path = contract.Key(path)
		return min(levenshtein.ComputeDistance(key, path),
			levenshtein.ComputeDistance(key, path[strings.LastIndex(path, ".")+1:])) > 2
	})
	hint := "describe_event lists its fields."
	if len(near) > 0 {
		hint = words.DidYouMean(near...)
	}
	q.Gapf("%s has no field %s, so every consumer is counted; %s", m.Ref, name, hint)
	return nil
}

// Notices collects each service once, with the first reason that was given for it.
type Notices struct {
	Refs    []graph.Ref
	Reasons map[graph.Ref]string
}

// Add collects a service, unless it is there already.
func (n *Notices) Add(ref graph.Ref, reason string) {
	if n.Reasons == nil {
		n.Reasons = map[graph.Ref]string{}
	}
	if n.Reasons[ref] == "" {
		n.Refs, n.Reasons[ref] = append(n.Refs, ref), reason
	}
}
