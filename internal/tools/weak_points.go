package tools

import (
	"github.com/catalog-context-graph/ccg/internal/answer"
)

var weakPoints = Tool{
	Name: "weak_points",
	Description: "Where a service, system or team is fragile, ranked: shared hard dependencies, lower-tier needs, " +
		"cycles, no owner or runbook.",
	Toolset: impactToolset,
	Params:  []Param{refParam("ref"), environmentParam, limitParam, offsetParam},
	run:     runWeakPoints,
}

func runWeakPoints(c *call) error {
	start, err := c.scopeAt("ref")
	if err != nil {
		return err
	}
	c.About("ref", start.Ref)
	points, critical, err := c.WeakPointsOf(start)
	c.Set("total", len(points))
	c.Set("critical_total", len(critical))
	answer.AddList(c.Answer, "critical", critical)
	answer.AddList(c.Answer, "weak_points", points)
	c.NoteUnseenEdges()
	return err
}
