package tools

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
)

var describeEvent = Tool{
	Name: "describe_event",
	Description: "One event, command or query: owners, producers, consumers, fields, schema, examples, " +
		"text and runtime evidence.",
	Toolset: contractsToolset,
	Params: []Param{
		messageParam, {Name: "part", Type: Integer, Help: "Give only the text, from part 1", Max: partParam.Max},
		limitParam, offsetParam,
	},
	run: runDescribeEvent,
}

func runDescribeEvent(c *call) error {
	m, err := c.subjectMessage()
	if err != nil {
		return err
	}
	if c.number("part") > 0 {
		if m.Document == "" {
			c.Gapf("The catalog has no text on %s.", m.Ref)
		}
		return c.SetPart("text", answer.TextOf(string(m.Document)))
	}
	if err := c.setPropertiesOf(m); err != nil {
		return err
	}
	producers, consumers := m.Parties(graph.Sends), m.Parties(graph.Receives)
	services, err := c.DirectoryOf(analysis.RefsOfParties(slices.Concat(producers, consumers)))
	if err != nil {
		return err
	}
	c.addParties("producers", producers, services)
	c.addParties("consumers", consumers, services)
	fields := m.Fields()
	c.Set("fields_total", len(fields))
	c.Set("examples_total", len(m.Message.Examples))
	c.Set("runtime", c.runtimeOf(m, consumers))
	answer.AddList(c.Answer, "fields", fields)
	answer.AddListUnlessEmpty(c.Answer, "headers", m.Message.Headers)
	answer.AddListUnlessEmpty(c.Answer, "channels", answer.Names(m.Message.Channels))
	answer.AddListUnlessEmpty(c.Answer, "versions", answer.Names(m.Message.Versions))
	answer.AddListUnlessEmpty(c.Answer, "tags", answer.Names(m.Tags))
	answer.AddObject(c.Answer, "delivery", answer.NameMap(m.Message.Delivery))
	if len(producers) == 0 {
		c.Gapf("No input names a producer of %s.", m.Ref)
	}
	if len(consumers) == 0 {
		c.Gapf("No input names a consumer of %s. That is no proof that it has none.", m.Ref)
	}
	c.NoteSchemaGaps(m)
	c.offerDocumentsOf(m)
	return nil
}

func (c *call) setPropertiesOf(m analysis.Message) error {
	above, err := c.Climb([]graph.Ref{m.Ref}, graph.PartOf)
	if err != nil {
		return err
	}
	owned, err := c.ownershipOf(m)
	c.Set("kind", answer.Name(m.Ref.Kind()))
	c.Set("name", answer.Name(m.Name))
	c.Set("defined", m.Defined)
	for _, property := range []namedValue{
		{"version", answer.Name(m.Version)}, {"domain", answer.Name(analysis.DomainOf(m.Ref, above.Above(m.Ref)))},
		{"lifecycle", answer.Name(m.Lifecycle)}, {"replaced_by", answer.Name(m.Message.ReplacedBy)},
		{"classification", answer.Name(m.Message.Classification)}, {"provenance", answer.Name(m.Message.Provenance)},
		{"confidence", m.Message.Confidence},
		{"needs_review", m.Message.NeedsReview}, {"title", m.Title}, {"description", m.Description}, {"origin", m.Origin},
		{"owner", owned.Owner}, {"owner_from", owned.From}, {"owners", owned.Owners}, {"owners_omitted", owned.OwnersOmitted},
	} {
		c.SetUnlessZero(property.name, property.value)
	}
	return err
}

type exampleRows []exampleRow

func (exampleRows) Uncut() {}

func (c *call) offerDocumentsOf(m analysis.Message) {
	if m.Message.Schema != nil {
		c.Set("format", answer.Name(m.Message.Schema.Format))
		c.Offer("schema", c.schemaOf(m), "The schema does not fit this answer; get_schema gives it.")
	}
	examples := exampleRows{}
	for _, example := range m.Message.Examples {
		examples = append(examples, exampleOf(example))
	}
	c.Offer("examples", examples, "The examples do not fit this answer; get_examples gives them.")
	if m.Document != "" {
		c.Offer("text", answer.TextOf(string(m.Document)), "The text does not fit this answer; "+
			"describe_event with part 1 gives it.")
	}
}
