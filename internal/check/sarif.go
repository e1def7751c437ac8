package check

import (
	"strings"

	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/lint"
)

// SARIF returns what lint.EncodeSARIF does. What fails by default is an error.
func (r *Report) SARIF(version string) (log []byte, leftOut string) {
	entries := make([]lint.SARIFEntry, len(r.Findings))
	for i, finding := range r.Findings {
		sentences := append([]string{finding.headline()}, finding.describeReach(plain)...)
		if reviewers := r.reviewersOf(finding); len(reviewers) > 0 {
			sentences = append(sentences, "to be reviewed by "+listed(reviewers, plain))
		}
		if finding.InOld {
			sentences = append(sentences, "the line is that of the old version")
		}
		entry := lint.SARIFEntry{
			Rule: finding.Rule, Description: "A change that ccg check found: " + finding.Rule,
			Help:  "If the change is intended, accept it in the file that --accept names.",
			Level: lint.Note, Message: strings.Join(sentences, "; "), File: finding.File, Line: finding.Line,
			Identity: []any{finding.Rule, finding.Ref, finding.Operations, finding.Path},
		}
		switch {
		case finding.Accepted != "":
			entry.Message += "; accepted: " + finding.Accepted
		case finding.Unsafe:
			entry.Level = lint.Error
		case finding.Class == schema.Suspicious:
			entry.Level = lint.Warning
		}
		entry.DefaultLevel = entry.Level
		entries[i] = entry
	}
	return lint.EncodeSARIF(version, entries, r.gapsAndLooseEnds())
}
