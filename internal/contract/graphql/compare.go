package graphql

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

type comparison struct {
	before, after *reach
	report        definition.Report
}

// subject is the part of a schema that the next findings are about.
type subject struct {
	*comparison
	// path is like "Order.items(first:)". holder is its type, and field its field.
	path, holder, field string
	at                  *ast.Position
	isOld, isNew        bool
}

func (s subject) note(effect schema.Effect, rule, format string, values ...any) {
	message := cmp.Or(s.path, "the schema") + " " + fmt.Sprintf(format, values...)
	s.report.Add(effect, schema.Finding{Rule: rule, Path: s.path, Message: message}, func(f *definition.Finding) {
		if s.at != nil {
			f.File, f.Line, f.Old = s.at.Src.Name, s.at.Line, s.isOld
		}
	}, s.reachedBy)
}

// reachedBy returns the operations that lead to the subject: the old schema's or, for an addition, else the new one's.
func (s subject) reachedBy() (operations []string, steps int) {
	if operations, steps = s.before.operations(s.holder, s.field); s.isNew && len(operations) == 0 {
		return s.after.operations(s.holder, s.field)
	}
	return operations, steps
}

func (s subject) kept(at *ast.Position) subject {
	s.at = at
	return s
}

func (s subject) gone(at *ast.Position) subject {
	s.at, s.isOld = at, true
	return s
}

func (s subject) added(at *ast.Position) subject {
	s.at, s.isNew = at, true
	return s
}

// match calls a function for each name of two lists, with nil for the side that lacks it.
func match[T any](before, after []*T, nameOf func(*T) string, compare func(name string, was, is *T)) {
	pairs := map[string][2]*T{}
	for side, list := range [][]*T{before, after} {
		for _, each := range list {
			pair := pairs[nameOf(each)]
			pair[side] = each
			pairs[nameOf(each)] = pair
		}
	}
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		compare(name, pairs[name][0], pairs[name][1])
	}
}

// without returns the sorted names that only the first list has.
func without(names, others []string) []string {
	return sets.Without(sets.Sorted(names), others)
}

// Compare says what a change breaks for the queries that the old schema allows.
func (Format) Compare(ctx context.Context, before, after definition.Source, options definition.Options,
) (definition.Result, error) {
	readSide := func(source definition.Source) (*model, error) { return read(ctx, source) }
	was, is, err := schema.ReadBoth("the %s side", readSide, before, after)
	if err != nil {
		return definition.Result{}, err
	}
	c := &comparison{before: reachOf(was), after: reachOf(is), report: definition.Report{Options: options}}
	c.compareSchemas()
	for _, name := range sets.Keys(was.types, is.types) {
		c.compareType(name, was.types[name], is.types[name])
		if err := ctx.Err(); err != nil {
			return definition.Result{}, err
		}
	}
	for _, name := range sets.Keys(was.directives, is.directives) {
		subject{comparison: c, path: "@" + name}.compareDeclarations(was.directives[name], is.directives[name])
	}
	return c.report.Result(), nil
}

func (c *comparison) compareSchemas() {
	whole := subject{comparison: c}
	whole.compareApplied(c.before.applied, c.after.applied)
	lost, gained := without(c.before.missing, c.after.missing), without(c.after.missing, c.before.missing)
	for _, name := range slices.Concat(lost, gained) {
		whole.note(schema.Doubtful, "unresolved-ref", "imports %.200q, which is not read, on one side only", name)
	}
	for _, kind := range slices.Sorted(maps.Keys(c.before.roots)) {
		was, is := c.before.roots[kind], c.after.roots[kind]
		switch s := (subject{comparison: c, path: was.Name, holder: was.Name}); {
		case is == nil:
			s.gone(was.Position).note(schema.Breaks, "root-changed",
				"is no longer the root of %s operations", strings.ToLower(kind))
		case is.Name != was.Name:
			s.kept(is.Position).note(schema.Breaks, "root-changed",
				"is replaced by %s as a root type, so fragments on it fail", is.Name)
			s.compareFields(was, is)
		}
	}
}

func (c *comparison) compareType(name string, was, is *ast.Definition) {
	s := subject{comparison: c, path: name, holder: name}
	switch {
	case is == nil:
		s.gone(was.Position).note(schema.Breaks, "type-removed", "is removed")
	case was == nil && len(c.before.usedBy[name]) > 0 && is.Kind != ast.Scalar:
		s.kept(is.Position).note(schema.Doubtful, "unresolved-ref", "was not declared before, so it cannot be compared")
	case was == nil:
		s.added(is.Position).note(schema.Harmless, "type-added", "is new")
	case was.Kind != is.Kind:
		s.kept(is.Position).note(schema.Breaks, "kind-changed", "changed from %s to %s", kindOf(was), kindOf(is))
	default:
		s = s.kept(is.Position)
		s.compareNotes(was.Description, is.Description, was.Directives, is.Directives)
		s.compareFields(was, is)
		s.compareValues(was, is)
		s.comparePossibleTypes(was, is)
	}
}

// comparePossibleTypes reports a lost one as a break even in an output, as a fragment on it is then invalid.
func (s subject) comparePossibleTypes(was, is *ast.Definition) {
	for _, name := range without(was.Types, is.Types) {
		s.note(schema.Breaks, "member-removed", "no longer has the member %s", name)
	}
	for _, name := range without(is.Types, was.Types) {
		s.note(schema.Tolerated, "member-added", "has the new member %s, which old clients may not expect", name)
	}
	for _, name := range without(was.Interfaces, is.Interfaces) {
		s.note(schema.Breaks, "interface-removed", "no longer implements %s", name)
	}
	for _, name := range without(is.Interfaces, was.Interfaces) {
		if s.holder = was.Name; s.before.types[name] == nil {
			s.note(schema.Harmless, "interface-added", "implements the new interface %s", name)
		} else {
			s.holder = name
			s.note(schema.Tolerated, "interface-added", "now implements %s, where old clients may not expect it", name)
		}
	}
}

