package openapi

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// pathState gathers what one side's schemas say about the value at one path.
type pathState struct {
	*side
	isDeclared, isUnion bool
	// isWhole is true under a keyword such as not, where allowing more allows less, so that nothing can stand in.
	isWhole bool
	// isShared is true when some of what was written serves another path too.
	isShared bool
	// fields holds the schemas of fields by name, of items under "[]", and of other fields under "*".
	fields map[string][]slot
	// objects holds the references for which something may stand in, by their targets.
	objects []slot
	// made names the targets that were written here. Those that are open are not finished.
	made map[*node]string
	open []*node
	// hidden holds the fields that are not sent in this direction.
	hidden             []string
	requirers, formats []object
	// others holds the values of the keywords that nothing understands.
	others map[string][]string
	// variants holds each discriminator's schemas by value.
	variants map[string]map[string]*node
}

// nesting says how a schema is combined with others.
type nesting struct {
	// isAlone is true when nothing else constrains the values that the schema allows.
	isAlone bool
	// isParent is true of a part of an allOf.
	isParent bool
}

// verbatim holds the keywords without subschemas that mean in JSON Schema what they do in OpenAPI.
var verbatim = sets.OfWords(`enum const default deprecated multipleOf minLength maxLength pattern minItems maxItems
	uniqueItems minProperties maxProperties dependentRequired minContains maxContains contentEncoding contentMediaType`)

// typesOfKeyword holds the types on which a keyword has an effect.
var typesOfKeyword = map[string]string{
	"minLength": "string file", "maxLength": "string file", "pattern": "string", "format": "string file number integer",
	"minimum": "number integer", "maximum": "number integer", "multipleOf": "number integer",
	"minItems": "array", "maxItems": "array", "uniqueItems": "array",
}

// isMisplaced is true of a limit that has no effect on the schema's type, though a server may well enforce it.
func isMisplaced(n *node, keyword string) bool {
	types, stated := typesOfKeyword[keyword], n.get("type")
	return types != "" && stated.is(textKind) && !strings.Contains(types, stated.text)
}

// isInert is true of the keywords that constrain no value.
func isInert(keyword string) bool {
	switch keyword {
	case "$id", "$anchor", "$dynamicAnchor", "$defs", "definitions", "readOnly", "writeOnly":
		return true
	}
	return isProse(keyword) && keyword != "x-nullable" && keyword != "x-extensible-enum"
}

func isNullable(n *node) bool { return n.get("nullable").isTrue() || n.get("x-nullable").isTrue() }

func isObject(n *node) bool {
	types := slices.DeleteFunc(n.get("type").texts(), func(name string) bool { return name == "null" })
	return slices.Equal(types, []string{"object"}) || n.get("type") == nil && n.get("properties") != nil
}

// isHidden is true of a field that is not sent in a direction.
func (d *document) isHidden(field *node, toClient bool) bool {
	keyword := "readOnly"
	if toClient {
		keyword = "writeOnly"
	}
	return d.anyInherited(field, func(n *node) bool { return n.get(keyword).isTrue() })
}

func require(out object, part any) {
	all, _ := out["allOf"].([]any)
	out["allOf"] = append(all, part)
}

// write translates one schema, but leaves its fields and items for later.
func (s *pathState) write(at slot, how nesting) {
	n, out := at.node, at.out
	if !s.spend(n, 0) || s.follow(n) == nil {
		return
	}
	if n.is(flagKind) {
		require(out, n.isTrue())
	} else if !n.is(objectKind) && !n.is(nullKind) {
		s.noteOther("a schema that is no object", n)
	}
	if isNullable(n) {
		inner := object{}
		require(out, object{"anyOf": []any{object{"type": "null"}, inner}})
		out = inner
	}
	constraining := 0
	for keyword, value := range n.entries() {
		isLight := isInert(keyword) || keyword == "type" && value.text == "object" ||
			slices.Contains([]string{"nullable", "x-nullable", "discriminator", "deprecated", "default"}, keyword)
		if s.spend(n, len(keyword)) && !isLight {
			constraining++
		}
	}
	how.isAlone = how.isAlone && constraining == 1
	for keyword, value := range n.entries() {
		switch {
		case isInert(keyword), keyword == "nullable", keyword == "x-nullable", keyword == "xml" && !s.hasXML:
		case s.hasLoneRef(n) && keyword != "$ref" && keyword != "default" && keyword != "deprecated",
			isMisplaced(n, keyword):
			s.noteOther(keyword, value)
		case !s.writeValue(n, keyword, value, out) && !s.writeSubschemas(n, keyword, value, out, how):
			s.noteOther(keyword, value)
		}
	}
}

// hasLoneRef is true of a $ref before 3.1. The keywords beside it are to be ignored, and some tools do not.
func (d *document) hasLoneRef(n *node) bool { return refOf(n) != nil && d.version != "3.1" }

func (s *pathState) noteOther(keyword string, value *node) {
	store(&s.others, keyword, append(s.others[keyword], s.canonical(value)))
}

