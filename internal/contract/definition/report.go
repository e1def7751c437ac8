package definition

import (
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// maxFindings bounds each effect apart, so that no number of harmless changes hides a break.
const maxFindings = 1000

// maxReach bounds the steps in which the operations of all findings are found.
const maxReach = 3_000_000

// Report collects the findings of a format whose rules are ccg's own, and gives the verdict.
type Report struct {
	Options
	findings []Finding
	// seen holds the positions in findings.
	seen    map[findingKey]int
	counts  [schema.Cosmetic + 1]int
	reasons []string
	steps   int
	isCut   bool
}

type findingKey struct {
	effect              schema.Effect
	rule, path, message string
}

// Add records a change. Locate fills in its place, and reach, unless nil, returns its operations and
// the steps that finding them took. Both are costly, and are called only for a change that will be listed.
func (r *Report) Add(effect schema.Effect, change schema.Finding, locate func(*Finding), reach func() ([]string, int)) {
	key := findingKey{effect, change.Rule, change.Path, change.Message}
	at, isKnown := r.seen[key]
	if !isKnown {
		if r.counts[effect]++; r.counts[effect] > maxFindings {
			return
		}
		if r.seen == nil {
			r.seen = map[findingKey]int{}
		}
		if effect == schema.Doubtful {
			r.reasons = append(r.reasons, change.Message)
		}
		at, change.Class = len(r.findings), effect.Class(r.Strict)
		r.seen[key], r.findings = at, append(r.findings, Finding{Finding: change})
	}
	found := &r.findings[at]
	locate(found)
	switch {
	case reach == nil:
	case r.steps > maxReach:
		found.Operations, r.isCut = nil, true
	default:
		operations, steps := reach()
		found.Operations = sets.Sorted(append(found.Operations, operations...))
		r.steps += steps + len(found.Operations)
	}
}

// Result has the worst findings first.
func (r *Report) Result() Result {
	result := Result{Compatible: schema.Yes, Findings: slices.Clone(r.findings)}
	noteCut := func(class schema.Class, message string) {
		cut := schema.Finding{Class: class, Rule: "comparison-cut", Message: message}
		result.Findings = append(result.Findings, Finding{Finding: cut})
	}
	for effect, count := range r.counts {
		if class := schema.Effect(effect).Class(r.Strict); count > maxFindings {
			noteCut(class, fmt.Sprintf("%d more %s changes are not listed", count-maxFindings, class))
		}
	}
	if r.isCut {
		noteCut(schema.Info,
			"the definition is too large to name the operations of every finding; one without any counts for all")
	}
	slices.SortStableFunc(result.Findings, func(a, b Finding) int { return a.Compare(b.Finding) })
	if r.counts[schema.Breaks]+r.counts[schema.Tolerated] > 0 {
		result.Compatible = schema.No
	} else if len(r.reasons) > 0 {
		result.Compatible, result.Reasons = schema.Unknown, sets.Sorted(r.reasons)
	}
	return result
}
