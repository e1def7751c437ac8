package tools

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var getExamples = Tool{
	Name:        "get_examples",
	Description: "A message's example payloads.",
	Toolset:     contractsToolset,
	Params: []Param{
		messageParam, {Name: "name", Type: String, Help: "Only this example"}, partParam, limitParam, offsetParam,
	},
	run: runGetExamples,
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
		Name: words.Excerpt(example.Name, 200), Summary: words.Excerpt(example.Summary, 300),
		Payload: new(answer.ValueOf(string(example.Payload))),
	}
}

func runGetExamples(c *call) error {
	m, err := c.subjectMessage()
	if err != nil {
		return err
	}
	examples, room := m.Message.Examples, answer.BytesFor(c.page())/2
	if len(examples) == 0 {
		c.Gapf("The catalog has no examples of %s.", m.Ref)
	} else if name := c.text("name"); name != "" {
		if examples, room = examplesNamed(examples, name), answer.PartBytes; len(examples) == 0 {
			return fmt.Errorf("%s has no example %q; it has %s", m.Ref, name,
				words.Listed(namesOfExamples(m), answer.DefaultRows, len(m.Message.Examples)))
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
	answer.AddRows(c.Answer, "examples", analysis.PageOf(examples, c.page()), func(example graph.Example) exampleRow {
		row := exampleOf(example)
		if size := row.Payload.Size(); size > room {
			row.Payload, row.Bytes = nil, size
			c.Gapf("A payload that is too large for a list has only its bytes; ask for it by name.")
		}
		return row
	})
	return nil
}

func namesOfExamples(m analysis.Message) (names []string) {
	for _, example := range m.Message.Examples {
		names = append(names, words.Excerpt(example.Name, 200))
	}
	return names
}

// examplesNamed prefers the exact name.
func examplesNamed(all []graph.Example, name string) []graph.Example {
	exact := slices.DeleteFunc(slices.Clone(all), func(example graph.Example) bool {
		return words.Excerpt(example.Name, 200) != name
	})
	if len(exact) > 0 {
		return exact
	}
	stem := func(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
	return slices.DeleteFunc(slices.Clone(all), func(example graph.Example) bool {
		return !strings.EqualFold(example.Name, name) && !strings.EqualFold(stem(example.Name), name) &&
			!strings.EqualFold(example.Name, stem(name))
	})
}
