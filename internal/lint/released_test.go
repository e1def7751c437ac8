package lint

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/load"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

// reworded is a store whose messages keep only what they quote.
type reworded struct{ *memory.Store }

func (r reworded) Findings(ctx context.Context, limit int) (graph.Rows[graph.Finding], error) {
	findings, err := r.Store.Findings(ctx, limit)
	for i, finding := range findings.Rows {
		findings.Rows[i].Message = "other words"
		if finding.Subject == "" {
			findings.Rows[i].Message += strings.Join(quoted().FindAllString(finding.Message, -1), " and ")
		}
	}
	return findings, err
}

// The baseline and the export in testdata/released were written by the first release.
func TestBaselinesSurviveRewording(t *testing.T) {
	t.Chdir("testdata/released")
	file, err := os.Open("baseline.json")
	must(t, err)
	defer file.Close()
	released, err := readBaseline(file)
	must(t, err)
	storeOf := func(files load.Files) *memory.Store {
		reading, err := files.Read(t.Context())
		must(t, err)
		return memory.New(reading.Inputs...)
	}
	check := func(store export.Store) *Report {
		report, err := Check(t.Context(), store, Options{Paths: []string{"catalog", "calls.json", "incidents.json"}})
		must(t, err)
		return report
	}
	fromFiles := storeOf(load.Files{Inputs: ingest.Inputs{
		Catalogs: []string{"catalog"}, ServiceGraphs: []string{"calls.json"}, Incidents: []string{"incidents.json"},
	}})
	fromExport := storeOf(load.Files{Exports: []string{"export.json"}})
	for age, baseline := range map[string]Baseline{"released": released, "new": saved(t, check(fromFiles))} {
		for name, store := range map[string]export.Store{"files": fromFiles, "reworded": reworded{fromFiles}, "export": fromExport} {
			report := check(store)
			report.Accept(baseline)
			if report.Failures(Note) > 0 || report.baseline.Fixed > 0 || report.baseline.Baselined < 20 {
				t.Errorf("the %s baseline on %s:\n%s", age, name, report.Text())
			}
		}
	}
}

func TestBaselineTellsSubjectsApart(t *testing.T) {
	const component = "Component a | type: service, lifecycle: production, owner: 'user:u', "
	accepted := saved(t, checkLines(t, component+"consumesApi: [x]"))
	withoutSubjects := Baseline{}
	for _, entry := range accepted {
		withoutSubjects = append(withoutSubjects, entry.withoutSubject())
	}
	for _, baseline := range []Baseline{accepted, withoutSubjects} {
		report := checkLines(t, component+"providesApi: [x]")
		report.Accept(baseline)
		equal(t, len(said(report, "misspelt-field")), 1)
	}
}
