// Package form reads the values of a manifest or of front matter. A value of
// the wrong shape is left out with a finding, and costs nothing else.
package form

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/words"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// File is a file whose values are being read.
type File struct {
	Path, Name string
	// Claims receives the findings.
	Claims *graph.Claims

	ignored []IgnoredField
}

// Field is a value in a file, which reports what is wrong with it.
type Field struct {
	yamljson.Value
	*File
	key string
	// effect is what leaving the value out costs.
	effect graph.Effect
	// relation is the key that Relation was asked for, if the value is under it.
	relation string
}

// Root returns the file's top value.
func (f *File) Root(node *yaml.Node) Field {
	return Field{Value: yamljson.Of(node), File: f, key: "the file", effect: graph.Noted}
}

// Get returns the value of a key.
func (v Field) Get(key string) Field {
	v.Value, v.key = v.Value.Get(key), key
	return v
}

// First returns the first of the keys' values that is filled, or else the first key's.
func (v Field) First(keys ...string) Field {
	for _, key := range keys {
		if found := v.Get(key); found.Filled() {
			return found
		}
	}
	return v.Get(keys[0])
}

// Or returns the value if it is filled, and else the other.
func (v Field) Or(other Field) Field {
	if v.Filled() {
		return v
	}
	return other
}

// part returns a key, an entry or an item of the value.
func (v Field) part(what string, value yamljson.Value) Field {
	v.Value, v.key = value, what+" of "+v.key
	return v
}

// Relation is Get for a key that states relations, and reports its misspellings.
func (v Field) Relation(key string) Field {
	v.effect, v.relation = graph.Ignored, key
	for written, value := range v.Value.Entries() {
		if name := written.Written(); name != key && !value.IsEmpty() && words.Nearest(name, []string{key}) != "" {
			v.Root(written.Node).Report("misspelt-field", graph.Ignored,
				"%s is not read: %s", redact.Quote(name), words.DidYouMean(redact.Quote(key)))
			v.doubt(value)
		}
	}
	return v.Get(key)
}

// Aside returns the value as one that states no relation, so that leaving it out is only noted.
func (v Field) Aside() Field {
	v.effect, v.relation = graph.Noted, ""
	return v
}

// Filled is false of a missing value, null, "", [] and {}.
func (v Field) Filled() bool {
	return !v.IsEmpty()
}

// Origin returns the file, and the line if the value is there.
func (v Field) Origin() graph.Origin {
	return graph.Origin{File: v.Name, Line: v.Line()}
}

// Report adds a finding at the value.
func (v Field) Report(rule string, effect graph.Effect, format string, arguments ...any) {
	v.Claims.Findings = append(v.Claims.Findings, graph.Finding{
		Rule: rule, Effect: effect, Origin: v.Origin(),
		Message: fmt.Sprintf(format, arguments...), Subject: words.Subject(format, arguments...),
	})
}

// Note adds a finding that costs no entity and no relation.
func (v Field) Note(rule, format string, arguments ...any) {
	v.Report(rule, graph.Noted, format, arguments...)
}

// LeaveOut reports why the value is not used.
func (v Field) LeaveOut(format string, arguments ...any) {
	v.Report("invalid-field", v.effect, "%s is left out: %s", v.key, fmt.Sprintf(format, arguments...))
	v.doubt(v.Value)
}

func (v Field) scalar() string {
	if v.Filled() && !v.IsScalar() {
		v.LeaveOut("it must be a single value")
	}
	return strings.TrimSpace(v.Scalar())
}

// Prose returns free text, without credentials.
func (v Field) Prose() graph.Text {
	return graph.Text(redact.Text(v.scalar()))
}

// Term returns a name or another short value.
func (v Field) Term() string {
	text := v.scalar()
	if len(text) > graph.MaxRefLength {
		v.LeaveOut("%v", refs.ErrTooLong)
		return ""
	}
	return redact.Name(text)
}

// OneOf returns a Term in lower case, if it is among the choices.
func (v Field) OneOf(choices ...string) string {
	term := strings.ToLower(v.Term())
	if term != "" && !slices.Contains(choices, term) {
		v.LeaveOut("%s is none of %s", redact.Quote(term), strings.Join(choices, ", "))
		return ""
	}
	return term
}

// Flag reports whether the value is true.
func (v Field) Flag() bool {
	return v.OneOf("true", "false") == "true"
}

// Mapping returns the value, or an absent one if it is no mapping.
func (v Field) Mapping() Field {
	if v.Filled() && !v.IsMapping() {
		v.LeaveOut("it must be a mapping of keys to values")
		v.Value = yamljson.Value{}
	}
	return v
}

// Entries yields the keys and values of a mapping.
func (v Field) Entries(yield func(key, value Field) bool) {
	for key, value := range v.Mapping().Value.Entries() {
		if !yield(v.part("a key", key), v.part("an entry", value)) {
			return
		}
	}
}

// Items returns the items of a list that are present, or a lone value as the only item.
func (v Field) Items() (items []Field) {
	// YAML takes a whole list for one text when its dashes are followed by such a space.
	if rest, dashed := strings.CutPrefix(v.Scalar(), "-"); dashed && strings.IndexFunc(rest, textfile.IsOddSpace) == 0 {
		v.LeaveOut("after its dash comes %s", textfile.OddSpace)
		return nil
	}
	nodes := []yamljson.Value{v.Value}
	if v.IsList() {
		nodes = slices.Collect(v.Value.Items())
	}
	for _, node := range nodes {
		if item := v.part("an item", node); item.Filled() {
			items = append(items, item)
		}
	}
	return items
}

// Terms returns the Term of each item.
func (v Field) Terms() (terms []string) {
	for _, item := range v.Items() {
		if term := item.Term(); term != "" {
			terms = append(terms, term)
		}
	}
	return terms
}

// ID returns the name in a value that is either a name, or a mapping with one under the key.
func (v Field) ID(key string) string {
	if !v.IsMapping() {
		return v.Term()
	}
	if v.Filled() && !v.Get(key).Filled() {
		v.LeaveOut("it has no %s", key)
	}
	return v.Get(key).Term()
}
