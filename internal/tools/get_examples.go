package tools

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var getExamples = Tool{
	Name:        "get_examples",
	Description: "A message's example payloads.",
	Toolset:     contractsToolset,
	Params: []Param{
		messageParam, {Name: "name", Type: String, Help: "Only this example"}, partParam, limitParam, offsetParam,
	},
	run: onMessage(runGetExamples),
}

type exampleRow struct {
	Name    string           `json:"name" share:"metadata"`
	Summary graph.Text       `json:"summary,omitempty"`
	Payload *answer.Document `json:"payload,omitempty"`
	Bytes   int              `json:"bytes,omitempty"`
}

func (exampleRow) Uncut() {}

func exampleOf(example graph.Example) exampleRow {
	return exampleRow{
		Name: nameOfExample(example), Summary: words.Excerpt(example.Summary, 300),
		Payload: new(answer.ValueOf(string(example.Payload))),
	}
}

func runGetExamples(c *call, m analysis.Message) error {
	examples, room := m.Message.Examples, answer.BytesFor(c.page())/2
	if len(examples) == 0 {
		c.Gapf("The catalog has no examples of %s.", m.Ref)
	} else if name := c.text("name"); name != "" {
		if examples, room = examplesNamed(examples, name), answer.PartBytes; len(examples) == 0 {
			return fmt.Errorf("%s has no example %q; it has %s", m.Ref, name,
				words.UpTo(answer.DefaultRows, sets.Map(m.Message.Examples, nameOfExample)))
		}
		payload := *exampleOf(examples[0]).Payload
		if whole, err := c.FitsOneAnswer(payload); err != nil {
			return err
		} else if !whole {
			c.Set("name", answer.Name(examples[0].Name))
			return c.SetPart("payload_text", payload)
		}
	}
	c.Set("total", len(examples))
	answer.AddListAs(c.Answer, "examples", examples, func(example graph.Example) exampleRow {
		row := exampleOf(example)
		if size := row.Payload.Size(); size > room {
			row.Payload, row.Bytes = nil, size
			c.Gapf("A payload that is too large for a list has only its bytes; ask for it by name.")
		}
		return row
	})
	return nil
}

func nameOfExample(example graph.Example) string {
	return words.Excerpt(example.Name, 200)
}

// examplesNamed prefers the exact name.
func examplesNamed(all []graph.Example, name string) []graph.Example {
	if exact := sets.Filter(all, func(each graph.Example) bool { return nameOfExample(each) == name }); len(exact) > 0 {
		return exact
	}
	stem := func(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
	return sets.Filter(all, func(example graph.Example) bool {
		return strings.EqualFold(example.Name, name) || strings.EqualFold(stem(example.Name), name) ||
			strings.EqualFold(example.Name, stem(name))
	})
}
