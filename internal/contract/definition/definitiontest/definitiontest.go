// Package definitiontest holds what the tests of the formats share.
package definitiontest

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
)

// Source has the main file "api/main", and then others as pairs of key and text.
func Source(text string, others ...string) definition.Source {
	source := definition.Source{Main: "api/main", Files: map[string]string{"api/main": text}}
	for pair := range slices.Chunk(others, 2) {
		source.Files[pair[0]] = pair[1]
	}
	return source
}

// Label gives a change one letter: B for breaking, T for tolerated, ? for unknown, a for additive,
// and - for nothing but info. It checks that the verdict and the strict classes agree with it.
func Label(t *testing.T, format definition.Format, before, after definition.Source) (string, definition.Result) {
	t.Helper()
	worst := func(isStrict bool) (schema.Class, definition.Result) {
		result, err := format.Compare(t.Context(), before, after, definition.Options{Strict: isStrict})
		if err != nil {
			t.Fatal(err)
		}
		if len(result.Findings) == 0 {
			return schema.Info, result
		}
		return result.Findings[0].Class, result
	}
	class, result := worst(false)
	strict, _ := worst(true)
	whole := fmt.Sprint(class, " ", strict, " ", result.Compatible)
	label, isKnown := map[string]string{
		"breaking breaking no": "B", "suspicious breaking no": "T", "suspicious suspicious unknown": "?",
		"additive additive yes": "a", "info info yes": "-",
	}[whole]
	if !isKnown {
		t.Errorf("the class, the strict class and the verdict disagree: %s", whole)
	}
	return label, result
}

// Lines prints each finding without its message.
func Lines(result definition.Result) (lines []string) {
	for _, f := range result.Findings {
		side := map[bool]string{true: "old ", false: ""}[f.Old]
		place := fmt.Sprintf("%s%s:%d", side, f.File, f.Line)
		lines = append(lines, fmt.Sprintf("%s %s %s %v %s", f.Class, f.Rule, f.Path, f.Operations, place))
	}
	return lines
}

// Paths prints fields, with a star for a required one.
func Paths(fields []schema.Field) (paths []string) {
	for _, f := range fields {
		paths = append(paths, fmt.Sprint(f.Path, f.Types, map[bool]string{true: "*"}[f.Required]))
	}
	return paths
}

// Laws checks what holds for any two texts: no panic, equal answers, and no change from a text to itself.
func Laws(t *testing.T, format definition.Format, before, after string) {
	t.Helper()
	was, is := Source(before), Source(after)
	format.References(was.Main, before)
	operations, _, err := format.Operations(t.Context(), was)
	if err != nil {
		return
	}
	for _, each := range operations[:min(len(operations), 2)] {
		if _, err := format.Excerpt(t.Context(), was, each.Name); err != nil {
			t.Errorf("no excerpt of %s: %v", each.Name, err)
		}
	}
	if label, result := Label(t, format, was, was); label != "-" || len(result.Findings) > 0 {
		t.Errorf("a definition differs from itself: %+v", result)
	}
	first, err := format.Compare(t.Context(), was, is, definition.Options{})
	second, _ := format.Compare(t.Context(), was, is, definition.Options{})
	if err == nil && !reflect.DeepEqual(first, second) {
		t.Errorf("two answers:\n%+v\n%+v", first, second)
	}
}
