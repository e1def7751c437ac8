package tools

import (
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
)

var weakPoints = Tool{
	Name: "weak_points",
	Description: "Where a service, system or team is fragile, ranked: shared hard dependencies, lower-tier needs, " +
		"cycles, no owner or runbook.",
	Toolset: impactToolset,
	Params:  []Param{refParam("ref"), environmentParam, limitParam, offsetParam},
	run:     onScope(runWeakPoints),
}

func runWeakPoints(c *call, start analysis.Scope) {
	points, critical := c.WeakPointsOf(start)
	c.Set("total", len(points))
	c.Set("critical_total", len(critical))
	answer.AddList(c.Answer, "critical", critical)
	answer.AddList(c.Answer, "weak_points", points)
	c.NoteUnseenEdges()
}
