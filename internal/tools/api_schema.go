package tools

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file answers get_schema for an API, and holds what the tools on APIs share.

var (
	contractParam = Param{
		Name: "ref", Type: String, Required: true, Help: "event:id, api:name or a bare name", check: analysis.CheckRef,
	}
	operationParam = Param{Name: "operation", Type: String, Help: "Of an API, such as GET /orders/{id}"}
	fileParam      = Param{Name: "file", Type: String, Help: "Of an API, if not its main file"}
)

// onContract returns a tool's function, which runs one of two on what the argument ref names.
func onContract(onMessage handler[analysis.Message], onAPI handler[graph.Entity]) func(*call) error {
	return func(c *call) error {
		entity, err := c.ContractNamed(c.text("ref"))
		if err != nil {
			return err
		}
		if !entity.Ref.IsMessage() {
			c.About("ref", entity.Ref)
			c.NoteIfUndefined(entity)
			c.NoteShadowed(entity)
			return onAPI(c, entity)
		}
		for _, name := range []string{operationParam.Name, fileParam.Name} {
			if c.text(name) != "" {
				return words.Usagef("argument %s is for APIs, and %s is a message", name, entity.Ref)
			}
		}
		return onMessage(c, c.aboutMessage(entity))
	}
}

type operationRow struct {
	Name       string     `json:"name" share:"metadata"`
	IDs        []string   `json:"ids,omitempty" share:"metadata"`
	Summary    graph.Text `json:"summary,omitempty"`
	Deprecated bool       `json:"deprecated,omitempty"`
}

func operationRowOf(operation definition.Operation) operationRow {
	summary := words.Excerpt(graph.Text(operation.Summary), 200)
	return operationRow{operation.Name, analysis.IDsOf(operation), summary, operation.Deprecated}
}

// addOperations lists the operations of an entity, if it is an API that has some.
func (c *call) addOperations(entity graph.Entity) {
	if !analysis.HasOperations(entity) {
		return
	}
	if api := c.ReadAPI(entity); api.Readable {
		c.Set("operations_total", len(api.Operations))
		answer.AddListAs(c.Answer, "operations", api.Operations, operationRowOf)
	}
}

func getDefinition(c *call, entity graph.Entity) error {
	if c.text("operation") != "" {
		return c.getOperation(entity)
	}
	api := c.WithDefinition(entity)
	if api.Source == nil {
		c.Set("schema", nil)
		return nil
	}
	file, err := c.fileOf(api)
	if err != nil {
		return err
	}
	c.Set("format", answer.Name(api.Source.Format))
	origin := api.Source.Origin(file, 0)
	if file == api.Source.Main && api.Source.Offset > 0 {
		origin.Line = api.Source.Offset + 1
	}
	c.Set("origin", origin)
	if len(api.Source.Files) > 1 {
		answer.AddList(c.Answer, "files", answer.Names(slices.Sorted(maps.Keys(api.Source.Files))))
	}
	if c.MetadataOnly {
		c.Gapf("Withheld, as this server shares only metadata: the definition's text. " +
			"With operation, get_schema gives that one's fields.")
		c.addOperations(entity)
		return nil
	}
	return c.setSchema(answer.TextOf(string(api.Source.Files[file])))
}

// fileOf returns the file of a definition that the argument names, or else the main one.
func (c *call) fileOf(api analysis.API) (string, error) {
	name, names := c.text("file"), slices.Sorted(maps.Keys(api.Source.Files))
	if name == "" {
		return api.Source.Main, nil
	}
	if slices.Contains(names, name) {
		return name, nil
	}
	found := sets.Filter(names, func(own string) bool {
		return strings.HasSuffix("/"+api.Source.Origin(own, 0).File, "/"+strings.TrimLeft(name, "./"))
	})
	if len(found) != 1 {
		return "", words.Usagef("%s has no single file %.200q; its files are %s", api.Ref, name, words.Some(names))
	}
	return found[0], nil
}

func (c *call) getOperation(entity graph.Entity) error {
	if c.text("file") != "" {
		return words.Usagef("give either operation or file")
	}
	api := c.ReadAPI(entity)
	if !api.Readable {
		c.Set("schema", nil)
		return nil
	}
	operation, err := api.OperationNamed(c.text("operation"))
	if err != nil {
		return err
	}
	c.About("operation", answer.Name(operation.Name))
	c.Set("format", answer.Name(api.Source.Format))
	c.Set("origin", api.Source.Origin(operation.File, operation.Line))
	c.SetUnlessZero("summary", operationRowOf(operation).Summary)
	c.SetUnlessZero("deprecated", operation.Deprecated)
	for i, fields := range [][]schema.Field{operation.Request, operation.Response} {
		side := []string{"request", "response"}[i]
		c.Set(side+"_total", len(fields))
		answer.AddListAs(c.Answer, side, fields, func(f schema.Field) graph.Field { return graph.Field(f) })
	}
	if c.MetadataOnly {
		c.Gapf("%s", answer.WithheldGap([]string{"schema"}))
		return nil
	}
	text, err := contract.Excerpt(c.Ctx, api.Source, operation.Name)
	if err != nil {
		return fmt.Errorf("the text of %s: %w", operation.Name, err)
	}
	return c.setSchema(answer.TextOf(text))
}
