package ingest_test

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
)

const cleanSheet = "id,title,date,affects\nINC-1,Café 停止,2025-03-24 14:05,\"api:a, web\"\nINC-2,,2025-03-25,resource:db\n"

func TestSheetIsTheSameHoweverItIsSaved(t *testing.T) {
	withoutLines := func(content string) []*graph.Definition {
		tree{"f": content}.enter(t)
		claims := read(t, ingest.Inputs{Incidents: list("f")})
		checkFindings(t, claims.Findings, nil)
		for _, definition := range claims.Definitions {
			definition.Entity.Origin.Line = 0
			for i := range definition.References {
				definition.References[i].Line = 0
			}
		}
		return claims.Definitions
	}
	want := withoutLines(`[{"id": "INC-1", "title": "Café 停止", "date": "2025-03-24T14:05:00Z", "affects": ["api:a", "web"]},
		{"id": "INC-2", "date": "2025-03-25", "affects": ["resource:db"]}]`)
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanSheet) }
	for name, content := range map[string]string{
		"clean":             cleanSheet,
		"BOM and CRLF":      "\uFEFF" + with("\n", "\r\n"),
		"CR":                with("\n", "\r"),
		"no final newline":  strings.TrimSpace(cleanSheet),
		"semicolons":        with(", ", ", ", ",", ";", `"`, ""),
		"UTF-16 and tabs":   utf16(t, unicode.LittleEndian, with(", ", "; ", ",", "\t")),
		"stated separator":  "sep=^\r\n" + with(", ", "|", ",", "^"),
		"spaces":            with(",", ", "),
		"other headings":    with("id,title,date,affects", " Incident ID ,SUMMARY,Started_At (UTC),Affected Services"),
		"title":             "[Internal] Incidents; 2025,,,\n\"Q1\" by date\n\n" + cleanSheet,
		"blank rows":        with("\n", "\n\n,,,\n \n"),
		"empty columns":     with("\n", ",,\n"),
		"joined files":      with("INC-2,,2025-03-25,resource:db", "\uFEFFdate,id,affects\n2025-03-25,INC-2,resource:db"),
		"lines in a cell":   with("a, web", "a\r\nweb\n"),
		"a script's list":   with("api:a, web", "['api:a', 'web']"),
		"spreadsheet dates": with("2025-03-24 14:05", "3/24/25 2:05 PM", "2025-03-25", "25.03.2025"),
	} {
		equal(t, name, withoutLines(content), want)
	}
}

func TestBadRowsOfASheetCostOnlyThemselves(t *testing.T) {
	tree{"f": `id,title,assigned to,date,resolved,affects
1,"two
lines",planted,2025-03-24,,api:a
2,a,planted,01/02/2025,,api:a
3,a comma, unquoted,planted,2025-03-24,,api:a
4,a 5" disk,planted,2025-03-24,planted,api:a
5,,,planted
,a,planted,2025-03-24,,api:a
6,a,planted,2025-03-24,,
7,"open,planted,2025-03-24,,api:a
8,"b",planted,2025-03-24,,api:a
9,c,planted,2025-03-24,N/A,api:a
10,a comma, unquoted,planted,2025-03-24,,
`}.enter(t)
	claims := read(t, ingest.Inputs{Incidents: list("f")})
	equal(t, "incidents", outline(claims), list("incident:1 affects>api:a", "incident:4 affects>api:a", "incident:6", "incident:9 affects>api:a"))
	equal(t, "title", claims.Definitions[1].Entity.Title, `a 5" disk`)
	checkFindings(t, claims.Findings, list(
		"f:4 lost invalid-incident ~ day-first or month-first", "f:5 lost invalid-incident ~ 7 cells", "f:6 noted invalid-field ~ the end",
		"f:7 lost invalid-incident ~ 4 cells", `f:8 lost invalid-incident ~ "id"`, "f:9 noted missing-field", "f:10 lost invalid-incident ~ up to line 11",
		"f:13 lost invalid-incident ~ 7 cells",
	))
	checkNothingPlanted(t, claims, nil)
}

func TestPagerDutySheets(t *testing.T) {
	const advanced = "Q1,7,Down,PS1,Shop,2025-03-24T10:00:00Z,600,planted,high\n"
	tree{
		"advanced": "id,incident_number,description,service_id,service_name,created_on,seconds_to_resolve,resolved_by_user_name,urgency\n" + advanced + advanced,
		"basic":    "#,Service,Opened On,Resolved On,Resolved By,# Escalations\n8,\"Shop: web, EU\",\"Mar 24, 2025 at 10:00 AM\",,planted,0\n",
		"untied":   "id,date\n1,2025-03-24\n2,2025-03-24\n",
	}.enter(t)
	claims := read(t, ingest.Inputs{Incidents: list("advanced", "basic", "untied")})
	began := time.Date(2025, 3, 24, 10, 0, 0, 0, time.UTC)
	equal(t, "incidents", claims.Definitions[:2], []*graph.Definition{{
		Entity: graph.Entity{
			Ref: "incident:q1", Name: "Q1", Defined: true, Title: "Down", Lifecycle: "resolved", Dated: new(began), Ended: new(began.Add(10 * time.Minute)),
			Labels: map[string]string{"number": "7", "service": "Shop", "urgency": "high"}, Origin: graph.Origin{File: "advanced", Line: 2},
		},
		Evidence:   graph.Reported,
		References: []graph.Reference{{Relation: graph.Affects, Name: "PS1", Match: graph.MatchPagerDuty, Line: 2}},
		Extras:     &graph.Extras{PagerNames: map[string]string{"PS1": "Shop"}},
	}, {
		Entity: graph.Entity{
			Ref: "incident:8", Name: "8", Defined: true, Dated: new(began),
			Labels: map[string]string{"number": "8", "service": "Shop: web, EU"}, Origin: graph.Origin{File: "basic", Line: 2},
		},
		Evidence:   graph.Reported,
		References: []graph.Reference{{Relation: graph.Affects, Name: "Shop: web, EU", Line: 2}},
	}})
	checkFindings(t, claims.Findings, list("untied:1 noted missing-field ~ no column"))
	checkNothingPlanted(t, claims, nil)
}

func FuzzIncidentSheet(f *testing.F) {
	f.Add(cleanSheet)
	f.Add("sep=;\r\nTitle\r\n#;Service;Opened On;seconds to resolve;URL\r\n1;a\"b;3/24/25;60;https://a\r\n;;\r\n2;\"a")
	fuzz(f, func(path string) ingest.Inputs { return ingest.Inputs{Incidents: list(path)} })
}
