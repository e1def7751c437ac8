package ingest_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
)

// planted marks what must reach neither claims nor messages.
const planted = "planted"

func checkNothingPlanted(t *testing.T, claims graph.Claims, err error) {
	t.Helper()
	encoded, encodeErr := json.Marshal(claims)
	must(t, encodeErr)
	if all := fmt.Sprintf("%s %v", encoded, err); strings.Contains(strings.ToLower(all), planted) {
		t.Errorf("a planted value got through: %s", all)
	}
}

func pagerIncident(id, more string) string {
	return fmt.Sprintf(`{"id": %q, "incident_number": 1, "created_at": "2025-03-24T10:00:00Z", "service": {"id": "PS1"}%s}`, id, more)
}

func pagerPage(offset int, more bool, ids ...string) string {
	var rows []string
	for _, id := range ids {
		rows = append(rows, pagerIncident(id, ""))
	}
	return fmt.Sprintf(`{"incidents": [%s], "limit": 2, "offset": %d, "more": %t, "total": null}`, strings.Join(rows, ","), offset, more)
}

func analyticsPage(id, paging string) string {
	return fmt.Sprintf(`{"data": [{"id": %q, "created_at": "2025-03-24T10:00:00", "service_id": "PS1"}], "last": %[1]q, %s}`, id, paging)
}

func TestPagerDuty(t *testing.T) {
	tree{"f": `{"incidents": [
		{"id": "Q1", "incident_number": 7, "title": "Café down", "description": "planted", "status": "resolved", "urgency": "high",
		 "created_at": "2025-03-24T10:00:00+01:00", "last_status_change_at": "2025-03-24T11:00:00Z", "priority": {"summary": "P1"},
		 "service": {"id": "PS1", "summary": "Shop: web, EU", "integrations": [{"integration_key": "planted"}]},
		 "html_url": "https://example.pagerduty.com/incidents/Q1", "incident_key": "planted", "body": {"details": "planted"},
		 "assignments": [{"assignee": {"id": "planted", "summary": "planted"}}], "last_status_change_by": {"summary": "planted"},
		 "incidents_responders": [{"user": {"summary": "planted"}}], "conference_bridge": {"conference_number": "planted"}},
		{"id": "Q2", "incident_number": 8, "status": "acknowledged", "created_at": "2025-03-24", "last_status_change_at": "2025-03-25",
		 "resolved_at": null, "priority": null, "service": {"summary": "Shop: web, EU"}},
		{"id": "Q3", "incident_number": 9, "assignments": [{"assignee": {"summary": "planted"}}]}]}`}.enter(t)
	claims := read(t, ingest.Inputs{Incidents: list("f")})
	equal(t, "incidents", claims.Definitions, []*graph.Definition{{
		Entity: graph.Entity{
			Ref: "incident:q1", Name: "Q1", Defined: true, Title: "Café down", Lifecycle: "resolved",
			Dated: new(time.Date(2025, 3, 24, 9, 0, 0, 0, time.UTC)), Ended: new(time.Date(2025, 3, 24, 11, 0, 0, 0, time.UTC)),
			Labels: map[string]string{"number": "7", "urgency": "high", "priority": "P1", "service": "Shop: web, EU"},
			Links:  []graph.Link{{URL: "https://example.pagerduty.com/incidents/Q1"}}, Origin: graph.Origin{File: "f", Line: 2},
		},
		Evidence:   graph.Reported,
		References: []graph.Reference{{Relation: graph.Affects, Name: "PS1", Match: graph.MatchPagerDuty, Line: 2}},
		Extras:     &graph.Extras{PagerNames: map[string]string{"PS1": "Shop: web, EU"}},
	}, {
		Entity: graph.Entity{
			Ref: "incident:q2", Name: "Q2", Defined: true, Lifecycle: "acknowledged", Dated: new(time.Date(2025, 3, 24, 0, 0, 0, 0, time.UTC)),
			Labels: map[string]string{"number": "8", "service": "Shop: web, EU"}, Origin: graph.Origin{File: "f", Line: 8},
		},
		Evidence:   graph.Reported,
		References: []graph.Reference{{Relation: graph.Affects, Name: "Shop: web, EU", Line: 8}},
	}})
	checkFindings(t, claims.Findings, list(`f:10 lost invalid-incident ~ "created_at"`))
	checkNothingPlanted(t, claims, nil)
}

