package graphql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// model is a schema with its extensions merged in. The library's validator is not used, as it
// refuses the directives and types that a gateway or a server declares for a subgraph.
type model struct {
	types      map[string]*ast.Definition
	directives map[string]*ast.DirectiveDefinition
	// roots holds the root types by the names in rootNames.
	roots map[string]*ast.Definition
	// applied holds the directives on the schema itself.
	applied ast.DirectiveList
	// implementers holds the sorted types that implement each interface.
	implementers map[string][]string
	// missing holds the imports that were not found.
	missing []string
}

var (
	rootNames = map[ast.Operation]string{
		ast.Query: "Query", ast.Mutation: "Mutation", ast.Subscription: "Subscription",
	}
	builtInScalars = []string{"Int", "Float", "String", "Boolean", "ID"}
	importLine     = lazy.Regexp(`(?m)^[ \t]*#[ \t]*import\b[^"'\n]*["']([^"'\n]+\.(?:graphqls?|gql))["']`)
)

// References lists the files that "# import" comments name. Each is taken in whole.
func (Format) References(file, text string) (references []definition.Reference) {
	if !strings.Contains(text, "import") {
		return nil
	}
	for _, match := range importLine().FindAllStringSubmatch(text, -1) {
		reference := definition.Reference{Name: match[1]}
		if path.IsAbs(reference.Name) {
			reference.Paths = []string{reference.Name}
		} else if !strings.Contains(reference.Name, "://") {
			reference.Paths = []string{path.Join(path.Dir(file), reference.Name)}
		}
		references = append(references, reference)
	}
	return references
}

func errorAt(at *ast.Position, format string, values ...any) error {
	return fmt.Errorf("%s:%d: %.300s", at.Src.Name, at.Line, fmt.Sprintf(format, values...))
}

// quotedString is how the parser quotes a token that may be a description.
var quotedString = lazy.Regexp(`(?s)(String) ".*`)

func parse(ctx context.Context, source definition.Source) (document *ast.SchemaDocument, missing []string, err error) {
	document = &ast.SchemaDocument{}
	size, isSeen := 0, map[string]bool{source.Main: true}
	for queue := []string{source.Main}; len(queue) > 0; queue = queue[1:] {
		file, text := queue[0], source.Files[queue[0]]
		if size += len(text); size > definition.MaxBytes || len(isSeen) > definition.MaxFiles {
			return nil, nil, fmt.Errorf("%s: it has more than %d MiB or %d files",
				source.Main, definition.MaxBytes>>20, definition.MaxFiles)
		}
		part, err := parser.ParseSchemaWithLimit(&ast.Source{Name: file, Input: text}, maxTokens)
		if fault, ok := errors.AsType[*gqlerror.Error](err); ok && len(fault.Locations) > 0 {
			message := quotedString().ReplaceAllString(fault.Message, "$1")
			return nil, nil, fmt.Errorf("%s:%d: %.300s", file, fault.Locations[0].Line, message)
		} else if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", file, err)
		}
		document.Merge(part)
		for _, reference := range (Format{}).References(file, text) {
			key := strings.Join(reference.Paths, "")
			if _, found := source.Files[key]; !found || key == "" {
				missing = append(missing, reference.Name)
			} else if !isSeen[key] {
				isSeen[key], queue = true, append(queue, key)
			}
		}
	}
	return document, sets.Sorted(missing), nil
}

func read(ctx context.Context, source definition.Source) (*model, error) {
	document, missing, err := parse(ctx, source)
	if err != nil {
		return nil, err
	}
	m := &model{
		types: map[string]*ast.Definition{}, directives: map[string]*ast.DirectiveDefinition{},
		roots: map[string]*ast.Definition{}, implementers: map[string][]string{}, missing: missing,
	}
	if err := m.declare(document); err != nil {
		return nil, err
	}
	if len(m.types)+len(m.directives) == 0 {
		return nil, fmt.Errorf("%s:1: it declares no type", source.Main)
	}
	for _, name := range slices.Sorted(maps.Keys(m.types)) {
		if err := checkMembers(m.types[name]); err != nil {
			return nil, err
		}
		for _, implemented := range m.types[name].Interfaces {
			m.implementers[implemented] = append(m.implementers[implemented], name)
		}
	}
	return m, m.findRoots(document)
}

