package ingest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
)

func TestIncidents(t *testing.T) {
	tree{
		"a.json": `[
			{"id": "INC-1", "title": "Café down", "date": "2025-03-24T10:00:00+01:00",
			 "affects": ["Cart", "cart", "shop/web", "resource:DB", "group:platform%20team", "group:Platform Team", "api:", {}]},
			{"id": 12345678901234567890, "date": "24 March 2025", "affects": "resource:a, resource:b"},
			{"id": 3, "date": "2025-03-24"},
			{"id": 4, "date": "01/02/2025"},
			{"id": 5},
			{"date": "2025-03-24"}]`,
		"b.json": `[{"id": "inc-1", "date": "2025-01-01", "affects": []}]`,
		"c.json": `[]`,
	}.enter(t)
	claims := read(t, ingest.Inputs{Incidents: list("a.json", "b.json", "c.json")})
	equal(t, "first", claims.Definitions[0], &graph.Definition{
		Entity: graph.Entity{
			Ref: "incident:inc-1", Name: "INC-1", Defined: true, Title: "Café down",
			Dated: new(time.Date(2025, 3, 24, 9, 0, 0, 0, time.UTC)), Origin: graph.Origin{File: "a.json", Line: 2},
		},
		Evidence: graph.Reported,
		References: []graph.Reference{
			{Relation: graph.Affects, Name: "Cart", Line: 2},
			{Relation: graph.Affects, Target: "component:shop/web", Line: 2},
			{Relation: graph.Affects, Target: "resource:db", Name: "DB", Line: 2},
			{Relation: graph.Affects, Target: "group:platform%20team", Line: 2},
		},
	})
	equal(t, "others", outline(claims)[1:], list("incident:12345678901234567890 affects>resource:a affects>resource:b", "incident:3"))
	checkFindings(t, claims.Findings, list(
		"a.json:2 ignored invalid-reference ~ empty part", "a.json:2 ignored invalid-reference", "a.json:5 noted missing-field",
		"a.json:6 lost invalid-incident ~ day-first", `a.json:7 lost invalid-incident ~ "date"`, `a.json:8 lost invalid-incident ~ "id"`,
		"b.json:1 noted duplicate-entity ~ a.json:2",
	))
}

func TestIncidentsMayComeAsSeveralValues(t *testing.T) {
	tree{"f": `{"id": 1, "date": "2025-03-24", "affects": "api:a"}
		[{"id": 2, "date": "2025-03-24", "affects": []}]
		{"id": 3, "date"`}.enter(t)
	claims := read(t, ingest.Inputs{Incidents: list("f")})
	equal(t, "incidents", outline(claims), list("incident:1 affects>api:a", "incident:2"))
	checkFindings(t, claims.Findings, list("f:3 lost invalid-document ~ cut short"))
}

func TestFolderOfIncidents(t *testing.T) {
	tree{
		"d/a.csv": "id,date,affects\n1,2025-03-24,api:a", "d/b.json": `[{"id": 2, "date": "2025-03-24", "affects": []}]`,
		"d/calls.json": `{"edges": []}`, "d/more.xlsx": "PK\x03\x04", "d/README.md": "Exports",
	}.enter(t)
	claims := read(t, ingest.Inputs{Incidents: list("d")})
	equal(t, "incidents", outline(claims), list("incident:1 affects>api:a", "incident:2"))
	checkFindings(t, claims.Findings, list("d/calls.json:1 noted not-incidents", "d/more.xlsx:1 lost invalid-document ~ CSV"))
}

func TestOtherIncidentFormatsAreRefusedByName(t *testing.T) {
	for content, want := range map[string]string{
		`{"incidents": [{"id": "1", "created_at": "2025-03-24", "incident_status": {}}]}`: "incident.io",
		`{"incidents": [], "pagination_meta": {"page_size": 25}}`:                         "incident.io",
		`{"data": [{"id": "1", "tinyId": "1"}], "paging": {}}`:                            "Opsgenie",
		`[{"id": "1", "tinyId": "1"}]`:                                                    "Opsgenie",
		"TinyId,Message,CreatedAt\n1,a,2025-03-24":                                        "Opsgenie",
		"PK\x03\x04\x14\x00\xff":                                                          "save the sheet as CSV",
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00":                                            "save the sheet as CSV",
		`{"error": {"code": 2020, "message": "Rate Limit Exceeded"}}`:                     "fetch the page again",
		`{"data": [{"parent": "a", "child": "b"}]}`:                                       "not a list of incidents",
		"id,title\n1,a":                            `name one "date"`,
		"title;date\na;2025-03-24":                 `name one "id"`,
		"apiVersion: v1\n":                         "none of its first 20 rows",
		"id,date\n" + strings.Repeat(",", 1<<20+1): "limit of 1 MiB",
	} {
		tree{"f": content}.enter(t)
		if _, err := ingest.Read(t.Context(), ingest.Inputs{Incidents: list("f")}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %q", content, err, want)
		}
	}
}