func TestPagerDutyAnalytics(t *testing.T) {
	const page = `{"data": [{"id": "Q1", "description": "Down", "created_at": "2025-07-01T10:00:00", "resolved_at": "2025-07-01T12:00:00Z",
		"service_id": "PS1", "service_name": "Shop", "priority_name": "P2", "resolved_by_user_name": "planted"}], "more": false, "time_zone": %q}`
	tree{"paris": fmt.Sprintf(page, "Europe/Paris"), "moon": fmt.Sprintf(page, "Moon/Base")}.enter(t)
	claims := read(t, ingest.Inputs{Incidents: list("paris")})
	equal(t, "incident", claims.Definitions[0].Entity, graph.Entity{
		Ref: "incident:q1", Name: "Q1", Defined: true, Title: "Down", Lifecycle: "resolved",
		Dated: new(time.Date(2025, 7, 1, 8, 0, 0, 0, time.UTC)), Ended: new(time.Date(2025, 7, 1, 12, 0, 0, 0, time.UTC)),
		Labels: map[string]string{"priority": "P2", "service": "Shop"}, Origin: graph.Origin{File: "paris", Line: 1},
	})
	checkFindings(t, claims.Findings, nil)
	checkFindings(t, read(t, ingest.Inputs{Incidents: list("moon")}).Findings, list("moon:1 noted invalid-field ~ read as UTC"))
}

func TestLatestCopyOfAnIncidentWins(t *testing.T) {
	tree{
		"old": "[" + pagerIncident("Q1", `, "status": "triggered", "updated_at": "2025-03-24T12:00:00+02:00"`) + "]",
		"new": `{"incident": ` + pagerIncident("Q1", `, "status": "resolved", "updated_at": "2025-03-24T11:00:00Z"`) + "}",
	}.enter(t)
	for _, paths := range [][]string{{"old", "new"}, {"new", "old"}} {
		claims := read(t, ingest.Inputs{Incidents: paths})
		equal(t, "incidents", len(claims.Definitions), 1)
		equal(t, "status", claims.Definitions[0].Entity.Lifecycle, "resolved")
		checkFindings(t, claims.Findings, nil)
	}
}

func TestMergedIncidentsCountOnce(t *testing.T) {
	merged := func(id, into, service string) string {
		reason := fmt.Sprintf(`, "resolve_reason": {"type": "merge_resolve_reason", "incident": {"id": %q}}`, into)
		return strings.Replace(pagerIncident(id, reason), "PS1", service, 1)
	}
	tree{"f": strings.Join(list(
		merged("A", "B", "PS2"), merged("B", "C", "PS1"), pagerIncident("C", ""),
		merged("D", "absent", "PS1"), merged("E", "absent", "PS3"),
		merged("F", "G", "PS1"), merged("G", "F", "PS1"),
	), "\n")}.enter(t)
	claims := read(t, ingest.Inputs{Incidents: list("f")})
	services := map[string][]string{}
	for _, definition := range claims.Definitions {
		for _, reference := range definition.References {
			services[definition.Entity.Name] = append(services[definition.Entity.Name], reference.Name)
		}
	}
	equal(t, "services", services, map[string][]string{"C": {"PS1", "PS2"}, "D": {"PS1", "PS3"}, "F": {"PS1"}})
	checkFindings(t, claims.Findings, list("f:1 noted merged-incident ~ 4 in all"))
}

