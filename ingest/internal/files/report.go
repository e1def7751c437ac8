package files

import (
	"fmt"

	"github.com/catalog-context-graph/ccg/graph"
)

// Report gathers what a Format's Read returns.
type Report struct {
	Findings []graph.Finding
	Yielded  bool
}

// Lose reports a file, document or row that was not read.
func (r *Report) Lose(rule string, origin graph.Origin, cause error) {
	r.Findings = append(r.Findings, Lost(rule, origin, cause))
}

// YieldOrLose takes the outcome of reading one row.
func (r *Report) YieldOrLose(rule string, origin graph.Origin, err error) {
	if err != nil {
		r.Lose(rule, origin, err)
	} else {
		r.Yielded = true
	}
}

// Ignoref reports a relation that makes no edge.
func (r *Report) Ignoref(rule string, origin graph.Origin, format string, arguments ...any) {
	r.Notef(rule, origin, format, arguments...)
	r.Findings[len(r.Findings)-1].Effect = graph.Ignored
}

// Notef reports what cost no entity and no relation.
func (r *Report) Notef(rule string, origin graph.Origin, format string, arguments ...any) {
	r.Findings = append(r.Findings, Noted(rule, origin, fmt.Sprintf(format, arguments...)))
}
