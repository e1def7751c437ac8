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
	Name: "check_change",
	Description: "Compare a message's proposed schema, or an API's proposed definition, with the current one: " +
		"what breaks, and for whom.",
	Toolset: contractsToolset,
	Params: []Param{
		contractParam,
		{Name: "schema", Type: Object, Positional: true, Proposal: true, Help: proposalHelp, unlogged: true},
		{
			Name: "definition", Type: String, Proposal: true, unlogged: true,
			Help: "Or the whole new OpenAPI, Protobuf or GraphQL text",
		},
		fileParam, limitParam, offsetParam,
	},
	readsAPIs: true,
	run:       onContract(runCheckChange, checkAPIChange),
}

const proposalHelp = "The whole new JSON Schema or Avro schema"

// findingRunes bounds the message of a finding.
const findingRunes = 600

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

func (v *verdict) count(class schema.Class) {
	switch class {
	case schema.Breaking:
		v.Breaking++
	case schema.Suspicious:
		v.Suspicious++
	case schema.Additive:
		v.Additive++
	case schema.Info:
		v.Info++
	}
}

func runCheckChange(c *call, m analysis.Message) error {
	var reached analysis.Notices
	judged, findings, err := c.compareSchema(m, &reached)
	if err != nil {
		return err
	}
	c.setVerdict(judged)
	c.addFindings(findings)
	c.addNotify(reached, c.DirectoryOf(reached.Refs))
	c.NoteExposed(m)
	c.NoteSchemaGaps(m)
	c.noteOtherVersions(m)
	return nil
}

func (c *call) setVerdict(judged verdict) {
	c.Set("compatible", answer.Name(judged.Compatible))
	c.Set("breaking", judged.Breaking)
	c.Set("suspicious", judged.Suspicious)
	c.Set("additive", judged.Additive)
	c.Set("info", judged.Info)
}

// noteReached collects those whom a finding may break, with the finding as the reason.
func noteReached(reached *analysis.Notices, refs []graph.Ref, class schema.Class, rule, subject string) {
	for _, ref := range refs {
		reached.Add(ref, strings.TrimSuffix(fmt.Sprintf("%s: %s at %s", class, rule, subject), " at "))
	}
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

// compareSchema compares the argument schema with the message's, and collects those whom it may break.
func (c *call) compareSchema(m analysis.Message, reached *analysis.Notices) (verdict, []contract.Finding, error) {
	proposed, err := c.proposalFor(m)
	if err != nil {
		return verdict{}, nil, err
	}
	result := contract.Compare(contract.Change{Ref: m.Ref, Before: m.Message, After: proposed, Edges: m.Edges})
	judged := verdict{Compatible: result.Compatible, Checked: true}
	for _, found := range result.Findings {
		judged.count(found.Class)
		if found.Class == schema.Breaking || found.Class == schema.Suspicious {
			noteReached(reached, found.Consumers, found.Class, found.Rule, found.Path)
		}
	}
	c.GapIfAny("Whether the change is compatible is unknown: %s.", words.UpTo(3, result.Gaps))
	if c.MetadataOnly && len(result.Findings) > 0 {
		c.Gapf("The comparison is with the whole schema, so a copy from get_schema also gets findings for the " +
			"withheld descriptions and defaults that it lacks.")
	}
	return judged, result.Findings, nil
}

func (c *call) addFindings(findings []contract.Finding) {
	c.Set("findings_total", len(findings))
	answer.AddListAs(c.Answer, "findings", findings, c.findingOf)
}

func (c *call) findingOf(found contract.Finding) findingRow {
	row := findingRow{
		Class: found.Class, Rule: found.Rule, Path: found.Path, From: found.From, Line: found.Line,
		Message: words.Excerpt(found.Message, findingRunes), MayChangeMeaning: found.MayChangeMeaning(),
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
		c.Gapf("Payloads above %d bytes were left out; the most, with a limit above %d, is %d.",
			room, answer.DefaultRows, answer.LargeBytes/3)
	} else {
		row.Payload = &payload
	}
	return row
}

// proposalFor returns the message's contract with the proposed schema.
func (c *call) proposalFor(m analysis.Message) (*graph.Message, error) {
	given, err := c.proposal()
	if err != nil {
		return nil, err
	}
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
