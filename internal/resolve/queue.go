package resolve

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file decides who holds an entity that several sources define in the same
// format: the source that defined it first. The others wait in a queue.

// queued reports whether the record competes for its entity. A definition from
// apply does not, nor does a receiver's copy of a message.
func (r *Record) queued() bool {
	return r.Definition != nil && r.Definition.Joins < graph.JoinsAsReceiver && !graph.IsWritersSource(r.Source)
}

func (r *Record) competesWith(other *Record) bool {
	return r.queued() && other.queued() && r.Definition.Joins == other.Definition.Joins
}

// queueOf returns the sources that compete with a record, its own too, holder first.
// Any of their records may carry the order. A source that it lacks goes last.
func queueOf(record *Record, records []*Record) (queue []string) {
	var known []string
	for _, other := range records {
		if record.competesWith(other) {
			queue = append(queue, other.Source)
			if known == nil {
				known = other.Queue
			}
		}
	}
	slices.Sort(queue)
	return movedToFront(queue, known)
}

// movedToFront puts those of first that the queue has at its front, in their order.
func movedToFront(queue, first []string) []string {
	moved := slices.DeleteFunc(slices.Clone(first), func(source string) bool { return !slices.Contains(queue, source) })
	return union(union(nil, moved), queue)
}

// InQueueOrder sorts one entity's definitions: by Joins, then the holder before its rivals.
func InQueueOrder(records []*Record) []*Record {
	place := func(record *Record) int { return slices.Index(queueOf(record, records), record.Source) }
	return slices.SortedFunc(slices.Values(records), func(a, b *Record) int {
		byJoins := compareJoins(a.Definition, b.Definition)
		return cmp.Or(byJoins, cmp.Compare(place(a), place(b)), cmp.Compare(a.Source, b.Source))
	})
}

// requeue gives each record its queue after a change: the sources that take
// over, then those that were there before, then the new ones.
func (s *subject) requeue() {
	if len(s.after) == 1 && s.after[0].Queue == nil {
		return
	}
	given := slices.Clone(s.after)
	for i, record := range given {
		queue := movedToFront(movedToFront(queueOf(record, given), queueOf(record, s.before)), s.takers)
		if slices.IsSorted(queue) {
			queue = nil
		}
		if !slices.Equal(queue, record.Queue) {
			s.after[i] = new(*record)
			s.after[i].Queue = queue
		}
	}
}

// holderDigest is what one entity's queues add to the revision. It is zero
// unless the order decides between definitions that differ.
func holderDigest(records []*Record) (digest Digest) {
	for _, record := range records {
		differs := func(other *Record) bool { return record.competesWith(other) && !sameDefinition(record, other) }
		if len(record.Queue) > 0 && record.Queue[0] == record.Source && slices.ContainsFunc(records, differs) {
			digest ^= digestOf([]byte(record.Key() + " " + strings.Join(record.Queue, " ")))
		}
	}
	return digest
}

// sameDefinition reports whether two definitions say the same, wherever they were read.
func sameDefinition(a, b *Record) bool {
	return contentOf(a) == contentOf(b)
}

func contentOf(record *Record) string {
	definition := *record.Definition
	entity := &definition.Entity
	entity.Origin, entity.Others = graph.Origin{}, nil
	entity.Tags, entity.Aliases = sets.Sorted(entity.Tags), sets.Sorted(entity.Aliases)
	if entity.Message != nil && entity.Message.Schema != nil {
		entity.Message = new(*entity.Message)
		entity.Message.Schema = new(*entity.Message.Schema)
		entity.Message.Schema.Origin = graph.Origin{}
	}
	// The digest stands for an API's texts.
	extras := definition.Amend()
	definition.References, extras.Doubts, extras.API = nil, nil, nil
	if entity.Specification != nil {
		entity.Specification = new(*entity.Specification)
		entity.Specification.Bytes = 0
	}
	parts := []any{definition}
	for _, reference := range record.Definition.References {
		parts = append(parts, identityOf(reference))
	}
	var encoded []string
	for _, part := range parts {
		data, err := json.Marshal(part)
		record.mustEncode(err)
		encoded = append(encoded, string(data))
	}
	return strings.Join(sets.Sorted(encoded), "\n")
}
