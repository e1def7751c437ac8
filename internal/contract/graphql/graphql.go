// Package graphql reads GraphQL schemas, and says what a change breaks.
package graphql

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// The limits that docs/reference/rules.md states. The parser bounds the nesting.
const (
	maxTokens = 2_000_000
	maxName   = 1024
)

// Format is the definition.Format of GraphQL's schema language.
type Format struct{}

var _ definition.Format = Format{}

type member = definition.Member[ast.Definition]

// Operations lists the fields of the root types, as "Query.order" whatever the type is called.
func (Format) Operations(ctx context.Context, source definition.Source) ([]definition.Operation, []string, error) {
	m, err := read(ctx, source)
	if err != nil {
		return nil, nil, err
	}
	count := 0
	for _, root := range m.roots {
		count += len(root.Fields)
	}
	var operations []definition.Operation
	var cut, gaps []string
	list, most := lister{model: m, members: map[*ast.Definition][]member{}}, definition.PathsForEach(count)
	for _, kind := range sortedKeys(m.roots) {
		for _, f := range m.roots[kind].Fields {
			summary, _, _ := strings.Cut(strings.TrimSpace(f.Description), "\n")
			operation := definition.Operation{
				Name: kind + "." + f.Name, Aliases: []string{f.Name}, Summary: summary,
				Deprecated: f.Directives.ForName("deprecated") != nil, File: f.Position.Src.Name, Line: f.Position.Line,
			}
			var arguments []member
			for _, each := range f.Arguments {
				arguments = append(arguments, list.member(each.Name, each.Type, each.DefaultValue))
			}
			var isWhole, isAlsoWhole bool
			operation.Request, isWhole = definition.Flatten(arguments, list.membersOf, most)
			operation.Response, isAlsoWhole = definition.Flatten([]member{list.member("", f.Type, nil)}, list.membersOf, most)
			if operations = append(operations, operation); !isWhole || !isAlsoWhole {
				cut = append(cut, operation.Name)
			}
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
		}
	}
	slices.SortFunc(operations, func(a, b definition.Operation) int { return strings.Compare(a.Name, b.Name) })
	if len(list.undeclared) > 0 {
		gaps = append(gaps, "these types are not declared, so any fields of theirs are unknown: "+
			words.Some(sets.Sorted(list.undeclared)))
	}
	if len(cut) > 0 {
		gaps = append(gaps, fmt.Sprintf("only the %d shortest paths are listed for %s", most, words.Some(sets.Sorted(cut))))
	}
	return operations, gaps, nil
}

type lister struct {
	*model
	members    map[*ast.Definition][]member
	undeclared []string
}

func (l *lister) member(name string, t *ast.Type, byDefault *ast.Value) member {
	found := member{Type: l.types[t.Name()]}
	found.Field = schema.Field{Path: name, Types: []string{strings.ReplaceAll(t.String(), "!", "")}, Required: t.NonNull && byDefault == nil}
	for ; t.Elem != nil; t = t.Elem {
		found.Lists++
	}
	if found.Type == nil && !slices.Contains(builtInScalars, t.Name()) {
		l.undeclared = append(l.undeclared, t.Name())
	}
	return found
}

// membersOf gives a union or an interface the fields of its possible types too. Of a name that they share, the first counts.
func (l *lister) membersOf(t *ast.Definition) []member {
	if members, isKnown := l.members[t]; isKnown {
		return members
	}
	var members []member
	isListed := map[string]bool{}
	for _, name := range slices.Concat([]string{t.Name}, sets.Sorted(t.Types), l.implementers[t.Name]) {
		if l.types[name] == nil {
			l.undeclared = append(l.undeclared, name)
			continue
		}
		for _, f := range l.types[name].Fields {
			if !isListed[f.Name] {
				found := l.member(f.Name, f.Type, f.DefaultValue)
				found.Required = found.Required && name == t.Name
				isListed[f.Name], members = true, append(members, found)
			}
		}
	}
	l.members[t] = members
	return members
}

// Excerpt gives the root type with one field, and the types that it leads to, nearest first.
func (Format) Excerpt(ctx context.Context, source definition.Source, operation string) (string, error) {
	m, err := read(ctx, source)
	if err != nil {
		return "", err
	}
	kind, name, _ := strings.Cut(operation, ".")
	if m.roots[kind] == nil || m.roots[kind].Fields.ForName(name) == nil {
		return "", fmt.Errorf("the definition has no operation %.200q", operation)
	}
	root := *m.roots[kind]
	root.Fields, root.Interfaces = ast.FieldList{root.Fields.ForName(name)}, nil
	document := ast.SchemaDocument{Definitions: ast.DefinitionList{&root}}
	if root.Name != kind {
		roots := ast.OperationTypeDefinitionList{{Operation: ast.Operation(strings.ToLower(kind)), Type: root.Name}}
		document.Schema = ast.SchemaDefinitionList{{OperationTypes: roots}}
	}
	isShown := map[string]bool{root.Name: true}
	var interfaces []string
	show := func(name string) *ast.Definition {
		t := m.types[name]
		if t == nil || isShown[name] {
			return nil
		}
		isShown[name], document.Definitions = true, append(document.Definitions, t)
		return t
	}
	for queue := typesOf(root.Fields[0]); len(queue) > 0; queue = queue[1:] {
		if t := show(queue[0]); t != nil {
			queue, interfaces = append(queue, m.below(t)...), append(interfaces, t.Interfaces...)
		}
	}
	// An interface that is only implemented does not lead to its other types.
	for _, name := range interfaces {
		show(name)
	}
	var text strings.Builder
	formatter.NewFormatter(&text, formatter.WithIndent("  ")).FormatSchemaDocument(&document)
	return text.String(), nil
}
