package lint

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/catalog-context-graph/ccg/graph"
)

func TestFindingsOfOneKindAreOneLine(t *testing.T) {
	findings := []graph.Finding{{Rule: "rare", Effect: graph.Lost, Message: "a"}}
	for range 60 {
		findings = append(findings, graph.Finding{Rule: "common", Effect: graph.Noted, Message: "b"})
	}
	want := []string{
		"a [rare, lost]", "b [common, noted], and 59 more of this kind; ccg lint lists them",
		"and 2 more findings; the tool catalog_status lists them",
	}
	if diff := cmp.Diff(want, Warnings(graph.Rows[graph.Finding]{Rows: findings, Total: 63}, 1)); diff != "" {
		t.Error(diff)
	}
}
