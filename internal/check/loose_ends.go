package check

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// noteLooseEnds reports what may hide a consumer of a removed or broken entity. A removal
// that a loose end may mean cannot be shown to be safe.
func (c comparison) noteLooseEnds() {
	noted := map[graph.Ref]bool{}
	for i := range c.Findings {
		finding := &c.Findings[i]
		isRemoval := finding.Rule == "entity-removed"
		if c.before.nodes[finding.Ref] == nil || !isRemoval && (!finding.Unsafe || noted[finding.Ref]) {
			continue
		}
		noted[finding.Ref] = true
		q := analysis.New(c.ctx, c.before, c.before.status)
		c.keep(q.UseEnvironment(""))
		scope := analysis.Scope{Entity: c.before.nodes[finding.Ref].Entity()}
		q.NoteLooseEndsAt(scope, graph.Dependents)
		c.keep(q.Err())
		ends := sets.Filter(q.LooseEnds, c.dependentRemains)
		if len(q.LooseEnds) > 0 {
			// The first reason only points to the list.
			q.Reasons = q.Reasons[1:]
		}
		c.LooseEnds, c.Gaps = append(c.LooseEnds, ends...), append(c.Gaps, q.Reasons...)
		c.Complete = c.Complete && len(ends)+len(q.Reasons) == 0
		switch {
		case !isRemoval || finding.Class == schema.Breaking:
		case len(ends) > 0:
			finding.Class, finding.Unsafe = schema.Suspicious, true
			finding.Message = "it was removed, and a loose end may hide something that needs it"
		case len(q.Reasons) > 0 && finding.Class == schema.Info:
			finding.Message = "it was removed, and nothing is known to need it"
		}
	}
}

// dependentRemains is false when the change also takes away the entity that may have needed the other.
func (c comparison) dependentRemains(end graph.LooseEnd) bool {
	return end.From == "" || c.after.nodes[end.From] != nil
}

// gapsAndLooseEnds returns the gaps, and then a sentence on each loose end.
func (r *Report) gapsAndLooseEnds() []string {
	sentences := slices.Clone(r.Gaps)
	for _, end := range r.LooseEnds {
		sentences = append(sentences, end.String())
	}
	return sentences
}
