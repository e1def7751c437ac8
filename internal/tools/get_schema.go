package tools

import (
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var getSchema = Tool{
	Name:        "get_schema",
	Description: "A message's payload schema, or an API's definition or one operation.",
	Toolset:     contractsToolset,
	Params:      []Param{contractParam, operationParam, fileParam, partParam, limitParam, offsetParam},
	readsAPIs:   true,
	run:         onContract(runGetSchema, getDefinition),
}

func runGetSchema(c *call, m analysis.Message) error {
	c.SetUnlessZero("version", answer.Name(m.Version))
	c.NoteSchemaGaps(m)
	c.noteOtherVersions(m)
	if m.Message.Schema == nil {
		c.Set("schema", nil)
		return nil
	}
	c.Set("format", answer.Name(m.Message.Schema.Format))
	c.SetUnlessZero("origin", m.Message.Schema.Origin)
	return c.setSchema(c.schemaOf(m))
}

func (c *call) setSchema(shared answer.Document) error {
	whole, err := c.FitsOneAnswer(shared)
	if err != nil {
		return err
	}
	if !whole {
		return c.SetPart("schema_text", shared)
	}
	c.SetLast("schema", shared)
	return nil
}

// schemaOf returns only the structure where that is all that may be shared.
// A schema with no known structure is free text, and is withheld as such.
func (c *call) schemaOf(m analysis.Message) answer.Document {
	stored := m.Message.Schema
	if !contract.IsJSON(stored) {
		return answer.TextOf(string(stored.Text))
	}
	if c.MetadataOnly {
		if structure, err := schema.Structure(schema.Format(stored.Format), []byte(stored.Text)); err == nil {
			c.Gapf("Withheld, as this server shares only metadata: the schema's descriptions, titles, examples, " +
				"defaults and extensions.")
			shared := answer.ValueOf(string(structure))
			shared.IsStructure = true
			return shared
		}
	}
	return answer.ValueOf(string(stored.Text))
}

func (c *call) noteOtherVersions(m analysis.Message) {
	if versions := m.Message.Versions; len(versions) > 1 {
		c.Gapf("This is version %s. The catalog has %s, and the graph keeps the contract of only this one.", m.Version,
			words.Some(versions))
	}
}
