package asyncapi

import (
	"iter"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// mention is a place where the document names a message.
type mention struct {
	// relation is empty for a channel's message as such.
	relation graph.Relation
	origin   graph.Origin
	// address is empty when the channel has none.
	address string
	// operation, key and isChoice help to name a message that has no name.
	operation, key string
	isChoice       bool
}

// members yields the members of a mapping, until a limit is passed.
func (s *specification) members(node yamljson.Value, what string) iter.Seq2[string, yamljson.Value] {
	node = s.mapping(node, what)
	return func(yield func(string, yamljson.Value) bool) {
		for key, value := range node.Members() {
			if s.isOverLimit() || !yield(key, value) {
				return
			}
		}
	}
}

// In version 2 the verbs say what others may do, so "publish" is what the application receives.
var verbsOfTwo = map[string]graph.Relation{"publish": graph.Receives, "subscribe": graph.Sends}

func (s *specification) readVersionTwo() {
	if operations := s.root.Get("operations"); operations.Present() {
		s.ignore(operations, "operations makes no edge in AsyncAPI 2: "+
			`write "asyncapi: 3.0.0", or publish and subscribe in each channel`)
	}
	for address, channel := range s.members(s.root.Get("channels"), "channels") {
		for verb, operation := range s.members(channel, "the channel "+redact.Quote(address)) {
			relation, isVerb := verbsOfTwo[verb]
			if verbsOfThree[verb] != "" {
				s.ignore(operation, "%s makes no edge in AsyncAPI 2: "+
					"write subscribe for what the application sends, and publish for what it receives", verb)
			}
			if !isVerb {
				continue
			}
			if found := s.mapping(operation, verb); found.Exists() || !operation.Present() {
				at := mention{relation: relation, origin: operation.Origin(), address: address}
				at.operation = found.ScalarAt("operationId")
				s.readChoice(found.Get("message"), at)
			}
		}
	}
}

// readChoice reads a message, or a oneOf of them.
func (s *specification) readChoice(node yamljson.Value, at mention) {
	met := map[*yaml.Node]bool{}
	for pending := []yamljson.Value{node}; len(pending) > 0 && !s.isOverLimit(); pending = pending[1:] {
		target, _ := s.reader.Follow(pending[0]) // The message reports a $ref that fails.
		if choices := target.Get("oneOf"); !choices.Present() {
			s.mention(pending[0], at)
		} else if s.mentions++; !met[choices.Node] {
			met[choices.Node], at.isChoice = true, true
			pending = append(pending, itemsOf(choices)...)
		}
	}
}

var verbsOfThree = map[string]graph.Relation{"send": graph.Sends, "receive": graph.Receives}

func (s *specification) readVersionThree() {
	for id, operation := range s.members(s.root.Get("operations"), "operations") {
		s.readOperation(id, operation)
	}
	for id, written := range s.members(s.root.Get("channels"), "channels") {
		channel := s.mapping(written, "a channel")
		for verb := range channel.Members() {
			if verbsOfTwo[verb] != "" {
				s.ignore(channel.Get(verb),
					"%s makes no edge in AsyncAPI 3: move it to operations, with an action", verb)
			}
		}
		s.readChannel(channel, mention{operation: id})
	}
}

func (s *specification) readOperation(id string, written yamljson.Value) {
	what := "the operation " + redact.Quote(id)
	operation := s.mapping(written, what)
	if !operation.Exists() && written.Present() {
		return
	}
	at := mention{relation: verbsOfThree[operation.ScalarAt("action")], origin: written.Origin(), operation: id}
	switch {
	case at.relation == "":
		s.ignore(written, "%s makes no edge: its action must be send or receive", what)
		return
	case !operation.Get("channel").Present() && !operation.Get("messages").Present():
		s.ignore(written, "%s makes no edge: give it a channel", what)
	default:
		s.readTransfer(operation, at)
	}
	if reply := s.mapping(operation.Get("reply"), "a reply"); reply.Exists() {
		back := mention{relation: opposite(at.relation), origin: reply.Origin(), operation: id + ".reply"}
		s.readTransfer(reply, back)
	}
}

// readTransfer reads the messages of an operation or of its reply: those that it lists, or else all of its channel's.
func (s *specification) readTransfer(transfer yamljson.Value, at mention) {
	channel := s.mapping(transfer.Get("channel"), "a channel")
	at.address = channel.ScalarAt("address")
	switch listed := transfer.Get("messages"); {
	case listed.Present():
		for _, item := range itemsOf(listed) {
			s.mention(item, at)
		}
	case !channel.Get("messages").IsEmpty():
		s.readChannel(channel, at)
	case channel.Exists():
		s.mention(yamljson.Value{In: channel.In}, at)
	}
}

func (s *specification) readChannel(channel yamljson.Value, at mention) {
	at.address = channel.ScalarAt("address")
	for key, message := range s.members(channel.Get("messages"), "a channel's messages") {
		at.key = key
		s.mention(message, at)
	}
}
