package tools

import (
	"errors"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/draw"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var showMap = Tool{
	Name:        "show_map",
	Description: "Draw an entity, a flow, a design or a data product; with no arguments, the whole catalog.",
	Toolset:     catalogToolset,
	Draws:       true,
	Params: []Param{
		{
			Name: "focus", Type: String, Positional: true, Help: "kind:name, or a path such as flow/checkout",
			check: analysis.CheckName,
		},
		{
			Name: "design", Type: Object, Help: "Sketch something unbuilt: {name, resources: " +
				"[service/x or {ref, label, group, note}], relations: [{from, relation, to, label}], notes: [text]}",
		},
		{
			Name: "view", Type: String, Help: "What to draw around the focus",
			Enum: []string{draw.NeighbourhoodView, draw.BlastRadiusView},
		},
		{
			Name: "depth", Type: Integer, Help: "Most hops of a blast radius",
			Default: graph.MaxDepth, Min: 1, Max: graph.MaxDepth,
		},
		{
			Name: "level", Type: Integer, Help: "Of a design: 1 systems, 2 services, 3 messages too",
			Default: draw.FullDetail, Min: 1, Max: draw.FullDetail,
		},
		environmentParam,
	},
	run: runShowMap,
}

func runShowMap(c *call) error {
	m := draw.New(c.Query, c.Answer, c.number("level"))
	c.extras, m.Extras.Environment = m.Extras, c.text("environment")
	if c.service.mapsAreFiles {
		m.ReadWhole()
	}
	switch hasFocus, design := c.text("focus") != "", c.object("design"); {
	case hasFocus && design != nil:
		return words.Usagef("show_map: give a focus or a design, not both; " +
			"a design lists what exists among its resources")
	case !hasFocus && c.text("view") == draw.BlastRadiusView:
		return words.Usagef("show_map: a blast radius needs a focus")
	case design != nil:
		return m.DrawSketch(design)
	case !hasFocus:
		return m.DrawCatalog()
	}
	focus, err := c.EntityCalled(c.text("focus"))
	switch {
	case errors.Is(err, analysis.ErrNoEntity) && c.text("view") != draw.BlastRadiusView:
		focus, err = c.NamespaceAsDomain(c.text("focus"), err)
	case err == nil:
		c.NoteIfUndefined(focus)
	}
	if err != nil {
		return err
	}
	c.About("focus", focus.Ref)
	return m.DrawAround(focus, c.text("view"))
}
