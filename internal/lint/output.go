package lint

import (
	"fmt"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/render"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// unaccepted returns the findings that no baseline accepts, and counts them by severity.
func (r *Report) unaccepted() (findings []Finding, counts severityCounts) {
	findings = []Finding{}
	for _, finding := range r.findings {
		if !finding.baselined {
			findings = append(findings, finding)
			counts[finding.Severity]++
		}
	}
	return findings, counts
}

// Text returns a line for each finding, as compilers print them, and a summary.
func (r *Report) Text() []byte {
	var text []byte
	findings, counts := r.unaccepted()
	for _, finding := range findings {
		line := fmt.Sprintf("%s: %s [%s]", finding.Severity, finding.Message, finding.Rule)
		if finding.File != "" {
			line = graph.Origin{File: finding.File, Line: finding.Line}.String() + ": " + line
		}
		text = fmt.Appendln(text, render.Printable(line))
	}
	if len(findings) > 0 {
		text = append(text, '\n')
	}
	for _, gap := range r.gaps {
		text = fmt.Appendln(text, gap)
	}
	text = append(text, counts.inWords(", ")...)
	if r.baseline != nil {
		text = fmt.Appendf(text, "; %d baselined, %d fixed", r.baseline.Baselined, r.baseline.Fixed)
	}
	return append(text, '\n')
}

// MarshalJSON returns the counts and the findings.
func (r *Report) MarshalJSON() ([]byte, error) {
	findings, counts := r.unaccepted()
	return encodeJSON(struct {
		Complete bool `json:"complete"`
		Errors   int  `json:"errors"`
		Warnings int  `json:"warnings"`
		Notes    int  `json:"notes"`
		*baselineCounts
		Gaps     []string  `json:"gaps,omitempty"`
		Findings []Finding `json:"findings"`
	}{r.complete, counts[Error], counts[Warning], counts[Note], r.baseline, r.gaps, findings}), nil
}

func encodeJSON(value any) []byte {
	line, _ := textfile.JSON(value) // Text and whole numbers always encode.
	return line
}

// firstFew names the first few references, and counts the rest.
func firstFew(refs []graph.Ref) string {
	const most = 3
	return words.UpTo(most, refs)
}

const mostWarnings = 50

// Warnings returns the lines in which other commands mention the findings of reading. A kind with more than mostAlike
// findings gets one line: its first, with a count.
func Warnings(findings graph.Rows[graph.Finding], mostAlike int) (lines []string) {
	kindOf := func(finding graph.Finding) string { return fmt.Sprintf("[%s, %s]", finding.Rule, finding.Effect) }
	counts, summed := map[string]int{}, map[string]bool{}
	for _, finding := range findings.Rows {
		counts[kindOf(finding)]++
	}
	more := findings.Total
	for _, finding := range findings.Rows {
		switch kind := kindOf(finding); {
		case summed[kind] || len(lines) == mostWarnings:
		case counts[kind] > mostAlike:
			lines = append(lines,
				fmt.Sprintf("%s %s, and %d more of this kind; ccg lint lists them", finding, kind, counts[kind]-1))
			summed[kind], more = true, more-counts[kind]
		default:
			lines, more = append(lines, fmt.Sprintf("%s %s", finding, kind)), more-1
		}
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more findings; the tool catalog_status lists them", more))
	}
	return lines
}
