// Package incidents reads lists of past incidents.
package incidents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/jsonrows"
	"github.com/catalog-context-graph/ccg/ingest/internal/redact"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
)

type incident struct {
	ID, Title, Date, Affects any
}

// Read returns a definition for each incident in the files, repeats included.
func Read(ctx context.Context, set *files.Set, paths []string) (graph.Claims, error) {
	var definitions []*graph.Definition
	findings, err := jsonrows.Format[incident]{
		Expected: `incidents, as [{"id", "title", "date", "affects"}]`,
		Rule:     "invalid-incident",
		Add: func(row incident, origin graph.Origin) ([]graph.Finding, error) {
			entity, err := row.entity(origin)
			if err != nil {
				return nil, err
			}
			references, findings := row.references(origin)
			definitions = append(definitions, &graph.Definition{Entity: entity, Evidence: graph.Reported, References: references})
			return findings, nil
		},
	}.Read(ctx, set, paths)
	return graph.Claims{Definitions: definitions, Findings: findings}, err
}

func (row incident) entity(origin graph.Origin) (graph.Entity, error) {
	id := redact.Name(jsonrows.Text(row.ID))
	if id == "" {
		return graph.Entity{}, errors.New(`this incident has no "id"`)
	}
	ref, err := refs.New("incident", "", id)
	if err != nil {
		return graph.Entity{}, fmt.Errorf("id %s: %w", redact.Quote(id), err)
	}
	written := jsonrows.Text(row.Date)
	if written == "" {
		return graph.Entity{}, fmt.Errorf(`incident %s has no "date"`, redact.Quote(id))
	}
	date, err := parseDate(written)
	if err != nil {
		return graph.Entity{}, fmt.Errorf("date %s of incident %s %w", redact.Quote(written), redact.Quote(id), err)
	}
	title := graph.Text(redact.Text(jsonrows.Text(row.Title)))
	return graph.Entity{Ref: ref, Name: id, Defined: true, Title: title, Date: date, Origin: origin}, nil
}

func (row incident) references(origin graph.Origin) (references []graph.Reference, findings []graph.Finding) {
	var targets []any
	switch affects := row.Affects.(type) {
	case nil:
		return nil, []graph.Finding{{
			Rule: "missing-field", Effect: graph.Noted, Origin: origin,
			Message: `this incident has no "affects", so it is tied to no entity`,
		}}
	case []any:
		targets = affects
	case string:
		for target := range strings.FieldsFuncSeq(affects, func(r rune) bool { return r == ',' }) {
			targets = append(targets, target)
		}
	default:
		targets = []any{affects}
	}

	for _, target := range targets {
		reference, err := parseTarget(redact.Name(jsonrows.Text(target)))
		if err != nil {
			findings = append(findings, graph.Finding{
				Rule: "invalid-reference", Effect: graph.Ignored, Origin: origin,
				Message: fmt.Sprintf("affects %s: %v", redact.Quote(jsonrows.Text(target)), err),
			})
			continue
		}
		reference.Relation, reference.Line = graph.Affects, origin.Line
		references = append(references, reference)
	}
	return refs.Unique(references), findings
}

// parseTarget reads a reference as ccg prints it, else as a catalog has it.
func parseTarget(text string) (graph.Reference, error) {
	if text == "" {
		return graph.Reference{}, errors.New(`each entry must be a reference in quotes, such as "component:checkout"`)
	}
	kind, namespace, name, err := graph.SplitRef(text)
	if err != nil || !utf8.ValidString(kind) || !utf8.ValidString(namespace) || !utf8.ValidString(name) {
		if kind, namespace, name, err = refs.Split(text); err != nil {
			return graph.Reference{}, err
		}
		kind, namespace, name = strings.TrimSpace(kind), strings.TrimSpace(namespace), strings.TrimSpace(name)
	}
	reference, err := refs.To(cmp.Or(kind, "component"), namespace, name)
	if kind == "" && namespace == "" {
		return graph.Reference{Name: name}, err
	}
	return reference, err
}
