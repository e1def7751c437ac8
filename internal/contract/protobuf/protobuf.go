// Package protobuf reads gRPC definitions and the Protobuf payloads of messages, and says what a change breaks.
package protobuf

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/ast"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// The limits that docs/reference/rules.md states.
const (
	maxLine    = 64 << 10
	maxNesting = 100
	maxName    = 1024
	maxSteps   = 2_000_000
	maxPaths   = 5000
)

// Format is the definition.Format of gRPC.
type Format struct{}

var _ definition.Format = Format{}

// Operations lists the methods.
func (Format) Operations(ctx context.Context, source definition.Source) ([]definition.Operation, []string, error) {
	m, err := read(ctx, source)
	if err != nil {
		return nil, nil, err
	}
	var operations []definition.Operation
	var cut []string
	list := newLister(ownTypeName, definition.PathsForEach(len(m.methods)))
	for _, each := range m.methods {
		request, isWhole := list.fields(each.request)
		response, isAlsoWhole := list.fields(each.response)
		if !isWhole || !isAlsoWhole {
			cut = append(cut, each.operation())
		}
		operations = append(operations, definition.Operation{
			Name: each.operation(), Aliases: []string{each.parent.local() + "/" + each.name, each.parent.name + "." + each.name, each.name},
			Summary: each.summary(), File: each.file.key, Line: each.line(), Request: request, Response: response,
			Deprecated: each.options.one("deprecated") == "true" || each.parent.options.one("deprecated") == "true",
		})
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
	}
	slices.SortFunc(operations, func(a, b definition.Operation) int { return strings.Compare(a.Name, b.Name) })
	gaps := list.gaps(m)
	if len(cut) > 0 {
		gaps = append(gaps, fmt.Sprintf("only the %d shortest paths are listed for %s", list.most, words.Some(cut)))
	}
	return operations, gaps, nil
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
			declarations = append(declarations, fmt.Sprintf("service %s {\n  %s\n}", rpc.parent.local(), f.written(rpc.node())))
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

// lister flattens messages into paths.
type lister struct {
	typeName   func(*field) string
	most       int
	members    map[*named][]definition.Member[named]
	unresolved []string
}

func newLister(typeName func(*field) string, most int) *lister {
	return &lister{typeName: typeName, most: most, members: map[*named][]definition.Member[named]{}}
}

func (l *lister) fields(top typeUse) ([]schema.Field, bool) {
	return definition.Flatten([]definition.Member[named]{{Type: l.inside(top)}}, l.membersOf, l.most)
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

func (l *lister) membersOf(n *named) []definition.Member[named] {
	if l.members[n] == nil {
		for _, f := range n.fields {
			member := definition.Member[named]{Type: l.inside(f.value)}
			member.Field = schema.Field{Path: f.name, Required: f.isRequired() || f.isDemanded()}
			if name := l.typeName(f); name != "" {
				member.Types = []string{name}
			}
			if f.isRepeated() {
				member.Lists = 1
			}
			l.members[n] = append(l.members[n], member)
		}
	}
	return l.members[n]
}

func (l *lister) gaps(m *model) []string {
	if len(l.unresolved) == 0 {
		return nil
	}
	names := sets.Sorted(l.unresolved)
	return []string{fmt.Sprintf("the fields of %s are unknown, as these imports are not read: %s", words.Some(names), words.Some(m.missing))}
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
