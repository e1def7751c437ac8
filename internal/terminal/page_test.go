package terminal

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/catalog-context-graph/ccg/internal/render"
)

func textOf(t *testing.T, request Request, result string) string {
	t.Helper()
	text, err := Text([]byte(result), request)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func named(name string, width int) Request {
	return Request{Screen: Screen{Width: width}, Name: name}
}

func TestText(t *testing.T) {
	const unchanged = `"relations": {"added": 0, "changed": 0, "removed": 0}`
	for _, test := range []struct{ about, name, result, want string }{
		{"an answer of an unexpected shape claims nothing", "blast_radius",
			`{"ref": "a", "big": 12345678901234567890}`, `
This is the answer of blast_radius.

  ref  a
  big  12345678901234567890
`},
		{"doubts", "search", `{"query": "q", "complete": false, "total": 0, "matches": [], "gaps": ["A file was lost."],
			"loose_ends_total": 3, "omitted": {"gaps": 4}, "loose_ends": [
			{"from": "component:a", "name": "db", "why": "it matches two",
			"candidates": ["x:db", "y:db"], "fix": "name one"}]}`, `
No entities were found for "q".
INCOMPLETE: this may not be all.

Loose ends: dependencies that could not be placed
  component:a needs "db": it matches two
    candidates  x:db, y:db
    fix         name one
  and 2 more

! A file was lost.
! The answer leaves out 4 of its gaps.
`},
		{"a tree goes on beside what is below a row", "x", `{"affected": [
			{"ref": "a", "via": "db", "impact": "down", "more": {"n": 1}}, {"ref": "b", "via": "db", "impact": "down"},
			{"ref": "c", "via": "unlisted", "impact": "delayed"}]}`, `
This is the answer of x.

Affected
  REF       IMPACT
  db
  ├─ a      down
  │  more  n 1
  └─ b      down
  unlisted
  └─ c      delayed
`},
		{"wide characters", "x", `{"rows": [{"ref": "注文", "n": 1}, {"ref": "e\u0301", "n": 2}]}`, `
This is the answer of x.

Rows
  REF   N
  注文  1
  e` + "\u0301" + `     2
`},
		{"a push", "neo4j-push", `{"entities": {"added": 2, "changed": 0, "removed": 1},
			"relations": {"added": 1, "changed": 0, "removed": 0}, "moved": 3}`, `
The push added 2 entities and 1 relation; removed 1 entity.

  moved  3
`},
		{"a dry run", "neo4j-push",
			`{"dry_run": true, "entities": {"added": 0, "changed": 0, "removed": 9}, ` + unchanged +
				`, "changes": [{"change": "entity_removed", "ref": "api:a"}], "changes_omitted": 8}`, `
This is a dry run: nothing was written.
The push would remove 9 entities.

Changes
  api:a: entity removed
  and 8 more
`},
		{"changes", "what_changed", `{"since": "noon", "total": 3, "changes": [
			{"time": "14:00", "ref": "a", "change": "deployed", "version": "2", "status": "failed", "noticed": true},
			{"time": "13:00", "ref": "a", "change": "dependency_added", "needs": "b", "relation": "calls"},
			{"time": "12:30", "ref": "b", "change": "owner_changed", "before": "x", "after": "y"}]}`, `
3 changes are known since noon.

Changes
  14:00 a: deployed 2, failed
    noticed  yes
  13:00 a: dependency added: b (calls)
  12:30 b: owner changed, from x, to y
`},
		{"who is on call comes first", "triage", `{"alerts_total": 1, "groups_total": 1, "suspects": [{"ref": "a"}],
			"start_with": {"ref": "a", "why": "it alerts", "also_check": "b", "deployed": {"version": "2"},
			"page": "group:x", "on_call": [{"user": "P1"}]}}`, `
Start with a: it alerts. Also check b.
Page group:x.

  deployed  version 2

On call
  USER
  P1

Suspects
  REF
  a
`},
		{"a push of nothing new", "neo4j-push",
			`{"entities": {"added": 0, "changed": 0, "removed": 0}, ` + unchanged + `}`, `
The push changed no entity and no relation.
`},
		{"a skipped push", "neo4j-push", `{"skipped": true}`,
			"\nThe push was skipped, as the source holds a later commit.\n"},
		{"a migration", "neo4j-push", `{"migrated": false}`, "\nThe database needed no migration.\n"},
		{"a site", "export", `{"out": "www", "pages": 2}`, "\nThe site in www has 2 pages.\n"},
		{"a repair", "neo4j-push", `{"damage_total": 0}`, "\nThe repair found no faults.\n"},
		{"coverage", "catalog_status", `{"sources_total": 1, "findings_total": 0, "coverage": {"services": 9, "owner": 8,
			"tier": 7, "pager": 6, "runbook": 5, "telemetry": 0, "loose_ends": 2, "at_least": ["pager"],
			"fixes": [{"name": "db", "fix": "--alias db=REF", "settles": 2}]}}`, `
The graph has 1 source, with no findings.
It has 9 services: 8 with an owner, 7 with a tier, at least 6 with a pager, 5
with a runbook and 0 in telemetry.
Loose ends: 2.

Fixes
  "db", in 2 loose ends: --alias db=REF
`},
		{"no telemetry is no all-clear", "catalog_drift", `{"telemetry": false, "undeclared_calls_total": 0,
			"unobserved_dependencies_total": 0, "unknown_services_total": 0}`, `
Drift cannot be told, as no service graph is loaded.
`},
	} {
		if diff := cmp.Diff(test.want[1:], textOf(t, named(test.name, 80), test.result)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.about, diff)
		}
	}
	for _, breakWide := range []string{`{"cut": [`, `[]`} {
		if _, err := Text([]byte(breakWide), named("x", 80)); err == nil {
			t.Errorf("%s was laid out", breakWide)
		}
	}
}

