package asyncapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/contracts"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

type message struct {
	entity graph.Entity
	verbs  []*verb
}

// verb gathers the operations that send a message, or those that receive it.
type verb struct {
	relation graph.Relation
	channels []string
	origin   graph.Origin
}

func (m *message) verb(relation graph.Relation) *verb {
	if at := slices.IndexFunc(m.verbs, func(v *verb) bool { return v.relation == relation }); at >= 0 {
		return m.verbs[at]
	}
	return nil
}

// mention records a use of a message, which is absent when an operation describes none.
func (s *specification) mention(written yamljson.Value, at mention) {
	if s.mentions++; s.isOverLimit() {
		return
	}
	if len(at.address) > graph.MaxRefLength {
		s.report(cmp.Or(at.origin, s.root.Origin()), "invalid-field", graph.Noted,
			"a channel's address is left out: %v", refs.ErrTooLong)
		at.address = ""
	}
	m := s.messageAt(written, at)
	if m == nil {
		return
	}
	m.entity.Message.Channels = withTerm(m.entity.Message.Channels, at.address)
	if at.relation == "" {
		return
	}
	if m.verb(at.relation) == nil {
		m.verbs = append(m.verbs, &verb{relation: at.relation, origin: at.origin})
	}
	used := m.verb(at.relation)
	used.channels = withTerm(used.channels, at.address)
}

// withTerm adds to a sorted set.
func withTerm(terms []string, term string) []string {
	term = redact.Text(term)
	if at, found := slices.BinarySearch(terms, term); !found && term != "" {
		return slices.Insert(terms, at, term)
	}
	return terms
}

// messageAt returns nil, with a finding, for what is no message. One behind a
// $ref that fails is still a message, known by name alone.
func (s *specification) messageAt(written yamljson.Value, at mention) *message {
	node, err := s.reader.Follow(written)
	if known := s.byNode[node.Node]; known != nil {
		return known
	}
	if node.Present() && !node.IsMapping() {
		s.ignore(node, "a message makes no edge: it must be a mapping, or a $ref to one")
		return nil
	}
	origin := at.origin
	if node.Exists() {
		origin = node.Origin()
	}
	layers := s.layersOf(node)
	given := cmp.Or(layers.text("name"), layers.text("messageId"), s.keyOf(written, at.key))
	name := cmp.Or(given, s.fallbackName(node, at))
	entity := s.describe(layers, name, origin)
	if err != nil {
		entity.Message.Schema = contracts.Unread(origin, err.Error())
		s.report(origin, unreadSchema, contracts.EffectOf(err, graph.Noted), "a message's contract is unknown: %v", err)
	}
	m := s.register(entity, kindOf(layers), name, given != "")
	if node.Exists() {
		s.byNode[node.Node] = m
	}
	return m
}

// kindOf reads the extension by which EventCatalog tells the kinds apart, as AsyncAPI does not.
func kindOf(layers layers) string {
	kind := strings.ToLower(layers.text("x-eventcatalog-message-type"))
	if slices.Contains(graph.MessageKinds(), kind) {
		return kind
	}
	return graph.KindEvent
}

// positionalKey matches the keys that only say where a message stands, as converters from version 2 write them.
var positionalKey = lazy.Regexp(
	`^(?i:(?:(?:publish|subscribe)\.)?(?:message|payload|schema|index)(?:\.\d+)?|\d*|\.)$`)

// keyOf returns the last meaningful key on the path to a message. Every $ref to the message gives the same key.
func (s *specification) keyOf(node yamljson.Value, key string) string {
	const mostHops = 8
	if positionalKey().MatchString(key) {
		key = ""
	}
	for hops := 0; hops < mostHops && node.Ref() != ""; hops++ {
		if tail := contracts.Tail(node.Ref()); !positionalKey().MatchString(tail) {
			key = tail
		}
		node, _ = s.reader.Step(node) // A failure returns an absent value, which ends the loop.
	}
	return key
}

var (
	parameter = lazy.Regexp(`\{[^{}]*\}`)
	notInName = lazy.Regexp(`[^\pL\pN_-]+`)
)

// fallbackName prefers the channel's address, on which the sender's and the receiver's documents agree.
func (s *specification) fallbackName(node yamljson.Value, at mention) string {
	if payload := s.keyOf(node.Get("payload"), ""); at.isChoice && payload != "" {
		return payload
	}
	address := parameter().ReplaceAllString(redact.Text(at.address), ".")
	address = strings.Trim(notInName().ReplaceAllString(address, "."), ".")
	return cmp.Or(address, s.api.Entity.Name+"."+cmp.Or(at.operation, "message"))
}

// register returns the message of a name. Another with that name and a different schema gets a number.
func (s *specification) register(entity graph.Entity, kind, name string, isGiven bool) *message {
	name = redact.Name(name)
	entity.Name = name
	for number := 2; ; number++ {
		var err error
		if entity.Ref, err = refs.New(kind, "", entity.Name); err != nil {
			s.report(entity.Origin, InvalidDefinition, graph.Ignored,
				"the message %s makes no edge: %v", redact.Quote(name), err)
			return nil
		}
		known := s.byName[string(entity.Ref)]
		if known == nil {
			break
		}
		if mergeIfSame(known.entity.Message, entity.Message) {
			return known
		}
		entity.Name = fmt.Sprintf("%s-%d", name, number)
		s.mentions++
	}
	if isGiven && entity.Name != name {
		s.report(entity.Origin, "renamed-message", graph.Noted,
			"another message called %s has a different schema, so this one is %s: give each a name of its own",
			redact.Quote(name), entity.Ref)
	}
	m := &message{entity: entity}
	s.byName[string(entity.Ref)], s.messages = m, append(s.messages, m)
	return m
}

// mergeIfSame reports whether two descriptions can be of one message, and if so completes the first.
func mergeIfSame(known, other *graph.Message) bool {
	if known.Schema != nil && other.Schema != nil && known.Schema.Text != other.Schema.Text {
		return false
	}
	if known.Schema == nil {
		known.Schema, known.Fields = other.Schema, other.Fields
	}
	if known.Headers == nil {
		known.Headers = other.Headers
	}
	if known.Examples == nil {
		known.Examples = other.Examples
	}
	return true
}
