package backtest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
)

const (
	declaredEdges = "declared"
	allEdges      = "with_observed"
	// findingsRead bounds the search for names that matched nothing.
	findingsRead = 10_000
)

// Report is the result of a backtest.
type Report struct {
	Revision         string        `json:"revision"`
	Complete         bool          `json:"complete"`
	IncidentsTotal   int           `json:"incidents_total"`
	Tested           int           `json:"tested"`
	SkippedOneEntity int           `json:"skipped_one_entity"`
	SkippedNoEntity  int           `json:"skipped_no_entity"`
	Gaps             []string      `json:"gaps"`
	Summary          []summaryRow  `json:"summary"`
	Hints            []*hint       `json:"hints"`
	Incidents        []incidentRow `json:"incidents"`
}

type summaryRow struct {
	Edges        string  `json:"edges"`
	FullyCovered int     `json:"fully_covered"`
	Covered      int     `json:"covered"`
	Others       int     `json:"others"`
	Coverage     float64 `json:"coverage"`
	MeanRadius   float64 `json:"mean_radius"`
	MostRadius   int     `json:"largest_radius"`
}

type incidentRow struct {
	Incident graph.Ref   `json:"incident"`
	Edges    string      `json:"edges"`
	Origin   graph.Ref   `json:"origin"`
	Covered  int         `json:"covered"`
	Others   int         `json:"others"`
	Coverage float64     `json:"coverage"`
	Radius   int         `json:"radius"`
	Missed   []graph.Ref `json:"missed"`
}

func rowOf(incident graph.Ref, edges string, best radius, affected []graph.Ref) incidentRow {
	covered, others := len(best.covered), len(affected)-1
	missed := slices.DeleteFunc(slices.Clone(affected), best.covers)
	return incidentRow{incident, edges, best.origin, covered, others, ratio(covered, others), best.size, missed}
}

func ratio(part, whole int) float64 {
	return math.Round(1000*float64(part)/float64(whole)) / 1000
}

func summaryOf(rows []incidentRow, edges string) summaryRow {
	sum, radii, incidents := summaryRow{Edges: edges}, 0, 0
	for _, row := range rows {
		if row.Edges != edges {
			continue
		}
		if incidents++; row.Covered == row.Others {
			sum.FullyCovered++
		}
		sum.Covered, sum.Others = sum.Covered+row.Covered, sum.Others+row.Others
		radii, sum.MostRadius = radii+row.Radius, max(sum.MostRadius, row.Radius)
	}
	sum.Coverage, sum.MeanRadius = ratio(sum.Covered, sum.Others), ratio(radii, incidents)
	return sum
}

// conclude adds the sums, the hints and what the report cannot show.
func (r *run) conclude(report *Report, before graph.Status) error {
	report.Complete, report.Gaps, report.Summary = true, []string{}, []summaryRow{}
	gapf := func(format string, values ...any) { report.Gaps = append(report.Gaps, fmt.Sprintf(format, values...)) }
	if report.Tested > 0 {
		rows := report.Incidents
		report.Summary = []summaryRow{summaryOf(rows, declaredEdges), summaryOf(rows, allEdges)}
		gapf("Past incidents are tried on today's graph, from the origin that covers most, " +
			"so coverage may be better than it would have been.")
	} else {
		gapf("No incident names several entities, so nothing was measured.")
	}
	report.Hints = slices.AppendSeq([]*hint{}, maps.Values(r.hints))
	slices.SortFunc(report.Hints, func(a, b *hint) int {
		return cmp.Or(cmp.Compare(min(b.Evidence, 1), min(a.Evidence, 1)),
			cmp.Compare(len(b.Incidents), len(a.Incidents)), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	if r.cut {
		report.Complete = false
		gapf("A walk stopped at %d hops or its budget of %d entities, so coverage and radii are lower bounds.",
			graph.MaxDepth, r.Budget)
	}
	if slices.ContainsFunc(before.Sources, graph.Source.Incomplete) {
		report.Complete = false
		gapf("An input was not read or pushed whole, so incidents or edges may be missing; catalog_status says which.")
	}
	if before.Counts.Relations[graph.Calls] == 0 {
		gapf("No observed call is loaded; --service-graph adds them.")
	}
	findings, findingsErr := r.Reader.Findings(r.ctx, findingsRead)
	isUnmatched := func(f graph.Finding) bool { return f.Rule == "unknown-entity" || f.Rule == "ambiguous-entity" }
	if slices.ContainsFunc(findings.Rows, isUnmatched) {
		gapf("Some names match no single entity. In an incident they count neither as covered nor as missed; " +
			"catalog_status lists them.")
	}
	after, err := r.Reader.Status(r.ctx)
	if err == nil && analysis.WriteOverlapped(before, after) {
		report.Complete = false
		gapf("A push changed the graph during the backtest, so the figures may mix revisions. Run it again.")
	}
	return errors.Join(findingsErr, err)
}
