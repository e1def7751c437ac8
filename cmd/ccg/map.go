package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/internal/diagram"
	"github.com/catalog-context-graph/ccg/internal/tools"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var mapFormats = []string{"html", "mermaid", "dot"}

func mapCommand() *cli.Command {
	tool, _ := tools.Named("show_map")
	format := withDefaultText("html, and mermaid on a terminal",
		textFlag("format", "the `FORMAT`: html, mermaid or dot"))
	return &cli.Command{
		Name:      "map",
		Usage:     "draw the catalog, an entity, a flow or a design",
		UsageText: "ccg map INPUTS [FOCUS] [--format html|mermaid|dot] > FILE",
		Flags:     append([]cli.Flag{format}, toolFlags(tool)...),
		Action:    func(c *cli.Context) error { return drawMap(c, tool) },
	}
}

func drawMap(c *cli.Context, tool tools.Tool) error {
	format := "html"
	if isTerminal(os.Stdout) {
		format = "mermaid"
	}
	if format = cmp.Or(c.String("format"), format); !slices.Contains(mapFormats, format) {
		return usagef("there is no format %.40q%s", format, words.Choices(format, mapFormats))
	}
	return query(c, tool, func(service *tools.Service, arguments map[string]any) (err error) {
		var answer json.RawMessage
		var extras *diagram.Extras
		if format == "html" {
			answer, extras, err = service.CallForFile(c.Context, arguments)
		} else {
			answer, err = service.Call(c.Context, tool.Name, arguments)
		}
		if err != nil {
			return err
		}
		text, doubts, err := diagram.Render(format, answer, extras)
		for _, doubt := range doubts {
			warnf("%s", doubt)
		}
		if err == nil {
			_, err = fmt.Fprint(stdout, text)
		}
		return err
	})
}