// writeValue reports whether it knows the keyword.
func (s *pathState) writeValue(n *node, keyword string, value *node, out object) bool {
	copied := func() any {
		s.spend(value, value.size())
		return value.value(nil)
	}
	switch {
	case keyword == "type" && value.text == "file":
		out["type"], out["format"] = "string", "binary"
	case keyword == "format" && value.text == "password":
	case keyword == "format":
		out[keyword], s.formats = copied(), append(s.formats, out)
	case keyword == "required" && value.is(listKind):
		s.spend(value, value.size())
		out[keyword], s.requirers = append([]string{}, value.texts()...), append(s.requirers, out)
	case keyword == "x-extensible-enum":
		// Clients must expect new values in a response, but a request is still checked against the list.
		if !s.toClient {
			require(out, object{"enum": copied()})
		}
	case keyword == "minimum" || keyword == "maximum":
		if exclusive := "exclusiveM" + keyword[1:]; n.get(exclusive).isTrue() {
			keyword = exclusive
		}
		out[keyword] = copied()
	case keyword == "exclusiveMinimum" || keyword == "exclusiveMaximum":
		if !value.is(flagKind) && !value.isTrue() {
			out[keyword] = copied()
		}
	case keyword == "type" && value.is(textKind) && value.text != "object" && n.get("properties") != nil:
		// The type contradicts the fields. Kept as written, it would make any change of the fields look safe.
		out[keyword] = []string{value.text, "object"}
		s.noteOther(keyword, value)
	case keyword == "type" && value.is(textKind) && value.text != "array" && n.get("items") != nil:
		out[keyword] = []string{value.text, "array"}
		s.noteOther(keyword, value)
	case keyword == "type" || verbatim[keyword]:
		out[keyword] = copied()
	case keyword == "$dynamicRef" || keyword == "$recursiveRef":
		require(out, object{"$ref": "urn:unresolved:" + s.identity(value)})
	default:
		return false
	}
	return true
}

// writeSubschemas reports whether it knows the keyword.
func (s *pathState) writeSubschemas(n *node, keyword string, value *node, out object, how nesting) bool {
	switch {
	case keyword == "$ref" && value.is(textKind):
		s.refer(value, out, how)
	case keyword == "discriminator":
		return s.addVariants(n, how)
	case keyword == "properties" && value.is(objectKind) && refOf(value) != nil:
		// No version allows it, but bundlers take it.
		if target := s.follow(value); refOf(target) == nil {
			return s.writeSubschemas(n, keyword, target, out, how)
		}
		s.refer(refOf(s.follow(value)), out, how)
	case value.is(objectKind) &&
		(keyword == "properties" || keyword == "patternProperties" || keyword == "dependentSchemas"):
		all := object{}
		for name, field := range value.entries() {
			switch {
			case keyword == "dependentSchemas":
				all[name] = s.entire(field)
			case keyword == "patternProperties":
				all[name] = s.field("*", field)
			case !s.isWhole && s.isHidden(field, s.toClient):
				s.hidden = append(s.hidden, name)
			default:
				all[name] = s.field(name, field)
			}
		}
		out[keyword] = all
	case keyword == "additionalProperties":
		out[keyword] = s.field("*", value)
	case (keyword == "prefixItems" || keyword == "items") && value.is(listKind):
		var all []any
		for _, item := range value.items {
			all = append(all, s.field("[]", item))
		}
		out["prefixItems"] = all
	case keyword == "items":
		out[keyword] = s.field("[]", value)
	case (keyword == "allOf" || keyword == "anyOf" || keyword == "oneOf") && len(value.list()) > 0:
		s.combine(n, keyword, out, how)
	case slices.Contains([]string{"not", "if", "then", "else", "contains", "propertyNames", "contentSchema",
		"unevaluatedProperties", "unevaluatedItems"}, keyword):
		out[keyword] = s.entire(value)
	default:
		return false
	}
	return true
}

func (s *pathState) combine(n *node, keyword string, out object, how nesting) {
	branches := n.get(keyword).items
	if keyword == "allOf" {
		constraining := 0
		for _, branch := range branches {
			if !sets.All(branch.keys, isInert) {
				constraining++
			}
		}
		how.isAlone = how.isAlone && constraining == 1
		how.isParent = how.isParent || !how.isAlone
	} else {
		s.isUnion = true
	}
	if keyword == "oneOf" && n.get("discriminator") != nil {
		// The discriminator keeps the branches apart.
		keyword = "anyOf"
	}
	how.isAlone = how.isAlone && keyword != "oneOf"
	var all []any
	for _, branch := range branches {
		written := object{}
		s.write(slot{branch, written}, how)
		all = append(all, written)
	}
	require(out, object{keyword: all})
}

func (s *pathState) field(name string, n *node) any {
	if s.isWhole || n.is(flagKind) {
		return s.entire(n)
	}
	out := object{}
	s.spend(n, len(name))
	store(&s.fields, name, append(s.fields[name], slot{n, out}))
	return out
}

// entire writes a schema at once, with all that it refers to.
func (s *pathState) entire(n *node) any {
	if n.is(flagKind) {
		return n.isTrue()
	}
	if s.others == nil {
		s.others = map[string][]string{}
	}
	out := object{}
	(&pathState{side: s.side, isWhole: true, made: s.whole, others: s.others}).write(slot{n, out}, nesting{})
	return out
}

// unrequireHidden is a step of its own, as one part of an allOf may require what another declares.
func (s *pathState) unrequireHidden() {
	if len(s.hidden) == 0 {
		return
	}
	slices.Sort(s.hidden)
	for _, out := range s.requirers {
		names, _ := out["required"].([]string)
		out["required"] = slices.DeleteFunc(names, func(name string) bool {
			return sets.Has(s.hidden, name) && s.fields[name] == nil
		})
	}
}