func TestMissingPagesAreReportedInAnyOrder(t *testing.T) {
	first, second, last := pagerPage(0, true, "A", "B"), pagerPage(2, true, "C", "D"), pagerPage(4, false, "E")
	for name, test := range map[string]struct {
		pages tree
		want  []string
	}{
		"whole":          {pages: tree{"1": first, "2": second, "3": last}},
		"concatenated":   {pages: tree{"1": last + first + "\n" + second}},
		"saved twice":    {pages: tree{"1": first, "1b": first, "2": second, "2b": second, "3": last}},
		"overlapping":    {pages: tree{"1": first, "2": pagerPage(1, false, "B", "C")}},
		"empty last":     {pages: tree{"1": first, "2": pagerPage(2, false)}},
		"filtered rows":  {pages: tree{"1": pagerPage(0, true, "A"), "2": pagerPage(2, false, "C")}},
		"no last":        {tree{"1": first, "2": second}, list("2:1 ignored more-incidents ~ offset 4")},
		"no middle":      {tree{"1": first, "3": last}, list("1:1 ignored more-incidents ~ offset 2")},
		"no first":       {tree{"2": second, "3": last}, list("2:1 ignored more-incidents ~ pages before")},
		"another query":  {tree{"1": first, "x": pagerPage(0, false, "X", "Y", "Z")}, list("1:1 ignored more-incidents")},
		"one of two cut": {tree{"1": first + pagerPage(0, true, "X", "Y"), "2": pagerPage(2, false, "C")}, list("1:1 ignored more-incidents")},

		"cursors":         {pages: tree{"1": analyticsPage("A", `"more": true`), "2": analyticsPage("B", `"more": false, "starting_after": "A"`)}},
		"unsaid cursors":  {pages: tree{"1": analyticsPage("A", `"more": true`), "2": analyticsPage("B", `"more": false`)}},
		"cursor, no last": {tree{"1": analyticsPage("A", `"more": true`)}, list("1:1 ignored more-incidents")},
		"cursor, no middle": {
			tree{"1": analyticsPage("A", `"more": true`), "3": analyticsPage("C", `"more": false, "starting_after": "B"`)},
			list("1:1 ignored more-incidents"),
		},
		"cursor, no first": {tree{"2": analyticsPage("B", `"more": false, "starting_after": "A"`)}, list("2:1 ignored more-incidents ~ pages before")},
	} {
		t.Run(name, func(t *testing.T) {
			test.pages.enter(t)
			paths := slices.Sorted(maps.Keys(test.pages))
			for range 2 {
				checkFindings(t, read(t, ingest.Inputs{Incidents: paths}).Findings, test.want)
				slices.Reverse(paths)
			}
		})
	}
}

func TestPagerDutySample(t *testing.T) {
	path := filepath.Join(samples(t), "incidents", "pagerduty.json")
	type incident struct {
		ID, Status, Urgency, Priority string
		Number                        json.Number
		ServiceID                     string    `json:"service_id"`
		ServiceName                   string    `json:"service_name"`
		Created                       time.Time `json:"created_at"`
		Resolved                      time.Time `json:"resolved_at"`
	}
	var got, want struct{ Incidents []incident }
	content, err := os.ReadFile(path + ".expected.json")
	must(t, err)
	must(t, json.Unmarshal(content, &want))

	claims := read(t, ingest.Inputs{Incidents: list(path)})
	for _, definition := range claims.Definitions {
		entity, labels := definition.Entity, definition.Entity.Labels
		got.Incidents = append(got.Incidents, incident{
			entity.Name, entity.Lifecycle, labels["urgency"], labels["priority"], json.Number(labels["number"]),
			definition.References[0].Name, labels["service"], entity.Date(), entity.Resolved(),
		})
	}
	equal(t, "incidents", got, want)
	checkFindings(t, claims.Findings, nil)
}

func FuzzPagerDuty(f *testing.F) {
	f.Add(pagerPage(0, true, "A", "B") + pagerPage(2, false, "B"))
	f.Add(analyticsPage("A", `"more": true, "time_zone": "Asia/Tokyo", "starting_after": "B"`))
	f.Add(pagerIncident("A", `, "html_url": "https://a", "resolve_reason": {"type": "merge_resolve_reason", "incident": {"id": "A"}}`))
	fuzz(f, func(path string) ingest.Inputs { return ingest.Inputs{Incidents: list(path)} })
}