// compareValues treats an enum that nothing uses as both an input and an output.
func (s subject) compareValues(was, is *ast.Definition) {
	isInput, isOutput := s.before.isInput[was.Name], s.before.isOutput[was.Name]
	nameOf := func(value *ast.EnumValueDefinition) string { return value.Name }
	match(was.EnumValues, is.EnumValues, nameOf, func(name string, was, is *ast.EnumValueDefinition) {
		switch s.path = s.holder + "." + name; {
		case is == nil && (isInput || !isOutput):
			s.gone(was.Position).note(schema.Breaks, "enum-value-removed", "is removed, and clients may send it")
		case is == nil:
			s.gone(was.Position).note(schema.Tolerated, "enum-value-removed",
				"is removed; it is only returned, so queries stay valid, but generated code that names it breaks")
		case was == nil && (isOutput || !isInput):
			s.added(is.Position).note(schema.Tolerated, "enum-value-added", "is new, and old clients may not expect it")
		case was == nil:
			s.added(is.Position).note(schema.Harmless, "enum-value-added", "is new")
		default:
			s.kept(is.Position).compareNotes(was.Description, is.Description, was.Directives, is.Directives)
		}
	})
}

func (s subject) compareFields(was, is *ast.Definition) {
	isInput := was.Kind == ast.InputObject
	nameOf := func(f *ast.FieldDefinition) string { return f.Name }
	match(was.Fields, is.Fields, nameOf, func(name string, was, is *ast.FieldDefinition) {
		switch s.path, s.field = s.holder+"."+name, name; {
		case isInput:
			s.compareInput("field", asArgument(was), asArgument(is), schema.Breaks)
		case is == nil:
			s.gone(was.Position).note(schema.Breaks, "field-removed", "is removed")
		case was == nil:
			s.added(is.Position).note(schema.Harmless, "field-added", "is new")
		default:
			s := s.kept(is.Position)
			s.compareNotes(was.Description, is.Description, was.Directives, is.Directives)
			s.compareUse(was.Type, is.Type, schema.Harmless, schema.Breaks, schema.Breaks)
			s.compareArguments(was.Arguments, is.Arguments, schema.Breaks)
		}
	})
}

func asArgument(f *ast.FieldDefinition) *ast.ArgumentDefinition {
	if f == nil {
		return nil
	}
	return &ast.ArgumentDefinition{
		Name: f.Name, Description: f.Description, Position: f.Position,
		Type: f.Type, DefaultValue: f.DefaultValue, Directives: f.Directives,
	}
}

func (s subject) compareArguments(was, is ast.ArgumentDefinitionList, worst schema.Effect) {
	path, nameOf := s.path, func(a *ast.ArgumentDefinition) string { return a.Name }
	match(was, is, nameOf, func(name string, was, is *ast.ArgumentDefinition) {
		s.path = path + "(" + name + ":)"
		s.compareInput("argument", was, is, worst)
	})
}

// compareInput compares an argument or an input's field.
func (s subject) compareInput(noun string, was, is *ast.ArgumentDefinition, worst schema.Effect) {
	switch {
	case is == nil:
		s.gone(was.Position).note(worst, noun+"-removed", "is removed")
		return
	case was == nil && is.Type.NonNull && is.DefaultValue == nil:
		s.added(is.Position).note(worst, noun+"-added", "is new and required")
		return
	case was == nil:
		s.added(is.Position).note(schema.Harmless, noun+"-added", "is new")
		return
	}
	s = s.kept(is.Position)
	s.compareNotes(was.Description, is.Description, was.Directives, is.Directives)
	s.compareUse(was.Type, is.Type, worst, schema.Harmless, worst)
	switch {
	case canonical(was.DefaultValue) == canonical(is.DefaultValue):
	case is.DefaultValue == nil && is.Type.NonNull:
		s.note(worst, noun+"-made-required", "lost its default, and so is required")
	case was.DefaultValue == nil && was.Type.NonNull:
		s.note(schema.Harmless, noun+"-made-optional", "has a default, and so is optional")
	default:
		s.note(schema.Tolerated, "default-changed", "has another default, which clients that leave it out will get")
	}
}

// compareUse reports any other named type as a change, even Float for Int: a variable's type must match.
func (s subject) compareUse(was, is *ast.Type, ifNarrowed, ifWidened, otherwise schema.Effect) {
	effect, rule := otherwise, "type-changed"
	switch narrows, widens := isWithin(is, was), isWithin(was, is); {
	case narrows && widens:
		return
	case narrows:
		effect, rule = ifNarrowed, "type-narrowed"
	case widens:
		effect, rule = ifWidened, "type-widened"
	}
	s.note(effect, rule, "changed from %.200s to %.200s", was, is)
}

// isWithin reports whether two types differ at most in that the outer one allows more nulls.
func isWithin(inner, outer *ast.Type) bool {
	if outer.NonNull && !inner.NonNull || inner.NamedType != outer.NamedType {
		return false
	}
	return inner.Elem == nil || isWithin(inner.Elem, outer.Elem)
}