func repeated(count int, format string) string {
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(rows, ",")
}

func TestWhatMattersIsNeverHeldBack(t *testing.T) {
	teams := repeated(20, `{"ref": "group:p%d", "action": "page"}`) + "," +
		repeated(5, `{"ref": "group:i%d", "action": "inform"}`)
	text := textOf(t, named("blast_radius", 200), `{"ref": "a", "total": 1, "teams_to_page": 20, "next_offset": 25,
		"by_impact": {"down": 1, "degraded": 0, "delayed": 0}, "omitted": {"teams": 2}, "teams": [`+teams+`]}`)
	// The next page would pass over the five rows that are held back.
	if !strings.Contains(text, "group:p19\n  and 7 more\n") ||
		!strings.HasSuffix(text, "Add --full for 5 more rows.\n") {
		t.Error(text)
	}

	notes := repeated(30, `{"severity": "note", "rule": "r", "message": "m%d"}`)
	text = textOf(t, named("lint", 200), `{"errors": 1, "warnings": 0, "notes": 30, "findings": [`+notes+
		`, {"severity": "error", "rule": "e", "message": "last", "file": "f", "line": 2}]}`)
	if !strings.Contains(text, "by rule  e 1, r 30\n\nFindings\n  f:2: error: last [e]\n") {
		t.Error(text)
	}
}

func TestWrappingKeepsWhatPeopleCopy(t *testing.T) {
	for text, want := range map[string]string{
		"see component:a-very-long-name now": "see|component:a-very-long-name|now",
		"or add --alias a=b to it":           "or add|--alias a=b|to it",
		"use --external [a-rule]":            "use|--external|[a-rule]",
		"it lost GET /orders":                "it lost|GET /orders",
		"注文を受け付けて支払いを記録する":                   "注文を受け付|けて支払いを|記録する",
		"in 注文/支払いを記録する.yaml":                "in|注文/支払いを記録する.yaml",
		"👩‍👩‍👧 one family and two":           "👩‍👩‍👧 one|family and|two",
	} {
		if got := strings.Join(wrap(text, 12), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	const yaml = `{"yaml": "spec:\n  dependsOn:\n    - a-name-that-is-far-too-long # and a comment\n"}`
	got := textOf(t, named("x", 20), yaml)
	if !strings.Contains(got, "\n  spec:\n    dependsOn:\n      - a-name-that-is-far-too-long # and") {
		t.Error(got)
	}
}

func TestTextFromInputsStaysInert(t *testing.T) {
	const active = "\x00\a\b\v\f\r\x1b\x1e\x1f\x7f\u0085\u009b\u202e\u2066"
	hostile, _ := json.Marshal("é" + active + "\x1b[1m ##x\nforged")
	result := strings.ReplaceAll(`{"query": X, "total": 1, "origin": {"file": X, "source": X}, "map": {X: {X: X}},
		"list": [X], "gaps": [X], "yaml": X, "text": X, "schema": {"a": X}, X: [{"ref": "a", "via": X, "impact": X}]}`,
		"X", string(hostile))
	request := named("search", 400)
	request.Colour = true
	coloured := textOf(t, request, result)
	if got := unpainted(coloured); strings.ContainsAny(got, active) || strings.Count(got, `\x1b[1m`) != 13 {
		t.Errorf("got %q", got)
	}
	var logged strings.Builder
	if _, _ = render.LogSafe(&logged).Write([]byte(coloured)); logged.String() != coloured {
		t.Errorf("a style was taken for a command to a CI runner: %q", logged.String())
	}
}
