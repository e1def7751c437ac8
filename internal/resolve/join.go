package resolve

import (
	"cmp"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// This file lets several formats describe one entity: a service in an event
// catalog is merged into the Backstage component of its name, and does not conflict with it.

// joinedDefinitions returns one definition of each entity of a source.
func joinedDefinitions(source string, definitions []*graph.Definition) []*graph.Definition {
	// Messages are renamed and joined ones placed below, and another input may have the same definitions.
	definitions = slices.Clone(definitions)
	for i, definition := range definitions {
		if definition.Entity.Message != nil {
			definitions[i] = new(*definition)
		}
	}
	renameNamesakes(definitions)
	groups := map[graph.Ref][]*graph.Definition{}
	for _, definition := range definitions {
		if definition.Joins > 0 {
			groups[definition.Entity.Ref] = nil
		}
	}
	if len(groups) == 0 {
		return definitions
	}
	var joined []*graph.Definition
	for i, definition := range definitions {
		if group, joins := groups[definition.Entity.Ref]; joins {
			definition = new(*definition)
			definitions[i], definition.Entity.Origin.Source = definition, source
			groups[definition.Entity.Ref] = append(group, definition)
		}
	}
	for _, definition := range definitions {
		switch group := groups[definition.Entity.Ref]; {
		case len(group) < 2:
			joined = append(joined, definition)
		case group[0] == definition:
			joined = append(joined, joinDefinitions(group))
		}
	}
	return joined
}

func compareJoins(a, b *graph.Definition) int {
	return cmp.Compare(a.Joins, b.Joins)
}

func joinDefinitions(group []*graph.Definition) *graph.Definition {
	group = slices.SortedStableFunc(slices.Values(group), compareJoins)
	joined := *group[0]
	joined.References = slices.Clone(joined.References)
	for _, other := range group[1:] {
		fill(&joined.Entity, &other.Entity)
		joined.AddDoubts(other.Doubts()...)
		for _, reference := range other.References {
			reference.File = cmp.Or(reference.File, new(other.Entity.Origin.File))
			reference.Line = cmp.Or(reference.Line, int32(other.Entity.Origin.Line))
			reference.Evidence = cmp.Or(reference.Evidence, other.Evidence)
			joined.References = append(joined.References, reference)
		}
	}
	return &joined
}

// definitionsInForce returns the winning definition, then those that join it.
// A definition from apply is never merged. It is used only if no pipeline defines the entity.
func definitionsInForce(records []*Record) []*Record {
	if len(records) == 1 {
		return records
	}
	ranked := InQueueOrder(slices.DeleteFunc(slices.Clone(records), func(record *Record) bool {
		return record != records[0] && graph.IsWritersSource(record.Source)
	}))
	winner := ranked[0]
	isRival := func(record *Record) bool { return record != winner && record.Definition.Joins == 0 }
	ranked = slices.DeleteFunc(ranked, isRival)
	var definitions []*graph.Definition
	for _, record := range ranked {
		definitions = append(definitions, record.Definition)
	}
	_, namesakes := splitByChannel(definitions)
	return slices.DeleteFunc(ranked, func(record *Record) bool { return slices.Contains(namesakes, record.Definition) })
}

// entityOf returns the entity that the definitions in force describe together.
func entityOf(records []*Record) *graph.Entity {
	entity := &records[0].Definition.Entity
	if len(records) > 1 {
		entity = new(*entity)
		for _, other := range records[1:] {
			fill(entity, &other.Definition.Entity)
		}
	}
	return entity
}

// fill copies the fields that an entity lacks from another. It modifies no shared map or slice.
func fill(entity, from *graph.Entity) {
	entity.Others = &graph.Others{Joined: slices.Concat(entity.Joined(), []graph.Origin{from.Origin}, from.Joined())}
	entity.Type, entity.Lifecycle = cmp.Or(entity.Type, from.Type), cmp.Or(entity.Lifecycle, from.Lifecycle)
	entity.Version, entity.Tier = cmp.Or(entity.Version, from.Version), cmp.Or(entity.Tier, from.Tier)
	entity.Owner, entity.System = cmp.Or(entity.Owner, from.Owner), cmp.Or(entity.System, from.System)
	entity.Title, entity.Description = cmp.Or(entity.Title, from.Title), cmp.Or(entity.Description, from.Description)
	entity.Email, entity.Document = cmp.Or(entity.Email, from.Email), cmp.Or(entity.Document, from.Document)
	entity.Tags, entity.Links = union(entity.Tags, from.Tags), union(entity.Links, from.Links)
	entity.PagerDuty, entity.Runbook = cmp.Or(entity.PagerDuty, from.PagerDuty), cmp.Or(entity.Runbook, from.Runbook)
	entity.Aliases, entity.Addresses = union(entity.Aliases, from.Aliases), union(entity.Addresses, from.Addresses)
	entity.HasPagerKey = entity.HasPagerKey || from.HasPagerKey
	entity.SoftForAll = cmp.Or(entity.SoftForAll, from.SoftForAll)
	if entity.Soft == nil {
		entity.Soft = from.Soft
	}
	entity.Labels, entity.Annotations = merged(entity.Labels, from.Labels), merged(entity.Annotations, from.Annotations)
	entity.Knowledge = cmp.Or(entity.Knowledge, from.Knowledge)
	entity.Specification = cmp.Or(entity.Specification, from.Specification)
	entity.Message = joinMessages(entity.Message, from.Message)
}

// joinMessages returns the first message with the parts that only the second has.
func joinMessages(first, second *graph.Message) *graph.Message {
	if first == nil || second == nil {
		return cmp.Or(first, second)
	}
	message := *first
	if message.Schema == nil {
		message.Schema, message.Fields = second.Schema, second.Fields
	}
	if len(message.Headers) == 0 {
		message.Headers = second.Headers
	}
	if len(message.Examples) == 0 {
		message.Examples = second.Examples
	}
	message.Unsent = message.Unsent && second.Unsent
	message.Channels = union(message.Channels, second.Channels)
	message.Delivery = merged(message.Delivery, second.Delivery)
	message.Classification = cmp.Or(message.Classification, second.Classification)
	message.ReplacedBy = cmp.Or(message.ReplacedBy, second.ReplacedBy)
	return &message
}

func merged[V any](first, second map[string]V) map[string]V {
	if len(second) == 0 {
		return first
	}
	both := maps.Clone(second)
	maps.Copy(both, first)
	return both
}

func union[T comparable](first, second []T) []T {
	for _, item := range second {
		if !slices.Contains(first, item) {
			first = append(slices.Clip(first), item)
		}
	}
	return first
}
