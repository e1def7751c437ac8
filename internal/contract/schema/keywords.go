package schema

import (
	"strings"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// form is what the value of a keyword looks like.
type form int

const (
	textForm form = iota
	flagForm
	numberForm
	stepForm
	countForm
	boundForm
	typeForm
	namesForm
	valueForm
	valuesForm
	schemaForm
	schemaListForm
	schemaMapForm
	itemsForm
	dependencyForm
)

// keywords gives the form of each keyword that is understood, and the first draft that has it.
var keywords = map[string]struct {
	form  form
	since int
}{
	"$ref": {textForm, 4}, "type": {typeForm, 4}, "nullable": {flagForm, 4},
	"enum": {valuesForm, 4}, "const": {valueForm, 6},
	"minimum": {numberForm, 4}, "maximum": {numberForm, 4}, "multipleOf": {stepForm, 4},
	"exclusiveMinimum": {boundForm, 4}, "exclusiveMaximum": {boundForm, 4},
	"minLength": {countForm, 4}, "maxLength": {countForm, 4}, "pattern": {textForm, 4}, "format": {textForm, 4},
	"contentEncoding": {textForm, 7}, "contentMediaType": {textForm, 7},
	"minProperties": {countForm, 4}, "maxProperties": {countForm, 4}, "required": {namesForm, 4},
	"properties": {schemaMapForm, 4}, "patternProperties": {schemaMapForm, 4}, "additionalProperties": {schemaForm, 4},
	"propertyNames": {schemaForm, 6}, "unevaluatedProperties": {schemaForm, 2019}, "dependencies": {dependencyForm, 4},
	"dependentRequired": {dependencyForm, 2019}, "dependentSchemas": {schemaMapForm, 2019},
	"minItems": {countForm, 4}, "maxItems": {countForm, 4}, "uniqueItems": {flagForm, 4},
	"items": {itemsForm, 4}, "additionalItems": {schemaForm, 4}, "prefixItems": {schemaListForm, 2020},
	"unevaluatedItems": {schemaForm, 2019}, "contains": {schemaForm, 6},
	"allOf": {schemaListForm, 4}, "anyOf": {schemaListForm, 4}, "oneOf": {schemaListForm, 4}, "not": {schemaForm, 4},
	"if": {schemaForm, 7}, "then": {schemaForm, 7}, "else": {schemaForm, 7},
}

// scaffolding names and holds subschemas, and asserts nothing.
var scaffolding = map[string]form{
	"$schema": textForm, "$id": textForm, "id": textForm, "$anchor": textForm,
	"definitions": schemaMapForm, "$defs": schemaMapForm,
}

// unprovable keywords are standard, and so part of the structure, but no proof covers them.
var unprovable = map[string]form{
	"minContains": countForm, "maxContains": countForm, "contentSchema": schemaForm,
	"$dynamicRef": textForm, "$dynamicAnchor": textForm, "$recursiveRef": textForm, "$recursiveAnchor": flagForm,
}

var annotations = sets.OfWords(
	"title description $comment examples example default deprecated readOnly writeOnly externalDocs xml")

func isAnnotation(keyword string) bool {
	return annotations[keyword] || strings.HasPrefix(keyword, "x-")
}

// formOf knows every keyword that is part of a schema's structure.
func formOf(keyword string) (form, bool) {
	if known, ok := keywords[keyword]; ok {
		return known.form, true
	}
	if f, ok := scaffolding[keyword]; ok {
		return f, true
	}
	f, ok := unprovable[keyword]
	return f, ok
}

func isSchema(value any) bool { return typeOf(value)&(objectType|booleanType) != 0 }

func (f form) fits(value any) bool {
	kind := typeOf(value)
	switch f {
	case textForm:
		return kind == stringType
	case flagForm:
		return kind == booleanType
	case numberForm:
		return kind&numberType != 0
	case stepForm:
		return kind&numberType != 0 && rational(value).Sign() > 0
	case countForm:
		return kind == integerType && rational(value).Sign() >= 0
	case boundForm:
		return kind&(numberType|booleanType) != 0
	case typeForm:
		return typesNamed(value) != 0
	case namesForm:
		_, ok := texts(value)
		return ok
	case valuesForm:
		return kind == arrayType
	case schemaForm:
		return isSchema(value)
	case schemaListForm:
		list, _ := value.([]any)
		return len(list) > 0
	case itemsForm:
		return isSchema(value) || kind == arrayType
	case schemaMapForm, dependencyForm:
		return kind == objectType
	}
	return true
}

// typesNamed is empty unless every name is that of a type.
func typesNamed(value any) (types typeSet) {
	if name, ok := value.(string); ok {
		return typesByName[name]
	}
	names, ok := texts(value)
	for _, name := range names {
		types, ok = types|typesByName[name], ok && typesByName[name] != 0
	}
	if !ok {
		return 0
	}
	return types
}

// mapSubschemas copies the value of a keyword, with each subschema in it replaced.
func (f form) mapSubschemas(value any, replace func(subschema any) any) any {
	if f < schemaForm {
		return value
	}
	if list, ok := value.([]any); ok {
		mapped := make([]any, len(list))
		for i, item := range list {
			mapped[i] = replace(item)
		}
		return mapped
	}
	if f == schemaForm || f == itemsForm {
		return replace(value)
	}
	entries, _ := value.(map[string]any)
	mapped := map[string]any{}
	for _, name := range sortedKeys(entries) {
		if mapped[name] = entries[name]; f != dependencyForm || !namesForm.fits(entries[name]) {
			mapped[name] = replace(entries[name])
		}
	}
	return mapped
}
