package tools

import (
	"github.com/catalog-context-graph/ccg/internal/access"
)

var deleteSource = Tool{
	Name: "delete_source",
	Description: "Remove one of your own sources, with all that you applied to it. The first call returns a preview " +
		"and a confirmation code.",
	Toolset:     writeToolset,
	Role:        access.WriterRole,
	Writes:      true,
	Destructive: true,
	Params: []Param{
		{Name: "source", Type: String, Required: true, Help: "As given to apply, or as it answered"},
		confirmationParam, limitParam, offsetParam,
	},
	offered:      hasWriter,
	besidesGraph: true,
	run:          func(c *call) error { return c.write(Write{Source: c.text("source"), Delete: true}) },
}
