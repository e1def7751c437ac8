// Package incidents reads past incidents: ccg's own list, PagerDuty's JSON,
// and CSV.
package incidents

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/dates"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const giveCSV = "give CSV with the columns id, title, date and affects"

// Read returns a definition for each incident in the files. Repeats remain,
// except in PagerDuty's exports, whose pages overlap as a matter of course.
func Read(ctx context.Context, set *files.Set, paths []string) (graph.Claims, error) {
	var incidents []*incident
	var pages []page
	findings, err := files.Format{
		Expected:   `incidents, as [{"id", "title", "date", "affects"}], PagerDuty's JSON or CSV`,
		Extensions: []string{".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".xls", ".ods"},
		Read: func(file files.Whole) ([]graph.Finding, bool) {
			var found contents
			found.read(file)
			// One date that can be read in one way only settles the others.
			if found.shown.IsSettled() {
				found = contents{order: found.shown}
				found.read(file)
			}
			incidents, pages = append(incidents, found.incidents...), append(pages, found.pages...)
			lost := slices.ContainsFunc(found.Findings, func(f graph.Finding) bool { return f.Effect == graph.Lost })
			return found.Findings, len(found.incidents) > 0 || found.hasList && !lost
		},
	}.ReadPaths(ctx, set, paths)

	report := &files.Report{Findings: append(findings, missingPages(pages)...)}
	incidents = foldMerged(report, latestCopies(incidents))
	return claimsOf(incidents, report.Findings), err
}

func claimsOf(incidents []*incident, findings []graph.Finding) graph.Claims {
	claims := graph.Claims{Findings: findings}
	for _, incident := range incidents {
		claims.Definitions = append(claims.Definitions, incident.definition)
	}
	return claims
}

// contents is what one file holds.
type contents struct {
	incidents []*incident
	pages     []page
	files.Report
	// hasList is true when the file has a list of incidents, if only an empty one.
	hasList bool
	// order is the one in which dates are read, and shown holds those that they show.
	order, shown dates.Order
}

func (c *contents) read(file files.Whole) {
	top := graph.Origin{File: file.Name, Line: 1}
	if isWorkbook(file.Text) {
		c.Lose("invalid-document", top, errors.New("this is a workbook or an archive: save the sheet as CSV UTF-8"))
		return
	}
	values, faults := yamljson.ReadJSON(file.Name, file.Text)
	if len(values) > 0 && (values[0].IsMapping() || values[0].IsList()) {
		c.readJSON(values, file.Named)
		c.Findings = append(c.Findings, faults...)
		return
	}
	err := c.readCSV(file)
	switch text := bytes.TrimSpace(file.Text); {
	case err == nil:
	case len(text) == 0 || text[0] == '[' || text[0] == '{':
		c.Findings = faults
	default:
		c.Lose("invalid-document", top, errors.New(cmp.Or(textfile.ExplainStrayText(file.Text), err.Error())))
	}
}

// isWorkbook knows the zip of .xlsx and .ods, and the signature of .xls as
// it is once made valid UTF-8.
func isWorkbook(text []byte) bool {
	return bytes.HasPrefix(text, []byte("PK\x03\x04")) || bytes.HasPrefix(text, []byte("\uFFFD\x11\xe0\xa1\xb1\x1a"))
}

func (c *contents) add(row row) {
	row.order, row.report = c.order, &c.Report
	c.shown |= dates.OrderOf(row.date) | dates.OrderOf(row.resolved) | dates.OrderOf(row.updated)
	if incident, err := row.incident(); err != nil {
		c.Lose("invalid-incident", row.origin, err)
	} else {
		c.incidents = append(c.incidents, incident)
	}
}
