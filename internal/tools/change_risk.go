package tools

import (
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
)

var changeRisk = Tool{
	Name:        "change_risk",
	Description: "A heuristic score, 0 to 100, of how risky it is to change this entity, with each factor explained.",
	Toolset:     impactToolset,
	Params:      []Param{refParam("ref"), environmentParam, limitParam, offsetParam},
	run:         onScope(runChangeRisk),
}

func runChangeRisk(c *call, subject analysis.Scope) {
	walk := c.WalkFrom(subject, graph.Dependents)
	factors, score := c.RiskFactors(subject, walk), 0
	for _, factor := range factors {
		score += factor.Points
	}
	c.Set("score", score)
	c.Set("level", answer.Name([]string{"low", "medium", "high"}[min(score/30, 2)]))
	answer.AddList(c.Answer, "factors", factors)
	c.Gapf("The score is a heuristic from the catalog, not a prediction; it knows nothing of the change itself.")
	c.NoteBounds(walk)
	c.NoteIfUndefined(subject.Entity)
	c.NoteIfUntraced(subject.Entity)
	c.NoteUnseenEdges()
	c.NoteDoubts(subject, walk, graph.Dependents)
}
