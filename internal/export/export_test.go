package export_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

func inputs() []resolve.Input {
	return []resolve.Input{
		resolve.NewInput(graph.Source{Name: "a", Time: time.Now(), Commit: "abc", Dirty: true}, graph.Claims{
			Definitions: []*graph.Definition{
				{
					Entity: graph.Entity{Ref: "component:web", Name: "Web", Tier: new(1), Description: "Café <b>\n"}, Evidence: graph.Declared,
					References: []graph.Reference{{Relation: graph.DependsOn, Target: "resource:db"}},
				},
				{
					Entity: graph.Entity{Ref: "incident:i", Name: "I", Dated: new(time.Date(2026, 1, 2, 3, 0, 0, 0, time.UTC))}, Evidence: graph.Reported,
					References: []graph.Reference{{Relation: graph.Affects, Name: "web"}},
				},
			},
			Findings: []graph.Finding{{Rule: "invalid-document", Effect: graph.Lost, Message: "broken"}},
		}),
		resolve.NewInput(graph.Source{Name: "b"}, graph.Claims{Calls: []graph.Call{{Client: "stranger", Server: "web", Traffic: graph.Traffic{Requests: new(0.5)}}}}),
	}
}

func exportOf(t *testing.T, inputs ...resolve.Input) string {
	t.Helper()
	var text strings.Builder
	if err := export.Write(t.Context(), &text, memory.New(inputs...)); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func read(t *testing.T, text string) ([]resolve.Input, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "g.json")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return export.Read(path)
}

func TestARestoredExportGivesTheSameBytes(t *testing.T) {
	want := exportOf(t, inputs()...)
	var value map[string]any
	if err := json.Unmarshal([]byte(want), &value); err != nil || value["complete"] != false {
		t.Fatalf("%v in %s", err, want)
	}
	value["later"] = []int{1}
	sorted, _ := json.MarshalIndent(value, "", "\t")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(want)
	for name, text := range map[string]string{
		"as written":                     want,
		"sorted, indented, with a field": string(sorted),
		"BOM and CRLF":                   "\ufeff" + strings.ReplaceAll(want, "\n", "\r\n"),
		"UTF-16":                         wide,
		"another time zone":              strings.ReplaceAll(want, "03:00:00Z", "08:30:00+05:30"),
	} {
		restored, err := read(t, text)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(want, exportOf(t, restored...)); diff != "" || !restored[0].Source.Restored {
			t.Errorf("%s: %+v (-want +got):\n%s", name, restored[0].Source, diff)
		}
	}
	if diff := cmp.Diff(want, exportOf(t, inputs()[1], inputs()[0])); diff != "" {
		t.Errorf("the time or the order of the sources shows:\n%s", diff)
	}
}

func TestEditsNeedTheRevisionDeleted(t *testing.T) {
	edited := strings.ReplaceAll(exportOf(t, inputs()...), `"tier":1`, `"tier":2`)
	if _, err := read(t, edited); err == nil || !strings.Contains(err.Error(), `delete "revision"`) {
		t.Errorf("got %v", err)
	}
	restored, err := read(t, regexp.MustCompile(`"revision":"\w+",`).ReplaceAllString(edited, ""))
	if err != nil || !strings.Contains(exportOf(t, restored...), `"tier":2`) {
		t.Errorf("the edit was not read: %v", err)
	}
}

func TestHalfAnExportIsRefused(t *testing.T) {
	whole := strings.TrimSpace(exportOf(t, inputs()...))
	for length := len(whole) - 1; length > 0; length -= 17 {
		if _, err := read(t, whole[:length]); err == nil || !strings.Contains(err.Error(), "ends too early") {
			t.Fatalf("after %d bytes: %v", length, err)
		}
	}
}

func TestFaultsNameTheirLineAndCause(t *testing.T) {
	const call = `{"source": "a", "calls": [{"client": "x", "server": "y"}]}`
	withClaim := func(claim string) string {
		return "{\"format\": \"ccg-graph/v1\", \"sources\": [{\"name\": \"a\"}],\n\"claims\": [" + call + ",\n\n   " + claim + ",\n" + call + "]}"
	}
	defining := func(entity, rest string) string {
		return withClaim(`{"source": "a", "definition": {"entity": {` + entity + `}, "evidence": ["declared"]` + rest + `}}`)
	}
	for text, want := range map[string]string{
		"":                           ":1: the file is empty",
		"[\n]":                       ":1: expected the JSON object",
		"{}\n{}":                     ":2: there is more text",
		`{"edges": []}`:              `with "format"`,
		`{"format": "ccg-graph/v2"}`: "upgrade ccg",
		`{"format": "ccg-graph/v1"}`: "no sources",
		`{"format": "ccg-graph/v1", "sources": [{"name": "a"}], "entities": []}`: `no "claims"`,
		`{"sources": [{"name": "a b"}]}`:                                         "not a source name",
		withClaim(`{"source": NaN}`):                                             ":4: invalid character 'N'",
		withClaim(`null`):                                                        ":4: a claim has either",
		withClaim(call):                                                          "is repeated",
		defining(`"ref": "Component:Web"`, ""):                                   `:4: "Component:Web" is not a reference`,
		defining(`"ref": "web"`, ""):                                             `:4: "web" is not a reference`,
		defining(`"tier": "1"`, ""):                                              ":4: tier has the wrong type of value (string)",
		defining(`"date": "2026-01-02 03:00"`, ""):                               `:4: "2026-01-02 03:00" is not a time`,
		defining(`"ref": "a:b", "date": "9999-12-31T23:00:00-05:00"`, ""):        ":4: the year 10000",
		defining(`"ref": "a:b"`, `, "references": [{"relation": "likes", "target": "a:c"}]`): `:4: unknown relation "likes"`,
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %q", text, err, want)
		}
	}
}

// pushedTo is a store whose stamp changes between any two looks.
type pushedTo struct {
	*memory.Store
	stamp int64
}

func (p *pushedTo) Status(ctx context.Context) (graph.Status, error) {
	status, err := p.Store.Status(ctx)
	p.stamp++
	status.Stamp = p.stamp
	return status, err
}

func TestAnExportThatAPushOverlapsIsNotWhole(t *testing.T) {
	var text strings.Builder
	if err := export.Write(t.Context(), &text, &pushedTo{Store: memory.New(inputs()...)}); !errors.Is(err, export.ErrChanged) || json.Valid([]byte(text.String())) {
		t.Errorf("got %v and %s", err, &text)
	}
}
