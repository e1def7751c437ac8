// Package protobuf reads gRPC definitions and the Protobuf payloads of messages, and says what a change breaks.
package protobuf

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// The limits that docs/reference/rules.md states.
const (
	maxLine    = 64 << 10
	maxNesting = 100
	maxName    = 1024
	maxSteps   = 2_000_000
)

// Format is the definition.Format of gRPC.
type Format struct{}

// Operations lists the methods.
func (Format) Operations(ctx context.Context, source definition.Source) ([]definition.Operation, []string, error) {
	m, err := read(ctx, source)
	if err != nil {
		return nil, nil, err
	}
	var signatures []definition.Signature[named]
	list := lister{typeName: ownTypeName}
	for _, rpc := range m.methods {
		service := rpc.parent
		operation := definition.Operation{
			Name: rpc.operation(), Summary: rpc.summary(), File: rpc.file.key, Line: rpc.line(),
			Aliases:    []string{service.local() + "/" + rpc.name, service.name + "." + rpc.name, rpc.name},
			Deprecated: rpc.options.one("deprecated") == "true" || service.options.one("deprecated") == "true",
		}
		signatures = append(signatures, definition.Signature[named]{
			Operation: operation, Takes: list.whole(rpc.request), Returns: list.whole(rpc.response),
		})
	}
	operations, gaps, err := definition.List(ctx, signatures, list.membersOf)
	return operations, append(list.gaps(m), gaps...), err
}

// summary is the first line of the comment above.
func (e *element) summary() string {
	comments := e.file.parsed.AST().NodeInfo(e.node()).LeadingComments()
	for i := range comments.Len() {
		for line := range strings.Lines(comments.Index(i).RawText()) {
			if line = strings.Trim(line, "/* \t\r\n"); line != "" {
				return line
			}
		}
	}
	return ""
}

// Excerpt gives the declarations as they were written, under a comment that names each one's file.
func (Format) Excerpt(ctx context.Context, source definition.Source, operation string) (string, error) {
	m, err := read(ctx, source)
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(m.methods, func(each *method) bool { return each.operation() == operation })
	if at < 0 {
		return "", fmt.Errorf("the definition has no method %.200q", operation)
	}
	rpc := m.methods[at]
	needed := typesFor(rpc)
	var parts []string
	for _, f := range m.files {
		var declarations []string
		if f == rpc.file {
			declarations = []string{fmt.Sprintf("service %s {\n  %s\n}", rpc.parent.local(), f.written(rpc.node()))}
		}
		for _, n := range f.types {
			if needed[&n.element] {
				declarations = append(declarations, f.written(n.node()))
			}
		}
		if len(declarations) > 0 {
			parts = append(append(parts, f.header()), declarations...)
		}
	}
	return strings.Join(parts, "\n\n") + "\n", nil
}

// typesFor returns the outermost declarations that a method needs. What is nested in one is
// shown with it, so its needs count too.
func typesFor(rpc *method) map[*element]bool {
	needed, nested := map[*element]bool{}, map[*element][]*named{}
	outermost := func(n *named) *element {
		top := &n.element
		for top.parent != &n.file.element {
			top = top.parent
		}
		return top
	}
	for queue := []*named{rpc.request.target, rpc.response.target}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if n == nil || n.file.isBuiltIn || needed[outermost(n)] {
			continue
		}
		if needed[outermost(n)] = true; nested[outermost(n)] == nil {
			for _, each := range n.file.types {
				nested[outermost(each)] = append(nested[outermost(each)], each)
			}
		}
		for _, each := range nested[outermost(n)] {
			for _, f := range each.fields {
				queue = append(queue, f.value.target)
			}
		}
	}
	return needed
}

func (f *file) written(node ast.Node) string {
	info := f.parsed.AST().NodeInfo(node)
	var lines []string
	for i := range info.LeadingComments().Len() {
		lines = append(lines, strings.TrimSpace(info.LeadingComments().Index(i).RawText()))
	}
	indent := info.LeadingWhitespace()
	return strings.Join(append(lines, info.RawText()), "\n"+indent[strings.LastIndexByte(indent, '\n')+1:])
}

func (f *file) header() string {
	lines := []string{fmt.Sprintf("syntax = %q;", f.syntax)}
	if edition, found := strings.CutPrefix(f.syntax, "edition "); found {
		lines[0] = fmt.Sprintf("edition = %q;", edition)
	}
	if f.name != "" {
		lines = slices.Insert(lines, 0, fmt.Sprintf("// From %q:", f.name))
	}
	for _, declaration := range f.parsed.AST().Decls {
		switch declaration.(type) {
		case *ast.PackageNode, *ast.ImportNode, *ast.OptionNode:
			lines = append(lines, f.parsed.AST().NodeInfo(declaration).RawText())
		}
	}
	return strings.Join(lines, "\n")
}

type member = definition.Member[named]

// lister gives the members of messages to definition.Flatten, and remembers the types that it could not find.
type lister struct {
	typeName   func(*field) string
	unresolved []string
}

// whole returns the one member that stands for a request, a response or a payload.
func (l *lister) whole(use typeUse) []member {
	return []member{{Type: l.inside(use)}}
}

// inside returns a type if its fields are listed.
func (l *lister) inside(use typeUse) *named {
	if use.isUnresolved() {
		l.unresolved = append(l.unresolved, use.String())
	}
	if n := use.target; n != nil && !n.isEnum && !n.isMapEntry && !n.file.isBuiltIn {
		return n
	}
	return nil
}

func (l *lister) membersOf(n *named) (members []member) {
	for _, f := range n.fields {
		found := member{Type: l.inside(f.value)}
		found.Path, found.Required = f.name, f.isRequired() || f.isRequiredByOption()
		if name := l.typeName(f); name != "" {
			found.Types = []string{name}
		}
		if f.isRepeated() {
			found.Lists = 1
		}
		members = append(members, found)
	}
	return members
}

func (l *lister) gaps(m *model) []string {
	if len(l.unresolved) == 0 {
		return nil
	}
	names, imports := words.Some(sets.Sorted(l.unresolved)), words.Some(m.missing)
	return []string{fmt.Sprintf("the fields of %s are unknown, as these imports are not read: %s", names, imports)}
}

func ownTypeName(f *field) string {
	switch {
	case f.isMap():
		return fmt.Sprintf("map<%s, %s>", f.value.target.fields[0].value, f.value.target.fields[1].value)
	case f.isRepeated():
		return "repeated " + f.value.String()
	}
	return f.value.String()
}
