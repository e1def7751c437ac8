package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var apply = Tool{
	Name: "apply",
	Description: "Write Backstage entities or an incident into a source of your own. " +
		"A change that removes anything returns a preview and a confirmation code. Schemas and examples: " +
		"resources ccg://apply/*.",
	Toolset: writeToolset,
	Role:    access.WriterRole,
	Writes:  true,
	Params: []Param{
		{
			Name: "catalog", Type: String, Help: "Catalog YAML as text; each entity whole",
			document: true, unlogged: true,
		},
		{Name: "incident", Type: String, Help: "JSON with id, title, date, affects", document: true, unlogged: true},
		{Name: "source", Type: String, Help: "Which of your sources; default " + defaultSource},
		{
			Name: "mode", Type: String, Help: "merge (default) keeps the source's other entities",
			Enum: []string{"merge", "replace"},
		},
		confirmationParam, limitParam, offsetParam,
	},
	offered:      hasWriter,
	besidesGraph: true,
	run:          runApply,
}

const defaultSource = "applied"

func runApply(c *call) error {
	if c.text("catalog") == "" && c.text("incident") == "" {
		return words.Usagef("apply: give catalog or incident, as text; the resources ccg://apply/* have examples")
	}
	return c.write(Write{
		Source: cmp.Or(c.text("source"), defaultSource), Catalog: c.text("catalog"), Incident: c.text("incident"),
		Replace: c.text("mode") == "replace",
	})
}

const maxDocumentBytes = 256 << 10

// documentText keeps the lines of a text as they are.
func documentText(value any) (string, error) {
	text, err := textOrJSON(value)
	if err != nil {
		return "", err
	}
	if len(text) > maxDocumentBytes {
		return "", fmt.Errorf("it has %d bytes, and the most is %d", len(text), maxDocumentBytes)
	}
	if strings.TrimSpace(text) == "" {
		return "", nil
	}
	return strings.ToValidUTF8(text, "\uFFFD"), nil
}
