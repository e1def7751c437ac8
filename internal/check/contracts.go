package check

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// compareContracts compares a message. It takes the consumers from the new side, as the change may update them too.
func (c comparison) compareContracts(from, ref graph.Ref) {
	before, after := c.before.entity(from), c.after.entity(ref)
	if before == nil || after == nil || !ref.IsMessage() {
		return
	}
	if from != ref {
		c.addContractChange(Finding{
			Class: schema.Suspicious, Rule: "message-moved", Ref: ref, Message: "it was " + string(from),
			Consumers: c.after.consumersOf(ref),
		})
	}
	if after.Lifecycle == "deprecated" && before.Lifecycle != after.Lifecycle {
		c.add(Finding{Class: schema.Info, Rule: "deprecated", Ref: ref, Message: "it is now deprecated"})
	}
	if before.Description != "" && before.Description != after.Description {
		c.add(Finding{
			Class: schema.Info, Rule: "summary-changed", Ref: ref,
			Message: "its summary changed; check that it still means the same",
		})
	}
	was, is := contractOf(before), contractOf(after)
	// A message has the channels of all who describe it, so a consumer's copy would hide a move.
	if had, has := c.before.supplierChannels(from), c.after.supplierChannels(ref); len(has) > 0 {
		is.Channels = sets.Without(is.Channels, sets.Without(had, has))
	}
	c.compareUnreadSchemas(before, after)
	if reflect.DeepEqual(was, is) {
		return
	}
	edges := c.exchangesAfter(from, ref)
	change := contract.Change{Ref: ref, Before: was, After: is, Edges: edges, Strict: c.options.Strict}
	result := contract.Compare(change)
	for _, found := range result.Findings {
		finding := Finding{
			Class: found.Class, Rule: found.Rule, Ref: ref, Path: found.Path, Message: found.Message,
			Consumers: found.Consumers, Payload: found.Payload,
		}
		isPlainText := is.Schema != nil && is.Schema.Format == "text"
		if found.Rule == contract.NotCompared && contract.Readable(was.Schema) && isPlainText {
			finding.Class, finding.Rule = schema.Breaking, "schema-unreadable"
			finding.Message = "its schema can no longer be read: " + strings.Join(after.Message.Schema.Gaps, "; ")
		}
		if (found.Path != "" || found.Line > 0) && is.Schema != nil {
			// An origin has a line where those of the text are not the file's.
			origin := after.Message.Schema.Origin
			finding.File, finding.Line = origin.File, cmp.Or(origin.Line, found.Line)
		}
		c.addContractChange(finding)
	}
	if !reflect.DeepEqual(was.Schema, is.Schema) {
		c.Messages = append(c.Messages, Verdict{ref, result.Compatible})
		for _, gap := range result.Gaps {
			c.gapf("Whether %s is compatible is unknown: %s.", ref, gap)
		}
		for _, party := range contract.Parties(was, edges, contract.Exposed(ref)) {
			if unknown := contract.Lacking(is, contract.Lacking(was, party.Fields)); len(unknown) > 0 {
				c.gapf("%s declares fields that %s has on neither side, so a finding may miss it: %s.",
					party.Ref, ref, strings.Join(unknown, ", "))
			}
		}
	}
}

// compareUnreadSchemas finds the changes that a schema's kept text does not show: in a file
// that it imports, in a value that was redacted, or in all of it where a site withholds it.
func (c comparison) compareUnreadSchemas(before, after *graph.Entity) {
	was, is := schemaOf(before), schemaOf(after)
	var why string
	switch {
	case was.Format == "" || is.Format == "" || was.Text != is.Text:
	case was.Digest != "" && was.Digest != is.Digest:
		why = "the schema, or a file that it refers to, changed in a part that cannot be compared"
	case was.Digest == "" && is.Digest != "" && was.Text == "" && c.isUnderReview(after):
		why = "the old schema " + storedWithoutDigest
	}
	if why != "" {
		c.addContractChange(Finding{
			Class: schema.Suspicious, Rule: contract.NotCompared, Ref: after.Ref, Message: why,
			Consumers: c.after.consumersOf(after.Ref),
		})
	}
}

// schemaOf returns an empty schema where there is none.
func schemaOf(entity *graph.Entity) *graph.Schema {
	if entity == nil || entity.Message == nil || entity.Message.Schema == nil {
		return &graph.Schema{}
	}
	return entity.Message.Schema
}

func (s side) partiesTo(message graph.Ref, relation graph.Relation) (refs []graph.Ref) {
	for _, edge := range s.exchanges[message] {
		if edge.Relation == relation {
			refs = append(refs, edge.From)
		}
	}
	return sets.Sorted(refs)
}

func (s side) consumersOf(message graph.Ref) []graph.Ref {
	return s.partiesTo(message, contract.Exposed(message))
}

func (s side) handlersOf(message graph.Ref) []graph.Ref {
	if message.IsEvent() {
		return nil
	}
	return s.partiesTo(message, graph.Receives)
}

// supplierChannels returns the channels that a message's suppliers declare.
func (s side) supplierChannels(message graph.Ref) (channels []string) {
	for _, edge := range s.exchanges[message] {
		for _, assertion := range edge.Assertions {
			isDeclared := assertion.Use != nil && graph.Evidence(assertion.Evidence) == graph.Declared
			if edge.Relation != contract.Exposed(message) && isDeclared {
				channels = append(channels, assertion.Use.Channels...)
			}
		}
	}
	return channels
}

// contractOf leaves out where the schema was read, which differs between the sides.
func contractOf(entity *graph.Entity) *graph.Message {
	message := *cmp.Or(entity.Message, &graph.Message{})
	if message.Schema != nil {
		message.Schema = &graph.Schema{Format: message.Schema.Format, Text: message.Schema.Text}
	}
	return &message
}
