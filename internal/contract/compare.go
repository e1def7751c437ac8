// Package contract compares the old and the new contract of a message, and says
// whom each difference reaches.
package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/contract/protobuf"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// NotCompared is the rule for a schema that changed, and cannot be compared.
const NotCompared = "schema-not-compared"

// Change is two contracts of one message. A nil one is unknown.
type Change struct {
	Ref           graph.Ref
	Before, After *graph.Message
	// Edges holds the edges that enter the message.
	Edges []graph.Edge
	// Strict is as in schema.Options.
	Strict bool
}

// Result is what Compare found.
type Result struct {
	// Compatible judges the payload's schema alone.
	Compatible schema.Verdict
	// Gaps says why Compatible is unknown, and what could not be read.
	Gaps []string
	// Findings has the worst class first, and then is by path.
	Findings []Finding
}

// Finding is one difference, with those of the Exposed side whom it reaches, by reference.
type Finding struct {
	schema.Finding
	Consumers []graph.Ref
	// Line, unless zero, is in the text of a new Protobuf schema.
	Line int
}

// MayChangeMeaning reports whether a field's description changed. Its values may
// then mean something else, which no validator can see.
func (f Finding) MayChangeMeaning() bool {
	return f.Rule == schema.DescriptionChanged && f.Path != ""
}

// Compare classifies what differs in schema, delivery promises, channels and headers.
// A schema that is missing or cannot be read gives an unknown verdict, and a gap.
func Compare(change Change) Result {
	change.Before, change.After = cmp.Or(change.Before, &graph.Message{}), cmp.Or(change.After, &graph.Message{})
	parties := Parties(change.Before, change.Edges, Exposed(change.Ref))
	compared, lines := change.compareSchemas(parties)
	result := Result{Compatible: compared.Compatible, Gaps: compared.Reasons}
	before, after := change.requiredByKey(change.Before.Schema), change.requiredByKey(change.After.Schema)
	for i, found := range slices.Concat(compared.Findings, change.comparePromises()) {
		key := Key(cmp.Or(found.From, found.Path))
		wasRequired, existed := before[key]
		// A closed object refuses a new field, and a receiver a request without a required
		// one, whatever fields the other side says that it uses.
		demanded := !change.Ref.IsEvent() && after[Key(found.Path)] && (!wasRequired || found.From != "")
		reachesAll := (!existed || demanded) && found.Class.IsUnsafe()
		finding := Finding{Finding: found, Line: lines[i]}
		for _, party := range parties {
			if reachesAll || party.usesKey(key) {
				finding.Consumers = append(finding.Consumers, party.Ref)
			}
		}
		result.Findings = append(result.Findings, finding)
	}
	slices.SortStableFunc(result.Findings, func(a, b Finding) int {
		return cmp.Or(a.Class.Rank()-b.Class.Rank(), cmp.Compare(a.Path, b.Path))
	})
	return result
}

// Readable reports whether a schema is in a format that can be compared.
func Readable(s *graph.Schema) bool {
	return IsJSON(s) || IsProtobuf(s) && s.Text != ""
}

// IsJSON reports whether a schema is JSON Schema or Avro.
func IsJSON(s *graph.Schema) bool {
	return s != nil && (schema.Format(s.Format) == schema.JSONSchema || schema.Format(s.Format) == schema.Avro)
}

// IsProtobuf also holds for a schema whose text is withheld.
func IsProtobuf(s *graph.Schema) bool {
	return s != nil && schema.Format(s.Format) == protobuf.Name
}

// Fields is schema.Fields for the schema of the message with that name.
func Fields(s *graph.Schema, name string) (fields []schema.Field, gaps []string, err error) {
	if IsProtobuf(s) {
		return protobuf.Fields(string(s.Text), name)
	}
	return schema.Fields(schema.Format(s.Format), []byte(s.Text))
}

// compareSchemas also returns the lines that are known, by the position of the finding.
func (c Change) compareSchemas(parties []Party) (schema.Result, map[int]int) {
	before, after := c.Before.Schema, c.After.Schema
	if !Readable(before) || !Readable(after) || before.Format != after.Format {
		return uncompared(before, after, whyNotComparable(before, after)), nil
	}
	options := schema.Options{Direction: schema.Request, Strict: c.Strict}
	if c.Ref.IsEvent() {
		options.Direction = schema.Event
	}
	var named []string
	for _, party := range parties {
		named = append(named, party.Fields...)
	}
	for _, name := range sets.NonZero(named) {
		options.Declared = append(append(options.Declared, name), Resolve(c.Before, name)...)
	}
	options.Declared = sets.NonZero(options.Declared)
	if IsProtobuf(before) {
		return c.compareProtobuf(options)
	}
	result, err := schema.Compare(schema.Format(before.Format), []byte(before.Text), []byte(after.Text), options)
	if err != nil {
		return uncompared(before, after, err.Error()), nil
	}
	return result, nil
}

