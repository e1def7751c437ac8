package analysis_test

import (
	"strings"
	"testing"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/graph/graphtest"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

// ranked prints the suspects of front, which needs mid, which needs left and right. An equals sign joins a tie.
func ranked(t *testing.T, deploys map[string]graph.Deploy, alerts map[string]analysis.Alert) string {
	t.Helper()
	var claims graph.Claims
	for name, needs := range map[string]string{"front": "mid", "mid": "left right", "left": "", "right": ""} {
		definition := graphtest.Define(graph.Ref("component:" + name))
		for needed := range strings.FieldsSeq(needs) {
			definition.References = append(definition.References, graphtest.Needs(graph.Ref("component:"+needed)))
		}
		if deploy, has := deploys[name]; has {
			target := graph.DeployTarget{Name: name, Entity: definition.Entity.Ref}
			claims.Deploys = append(claims.Deploys, &graph.DeployLog{Target: target, Deploys: []graph.Deploy{deploy}})
		}
		claims.Definitions = append(claims.Definitions, definition)
	}
	store := memory.New(resolve.NewInput(graph.Source{Name: "default"}, claims))
	var firing []analysis.Alert
	for name, alert := range alerts {
		alert.Ref = graph.Ref("component:" + name)
		firing = append(firing, alert)
	}
	status, _ := store.Status(t.Context())
	q := analysis.New(t.Context(), store, status)
	found := q.RankSuspects(firing, nil)
	if err := q.Err(); err != nil {
		t.Fatal(err)
	}
	var text string
	for i, s := range found.Suspects {
		if s.Rank <= i {
			text += " ="
		}
		text += " " + s.Ref.Name()
	}
	return strings.TrimSpace(text)
}

func TestASmallAnomalyRarelyExplainsALargerOne(t *testing.T) {
	for _, c := range []struct {
		want   string
		alerts map[string]analysis.Alert
	}{
		{"left = right mid", map[string]analysis.Alert{"left": {}, "right": {}, "mid": {}}},
		{"left mid front", map[string]analysis.Alert{"left": {Size: 60}, "mid": {Size: 90}, "front": {Size: 9}}},
		{"mid front left", map[string]analysis.Alert{"left": {Size: 2}, "mid": {Size: 90}, "front": {Size: 3}}},
		{"left mid", map[string]analysis.Alert{"left": {Size: 0.2, Measure: "errors"}, "mid": {Size: 900, Measure: "latency"}}},
		{"mid left", map[string]analysis.Alert{"left": {Severity: "info"}, "mid": {Severity: "Critical"}}},
		{"left mid", map[string]analysis.Alert{"left": {Severity: "warning"}, "mid": {Severity: "critical"}}},
		{"right left", map[string]analysis.Alert{"left": {Severity: "P3"}, "right": {Severity: "SEV-2"}}},
	} {
		if got := ranked(t, nil, c.alerts); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestASilentDeployLeadsOnlyNextToAnAlert(t *testing.T) {
	deploys := map[string]graph.Deploy{"right": {Time: time.Now().Add(-5 * time.Minute)}}
	for alerting, want := range map[string]string{"mid": "right mid", "front": "front"} {
		if got := ranked(t, deploys, map[string]analysis.Alert{alerting: {}}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestADeployPartsAlertsThatNothingElseDoes(t *testing.T) {
	alerts := map[string]analysis.Alert{"left": {}, "right": {}, "mid": {}}
	deployed := map[string]graph.Deploy{"right": {Time: time.Now().Add(-10 * time.Minute)}}
	if without, with := ranked(t, nil, alerts), ranked(t, deployed, alerts); without != "left = right mid" || with != "right left mid" {
		t.Errorf("got %q without the deploy, and %q with it", without, with)
	}
}

func TestOnlyADeployShortlyBeforeTheFirstAlertCounts(t *testing.T) {
	began := time.Now().Add(-5 * time.Hour)
	alerts := map[string]analysis.Alert{"left": {Since: began}, "mid": {Since: began}, "front": {Since: began.Add(30 * time.Minute)}}
	for _, c := range []struct {
		want, name string
		deploy     graph.Deploy
	}{
		{"left right mid front", "right", graph.Deploy{Time: began.Add(-10 * time.Minute)}},
		// An alert that another explains is a symptom, deployed or not.
		{"left mid front", "mid", graph.Deploy{Time: began.Add(-10 * time.Minute)}},
		{"left mid front", "front", graph.Deploy{Time: began.Add(-10 * time.Minute)}},
		{"left mid front", "right", graph.Deploy{Time: began.Add(-3 * time.Hour)}},
		{"left mid front", "right", graph.Deploy{Time: began.Add(20 * time.Minute)}},
		{"left mid front", "right", graph.Deploy{Time: began.Add(time.Minute), Status: graph.DeployRolledBack}},
	} {
		if got := ranked(t, map[string]graph.Deploy{c.name: c.deploy}, alerts); got != c.want {
			t.Errorf("%s at %s: got %q, want %q", c.name, c.deploy.Time.Sub(began), got, c.want)
		}
	}
}
