package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg"
	"github.com/catalog-context-graph/ccg/internal/company"
)

// This file measures how many teams the failure of a database pages.

const pagingEntities = 5000

// pageCount is what one failure does. The truth gives all but paged.
type pageCount struct {
	// down holds the owners of what failed or is down, and critical those of a tier-1 service in production that is.
	down, critical, paged map[string]bool
	// unreleased holds the owners of a tier-1 service that is down, but experimental or deprecated and never called.
	unreleased map[string]bool
}

func (p pageCount) unpaged(teams map[string]bool) (count int) {
	for team := range teams {
		if !p.paged[team] {
			count++
		}
	}
	return count
}

// databasesOf returns them with the most needed first.
func databasesOf(w *world) (refs []string) {
	for _, e := range w.known.Entities {
		if e.Type == "database" {
			refs = append(refs, e.Ref)
		}
	}
	return w.byDependents(refs)
}

func countPages(ctx context.Context, service ccg.Service, truth *company.Company, failed string) (pageCount, error) {
	count := pageCount{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	reached, called := truth.Dependents(failed, len(truth.Entities)), map[string]bool{}
	for _, call := range truth.Calls {
		called[call.To] = true
	}
	for _, e := range truth.Entities {
		if e.Owner == "" || reached[e.Ref] == 0 && e.Ref != failed {
			continue
		}
		count.down[e.Owner] = true
		switch {
		case e.Tier != 1 || e.Type == "library":
		case called[e.Ref] || !slices.Contains([]string{"experimental", "deprecated"}, e.Lifecycle):
			count.critical[e.Owner] = true
		default:
			count.unreleased[e.Owner] = true
		}
	}
	for offset, more := 0, true; more; {
		// The kind keeps the other rows out of the way.
		arguments := map[string]any{"ref": failed, "kind": "group", "limit": 200, "offset": offset}
		var answer struct {
			Teams      []struct{ Ref, Action string }
			NextOffset int `json:"next_offset"`
		}
		if err := ask(ctx, service, "blast_radius", arguments, &answer); err != nil {
			return count, err
		}
		for _, team := range answer.Teams {
			if team.Action == "page" {
				count.paged[team.Ref] = true
			}
		}
		offset, more = answer.NextOffset, answer.NextOffset > 0 && len(answer.Teams) > 0
	}
	return count, nil
}

// simulatePaging returns a table in Markdown, with a row for each company.
func simulatePaging(ctx context.Context, seed uint64, companies int) (string, error) {
	table := "| Company | Teams | With something down | Paged | With tier 1 down in production | Of those, not paged " +
		"| Not paged, with tier 1 down outside production |\n|---|---|---|---|---|---|---|\n"
	for i := range uint64(companies) {
		w := newWorld(pagingEntities, seed+i, noise{})
		service, err := serve(ctx, w)
		if err != nil {
			return "", err
		}
		count, err := countPages(ctx, service, w.known, databasesOf(w)[0])
		if err != nil {
			return "", err
		}
		owners := map[string]bool{}
		for _, e := range w.known.Entities {
			owners[e.Owner] = true
		}
		delete(owners, "")
		ofAll := func(teams map[string]bool) string {
			return fmt.Sprintf("%d, %.0f%%", len(teams), 100*float64(len(teams))/float64(len(owners)))
		}
		table += fmt.Sprintf("| %d | %d | %s | %s | %d | %d | %d |\n",
			seed+i, len(owners), ofAll(count.down), ofAll(count.paged),
			len(count.critical), count.unpaged(count.critical), count.unpaged(count.unreleased))
	}
	return table, nil
}