func TestJSONIsTheSameHoweverItIsSaved(t *testing.T) {
	const outages = "[\n{\"id\": \"é\", \"date\": \"2025-03-24\", \"affects\": [\"api:a\"]}]\n"
	for name, save := range map[string]func(string) string{
		"plain":              func(text string) string { return text },
		"BOM and CRLF":       func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16":             func(text string) string { return utf16(t, unicode.LittleEndian, text) },
		"UTF-16, large":      func(text string) string { return utf16(t, unicode.BigEndian, text+strings.Repeat(" ", 10_000)) },
		"keys in other case": strings.NewReplacer("id", "ID").Replace,
	} {
		t.Run(name, func(t *testing.T) {
			tree{"i": save(outages)}.enter(t)
			claims := read(t, ingest.Inputs{Incidents: list("i")})
			equal(t, "incidents", outline(claims), list("incident:%c3%a9 affects>api:a"))
			checkFindings(t, claims.Findings, nil)
		})
	}
}

func TestJSONSyntaxErrorNamesItsCause(t *testing.T) {
	for content, want := range map[string]string{
		"```json\n[]\n```":           "f:1 lost invalid-document ~ code fence",
		"[\n<<<<<<< HEAD\n]":         "f:2 lost invalid-document ~ merge conflict",
		"[\x00]\x00":                 "f:1 lost invalid-document ~ save the file as UTF-8",
		"[\n{\"id\": 1,}]":           "f:2 lost invalid-document ~ comma follows the last item",
		"[\n// none yet\n]":          "f:2 lost invalid-document ~ comment",
		"[\n{'id': 1}]":              "f:2 lost invalid-document ~ ' for a quotation mark",
		"[\n{“id”: 1}]":              "f:2 lost invalid-document ~ “ for a quotation mark",
		"[\n{\"id\":\u00a01}]":       "f:2 lost invalid-document ~ no-break",
		"[\n{\"id\": NaN}]":          "f:2 lost invalid-document ~ NaN",
		"[\n{\"id\": \"a/":           "f:2 lost invalid-document ~ cut short",
		"[\n{\"title\": \"C:\\d\"}]": "f:2 lost invalid-document ~ backslash",
	} {
		tree{"f": content}.enter(t)
		result, _ := ingest.Read(t.Context(), ingest.Inputs{Incidents: list("f")})
		checkFindings(t, result.Claims.Findings, list(want))
	}
}

func TestRepeatsInALongListAreDropped(t *testing.T) {
	var affects []string
	for i := range 100 {
		affects = append(affects, fmt.Sprintf(`"api:a%d", "B%d", "b%d"`, i%40, i%40, i%40))
	}
	tree{"f": `[{"id": 1, "date": "2025-03-24", "affects": [` + strings.Join(affects, ",") + `]}]`}.enter(t)
	equal(t, "references", len(read(t, ingest.Inputs{Incidents: list("f")}).Definitions[0].References), 80)
}

func TestJSONThatYieldsNothingIsAnError(t *testing.T) {
	for content, want := range map[string]string{
		" ":                                  "f:1: the file is empty",
		"[\n1,\n]":                           "f:3: not valid JSON",
		strings.Repeat("[", 20_000):          "max depth",
		`{"data": []}`:                       "not a list",
		`{"edges": null}`:                    "not a list",
		"{\"edges\": [\n{\"from\": \"a\"}]}": "not a list",
		"[\n{}]":                             `f:2: this incident has no "id"`,
	} {
		tree{"f": content}.enter(t)
		result, err := ingest.Read(t.Context(), ingest.Inputs{Incidents: list("f")})
		if err == nil || !strings.HasPrefix(err.Error(), "f: expected incidents") || !strings.Contains(err.Error(), want) || len(result.Claims.Findings) != 1 {
			t.Errorf("%.30q: got %v and %v, want %q", content, err, result.Claims.Findings, want)
		}
	}
}
