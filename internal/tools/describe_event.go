package tools

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/sets"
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
	run: onMessage(runDescribeEvent),
}

func runDescribeEvent(c *call, m analysis.Message) error {
	if c.number("part") > 0 {
		if m.Document == "" {
			c.Gapf("The catalog has no text on %s.", m.Ref)
		}
		return c.SetPart("text", answer.TextOf(string(m.Document)))
	}
	c.setPropertiesOf(m)
	producers, consumers := m.Parties(graph.Sends), m.Parties(graph.Receives)
	services := c.DirectoryOf(analysis.RefsOfParties(slices.Concat(producers, consumers)))
	c.addParties("producers", producers, services)
	c.addParties("consumers", consumers, services)
	fields := m.Fields()
	c.Set("fields_total", len(fields))
	c.Set("examples_total", len(m.Message.Examples))
	c.Set("runtime", c.runtimeOf(m, consumers))
	answer.AddList(c.Answer, "fields", fields)
	answer.AddListUnlessEmpty(c.Answer, "headers", m.Message.Headers)
	c.addNames("channels", m.Message.Channels)
	c.addNames("versions", m.Message.Versions)
	c.addNames("tags", m.Tags)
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

func (c *call) setPropertiesOf(m analysis.Message) {
	domain, owned, own := c.DomainsOf(m.Ref)[m.Ref], c.ownershipOf(m), m.Message
	c.setIdentity(m.Entity)
	c.setProperties([]namedValue{
		{"version", answer.Name(m.Version)}, {"domain", answer.Name(domain)}, {"lifecycle", answer.Name(m.Lifecycle)},
		{"replaced_by", answer.Name(own.ReplacedBy)}, {"classification", answer.Name(own.Classification)},
		{"provenance", answer.Name(own.Provenance)}, {"confidence", own.Confidence}, {"needs_review", own.NeedsReview},
		{"title", m.Title}, {"description", m.Description}, {"origin", m.Origin}, {"owner", owned.Owner},
		{"owner_from", owned.From}, {"owners", owned.Owners}, {"owners_omitted", owned.OwnersOmitted},
	})
}

type exampleRows []exampleRow

func (exampleRows) Uncut() {}

func (c *call) offerDocumentsOf(m analysis.Message) {
	if m.Message.Schema != nil {
		c.Set("format", answer.Name(m.Message.Schema.Format))
		c.Offer("schema", c.schemaOf(m), "The schema does not fit this answer; get_schema gives it.")
	}
	examples := exampleRows(sets.Map(m.Message.Examples, exampleOf))
	c.Offer("examples", examples, "The examples do not fit this answer; get_examples gives them.")
	if m.Document != "" {
		c.Offer("text", answer.TextOf(string(m.Document)), "The text does not fit this answer; "+
			"describe_event with part 1 gives it.")
	}
}
