package render_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/catalog-context-graph/ccg/internal/render"
)

func textOf(t *testing.T, result string) string {
	t.Helper()
	var text strings.Builder
	if err := render.Text(&text, []byte(result)); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestText(t *testing.T) {
	for result, want := range map[string]string{
		`{"rows": ["a"], "big": 12345678901234567890, "owner": null, "by_depth": [2, 1], "gaps": [], "hops": [], "omitted": {"rows": 3}}`: `
big       12345678901234567890
owner     none
by_depth  2, 1
hops      none

rows
  a

omitted
  rows  3
`,
		`{"origin": {"source": "default", "file": "c.yaml", "line": 3}, "edges": [
			{"ref": "a", "origin": {"source": "ci", "file": "x"}}, {"ref": "b", "requests": 7, "origin": {"file": "y", "line": 1}}]}`: `
origin  c.yaml:3

edges
  REF  REQUESTS  ORIGIN
  a              x (source ci)
  b    7         y:1
`,
		`{"affected": [{"ref": "a", "via": "db", "depth": 1}, {"ref": "b", "via": "db", "depth": 1},
			{"ref": "c", "via": "a", "depth": 2}, {"ref": "d", "via": "unlisted", "depth": 3}]}`: `
affected
  REF       DEPTH
  db
  ├─ a      1
  │  └─ c   2
  └─ b      1
  unlisted
  └─ d      3
`,
	} {
		if diff := cmp.Diff(want[1:], textOf(t, result)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
	if render.Text(&strings.Builder{}, []byte(`{"cut": [`)) == nil {
		t.Error("half a result was laid out")
	}
}

const active = "\x00\a\b\t\v\f\r\x1b\x7f\u0085\u009b\u202e\u2066"

func TestTextFromInputsStaysInert(t *testing.T) {
	hostile, _ := json.Marshal("é" + active + "\nforged")
	result := strings.ReplaceAll(`{"field": X, "origin": {"file": X, "source": X}, "map": {X: {X: X}}, "list": [X], "tree": [{"ref": "a", "via": X, "cell": [X]}]}`, "X", string(hostile))
	got := textOf(t, result)
	if strings.ContainsAny(got, active) || strings.Count(got, `é\x00\a`) != 9 || strings.Count(got, `\nforged`) != 9 {
		t.Errorf("got %q", got)
	}

	var back string
	safe := render.PrintableJSON(hostile)
	if err := json.Unmarshal(safe, &back); err != nil || back != "é"+active+"\nforged" || strings.ContainsAny(string(safe), active) {
		t.Errorf("got %q, %v", safe, err)
	}
}
