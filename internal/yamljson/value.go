// Package yamljson parses YAML and JSON, and gives every reader one Value for both that knows its line.
//
// YAML is cut into documents before it is parsed, so that one bad document costs only itself. Limits
// hold for size, nesting and alias expansion. JSON from ReadJSON is parsed only where it is entered,
// so that a huge list never stands in memory as a tree.
package yamljson

import (
	"iter"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
)

// Value is a part of a YAML or JSON document. The zero Value is an absent one, and every method takes it.
type Value struct {
	// Node is set for a value in a parsed tree.
	Node *yaml.Node
	// In is nil when the reader keeps track of the file itself.
	In *Source

	// raw is set for JSON that is not parsed yet. Offsets keep a Value within the four words
	// that the compiler holds in registers, which a large catalog notices.
	raw rawJSON
}

type rawJSON struct {
	start, end, line uint32
}

// Source is the text that values come from.
type Source struct {
	// Root is the top of a parsed tree, against which a $ref is resolved.
	Root *yaml.Node
	// Path is the file that relative references start from. Without one, none is followed.
	Path string
	// Origin has a line only when the lines of the values are not the file's.
	Origin graph.Origin

	json []byte
}

// Of returns the value of a node, which may be nil. Its tree has no aliases and no merge keys.
func Of(node *yaml.Node) Value {
	return Value{Node: node}
}

// Top returns the value of the Root.
func (s *Source) Top() Value {
	return Value{Node: s.Root, In: s}
}

// Raw returns the text of a value from ReadJSON, and nil for any other.
func (v Value) Raw() []byte {
	if v.raw.end == 0 {
		return nil
	}
	return v.In.json[v.raw.start:v.raw.end]
}

// Line returns the line on which the value begins, or zero.
func (v Value) Line() int {
	if v.Node != nil {
		return v.Node.Line
	}
	return int(v.raw.line)
}

// Origin returns the file and line of the value.
func (v Value) Origin() (origin graph.Origin) {
	if v.In != nil {
		origin = v.In.Origin
	}
	if origin.Line == 0 {
		origin.Line = v.Line()
	}
	return origin
}

// Shape says what a value is, in the words of a message.
type Shape string

// The shapes.
const (
	Absent  Shape = "absent"
	Null    Shape = "null"
	Single  Shape = "a single value"
	List    Shape = "a list"
	Mapping Shape = "a mapping"
)

// Shape returns what the value is.
func (v Value) Shape() Shape {
	switch {
	case !v.Exists():
		return Absent
	case v.IsMapping():
		return Mapping
	case v.IsList():
		return List
	case v.IsNull():
		return Null
	default:
		return Single
	}
}

// Exists reports whether the value is written at all, if only as null.
func (v Value) Exists() bool {
	return v.Node != nil || v.raw.end > 0
}

// Present reports whether there is a value other than null.
func (v Value) Present() bool {
	return v.Exists() && !v.IsNull()
}

// IsNull is true of null, "~" and a key without a value.
func (v Value) IsNull() bool {
	return v.is(yaml.ScalarNode, 'n') && (v.Node == nil || v.Node.Tag == "!!null")
}

// IsScalar is true of a string, a number, a boolean and null.
func (v Value) IsScalar() bool {
	return v.Exists() && !v.IsMapping() && !v.IsList()
}

// IsMapping is true of {} too.
func (v Value) IsMapping() bool {
	return v.is(yaml.MappingNode, '{')
}

// IsList is true of [] too.
func (v Value) IsList() bool {
	return v.is(yaml.SequenceNode, '[')
}

func (v Value) is(kind yaml.Kind, opening byte) bool {
	return v.Node != nil && v.Node.Kind == kind || v.raw.end > 0 && v.In.json[v.raw.start] == opening
}

// IsEmpty is true of an absent value, null, "", [] and {}.
func (v Value) IsEmpty() bool {
	switch {
	case v.Node != nil:
		return len(v.Node.Content) == 0 && (v.Node.Value == "" || v.IsNull())
	case v.IsMapping() || v.IsList():
		return !v.enter().more()
	default:
		return v.Scalar() == ""
	}
}

