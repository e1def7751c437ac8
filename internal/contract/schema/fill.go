package schema

import (
	"fmt"
	"math"
	"net/url"
	"regexp"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// fill reads the keywords of one subschema.
func (d *document) fill(n *node, object map[string]any, base *url.URL) {
	// In read, each subschema has become a node.
	read, signature := map[string]any{}, map[string]any{}
	n.notes = map[string]string{}
	for _, keyword := range sortedKeys(object) {
		value := object[keyword]
		known, isKnown := keywords[keyword]
		_, isScaffolding := scaffolding[keyword]
		drop := func() { delete(object, keyword) }
		switch {
		case isAnnotation(keyword):
			n.notes[keyword], d.repairs = canonical(value), append(d.repairs, drop)
		case keyword == "$schema" && d.isOtherDraft(value):
			n.unread, signature[keyword] = append(n.unread, "$schema names another draft"), value
		case keyword == "$schema":
			d.repairs = append(d.repairs, drop)
		case isScaffolding || d.holdsTargets(n, keyword, value):
		case !isKnown:
			n.unread, signature[keyword] = append(n.unread, fmt.Sprintf("keyword %q is not understood", keyword)), value
			if text := keyword + canonical(value); strings.Contains(text, "Ref") || strings.Contains(text, "$ref") {
				// What it refers to may be anywhere in the document.
				signature[keyword] = d.digest
			}
			if keyword == "$dynamicRef" || keyword == "$recursiveRef" || keyword == "contentSchema" {
				d.hasHiddenParts = true
			}
			n.foreign = append(n.foreign, keyword+canonical(value))
		case !known.form.fits(value):
			n.unread, signature[keyword] = append(n.unread, fmt.Sprintf("the value of %q is not valid", keyword)), value
			d.badValues = append(d.badValues, badValue(keyword, value))
			d.repairs = append(d.repairs, drop)
		default:
			isTupleKeyword := keyword == "additionalItems" || keyword == "items" && !isSchema(value)
			if known.since > d.draft || d.draft == 2020 && isTupleKeyword {
				n.unread = append(n.unread, fmt.Sprintf("the schema's draft has no such %q", keyword))
			}
			signature[keyword] = known.form.mapSubschemas(value, func(any) any { return nil })
			read[keyword] = known.form.mapSubschemas(value, func(child any) any {
				n.children = append(n.children, d.read(place{child, base}))
				return n.children[len(n.children)-1]
			})
		}
	}
	if ref, ok := read["$ref"].(string); ok {
		signature["$ref"] = d.fillReference(n, object, base, ref)
		if len(read) > 1 && d.draft < 2019 {
			n.unread = append(n.unread, "validators disagree on keywords beside $ref before draft 2019-09")
		}
		n.isAlias = len(signature) == 1 && len(n.all) == 1
	}
	d.fillScalars(n, read, object)
	n.fillCombinators(read)
	n.fillObject(read)
	d.repairs = append(d.repairs, func() {
		if delete(object, "required"); len(n.required) > 0 {
			object["required"] = newValueSet(n.required...).values
		}
	})
	n.fillArray(read)
	if n.signature = canonical(signature); len(n.unread) > 0 {
		n.signature += fmt.Sprint(d.draft)
	}
}

func (d *document) isOtherDraft(address any) bool {
	draft := draftNamed(address)
	return draft != d.draft && (draft != 0 || strings.Contains(canonical(address), "draft-03"))
}

// holdsTargets is true of the place where OpenAPI and AsyncAPI keep what their references point to.
func (d *document) holdsTargets(n *node, keyword string, value any) bool {
	return keyword == "components" && n == d.nodes[0] && typeOf(value) == objectType
}

// fillReference returns the address of a reference that leads out of the document.
func (d *document) fillReference(n *node, object map[string]any, base *url.URL, ref string) string {
	target, address, ok := d.follow(base, ref)
	if ok {
		n.all = []*node{d.read(target)}
		n.children = append(n.children, n.all[0])
		return ""
	}
	// An address may hold a password or a token.
	shown, _, _ := strings.Cut(credentials().ReplaceAllString(ref, "//"), "?")
	d.gaps = append(d.gaps, fmt.Sprintf("$ref %.200q is not in the schema and is never fetched", shown))
	n.labels = append(n.labels, label{"$ref", address})
	d.repairs = append(d.repairs, func() { delete(object, "$ref") })
	return address
}

var (
	credentials   = lazy.Regexp(`//[^/]*@`)
	unicodeEscape = lazy.Regexp(`\\u[0-9a-fA-F]{4}|\\.`)
)

// compilePattern is nil for what Go cannot run, such as a look-ahead.
func compilePattern(pattern string) *regexp.Regexp {
	if len(pattern) > maxPathBytes {
		return nil
	}
	compiled, _ := regexp.Compile(unicodeEscape().ReplaceAllStringFunc(pattern, func(escape string) string {
		if len(escape) == len(`\u0000`) {
			return `\x{` + escape[2:] + `}`
		}
		return escape
	}))
	return compiled
}

func (d *document) fillScalars(n *node, read, object map[string]any) {
	if values, ok := read["enum"].([]any); ok {
		n.enum = newValueSet(values...)
		d.repairs = append(d.repairs, func() {
			if object["enum"] = n.enum.values; len(values) == 0 {
				delete(object, "enum")
				object["not"] = map[string]any{}
			}
		})
	}
	if value, ok := read["const"]; ok {
		n.constant = newValueSet(value)
	}
	types := typesNamed(read["type"])
	if read["nullable"] == true {
		if types == 0 || n.enum != nil && !n.enum.has["null"] {
			n.unread = append(n.unread,
				`validators disagree on "nullable" without a type or beside an enum that lacks null`)
		}
		if types != 0 {
			types |= nullType
			d.repairs = append(d.repairs, func() { object["type"] = newValueSet(types.names()...).values })
		}
	}
	if types != 0 {
		n.refused = only(types)
	}
	n.lower = d.bounds(read, object, "minimum", "exclusiveMinimum")
	n.upper = d.bounds(read, object, "maximum", "exclusiveMaximum")
	n.multipleOf, n.length = rational(read["multipleOf"]), spanOf(read, "Length")
	if pattern, ok := read["pattern"].(string); ok {
		if n.pattern = compilePattern(pattern); n.pattern == nil {
			n.labels = append(n.labels, label{"pattern", pattern})
		}
	}
	for _, keyword := range []string{"format", "contentEncoding", "contentMediaType"} {
		if value, ok := read[keyword].(string); ok {
			if encoding, ok := read["contentEncoding"].(string); ok && keyword == "contentMediaType" {
				value += " in " + encoding
			}
			n.labels = append(n.labels, label{keyword, value})
		}
	}
}

// bounds takes both spellings of an exclusive bound in every draft, as they cannot be confused.
func (d *document) bounds(read, object map[string]any, inclusive, exclusive string) (found []bound) {
	if limit := rational(read[inclusive]); limit != nil {
		found = append(found, bound{limit, read[exclusive] == true})
	}
	if limit := rational(read[exclusive]); limit != nil {
		found = append(found, bound{limit, true})
	}
	if _, isFlag := read[exclusive].(bool); isFlag && d.draft > 4 {
		d.repairs = append(d.repairs, func() {
			if delete(object, exclusive); read[exclusive] == true && len(found) > 0 {
				object[exclusive] = read[inclusive]
			}
		})
	}
	return found
}

func spanOf(read map[string]any, noun string) (s span) {
	count := func(value any) int {
		number, _ := rational(value).Float64()
		return int(min(number, math.MaxInt32-1))
	}
	if value, ok := read["min"+noun]; ok {
		s.least = count(value)
	}
	if value, ok := read["max"+noun]; ok {
		s.most, s.isCapped = count(value), true
	}
	return s
}

// badValue quotes only a type's name, as other values may be prose.
func badValue(keyword string, value any) string {
	if name, isName := value.(string); isName && keyword == "type" {
		return fmt.Sprintf("the type %.40q is not one of JSON Schema's: %s", name,
			strings.Join(sortedKeys(typesByName), ", "))
	}
	return fmt.Sprintf("the value of a %q is not valid, and is left out", keyword)
}

func nodeAt(read map[string]any, keyword string) *node {
	n, _ := read[keyword].(*node)
	return n
}

func nodesAt(read map[string]any, keyword string) (nodes []*node) {
	list, _ := read[keyword].([]any)
	for _, item := range list {
		nodes = append(nodes, item.(*node))
	}
	return nodes
}

func (n *node) fillCombinators(read map[string]any) {
	n.all = append(n.all, nodesAt(read, "allOf")...)
	n.anyOf, n.oneOf, n.not = nodesAt(read, "anyOf"), nodesAt(read, "oneOf"), nodeAt(read, "not")
	either := func(a, b *node, signature string, written ...*node) {
		if a != nil && b != nil {
			text := source{signature: signature, children: append(written, b)}
			n.conditions = append(n.conditions, &node{anyOf: []*node{a, b}, source: text})
		}
	}
	if condition := nodeAt(read, "if"); condition != nil {
		either(&node{not: condition}, nodeAt(read, "then"), "then", condition)
		// Negated twice, the condition declares no fields.
		either(&node{not: &node{not: condition}}, nodeAt(read, "else"), "else", condition)
	}
	for _, keyword := range []string{"dependencies", "dependentRequired", "dependentSchemas"} {
		entries, _ := read[keyword].(map[string]any)
		for _, name := range sortedKeys(entries) {
			consequence := nodeAt(entries, name)
			if names, ok := texts(entries[name]); ok {
				consequence = &node{required: names, source: source{signature: "required" + canonical(entries[name])}}
			}
			either(&node{not: &node{refused: only(objectType), required: []string{name}}}, consequence, "given "+name)
		}
	}
}

func (n *node) fillObject(read map[string]any) {
	names, _ := texts(read["required"])
	n.size, n.required = spanOf(read, "Properties"), sets.Sorted(names)
	n.names, n.properties = nodeAt(read, "propertyNames"), map[string]*node{}
	properties, _ := read["properties"].(map[string]any)
	for name := range properties {
		n.properties[name] = nodeAt(properties, name)
	}
	patterns, _ := read["patternProperties"].(map[string]any)
	for _, pattern := range sortedKeys(patterns) {
		if compiled := compilePattern(pattern); compiled != nil {
			n.patterned = append(n.patterned, patterned{compiled, nodeAt(patterns, pattern)})
		} else {
			n.unread = append(n.unread, "a pattern of patternProperties cannot be run")
		}
	}
	if n.additional = nodeAt(read, "additionalProperties"); n.additional == nil {
		n.unevaluated = nodeAt(read, "unevaluatedProperties")
	}
	n.isConditional = read["if"] != nil || read["dependencies"] != nil || read["dependentSchemas"] != nil
}

func (n *node) fillArray(read map[string]any) {
	n.count, n.isUnique, n.contains = spanOf(read, "Items"), read["uniqueItems"] == true, nodeAt(read, "contains")
	if _, isTuple := read["items"].([]any); isTuple {
		n.prefix, n.items = nodesAt(read, "items"), n.otherItems(read, "additionalItems")
	} else {
		n.prefix, n.items = nodesAt(read, "prefixItems"), n.otherItems(read, "items")
	}
}

// otherItems returns the schema of the items that nothing else covers.
// Where no other subschema can evaluate them, the unevaluated ones are the same.
func (n *node) otherItems(read map[string]any, keyword string) *node {
	if read[keyword] != nil || read["unevaluatedItems"] == nil {
		return nodeAt(read, keyword)
	}
	if len(n.parts()) > 0 || read["$ref"] != nil || read["if"] != nil || n.contains != nil {
		n.unread = append(n.unread, `"unevaluatedItems" is not understood beside other subschemas`)
		return nil
	}
	return nodeAt(read, "unevaluatedItems")
}
