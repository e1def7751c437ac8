package tools

import (
	"github.com/catalog-context-graph/ccg/graph"
)

var dependencies = Tool{
	Name:        "dependencies",
	Description: "Everything this entity needs, directly or not, and who owns it.",
	Toolset:     impactToolset,
	Params:      reachParams,
	run:         func(c *call) error { return c.reach(graph.Dependencies, "dependencies") },
}