// Len counts the entries of a mapping or the items of a list.
func (v Value) Len() (count int) {
	if v.Node != nil {
		count = len(v.Node.Content)
	} else {
		for range v.parts {
			count++
		}
	}
	if v.IsMapping() {
		return count / 2
	}
	return count
}

// Scalar returns a single value as written, and "" for anything else.
func (v Value) Scalar() string {
	if v.IsNull() {
		return ""
	}
	return v.Written()
}

// Written is Scalar, but keeps the spelling of null. It suits keys, as "null" may be one.
func (v Value) Written() string {
	switch {
	case v.Node != nil:
		return v.Node.Value
	case !v.IsScalar():
		return ""
	case v.Raw()[0] == '"':
		return unquote(v.Raw())
	default:
		return string(v.Raw())
	}
}

// Text returns a string or a number without surrounding space, and "" for anything else.
func (v Value) Text() string {
	if v.Node != nil && v.Node.Tag == "!!bool" || string(v.Raw()) == "true" || string(v.Raw()) == "false" {
		return ""
	}
	return strings.TrimSpace(v.Scalar())
}

// parts yields the items of a list, or the keys and values of a mapping in turn.
func (v Value) parts(yield func(Value) bool) {
	if v.Node != nil {
		for _, node := range v.Node.Content {
			if !yield(Value{Node: node, In: v.In}) {
				return
			}
		}
	} else if v.IsMapping() || v.IsList() {
		for inside := v.enter(); inside.more(); {
			if !yield(inside.next()) {
				return
			}
		}
	}
}

// Items yields the items of a list, and nothing for another value.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.IsList() {
			v.parts(yield)
		}
	}
}

// Entries yields the keys and values of a mapping, and nothing for another value.
func (v Value) Entries() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		if !v.IsMapping() {
			return
		}
		if v.Node == nil {
			for inside := v.enter(); inside.more(); {
				if key := inside.next(); !yield(key, inside.next()) {
					return
				}
			}
			return
		}
		for i, pairs := 0, v.Node.Content; i+1 < len(pairs); i += 2 {
			if !yield(Value{Node: pairs[i], In: v.In}, Value{Node: pairs[i+1], In: v.In}) {
				return
			}
		}
	}
}

// Members is Entries with the keys as text.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for key, value := range v.Entries() {
			if !yield(key.Written(), value) {
				return
			}
		}
	}
}

// Get returns the value of a key, or an absent one in the same Source.
func (v Value) Get(key string) Value {
	if v.raw.end > 0 {
		return v.find(func(name string) bool { return name == key })
	}
	// A catalog is read almost wholly through here, so a tree is searched without an iterator.
	for i := 0; v.IsMapping() && i+1 < len(v.Node.Content); i += 2 {
		if v.Node.Content[i].Value == key {
			return Value{Node: v.Node.Content[i+1], In: v.In}
		}
	}
	return Value{In: v.In}
}

// ScalarAt returns the Scalar of a key's value.
func (v Value) ScalarAt(key string) string {
	return v.Get(key).Scalar()
}

// Member follows keys, whatever their case, down through mappings.
func (v Value) Member(keys ...string) Value {
	for _, key := range keys {
		v = v.find(func(name string) bool { return strings.EqualFold(name, key) })
	}
	return v
}

func (v Value) find(matches func(key string) bool) Value {
	for name, member := range v.Members() {
		if matches(name) {
			return member
		}
	}
	return Value{In: v.In}
}

// Fields returns the members of a mapping by their names in lower case and
// without underscores, so that callCount and call_count are both "callcount".
// Of two members with one name it keeps the first.
func (v Value) Fields() map[string]Value {
	fields := map[string]Value{}
	for name, member := range v.Members() {
		name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
		if _, repeated := fields[name]; !repeated {
			fields[name] = member
		}
	}
	return fields
}

// Ref returns the $ref that the value is, or "".
func (v Value) Ref() string {
	return v.ScalarAt("$ref")
}
