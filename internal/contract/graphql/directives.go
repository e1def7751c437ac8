package graphql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

var inQueries = []ast.DirectiveLocation{
	ast.LocationQuery, ast.LocationMutation, ast.LocationSubscription, ast.LocationField, ast.LocationFragmentSpread,
	ast.LocationFragmentDefinition, ast.LocationInlineFragment, ast.LocationVariableDefinition,
}

// effectOfLosing is milder for a directive that no query can hold, as only other schemas and tools use it.
func effectOfLosing(locations ...ast.DirectiveLocation) schema.Effect {
	if len(sets.Without(locations, inQueries)) < len(locations) {
		return schema.Breaks
	}
	return schema.Tolerated
}

func (s subject) compareDeclarations(was, is *ast.DirectiveDefinition) {
	if was == nil {
		s.kept(is.Position).note(schema.Harmless, "directive-added", "is new")
		return
	}
	worst := effectOfLosing(was.Locations...)
	if is == nil {
		s.gone(was.Position).note(worst, "directive-removed", "is removed")
		return
	}
	s = s.kept(is.Position)
	s.compareArguments(was.Arguments, is.Arguments, worst)
	if was.IsRepeatable && !is.IsRepeatable {
		s.note(worst, "directive-narrowed", "is no longer repeatable")
	}
	for _, location := range sets.Sorted(was.Locations) {
		if !slices.Contains(is.Locations, location) {
			s.note(effectOfLosing(location), "directive-narrowed", "is no longer allowed on %s", location)
		}
	}
}

// knownDirectives holds the effects of gaining and of losing a use. Any other is doubtful.
var knownDirectives = map[string][2]schema.Effect{
	"deprecated": cosmetic, "tag": cosmetic, "contact": cosmetic, "cacheControl": cosmetic,
	"oneOf": restricting, "specifiedBy": {schema.Cosmetic, schema.Tolerated},
	// Federation's.
	"inaccessible": restricting, "authenticated": restricting, "requiresScopes": restricting, "policy": restricting,
	"key": {schema.Harmless, schema.Breaks}, "shareable": {schema.Harmless, schema.Tolerated},
	"link": cosmetic, "extends": cosmetic,
}

var (
	cosmetic    = [2]schema.Effect{schema.Cosmetic, schema.Cosmetic}
	restricting = [2]schema.Effect{schema.Breaks, schema.Harmless}
)

func (s subject) compareNotes(wasText, isText string, was, is ast.DirectiveList) {
	if wasText != "" && isText != "" && !slices.Equal(strings.Fields(wasText), strings.Fields(isText)) {
		s.note(schema.Cosmetic, schema.DescriptionChanged,
			"has another description; check that the meaning is the same")
	}
	s.compareApplied(was, is)
}

// compareApplied quotes no argument, as one may be free text.
func (s subject) compareApplied(was, is ast.DirectiveList) {
	before, after := usesOf(was), usesOf(is)
	for _, name := range sets.Keys(before, after) {
		effects, isKnown := knownDirectives[strings.TrimPrefix(name, "federation__")]
		if !isKnown {
			effects = [2]schema.Effect{schema.Doubtful, schema.Doubtful}
		}
		rule, ending := "directive-use-changed", ""
		if name == "deprecated" {
			rule = name
		} else if !isKnown {
			ending = ", whose effect is unknown"
		}
		gains, loses := len(without(after[name], before[name])) > 0, len(without(before[name], after[name])) > 0
		switch {
		case gains && loses:
			s.note(min(effects[0], effects[1]), rule, "has other arguments for @%.200s%s", name, ending)
		case gains:
			s.note(effects[0], rule, "gained @%.200s%s", name, ending)
		case loses:
			s.note(effects[1], rule, "lost @%.200s%s", name, ending)
		}
	}
}

// usesOf returns the arguments of each use, by the directive's name.
func usesOf(directives ast.DirectiveList) map[string][]string {
	uses := map[string][]string{}
	for _, directive := range directives {
		var arguments []string
		for _, each := range directive.Arguments {
			value := canonical(each.Value)
			if each.Name == "fields" { // Federation writes a selection as a string.
				spaced := strings.NewReplacer("{", " { ", "}", " } ", ",", " ").Replace(each.Value.Raw)
				value = strings.Join(strings.Fields(spaced), " ") +
					canonical(&ast.Value{Kind: ast.ListValue, Children: each.Value.Children})

			}
			arguments = append(arguments, each.Name+":"+value)
		}
		uses[directive.Name] = append(uses[directive.Name], strings.Join(sets.Sorted(arguments), ","))
	}
	return uses
}

// canonical is the same text for the ways of writing one value.
func canonical(value *ast.Value) string {
	if value == nil {
		return ""
	}
	var parts []string
	for _, child := range value.Children {
		parts = append(parts, child.Name+":"+canonical(child.Value))
	}
	switch value.Kind {
	case ast.ObjectValue:
		return "{" + strings.Join(sets.Sorted(parts), ",") + "}"
	case ast.ListValue:
		return "[" + strings.Join(parts, ",") + "]"
	case ast.StringValue, ast.BlockValue:
		return strconv.Quote(value.Raw)
	case ast.FloatValue:
		if number, err := strconv.ParseFloat(value.Raw, 64); err == nil {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return value.Raw
}
