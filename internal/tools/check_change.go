package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/protobuf"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var checkChange = Tool{
	Name:        "check_change",
	Description: "Compare a message's proposed schema, or an API's proposed definition, with the current one: what breaks, and for whom.",
	Toolset:     contractsToolset,
	Params: []Param{
		contractParam,
		{Name: "schema", Type: Object, Positional: true, Proposal: true, Help: proposalHelp, unlogged: true},
		{Name: "definition", Type: String, Proposal: true, Help: "Or the whole new OpenAPI, Protobuf or GraphQL text", unlogged: true},
		fileParam, limitParam, offsetParam,
	},
	readsAPIs: true,
	run:       onContract(runCheckChange, checkAPIChange),
}

const proposalHelp = "The whole new JSON Schema or Avro schema"

type findingRow struct {
	Class            schema.Class     `json:"class" share:"metadata"`
	Rule             string           `json:"rule" share:"metadata"`
	Path             string           `json:"path" share:"metadata"`
	From             string           `json:"from,omitempty" share:"metadata"`
	Message          string           `json:"message" share:"metadata"`
	Line             int              `json:"line,omitempty"`
	MayChangeMeaning bool             `json:"may_change_meaning,omitempty"`
	Consumers        []graph.Ref      `json:"consumers"`
	ConsumersOmitted int              `json:"consumers_omitted,omitempty"`
	Payload          *answer.Document `json:"payload,omitempty"`
}

func (findingRow) Uncut() {}

type verdict struct {
	Compatible schema.Verdict `json:"compatible" share:"metadata"`
	Checked    bool           `json:"checked"`
	Breaking   int            `json:"breaking"`
	Suspicious int            `json:"suspicious"`
	Additive   int            `json:"additive"`
	Info       int            `json:"info"`
}

func runCheckChange(c *call, m analysis.Message) error {
	var reached analysis.Notices
	judged, err := c.addFindings(m, &reached)
	if err != nil {
		return err
	}
	c.Set("compatible", answer.Name(judged.Compatible))
	c.Set("breaking", judged.Breaking)
	c.Set("suspicious", judged.Suspicious)
	c.Set("additive", judged.Additive)
	c.Set("info", judged.Info)
	c.Lead(5)
	services, err := c.DirectoryOf(reached.Refs)
	c.addNotify(reached, services)
	c.NoteExposed(m)
	c.NoteSchemaGaps(m)
	c.noteOtherVersions(m)
	return err
}

// proposal returns the text that either of two arguments gives.
func (c *call) proposal() (string, error) {
	switch asObject, asText := cmp.Or(c.text("schema"), string(c.object("schema"))), c.text("definition"); {
	case asObject != "" && asText != "":
		return "", words.Usagef("give either schema or definition")
	case asObject == "" && asText == "":
		return "", words.Usagef("argument schema: it is required, unless definition gives an API's new text")
	default:
		return asObject + asText, nil
	}
}

// addFindings compares the argument schema with the message's, and collects those whom it may break.
func (c *call) addFindings(m analysis.Message, reached *analysis.Notices) (verdict, error) {
	text, err := c.proposal()
	if err != nil {
		return verdict{}, err
	}
	proposed, err := proposalFor(m, text)
	if err != nil {
		return verdict{}, err
	}
	result := contract.Compare(contract.Change{Ref: m.Ref, Before: m.Message, After: proposed, Edges: m.Edges})
	counts := map[schema.Class]int{}
	for _, found := range result.Findings {
		if counts[found.Class]++; found.Class == schema.Breaking || found.Class == schema.Suspicious {
			for _, ref := range found.Consumers {
				reached.Add(ref, strings.TrimSuffix(fmt.Sprintf("%s: %s at %s", found.Class, found.Rule, found.Path), " at "))
			}
		}
	}
	if len(result.Gaps) > 0 {
		c.Gapf("Whether the change is compatible is unknown: %s.", words.Listed(result.Gaps, 3, len(result.Gaps)))
	}
	if c.MetadataOnly && len(result.Findings) > 0 {
		c.Gapf("The comparison is with the whole schema, so a copy from get_schema also gets findings for the " +
			"withheld descriptions and defaults that it lacks.")
	}
	c.Set("findings_total", len(result.Findings))
	answer.AddRows(c.Answer, "findings", analysis.PageOf(result.Findings, c.page()), c.findingOf)
	return verdict{result.Compatible, true, counts[schema.Breaking], counts[schema.Suspicious], counts[schema.Additive],
		counts[schema.Info]}, nil
}

func (c *call) findingOf(found contract.Finding) findingRow {
	row := findingRow{
		Class: found.Class, Rule: found.Rule, Path: found.Path, From: found.From, Line: found.Line,
		Message: words.Excerpt(found.Message, 600), MayChangeMeaning: found.MayChangeMeaning(),
	}
	row.Consumers, row.ConsumersOmitted = answer.Few(c.Answer, found.Consumers)
	if found.Rule == "delivery-changed" && c.MetadataOnly {
		row.Message = "a delivery promise changed or is gone"
	}
	if found.Payload == nil {
		return row
	}
	payload := answer.ValueOf(string(found.Payload))
	// It is built from the schemas' structure, and takes nothing from their examples or defaults.
	payload.IsStructure = true
	if room := answer.BytesFor(c.page()) / 3; payload.Size() > room {
		c.Gapf("Payloads above %d bytes were left out; the most, with a limit above %d, is %d.", room, answer.DefaultRows,
			answer.LargeBytes/3)
	} else {
		row.Payload = &payload
	}
	return row
}

// proposalFor returns the message's contract with another schema.
func proposalFor(m analysis.Message, given string) (*graph.Message, error) {
	current, format := m.Message.Schema, schema.Format("")
	if registered, found := schema.FromRegistry([]byte(given)); found {
		given, format = registered.Text, registered.Format
	} else if contract.IsProtobuf(current) && strings.IndexAny(strings.TrimSpace(given), "{[") != 0 {
		format = protobuf.Name
	}
	var object map[string]any
	isUnion := json.Unmarshal([]byte(given), &object) != nil && strings.HasPrefix(strings.TrimSpace(given), "[")
	if format == "" {
		if _, err := ParseObject([]byte(given)); err != nil {
			return nil, words.Usagef("argument schema: %w", err)
		}
		kind, _ := object["type"].(string)
		wasAvro := current != nil && current.Format == string(schema.Avro)
		format = schema.JSONSchema
		if isUnion || slices.Contains([]string{"record", "error", "enum", "fixed", "map"}, kind) ||
			wasAvro && kind != "" && kind != "object" && object["$schema"] == nil {
			format = schema.Avro
		}
	}
	if format == protobuf.Name && contract.IsProtobuf(current) {
		given = protobuf.WithImportsOf(string(current.Text), given)
	}
	proposed := *m.Message
	proposed.Schema = &graph.Schema{Format: string(format), Text: graph.Text(given)}
	if _, _, err := contract.Fields(proposed.Schema, m.Ref.Name()); err != nil {
		return nil, words.Usagef("argument schema, read as %.40s: %w", format, err)
	}
	manifest, _ := object["x-autocatalog"].(map[string]any)
	if promises, stated := manifest["delivery"].(map[string]any); stated {
		proposed.Delivery = map[string]string{}
		for promise, value := range promises {
			proposed.Delivery[promise], _ = scalarText(value) // What is not a scalar promises nothing.
		}
	}
	return &proposed, nil
}
