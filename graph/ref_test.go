package graph_test

import (
	"math/rand"
	"strings"
	"testing"
	"testing/quick"

	"github.com/catalog-context-graph/ccg/graph"
)

func TestNewRef(t *testing.T) {
	for want, parts := range map[graph.Ref][3]string{
		"component:web":             {"Component", "", "Web"},
		"api:a_b.c-d":               {"API", "Default", "a_b.c-d"},
		"resource:eu/db":            {"resource", "EU", "db"},
		"group:platform%20team":     {"Group", "", "Platform Team"},
		"resource:a%2fb%3ac%5b0%5d": {"resource", "", "a/b:c[0]"},
		"user:%c3%a9%2520":          {"user", "", "É%20"},
	} {
		if got := graph.NewRef(parts[0], parts[1], parts[2]); got != want {
			t.Errorf("%q: got %s, want %s", parts, got, want)
		}
	}
}

func TestSplitRef(t *testing.T) {
	longest := strings.Repeat("a", graph.MaxRefLength)
	for text, want := range map[string][3]string{
		"web": {"", "", "web"}, "eu/web": {"", "eu", "web"}, "API:web": {"API", "", "web"}, "k:n/a%2Fb": {"k", "n", "a/b"}, longest: {"", "", longest},
	} {
		if kind, namespace, name, err := graph.SplitRef(text); err != nil || [3]string{kind, namespace, name} != want {
			t.Errorf("%s: got %q, %q, %q, %v", text, kind, namespace, name, err)
		}
	}
	for _, text := range []string{"", ":a", "a:", "a:/b", "a:b:c", "a/b/c", "a/b:c", "a b", "a\n", "é", "a%2", "a%zz", "a'}) RETURN 1", longest + "a"} {
		if _, _, _, err := graph.SplitRef(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestAPrintedReferenceReadsBack(t *testing.T) {
	readsBack := func(kind, namespace, name [6]byte, wide rune) bool {
		written := string(name[:]) + string(wide&0xffff)
		ref := graph.NewRef(string(kind[:]), string(namespace[:]), written)
		gotKind, gotNamespace, gotName, err := graph.SplitRef(string(ref))
		return err == nil && graph.NewRef(gotKind, gotNamespace, gotName) == ref && gotName == strings.ToLower(written) &&
			ref.Kind() == gotKind && ref.Namespace() == gotNamespace && ref.Name() == gotName
	}
	if err := quick.Check(readsBack, &quick.Config{MaxCount: 1000, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
	if got := graph.Ref("component:web").Namespace(); got != "default" {
		t.Errorf("the namespace is %q", got)
	}
}
