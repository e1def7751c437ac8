package tools

import (
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var path = Tool{
	Name:        "path",
	Description: "A shortest chain by which one entity needs another. Says so if only the reverse holds.",
	Toolset:     impactToolset,
	Params: []Param{
		refParam("from", "src"), refParam("to", "dst"), depthParam, evidenceParam, environmentParam,
		limitParam, offsetParam,
	},
	run: runPath,
}

func runPath(c *call) error {
	from, err := c.scopeAt("from")
	if err != nil {
		return err
	}
	to, err := c.scopeAt("to")
	if err != nil {
		return err
	}
	c.About("from", from.Ref)
	c.About("to", to.Ref)
	if analysis.Overlap(from, to) {
		c.Set("found", true)
		c.Set("length", 0)
		answer.AddList(c.Answer, "hops", []analysis.Hop{})
		c.Gapf("No hop is needed: the two are the same entity, or one is part of the other or owns it, " +
			"or they share a part.")
		return nil
	}
	hops, walk := c.ShortestPath(from, to)
	c.Set("found", hops != nil)
	answer.AddList(c.Answer, "hops", hops)
	if hops != nil {
		c.Set("length", len(hops))
		c.NoteUnseenEdges()
		return nil
	}

	switch {
	case walk.OverBudget:
		c.Incompletef("No path within the budget of %s; one may exist beyond it.", words.Entities(c.Budget))
	case walk.OverDepth:
		c.Incompletef("No path within %s; a longer one may exist.", words.Counted(c.Depth, "hop", "hops"))
	default:
		c.Gapf("No path: no known chain of any length leads from %s to %s.", from.Ref, to.Ref)
	}
	c.NoteDeadEnds(from, walk)
	if hops, walk = c.ShortestPath(to, from); hops != nil {
		c.Set("reverse", true)
		answer.AddList(c.Answer, "reverse_hops", hops)
		c.Gapf("The reverse holds: %s needs %s, in %s.", to.Ref, from.Ref, words.Counted(len(hops), "hop", "hops"))
	} else if walk.OverBudget || walk.OverDepth {
		c.Gapf("Whether the reverse holds is unknown, as that walk reached its bounds.")
	}
	c.NoteUnseenEdges()
	return nil
}
