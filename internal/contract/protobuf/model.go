package protobuf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/parser"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
)

// model is a definition with its imports. The compiler's linker needs every import, and real
// definitions import what their repository lacks, so names are resolved here.
type model struct {
	main *file
	// files has the main file first.
	files []*file
	// own holds the main file and, if that declares no type and no service, the files that it gathers.
	own []*file
	// types holds the messages and enums by full name.
	types map[string]*named
	// packages holds each package and those around it.
	packages map[string]bool
	methods  []*method
	// missing holds the imports that were not found.
	missing []string
}

type file struct {
	element
	parsed parser.Result
	// key is its key in the source. Its name is the one that it is imported by, and is empty for the main file.
	key         string
	pkg, syntax string
	imports     []*file
	types       []*named
	services    []*element
	isBuiltIn   bool
}

// element is anything that is declared.
type element struct {
	name     string
	file     *file
	parent   *element
	declared proto.Message
	options  options
}

// named is a message or an enum.
type named struct {
	element
	isEnum, isMapEntry bool
	// fields are sorted by number. An enum's values are in the order written, as the first is the default.
	fields        []*field
	reserved      []span
	reservedNames []string
	extensible    []span
}

// span is a range of numbers, with both ends.
type span struct{ first, last int64 }

// field is a message's field or extension, or an enum's value.
type field struct {
	element
	number          int64
	jsonName, oneof string
	label           descriptorpb.FieldDescriptorProto_Label
	// isOptional is proto3's keyword.
	isOptional, isGroup bool
	value               typeUse
}

// typeUse is a scalar, a type that was found, or a name that was not.
type typeUse struct {
	scalar  string
	target  *named
	written string
}

type method struct {
	element
	request, response                typeUse
	clientStreaming, serverStreaming bool
}

func (m *method) operation() string { return m.parent.name + "/" + m.name }

func (u typeUse) String() string {
	if u.target != nil {
		return u.target.name
	}
	return cmp.Or(u.scalar, strings.TrimPrefix(u.written, "."))
}

func (u typeUse) isUnresolved() bool { return u.scalar == "" && u.target == nil }

func (e *element) node() ast.Node {
	if e.file.isBuiltIn || e.declared == nil {
		return nil
	}
	return e.file.parsed.Node(e.declared)
}

func (e *element) line() int {
	if node := e.node(); node != nil {
		return e.file.parsed.AST().NodeInfo(node).Start().Line
	}
	return 0
}

// lineOf finds a file's package, import or option by its name.
func (f *file) lineOf(name string) int {
	tree := f.parsed.AST()
	for _, declaration := range tree.Decls {
		found := false
		switch node := declaration.(type) {
		case *ast.PackageNode:
			found = name == "package"
		case *ast.ImportNode:
			found = name == node.Name.AsString()
		case *ast.OptionNode:
			found = strings.HasPrefix(name+".", node.Name.Parts[0].Value()+".")
		}
		if found {
			return tree.NodeInfo(declaration).Start().Line
		}
	}
	return 1
}

func (e *element) errorf(format string, values ...any) error {
	return fmt.Errorf("%s: %s", position(e.file.key, e.line()), fmt.Sprintf(format, values...))
}

// local is a type's or a service's name without its package.
func (e *element) local() string { return strings.TrimPrefix(e.name, e.file.pkg+".") }

// feature returns a setting of editions, which an element inherits, or what its file's syntax implies.
func (e *element) feature(name, inProto2, inProto3, inEditions string) string {
	for at := e; at != nil; at = at.parent {
		if value := at.options.one("features." + name); value != "" {
			return value
		}
	}
	switch e.file.syntax {
	case "proto2":
		return inProto2
	case "proto3":
		return inProto3
	}
	return inEditions
}

func (n *named) kind() string {
	if n.isEnum {
		return "enum"
	}
	return "message"
}

func (n *named) isClosed() bool { return n.feature("enum_type", "CLOSED", "OPEN", "OPEN") == "CLOSED" }

func (f *field) isRepeated() bool { return f.label == descriptorpb.FieldDescriptorProto_LABEL_REPEATED }

func (f *field) isMap() bool { return f.value.target != nil && f.value.target.isMapEntry }

func (f *field) isMessage() bool { return f.value.target != nil && !f.value.target.isEnum }

func (f *field) presence() string {
	return f.feature("field_presence", "EXPLICIT", "IMPLICIT", "EXPLICIT")
}

func (f *field) isRequired() bool {
	return f.label == descriptorpb.FieldDescriptorProto_LABEL_REQUIRED || f.presence() == "LEGACY_REQUIRED"
}

// isRequiredByOption reports whether one of the common options makes a server refuse a request without the field.
func (f *field) isRequiredByOption() bool {
	return slices.Contains(f.options["(google.api.field_behavior)"], "REQUIRED") ||
		f.options.one("(buf.validate.field).required") == "true" ||
		f.options.one("(validate.rules).message.required") == "true"
}

func (f *field) hasPresence() bool {
	return f.isOptional || f.oneof != "" || f.isMessage() || f.presence() != "IMPLICIT"
}

func (f *field) isDelimited() bool {
	return f.isGroup || f.isMessage() && !f.isMap() && f.feature("message_encoding", "", "", "") == "DELIMITED"
}

func (f *field) cardinality() string {
	switch {
	case f.isMap():
		return "a map"
	case f.isRepeated():
		return "repeated"
	}
	return "singular"
}

// defaultValue is what a reader takes for an absent field, and is empty for a zero.
func (f *field) defaultValue() string {
	value := f.options.one("default")
	if enum := f.value.target; enum != nil && enum.isEnum && !f.isRepeated() {
		at := slices.IndexFunc(enum.fields, func(each *field) bool { return value == "" || each.name == value })
		if at >= 0 {
			value = strconv.FormatInt(enum.fields[at].number, 10)
		}
	}
	switch value {
	case "0", "false", `""`:
		return ""
	case "true":
		return "1"
	}
	return value
}

// merged sorts ranges, and joins those that touch.
func merged(spans []span) (joined []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	for _, each := range spans {
		if last := len(joined) - 1; last >= 0 && each.first <= joined[last].last+1 {
			joined[last].last = max(joined[last].last, each.last)
		} else {
			joined = append(joined, each)
		}
	}
	return joined
}

// covers reports whether one of the merged ranges holds all of another.
func covers(spans []span, inner span) bool {
	byEnd := func(s span, first int64) int { return cmp.Compare(s.last, first) }
	at, _ := slices.BinarySearchFunc(spans, inner.first, byEnd)
	return at < len(spans) && spans[at].first <= inner.first && inner.last <= spans[at].last
}

func (s span) String() string {
	if s.first == s.last {
		return strconv.FormatInt(s.first, 10)
	}
	return fmt.Sprintf("%d to %d", s.first, s.last)
}
