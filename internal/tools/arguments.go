package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// MaxObjectBytes bounds an argument of the type Object.
const MaxObjectBytes = 4 << 20

// ParseObject checks the JSON text of an argument. It also takes a list, which an Avro union is.
func ParseObject(text []byte) (json.RawMessage, error) {
	if len(text) > MaxObjectBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", MaxObjectBytes>>20)
	}
	var value json.RawMessage
	if syntax, isSyntax := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &value)); isSyntax {
		return nil, fmt.Errorf("line %d: it is not JSON: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), syntax)
	}
	if value[0] != '{' && value[0] != '[' {
		return nil, errors.New("it is not a JSON object")
	}
	return value, nil
}

// parseObject also takes JSON text, as some models give it.
func (p Param) parseObject(value any) (json.RawMessage, error) {
	text, isText := value.(string)
	switch absent := value == nil || isText && strings.TrimSpace(text) == ""; {
	case absent && p.Required:
		return nil, fmt.Errorf("it is required (%s)", p.Help)
	case absent:
		return nil, nil
	case isText:
		return ParseObject([]byte(text))
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return ParseObject(encoded)
}

// MaxProposalBytes bounds an argument that is a Proposal.
const MaxProposalBytes = definition.MaxBytes

// textOrJSON encodes a value that is no text, as models often give JSON itself in place of its text.
func textOrJSON(value any) (string, error) {
	if text, isText := value.(string); isText || value == nil {
		return text, nil
	}
	encoded, err := json.Marshal(value)
	return string(encoded), err
}

func proposalText(value any) (string, error) {
	text, err := textOrJSON(value)
	if err != nil {
		return "", err
	}
	if len(text) > MaxProposalBytes {
		return "", fmt.Errorf("it is larger than %d MiB", MaxProposalBytes>>20)
	}
	if strings.TrimSpace(text) == "" {
		return "", nil
	}
	return strings.ToValidUTF8(textfile.Decode(text), "\uFFFD"), nil
}

func (a arguments) object(name string) json.RawMessage {
	object, _ := a[name].(json.RawMessage)
	return object
}

// arguments holds checked values: a string, an int, a bool, a []string, a json.RawMessage,
// or what a tool's prepare made.
type arguments map[string]any

func (a arguments) text(name string) string {
	text, _ := a[name].(string)
	return text
}

func (a arguments) number(name string) int {
	number, _ := a[name].(int)
	return number
}

func (a arguments) flag(name string) bool {
	truth, _ := a[name].(bool)
	return truth
}

func (a arguments) page() graph.Page {
	return graph.Page{Offset: a.number("offset"), Limit: a.number("limit")}
}

func (a arguments) kind() string {
	return strings.ToLower(a.text("kind"))
}

func (a arguments) evidence() graph.Evidence {
	if set, err := graph.ParseEvidence(a.list("evidence")...); err == nil && set != 0 {
		return set
	}
	return graph.AnyEvidence
}

// handler is a tool's function, given what the argument ref names.
type handler[T any] func(*call, T) error

// onEntity returns a tool's function that makes the answer about the entity that the argument ref names.
func onEntity(run func(*call, graph.Entity)) func(*call) error {
	return func(c *call) error {
		entity, err := c.EntityCalled(c.text("ref"))
		if err == nil {
			c.About("ref", entity.Ref)
			run(c, entity)
		}
		return err
	}
}

// onScope is onEntity for the entity with its parts.
func onScope(run func(*call, analysis.Scope)) func(*call) error {
	return onEntity(func(c *call, entity graph.Entity) { run(c, c.scopeWithoutHosted(entity)) })
}

// onMessage is onEntity for a message.
func onMessage(run handler[analysis.Message]) func(*call) error {
	return func(c *call) error {
		entity, err := c.MessageNamed(c.text("ref"))
		if err != nil {
			return err
		}
		return run(c, c.aboutMessage(entity))
	}
}

// noteIfUnknownKind keeps a misspelt kind from passing for an empty result.
func (c *call) noteIfUnknownKind(kind string, matches int) {
	counts := c.Status.Counts.Entities
	switch {
	case kind == "" || matches > 0 || counts[kind] > 0:
	case len(counts) == 0 || len(counts) > mostKinds:
		c.Gapf("No defined entity has the kind %q; catalog_status lists the kinds.", kind)
	default:
		c.Gapf("No defined entity has the kind %q%s", kind, words.Choices(kind, slices.Sorted(maps.Keys(counts))))
	}
}

// scopeAt returns the scope that a reference argument names.
func (c *call) scopeAt(argument string) (analysis.Scope, error) {
	entity, err := c.EntityCalled(c.text(argument))
	return c.scopeWithoutHosted(entity), err
}

func (c *call) scopeWithoutHosted(entity graph.Entity) analysis.Scope {
	if entity.IsPlace() {
		c.Incompletef("What runs on %s is not counted here; blast_radius lists it.", entity.Ref)
	}
	return c.ScopeOf(entity)
}

func (a arguments) list(name string) []string {
	items, _ := a[name].([]string)
	return items
}