func (c Change) compareProtobuf(options schema.Options) (schema.Result, map[int]int) {

	before, after := c.Before.Schema, c.After.Schema
	compared, err := protobuf.ComparePayloads(string(before.Text), string(after.Text), c.Ref.Name(), options)
	if err != nil {
		return uncompared(before, after, err.Error()), nil
	}
	result, lines := schema.Result{Compatible: compared.Compatible, Reasons: compared.Reasons}, map[int]int{}
	for i, found := range compared.Findings {
		if found.File != "" {
			found.Message += fmt.Sprintf(" (in %.200s)", found.File)
		} else if !found.Old {
			lines[i] = found.Line
		}
		result.Findings = append(result.Findings, found.Finding)
	}
	return result, lines
}

func whyNotComparable(before, after *graph.Schema) string {
	switch {
	case before == nil:
		return "the catalog has no schema to compare with"
	case after == nil:
		return "the new contract has no schema"
	case after.Format == schema.PlainText:
		return "the new schema cannot be read"
	case before.Format == schema.PlainText:
		return "the old schema cannot be read"
	case IsProtobuf(before) && before.Text == "", IsProtobuf(after) && after.Text == "":
		return "the text of a Protobuf schema is withheld"
	case !Readable(before):
		return fmt.Sprintf("the old schema is in the format %s, which is only kept as text", before.Format)
	case !Readable(after):
		return fmt.Sprintf("the new schema is in the format %s, which is only kept as text", after.Format)
	default:
		return fmt.Sprintf("the old schema is %s, and the new one %s", before.Format, after.Format)
	}
}

// uncompared makes a finding only if a schema that was there is no longer the same.
func uncompared(before, after *graph.Schema, reason string) schema.Result {
	result := schema.Result{Compatible: schema.Unknown, Reasons: []string{reason}}
	if before != nil && (after == nil || before.Text != after.Text) {
		message := "the schema changed, but " + reason
		result.Findings = []schema.Finding{{Class: schema.Suspicious, Rule: NotCompared, Message: message}}
	}
	return result
}

// requiredByKey holds every field of a schema. It is empty if that cannot be read, which Compare reports.
func (c Change) requiredByKey(s *graph.Schema) map[string]bool {
	required := map[string]bool{}
	if Readable(s) {
		fields, _, _ := Fields(s, c.Ref.Name())
		for _, field := range fields {
			required[Key(field.Path)] = required[Key(field.Path)] || field.Required
		}
	}
	return required
}

// comparePromises finds the differences outside the payload. They have no path, and so reach everyone.
func (c Change) comparePromises() (findings []schema.Finding) {
	add := func(class schema.Class, rule, format string, values ...any) {
		findings = append(findings, schema.Finding{Class: class, Rule: rule, Message: fmt.Sprintf(format, values...)})
	}
	warn := func(rule, format string, values ...any) { add(schema.Suspicious, rule, format, values...) }
	before, after := c.Before.Delivery, c.After.Delivery
	for _, promise := range sets.Keys(before, after) {
		switch was, is := before[promise], after[promise]; {
		case promise == "" || was == is:
		case was == "":
			add(schema.Additive, "delivery-added", "the delivery promise %s is new: %.80q", promise, is)
		case is == "":
			warn("delivery-changed", "the delivery promise %s, which was %.80q, is gone", promise, was)
		default:
			warn("delivery-changed", "the delivery promise %s changed from %.80q to %.80q", promise, was, is)
		}
	}
	for _, channel := range sets.Without(c.Before.Channels, c.After.Channels) {
		warn("channel-removed", "the message is no longer on the channel %.200q", channel)
	}
	for _, was := range c.Before.Headers {
		switch is, isKept := headerAt(c.After, was.Path); {
		case !isKept:
			warn("header-changed", "the header %.200q is gone", was.Path)
		case !slices.Equal(was.Types, is.Types):
			warn("header-changed", "the header %.200q changed from %s to %s", was.Path, typesOf(was), typesOf(is))
		case c.Ref.IsEvent() && was.Required && !is.Required:
			warn("header-changed", "the header %.200q is no longer required", was.Path)
		}
	}
	for _, is := range c.After.Headers {
		if was, _ := headerAt(c.Before, is.Path); !c.Ref.IsEvent() && is.Required && !was.Required {
			warn("header-changed", "the header %.200q is now required", is.Path)
		}
	}
	return findings
}

func headerAt(message *graph.Message, path string) (graph.Field, bool) {
	if at := slices.IndexFunc(message.Headers, func(header graph.Field) bool { return header.Path == path }); at >= 0 {
		return message.Headers[at], true
	}
	return graph.Field{}, false
}

func typesOf(header graph.Field) string {
	return cmp.Or(strings.Join(header.Types, " or "), "any type")
}
