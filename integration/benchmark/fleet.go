package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
)

// fleetAnswer holds what the questions about the fleet read of any answer.
type fleetAnswer struct {
	Total, Matching                 int
	GroupsTotal                     int `json:"groups_total"`
	Owner                           string
	Runbook                         any
	Matches, Dependencies, Affected []fleetRow
	Groups                          []struct {
		Value string
		Count int
	}
}

type fleetRow struct{ Ref, Owner string }

// fleetAsker keeps the first error, and counts calls and bytes.
type fleetAsker struct {
	ctx          context.Context
	ask          asker
	calls, bytes int
	err          error
}

func (f *fleetAsker) call(tool string, given parameters) (answer fleetAnswer) {
	if f.err == nil {
		text, err := f.ask(f.ctx, tool, given)
		f.calls, f.bytes, f.err = f.calls+1, f.bytes+len(text), cmp.Or(err, json.Unmarshal(text, &answer))
	}
	return answer
}

func (f *fleetAsker) String() string {
	return fmt.Sprintf("%s calls, of %s KB", commas(f.calls), commas(f.bytes/1000))
}

// refs pages through find_by.
func (f *fleetAsker) refs(given parameters) (refs []string) {
	for {
		given["limit"], given["offset"] = 200, len(refs)
		page := f.call("find_by", given)
		for _, match := range page.Matches {
			refs = append(refs, match.Ref)
		}
		if len(page.Matches) == 0 || len(refs) >= page.Total {
			return refs
		}
	}
}

// fleet asks both stores two questions that take one call, and checks each against the longer way.
func (b *bench) fleet(ctx context.Context) error {
	s := b.medium
	files, err := s.serveFiles(ctx)
	if err != nil {
		return err
	}
	defer files.Close()
	database, err := s.serveNeo4j(ctx)
	if err != nil {
		return err
	}
	defer database.Close()
	for i, ask := range []asker{files.ask, database.ask} {
		where := fmt.Sprintf("%s of %s, over MCP", []string{"Files", "Neo4j"}[i], s)
		if err := cmp.Or(withoutRunbook(ctx, ask, where), betweenTeams(ctx, ask, where, s)); err != nil {
			return err
		}
	}
	return nil
}

func withoutRunbook(ctx context.Context, ask asker, where string) error {
	many, byTeam, total := &fleetAsker{ctx: ctx, ask: ask}, map[string]int{}, 0
	took, err := timed(func() error {
		for _, ref := range many.refs(parameters{"attribute": "tier", "value": "1", "kind": "component"}) {
			if said := many.call("owners", parameters{"ref": ref}); said.Runbook == nil {
				byTeam[said.Owner]++
				total++
			}
		}
		return many.err
	})
	if err != nil {
		return err
	}
	all, err := race(2, 10, timing(func() error {
		one := &fleetAsker{ctx: ctx, ask: ask}
		got := one.call("find_by", parameters{
			"where": "tier=1,kind=component", "missing": "runbook", "group_by": "owner",
		})
		right := got.Total == total && got.GroupsTotal == len(byTeam) && len(got.Groups) > 0
		for _, group := range got.Groups {
			right = right && group.Count == byTeam[group.Value]
		}
		if one.err == nil && !right {
			return fmt.Errorf("owners finds %d services of %d teams without a runbook, and find_by %+v",
				total, len(byTeam), got)
		}
		return one.err
	}))
	if err == nil {
		work := fmt.Sprintf("%s: the %s tier-1 services without a runbook, by team", where, commas(total))
		printAtMost(work, all[0].median(), many.String(), took, 0.1)
	}
	return err
}

// betweenTeams asks what of team x needs team y. The longer way asks what each of x's components needs.
func betweenTeams(ctx context.Context, ask asker, where string, s *site) error {
	x, y, err := twoTeams(ctx, ask, s)
	if err != nil {
		return err
	}
	many, want := &fleetAsker{ctx: ctx, ask: ask}, map[string]bool{}
	took, err := timed(func() error {
		ofY := many.refs(parameters{"where": "owner=" + y})
		isOfY := func(row fleetRow) bool { return slices.Contains(ofY, row.Ref) }
		for _, ref := range many.refs(parameters{"where": "owner=" + x, "kind": "component"}) {
			for seen, total := 0, 1; seen < total && !want[ref]; {
				page := many.call("dependencies", parameters{"ref": ref, "limit": 200, "offset": seen})
				if slices.ContainsFunc(page.Dependencies, isOfY) {
					want[ref] = true
				}
				seen, total = seen+max(len(page.Dependencies), 1), page.Total
			}
		}
		return many.err
	})
	if err != nil {
		return err
	}
	all, err := race(5, 20, timing(func() error {
		one := &fleetAsker{ctx: ctx, ask: ask}
		got := one.call("blast_radius", parameters{"ref": y, "owner": x, "kind": "component"})
		isWrong := func(row fleetRow) bool { return !want[row.Ref] }
		right := got.Matching == len(want) && len(got.Affected) > 0 && !slices.ContainsFunc(got.Affected, isWrong)
		if one.err == nil && !right {
			return fmt.Errorf("%v of %s need %s, and one call gives %+v", want, x, y, got)
		}
		return one.err
	}))
	if err == nil {
		work := fmt.Sprintf("%s: the %d services of one team that need another", where, len(want))
		printBeside(work, all[0].median(), many.String(), took)
	}
	return err
}

// twoTeams returns a team from the middle of the company, and the least needed of the teams that it needs.
func twoTeams(ctx context.Context, ask asker, s *site) (x, y string, err error) {
	entities, f, least := s.company().Entities, &fleetAsker{ctx: ctx, ask: ask}, math.MaxInt
	for _, entity := range entities[len(entities)/2:] {
		if !isService(entity.Ref) || entity.Owner == "" {
			continue
		}
		for _, row := range f.call("dependencies", parameters{"ref": entity.Ref}).Dependencies {
			if row.Owner == "" || row.Owner == entity.Owner {
				continue
			}
			if total := f.call("blast_radius", parameters{"ref": row.Owner}).Total; total < least {
				y, least = row.Owner, total
			}
		}
		if y != "" || f.err != nil {
			return entity.Owner, y, f.err
		}
	}
	return "", "", errors.New("no team needs another")
}