func (m *model) declare(document *ast.SchemaDocument) error {
	for _, each := range document.Definitions {
		if m.types[each.Name] != nil {
			return errorAt(each.Position, "the type %s is declared twice", each.Name)
		}
		if !slices.Contains(builtInScalars, each.Name) {
			m.types[each.Name] = each
		}
	}
	for _, each := range document.Extensions {
		switch base := m.types[each.Name]; {
		case base == nil:
			m.types[each.Name] = each // A subgraph extends what another declares.
		case base.Kind != each.Kind:
			return errorAt(each.Position, "%s is %s, and is extended as %s", each.Name, kindOf(base), kindOf(each))
		default:
			base.Directives = append(base.Directives, each.Directives...)
			base.Interfaces = append(base.Interfaces, each.Interfaces...)
			base.Fields, base.Types = append(base.Fields, each.Fields...), append(base.Types, each.Types...)
			base.EnumValues = append(base.EnumValues, each.EnumValues...)
		}
	}
	for _, each := range document.Directives {
		if m.directives[each.Name] != nil {
			return errorAt(each.Position, "the directive @%s is declared twice", each.Name)
		}
		// Some tools print the built-in directives, and others do not.
		if !slices.Contains([]string{"skip", "include", "deprecated", "specifiedBy", "oneOf"}, each.Name) {
			m.directives[each.Name] = each
		}
	}
	return nil
}

func kindOf(t *ast.Definition) string {
	return map[ast.DefinitionKind]string{
		ast.Scalar: "a scalar", ast.Object: "an object", ast.Interface: "an interface", ast.Union: "a union",
		ast.Enum: "an enum", ast.InputObject: "an input",
	}[t.Kind]
}

// checkMembers refuses a name that is there twice, as one of the two would hide the other.
func checkMembers(t *ast.Definition) (err error) {
	isSeen := map[[2]string]bool{}
	check := func(field, name string, at *ast.Position) {
		if err == nil && isSeen[[2]string{field, name}] {
			err = errorAt(at, "%s has %s twice", t.Name, name)
		} else if err == nil && len(name) > maxName {
			err = errorAt(at, "a name is longer than %d bytes", maxName)
		}
		isSeen[[2]string{field, name}] = true
	}
	check(" ", t.Name, t.Position)
	for _, f := range t.Fields {
		check("", f.Name, f.Position)
		for _, argument := range f.Arguments {
			check(f.Name, argument.Name, argument.Position)
		}
	}
	for _, value := range t.EnumValues {
		check("", value.Name, value.Position)
	}
	return err
}

func (m *model) findRoots(document *ast.SchemaDocument) error {
	for _, name := range rootNames {
		if t := m.types[name]; t != nil && t.Kind == ast.Object && len(document.Schema) == 0 {
			m.roots[name] = t
		}
	}
	for _, each := range slices.Concat(document.Schema, document.SchemaExtension) {
		m.applied = append(m.applied, each.Directives...)
		for _, root := range each.OperationTypes {
			if t := m.types[root.Type]; t == nil || t.Kind != ast.Object {
				return errorAt(root.Position, "the root type %s is not declared as an object", root.Type)
			}
			m.roots[rootNames[root.Operation]] = m.types[root.Type]
		}
	}
	return nil
}

// below returns the names of the types that a client can get to from a type in one step.
func (m *model) below(t *ast.Definition) []string {
	names := slices.Concat(t.Types, m.implementers[t.Name])
	for _, f := range t.Fields {
		names = append(names, typesOf(f)...)
	}
	return names
}

func typesOf(f *ast.FieldDefinition) []string {
	names := []string{f.Type.Name()}
	for _, argument := range f.Arguments {
		names = append(names, argument.Type.Name())
	}
	return names
}
