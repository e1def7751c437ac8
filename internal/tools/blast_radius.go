package tools

import (
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
)

// mostFailed bounds also, as each name costs a look-up.
const mostFailed = 200

var blastRadius = Tool{
	Name:        "blast_radius",
	Description: "What breaks if this entity fails, how badly, and which teams to page or inform. Follows every hop.",
	Toolset:     impactToolset,
	Params: slices.Insert(slices.Clone(reachParams), 1,
		Param{Name: "also", Type: Array, Max: mostFailed, Help: "What else fails at once"}),
	asksPagerDuty: true,
	run:           func(c *call) error { return c.reach(graph.Dependents, "affected") },
}

// failedScope returns all that fails at once.
// A name that fits nothing is an error, as the rest would understate the harm.
func (c *call) failedScope() (analysis.Scope, error) {
	var scopes []analysis.Scope
	for i, name := range append([]string{c.text("ref")}, c.list("also")...) {
		entity, err := c.EntityCalled(name)
		if err != nil && i > 0 {
			err = fmt.Errorf("also: %w", err)
		}
		if err != nil {
			return analysis.Scope{}, err
		}
		scopes = append(scopes, c.FailingWith(entity))
	}
	return scopes[0].Together(scopes[1:]), nil
}
