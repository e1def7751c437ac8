// Package asyncapi reads the definition of an API, in AsyncAPI 2 or 3, into
// messages and the claims to send and receive them.
package asyncapi

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/contracts"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// References let a small document name much work, so both are bounded.
const (
	maxMentions = 100_000
	maxContent  = 64 << 20
	// fieldCost is what a field counts as, besides its path.
	fieldCost = 256
)

// InvalidDefinition is the rule of a finding that costs messages or their edges.
const InvalidDefinition = "invalid-definition"

// specification is the state of reading one document.
type specification struct {
	stopped func() error
	api     *graph.Definition
	reader  *contracts.Reader
	root    yamljson.Value
	isThree bool

	messages []*message
	byNode   map[*yaml.Node]*message
	byName   map[string]*message
	// mentions and content count towards the limits.
	mentions, content int

	findings []graph.Finding
	reported map[graph.Finding]bool
}

// Read returns what the definition of an API claims. Files that it refers to
// must be inside roots.
func Read(ctx context.Context, api *graph.Definition, document *yamljson.Source, roots *files.Roots) graph.Claims {
	s := specification{
		stopped: ctx.Err, api: api, reader: contracts.NewReader(roots), root: document.Top(),
		byNode: map[*yaml.Node]*message{}, byName: map[string]*message{}, reported: map[graph.Finding]bool{},
	}
	version := document.Top().ScalarAt("asyncapi")
	switch major, _, _ := strings.Cut(version, "."); major {
	case "2":
		s.readVersionTwo()
	case "3":
		s.isThree = true
		s.readVersionThree()
	case "":
		// A stub such as "definition: TODO" only satisfies Backstage, but a file was meant to be read.
		effect := graph.Ignored
		if document.Origin.File != api.Entity.Origin.File {
			effect = graph.Lost
		}
		s.report(s.root.Origin(), InvalidDefinition, effect,
			`the definition gives no messages: it must be a mapping with a version, such as "asyncapi: 3.0.0"`)
	default:
		s.ignore(s.root.Get("asyncapi"),
			"the definition gives no messages: AsyncAPI %s is not read, only 2.x and 3.x", redact.Quote(version))
	}
	if s.isOverLimit() {
		s.report(s.root.Origin(), InvalidDefinition, graph.Lost, "only part of the definition is read: "+
			"the limits are %d mentions of messages, and %d MiB of schemas and examples", maxMentions, maxContent>>20)
	}
	if len(s.findings) == 0 && !slices.ContainsFunc(s.messages, func(m *message) bool { return len(m.verbs) > 0 }) {
		s.report(s.root.Origin(), "no-operations", graph.Noted,
			"the definition has no operation with a message, so nothing sends or receives through this API")
	}
	claims := graph.Claims{Findings: s.findings}
	isSentEvent := func(m *message) bool { return m.entity.Ref.IsEvent() && m.verb(graph.Sends) != nil }
	announces := slices.ContainsFunc(s.messages, isSentEvent)
	for _, m := range s.messages {
		claims.Definitions = append(claims.Definitions, s.definitionOf(m))
		claims.Exchanges = append(claims.Exchanges, s.exchangesOf(m, announces)...)
	}
	return claims
}

func (s *specification) isOverLimit() bool {
	return s.mentions > maxMentions || s.content > maxContent || s.stopped() != nil
}

func (s *specification) definitionOf(m *message) *graph.Definition {
	definition := &graph.Definition{Entity: m.entity, Evidence: graph.Declared, Joins: graph.JoinsAsReceiver}
	if m.verb(graph.Sends) != nil {
		definition.Joins = graph.JoinsAsSender
	}
	definition.Entity.Message.Unsent = definition.Joins == graph.JoinsAsReceiver
	// The sender owns an event, and the receiver owns a command or a query.
	if m.verb(opposite(contract.Exposed(m.entity.Ref))) == nil {
		return definition
	}
	definition.Entity.Lifecycle = s.api.Entity.Lifecycle
	for _, reference := range s.api.References {
		if !reference.Inverse && (reference.Relation == graph.OwnedBy || reference.Relation == graph.PartOf) {
			reference.Evidence, reference.File = graph.Inferred, new(s.api.Entity.Origin.File)
			definition.References = append(definition.References, reference)
		}
	}
	return definition
}

// exchangesOf has the API's providers send and receive as the document says, and its consumers do the opposite.
// If the API announces (sends) events, its consumers are taken to want those, and to send it no event.
func (s *specification) exchangesOf(m *message, announces bool) (exchanges []graph.Exchange) {
	api := s.api.Entity.Ref
	for _, verb := range m.verbs {
		provided := graph.Exchange{
			Service: string(api), ServiceMatch: graph.MatchProviders, Relation: verb.relation,
			Message: string(m.entity.Ref), Evidence: graph.Declared, Origin: verb.origin,
			Use: graph.Use{Channels: verb.channels, API: api}, ByChannel: len(verb.channels) > 0,
		}
		consumed := provided
		if provided.ByChannel && m.entity.Ref.IsEvent() && m.verb(graph.Sends) == nil {
			provided.SeeksSender, provided.Payload = true, firstPaths(m.entity.Message.Fields)
		}
		consumed.ServiceMatch, consumed.Evidence = graph.MatchConsumers, graph.Inferred
		consumed.Relation, exchanges = opposite(verb.relation), append(exchanges, provided)
		if !announces || consumed.Relation == graph.Receives || !m.entity.Ref.IsEvent() {
			exchanges = append(exchanges, consumed)
		}
	}
	return exchanges
}

// firstPaths returns enough of a payload's paths to tell it from another.
func firstPaths(fields []graph.Field) (paths []string) {
	const enough = 16
	for _, field := range fields[:min(len(fields), enough)] {
		paths = append(paths, field.Path)
	}
	return paths
}

func opposite(relation graph.Relation) graph.Relation {
	if relation == graph.Sends {
		return graph.Receives
	}
	return graph.Sends
}

// ignore reports a part that makes no edge.
func (s *specification) ignore(at yamljson.Value, format string, values ...any) {
	s.report(at.Origin(), InvalidDefinition, graph.Ignored, format, values...)
}

func (s *specification) report(origin graph.Origin, rule string, effect graph.Effect, format string, values ...any) {
	finding := graph.Finding{Rule: rule, Effect: effect, Origin: origin, Message: fmt.Sprintf(format, values...)}
	if !s.reported[finding] {
		s.reported[finding], s.findings = true, append(s.findings, finding)
	}
}

// mapping returns the mapping that a node is or refers to. Otherwise it returns
// an absent node, with a finding unless the node was absent too.
func (s *specification) mapping(node yamljson.Value, what string) yamljson.Value {
	target, err := s.reader.Follow(node)
	switch {
	case err != nil:
		effect := contracts.EffectOf(err, graph.Ignored)
		s.report(target.Origin(), InvalidDefinition, effect, "%s makes no edge: %v", what, err)
	case target.IsMapping():
		return target
	case target.Present():
		s.ignore(target, "%s makes no edge: it must be a mapping", what)
	}
	return yamljson.Value{In: node.In}
}

// itemsOf returns the items of a list, or a lone value as the only item.
func itemsOf(node yamljson.Value) []yamljson.Value {
	if !node.Present() {
		return nil
	}
	if !node.IsList() {
		return []yamljson.Value{node}
	}
	return slices.Collect(node.Items())
}
