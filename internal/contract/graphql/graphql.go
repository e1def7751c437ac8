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

type member = definition.Member[ast.Definition]

// Operations lists the fields of the root types, as "Query.order" whatever the type is called.
func (Format) Operations(ctx context.Context, source definition.Source) ([]definition.Operation, []string, error) {
	m, err := read(ctx, source)
	if err != nil {
		return nil, nil, err
	}
	var signatures []definition.Signature[ast.Definition]
	list := lister{model: m}
	for kind, root := range m.roots {
		for _, f := range root.Fields {
			summary, _, _ := strings.Cut(strings.TrimSpace(f.Description), "\n")
			signature := definition.Signature[ast.Definition]{Returns: []member{list.member("", f.Type, nil)}}
			signature.Operation = definition.Operation{
				Name: kind + "." + f.Name, Aliases: []string{f.Name}, Summary: summary,
				Deprecated: f.Directives.ForName("deprecated") != nil, File: f.Position.Src.Name, Line: f.Position.Line,
			}
			for _, each := range f.Arguments {
				signature.Takes = append(signature.Takes, list.member(each.Name, each.Type, each.DefaultValue))
			}
			signatures = append(signatures, signature)
		}
	}
	operations, gaps, err := definition.List(ctx, signatures, list.membersOf)
	if err == nil && len(list.undeclared) > 0 {
		names := words.Some(sets.Sorted(list.undeclared))
		gaps = slices.Insert(gaps, 0, "these types are not declared, so any fields of theirs are unknown: "+names)
	}
	return operations, gaps, err
}

type lister struct {
	*model
	undeclared []string
}

func (l *lister) member(name string, t *ast.Type, byDefault *ast.Value) member {
	found := member{Type: l.types[t.Name()]}
	found.Path, found.Required = name, t.NonNull && byDefault == nil
	found.Types = []string{strings.ReplaceAll(t.String(), "!", "")}
	for ; t.Elem != nil; t = t.Elem {
		found.Lists++
	}
	if found.Type == nil && !slices.Contains(builtInScalars, t.Name()) {
		l.undeclared = append(l.undeclared, t.Name())
	}
	return found
}

// membersOf gives a union or an interface the fields of its possible types too. Of two with one name, the first counts.
func (l *lister) membersOf(t *ast.Definition) (members []member) {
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
