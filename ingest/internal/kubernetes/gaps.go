package kubernetes

import (
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// gaps keeps one finding for each cause, however many workloads meet it.
type gaps struct {
	all     []*gap
	byCause map[any]*gap
}

type gap struct {
	graph.Finding
	last   objectKey
	others int
}

// add takes the findings of one workload after another.
func (g *gaps) add(cause any, workload objectKey, finding graph.Finding) {
	switch known := g.byCause[cause]; {
	case known == nil:
		g.byCause[cause] = &gap{Finding: finding, last: workload}
		g.all = append(g.all, g.byCause[cause])
	case known.last != workload:
		known.last = workload
		known.others++
	}
}

func (g *gaps) findings() (findings []graph.Finding) {
	for _, gap := range g.all {
		if gap.others > 0 {
			gap.Message += " (and likewise in " + words.Counted(gap.others, "other workload", "other workloads") + ")"
		}
		findings = append(findings, gap.Finding)
	}
	return findings
}

func (x *needFinder) noteMissingConfigMap(w *workload, name string, origin graph.Origin) {
	x.gaps.add(x.locateFor(w, "ConfigMap", name), w.objectKey, noted("missing-configmap", origin,
		`%s takes variables from ConfigMap %s, which is not in the input, so dependencies may be missing: `+
			`add it, or give the output of "kubectl kustomize" if that generates it`, w, redact.Quote(name)))
}

// These say why an address is hidden, in a graph.Doubt.
const (
	inSecret = "the address is in a Secret"
	filledIn = "the address is filled in from outside the input"
)

// HiddenAddresses reports the hidden addresses of workloads. Call it after --alias and --external are applied.
func HiddenAddresses(workloads []*graph.Workload) []graph.Finding {
	hidden := gaps{byCause: map[any]*gap{}}
	isHidden := func(doubt graph.Doubt) bool { return doubt.Why == inSecret || doubt.Why == filledIn }
	for _, w := range workloads {
		if at := slices.IndexFunc(w.Doubts, isHidden); at >= 0 {
			key := objectKey{addressOf(w.ID.Namespace, w.ID.Name), w.Kind}
			hidden.add("hidden", key, noted("hidden-address", w.Doubts[at].Origin,
				"variable %s of %s takes its address from a Secret, a placeholder or something else "+
					"outside the input, so it is a loose end unless --alias or --external settles it",
				redact.Quote(w.Doubts[at].Name), key))
		}
	}
	return hidden.findings()
}

// noted is files.Noted with a Subject.
func noted(rule string, origin graph.Origin, format string, arguments ...any) graph.Finding {
	finding := files.Noted(rule, origin, fmt.Sprintf(format, arguments...))
	finding.Subject = words.Subject(format, arguments...)
	return finding
}
