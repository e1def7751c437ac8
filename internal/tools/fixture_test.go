package tools_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// claimsOf reads one definition a line, as in "web tier=1 dependsOn=resource:db,api",
// or one call, as in "web -> api". A bare name is a component.
func claimsOf(lines ...string) (claims graph.Claims) {
	for i, line := range lines {
		origin, words := graph.Origin{File: "c.yaml", Line: i + 1}, strings.Fields(line)
		if len(words) == 3 && words[1] == "->" {
			claims.Calls = append(claims.Calls, graph.Call{Client: words[0], Server: words[2], Origin: origin})
			continue
		}
		ref := refOf(words[0])
		definition := &graph.Definition{Entity: graph.Entity{Ref: ref, Name: ref.Name(), Origin: origin}, Evidence: graph.Declared}
		for _, word := range words[1:] {
			key, value, _ := strings.Cut(word, "=")
			set(definition, key, value)
		}
		claims.Definitions = append(claims.Definitions, definition)
	}
	return claims
}

func set(definition *graph.Definition, key, value string) {
	switch entity := &definition.Entity; key {
	case "tier":
		entity.Tier = new(must(strconv.Atoi(value)))
	case "date":
		entity.Dated = new(must(time.Parse(time.DateOnly, value)))
	case "type":
		entity.Type = value
	case "lifecycle":
		entity.Lifecycle = value
	case "pagerduty":
		entity.PagerDuty = value
	case "runbook":
		entity.Runbook = value
	case "soft":
		entity.Soft = []graph.Ref{}
		for target := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' }) {
			entity.Soft = append(entity.Soft, refOf(target))
		}
	case "alias":
		entity.Aliases = []string{value}
	case "description":
		entity.Description = graph.Text(value)
	default:
		for target := range strings.SplitSeq(value, ",") {
			definition.References = append(definition.References, graph.Reference{Relation: graph.Relation(key), Target: refOf(target)})
		}
	}
}

func refOf(text string) graph.Ref {
	if strings.Contains(text, ":") {
		return graph.Ref(text)
	}
	return graph.Ref("component:" + text)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// numbered repeats a line in which # stands for the number and @ for the one before.
func numbered(count int, line string) (lines []string) {
	for i := 1; i <= count; i++ {
		lines = append(lines, strings.NewReplacer("#", strconv.Itoa(i), "@", strconv.Itoa(i-1)).Replace(line))
	}
	return lines
}

func inputOf(claims graph.Claims) resolve.Input {
	return resolve.NewInput(graph.Source{Name: "default"}, claims)
}

func storeOf(lines ...string) *memory.Store {
	return memory.New(inputOf(claimsOf(lines...)))
}

func serviceOn(reader graph.Reader) *tools.Service {
	return &tools.Service{Reader: func() graph.Reader { return reader }}
}

func serviceOf(lines ...string) *tools.Service {
	return serviceOn(storeOf(lines...))
}

type reply struct {
	t      *testing.T
	raw    []byte
	fields map[string]any
}

// try calls a tool as in "path from=a to=b".
func try(t *testing.T, service *tools.Service, question string) (json.RawMessage, error) {
	words, given := strings.Fields(question), map[string]any{}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		given[name] = strings.ReplaceAll(value, "␣", " ")
	}
	return service.Call(t.Context(), words[0], given)
}

func ask(t *testing.T, service *tools.Service, format string, values ...any) reply {
	t.Helper()
	question := fmt.Sprintf(format, values...)
	raw, err := try(t, service, question)
	if err != nil {
		t.Fatalf("%s: %v", question, err)
	}
	got := reply{t: t, raw: raw}
	if err := json.Unmarshal(raw, &got.fields); err != nil {
		t.Fatalf("%s: %v in %s", question, err, raw)
	}
	return got
}

func wantError(t *testing.T, service *tools.Service, question, part string) error {
	t.Helper()
	raw, err := try(t, service, question)
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("%s: got %s, %v; want an error with %q", question, raw, err, part)
	}
	return err
}

// has compares the fields of a JSON object, given without its braces. Null means absent.
func (a reply) has(format string, values ...any) reply {
	a.t.Helper()
	var want map[string]any
	if err := json.Unmarshal(fmt.Appendf(nil, "{"+format+"}", values...), &want); err != nil {
		a.t.Fatal(err)
	}
	for name, value := range want {
		if diff := cmp.Diff(value, a.fields[name]); diff != "" {
			a.t.Errorf("%s (-want +got):\n%s\nin %.1000s", name, diff, a.raw)
		}
	}
	return a
}

func (a reply) says(part string) reply {
	a.t.Helper()
	if gaps := fmt.Sprint(a.fields["gaps"]); !strings.Contains(gaps, part) {
		a.t.Errorf("no gap says %q: %s", part, gaps)
	}
	return a
}

func (a reply) neverSays(part string) {
	a.t.Helper()
	if gaps := fmt.Sprint(a.fields["gaps"]); strings.Contains(gaps, part) {
		a.t.Errorf("a gap says %q: %s", part, gaps)
	}
}

func (a reply) lists(name string, refs ...string) reply {
	a.t.Helper()
	var got []string
	for _, row := range a.rows(name) {
		got = append(got, strings.TrimPrefix(row["ref"].(string), "component:"))
	}
	if diff := cmp.Diff(refs, got); diff != "" {
		a.t.Errorf("%s (-want +got):\n%s", name, diff)
	}
	return a
}

func (a reply) rows(name string) (rows []map[string]any) {
	for _, row := range a.fields[name].([]any) {
		rows = append(rows, row.(map[string]any))
	}
	return rows
}

func number(value any) int {
	whole, _ := value.(float64)
	return int(whole)
}
