package lint

import (
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
)

// noteIfNoTiers warns whoever chose the rules on critical services that no service has a tier, so both must pass.
func (r *Report) noteIfNoTiers(counts graph.Counts) {
	isChosen := r.options.Severities["missing-runbook"] != Off || r.options.Severities["missing-pager"] != Off
	if isChosen && counts.Fleet.Tiered == 0 {
		r.gaps = append(r.gaps, analysis.NoTiers)
	}
}

// missingRunbooksAndPagers reports each critical service for which the owners tool gives no runbook, or no pager.
func (c *catalog) missingRunbooksAndPagers(q *analysis.Query) (findings []Finding, err error) {
	for fact, advice := range map[graph.Fact]string{
		graph.RunbookFact: "give it a link of type runbook",
		graph.PagerFact:   "give it or its owner a PagerDuty service",
	} {
		var lacking []graph.Step
		for _, entity := range c.entities {
			if entity.isCritical() && entity.Claimed.Lacks(fact) && entity.Callable() {
				lacking = append(lacking, entity.Step())
			}
		}
		for _, service := range q.StillMissing(lacking, fact) {
			finding := newFinding("missing-"+string(fact), c.byRef[service.Ref].Claimed.Origin,
				"%s is of tier %d and has no %s: %s", service.Ref, *service.Tier, fact, advice)
			findings = append(findings, finding.about(service.Ref, "", ""))
		}
	}
	return findings, q.Err()
}
