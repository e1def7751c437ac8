package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// avroType is an Avro schema. Its kind is a type's name, "union", or "unresolved" for a name that is not defined.
type avroType struct {
	kind     string
	name     string
	raw      map[string]any
	fields   []avroField
	element  *avroType
	branches []*avroType
}

type avroField struct {
	name  string
	value *avroType
	raw   map[string]any
}

var avroPrimitives = map[string]typeSet{
	"null": nullType, "boolean": booleanType, "int": integerType, "long": integerType,
	"float": numberType, "double": numberType, "bytes": stringType, "string": stringType,
}

type avroReader struct {
	gaps  []string
	named map[string]*avroType
	types int
}

func readAvro(raw any) (*document, error) {
	r := &avroReader{named: map[string]*avroType{}}
	root, err := r.read(raw, "")
	if err != nil {
		return nil, err
	}
	return &document{raw: raw, avro: root, root: root.asNode(map[*avroType]*node{}), gaps: r.gaps}, nil
}

func fullName(name, namespace string) string {
	if strings.Contains(name, ".") {
		return name
	}
	return joinPath(namespace, name)
}

func shortName(name string) string { return name[strings.LastIndex(name, ".")+1:] }

func (r *avroReader) read(raw any, namespace string) (*avroType, error) {
	if r.types++; r.types > maxSubschemas {
		return nil, fmt.Errorf("the schema has more than %d types", maxSubschemas)
	}
	switch raw := raw.(type) {
	case string:
		return r.lookUp(raw, namespace), nil
	case []any:
		union := &avroType{kind: "union"}
		for _, item := range raw {
			branch, err := r.read(item, namespace)
			if err != nil {
				return nil, err
			}
			union.branches = append(union.branches, branch)
		}
		return union, nil
	case map[string]any:
		return r.readObject(raw, namespace)
	}
	return nil, errors.New(`an Avro type is a name, a list, or an object with a "type"`)
}

func (r *avroReader) lookUp(name, namespace string) *avroType {
	if avroPrimitives[name] != 0 {
		return &avroType{kind: name}
	}
	for _, candidate := range []string{fullName(name, namespace), name} {
		if found := r.named[candidate]; found != nil {
			return found
		}
	}
	r.gaps = append(r.gaps, fmt.Sprintf("Avro type %.200q is not defined in the schema", name))
	return &avroType{kind: "unresolved", name: fullName(name, namespace)}
}

func (r *avroReader) readObject(raw map[string]any, namespace string) (t *avroType, err error) {
	kind, _ := raw["type"].(string)
	t = &avroType{kind: kind, raw: raw}
	switch kind {
	case "array":
		t.element, err = r.read(raw["items"], namespace)
	case "map":
		t.element, err = r.read(raw["values"], namespace)
	case "record", "error", "enum", "fixed":
		name, _ := raw["name"].(string)
		if own, ok := raw["namespace"].(string); ok {
			namespace = own
		}
		t.name = fullName(name, namespace)
		r.named[t.name] = t
		switch {
		case kind == "enum" && !namesForm.fits(raw["symbols"]):
			err = fmt.Errorf(`enum %q has no list of "symbols"`, name)
		case kind == "fixed" && !countForm.fits(raw["size"]):
			err = fmt.Errorf(`fixed %q has no "size"`, name)
		case kind == "record" || kind == "error":
			t.kind = "record"
			err = r.readFields(t, strings.TrimSuffix(strings.TrimSuffix(t.name, shortName(t.name)), "."))
		}
	default:
		if avroPrimitives[kind] == 0 {
			return r.read(raw["type"], namespace)
		}
	}
	return t, err
}

func (r *avroReader) readFields(record *avroType, namespace string) error {
	list, ok := record.raw["fields"].([]any)
	if !ok {
		return fmt.Errorf(`record %q has no list of "fields"`, record.name)
	}
	seen := map[string]bool{}
	for i, item := range list {
		raw, _ := item.(map[string]any)
		name, _ := raw["name"].(string)
		if name == "" || seen[name] {
			return fmt.Errorf("field %d of record %q has no name of its own", i+1, record.name)
		}
		value, err := r.read(raw["type"], namespace)
		if err != nil {
			return fmt.Errorf("field %q: %w", name, err)
		}
		record.fields, seen[name] = append(record.fields, avroField{name, value, raw}), true
	}
	return nil
}

// has reports whether the type, or a branch of it, is of a kind.
func (t *avroType) has(kind string) bool {
	return slices.ContainsFunc(t.options(), func(option *avroType) bool { return option.kind == kind })
}

// asNode gives the JSON shape of a type, which is all that its fields need.
func (t *avroType) asNode(made map[*avroType]*node) *node {
	if made[t] != nil {
		return made[t]
	}
	n := &node{properties: map[string]*node{}}
	made[t] = n
	switch t.kind {
	case "unresolved":
	case "union":
		for _, branch := range t.branches {
			n.anyOf = append(n.anyOf, branch.asNode(made))
		}
	case "record", "map":
		n.refused = only(objectType)
		for _, field := range t.fields {
			if n.properties[field.name] = field.value.asNode(made); !field.value.has("null") {
				n.required = append(n.required, field.name)
			}
		}
	case "array":
		n.refused, n.items = only(arrayType), t.element.asNode(made)
	case "enum", "fixed":
		n.refused = only(stringType)
	default:
		n.refused = only(avroPrimitives[t.kind])
	}
	return n
}
