package lint

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// unusedSoft reports each soft mark that matches no dependency, as the one that was meant stays hard.
func (c *catalog) unusedSoft() (findings []Finding) {
	if !slices.ContainsFunc(c.entities, func(e *entity) bool { return e.defined() && len(e.Claimed.Soft) > 0 }) {
		return nil
	}
	needRelations := graph.NeedRelations()
	needs, suppliers := map[*entity]map[graph.Ref]bool{}, c.suppliers()
	for _, stated := range c.statements {
		// Nothing waits for an event or an AsyncAPI, so marking one is needless but no mistake.
		n, _ := stated.need()
		isNeed := slices.Contains(needRelations, stated.relation)
		if !isNeed || !n.from.defined() || len(n.from.Claimed.Soft) == 0 {
			continue
		}
		if needs[n.from] == nil {
			needs[n.from] = map[graph.Ref]bool{}
		}
		needs[n.from][n.to.Ref] = true
		for _, api := range n.to.Provides {
			needs[n.from][api] = true
		}
		for _, supplier := range suppliers[n.to] {
			needs[n.from][supplier.Ref] = needs[n.from][supplier.Ref] || n.to.Ref.Kind() == graph.KindAPI
		}
	}
	for _, marking := range c.entities {
		if !marking.defined() {
			continue
		}
		for _, ref := range marking.Claimed.Soft {
			if !needs[marking][ref] {
				finding := newFinding("unused-soft", marking.Claimed.Origin, "%s marks %s as soft, "+
					"but is not known to need it: write the kind:name of one of its dependencies", marking.Ref, ref)
				findings = append(findings, finding.about(marking.Ref, "marks", ref))
			}
		}
	}
	return findings
}
