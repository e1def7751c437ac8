package lint

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// criticalTier is the last tier whose needs must be as critical as itself.
const criticalTier = 1

// tier is 0 if it is unknown.
func (e *entity) tier() int {
	if !e.defined() || e.Claimed.Tier == nil {
		return 0
	}
	return *e.Claimed.Tier
}

func (e *entity) isCritical() bool {
	return e.defined() && e.Claimed.Tier != nil && *e.Claimed.Tier <= criticalTier
}

// tiers reports each pair of a critical entity and a less critical one that it
// cannot do without, directly or as the provider of an API, a command or a query.
func (c *catalog) tiers() (findings []Finding) {
	var critical []statement
	for _, stated := range c.statements {
		if stated.isNeed && !stated.reversed && stated.from.isCritical() {
			critical = append(critical, stated)
		}
	}
	// A pair is reported where it is declared, if it is.
	slices.SortStableFunc(critical, func(a, b statement) int { return cmp.Compare(a.evidence, b.evidence) })

	reported, suppliers := map[need]bool{}, c.suppliers()
	for _, stated := range critical {
		for _, needed := range append([]*entity{stated.to}, suppliers[stated.to]...) {
			isSoft := c.isSoft(stated.from, stated.to) || needed != stated.to && c.isSoft(stated.to, needed)
			if needed.tier() > stated.from.tier() && !isSoft && !reported[need{stated.from, needed}] {
				reported[need{stated.from, needed}] = true
				findings = append(findings, tierFinding(stated, needed))
			}
		}
	}
	return findings
}

func (c *catalog) isSoft(dependent, needed *entity) bool {
	return dependent.CanDoWithout(needed.Node) || slices.Contains(c.softForAll, needed.Ref)
}

func tierFinding(stated statement, needed *entity) Finding {
	verb := "needs"
	if stated.relation == graph.Calls {
		verb = "calls"
	}
	finding := newFinding("tier-inversion", stated.place(), "%s (tier %d) %s %s (tier %d)",
		stated.from.Ref, stated.from.tier(), verb, needed.Ref, needed.tier())
	if needed != stated.to {
		finding.Message += " through " + string(stated.to.Ref)
	}
	return finding.about(stated.from.Ref, "needs", needed.Ref)
}
