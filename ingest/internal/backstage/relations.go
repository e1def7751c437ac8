package backstage

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/words"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

func (d *document) readRelations(from subject, metadata, spec yamljson.Value) []graph.Reference {
	d.references = d.references[:0]
	for key, value := range spec.Entries() {
		if field := from.field(key.Written()); field != nil {
			d.readField(from, field, value)
		} else if !value.IsEmpty() {
			d.checkOtherField(from, key, value)
		}
	}
	for key, value := range metadata.Entries() {
		name := key.Written()
		if field := from.field(name); field != nil && !value.IsEmpty() && (field.list || !spec.Get(name).Exists()) {
			d.ignore(key.Line(), "misplaced-field", "%s makes no relation under metadata: move it under spec", name)
			d.doubt(field.name, value)
		}
	}
	return refs.Unique(d.references)
}

// field returns the relation field of that name that the subject has, or nil.
func (s subject) field(name string) *field {
	if slices.Contains(s.relations, name) {
		return fieldNamed(name)
	}
	if s.kind == kindAiResource {
		if field := aiFields[s.specType]; field != nil && field.name == name {
			return field
		}
	}
	return nil
}

// checkOtherField reports a key that was meant as a relation. Backstage
// accepts any key in spec, and ignores these without a word.
func (d *document) checkOtherField(from subject, key, value yamljson.Value) {
	name := key.Written()
	if name == "type" || name == "lifecycle" || name == "definition" || name == "profile" {
		return
	}
	d.doubt(name, value)
	if fieldNamed(name) != nil {
		d.ignore(key.Line(), "misplaced-field", "%s makes no relation on %s: it is a field of %s",
			name, from.kind, strings.Join(kindsWithField(name), ", "))
		return
	}
	for specType, field := range aiFields {
		if from.kind == kindAiResource && field.name == name {
			d.ignore(key.Line(), "misplaced-field", "%s makes a relation only with type %q", name, specType)
		}
	}
	plain := plainKey(name)
	if fix, mistaken := mistakenFields[plain]; mistaken {
		d.ignore(key.Line(), "misspelt-field", "%s makes no relation: %s", redact.Quote(name), fix)
	} else if likely := words.Nearest(plain, fieldNames); likely != "" {
		d.ignore(key.Line(), "misspelt-field",
			"%s makes no relation: %s", redact.Quote(name), words.DidYouMean(redact.Quote(likely)))
	}
}

func (d *document) readField(from subject, field *field, written yamljson.Value) {
	value := d.resolve(written, graph.Ignored)
	if !value.Exists() {
		d.doubt(field.name, written)
		return
	}
	isList := value.IsList()
	switch {
	case !isList && value.IsEmpty():
		if !field.unchecked() && (value.IsNull() || !slices.Contains(from.required, field.name)) {
			d.noteRejection(value, "%s is empty: give it a value or remove it", field.name)
		}
		return
	case !isList && field.list && strings.Contains(value.Scalar(), ","):
		d.ignore(value.Line(), "invalid-reference",
			"%s must be a list, and this is one text with commas: put it in [brackets]", field.name)
		d.doubt(field.name, value)
		return
	case !isList:
		if field.list && !field.unchecked() {
			d.noteRejection(value, "%s must be a list: put the value in [brackets]", field.name)
		}
		d.readReference(from, field, value)
		return
	case !field.list && value.Len() > 1:
		d.ignore(value.Line(), "invalid-reference",
			"%s takes one reference, and this list has %d: keep one", field.name, value.Len())
		return
	case !field.list:
		d.noteRejection(value, "%s must be one reference, not a list", field.name)
	}
	for item := range value.Items() {
		if resolved := d.resolve(item, graph.Ignored); resolved.Exists() {
			d.readReference(from, field, resolved)
		} else {
			d.doubt(field.name, item)
		}
	}
}

// unchecked is true of the one field that Backstage's schema leaves out.
func (f *field) unchecked() bool {
	return f.name == "dependencyOf"
}

func (d *document) readReference(from subject, field *field, node yamljson.Value) {
	text := referenceText(node)
	if text == "" {
		d.ignore(node.Line(), "invalid-reference",
			"an entry of %s is no reference: write [kind:][namespace/]name", field.name)
		if !node.IsEmpty() {
			d.doubt(field.name, node)
		}
		return
	}
	reference, ok := d.referenceTo(text, node.Line(), field, from.namespace)
	if !ok {
		d.doubt(field.name, node)
		return
	}
	if node.IsMapping() || !isString(node) {
		d.noteRejection(node, "a reference must be a string: write %s", redact.Quote(text))
	}
	d.references = append(d.references, reference)
}

// referenceTo returns the reference that a text makes in a field, or reports why it makes none.
func (d *document) referenceTo(text string, line int, field *field, namespace string) (graph.Reference, bool) {
	reference, err := parseReference(text, field.defaultKind, namespace)
	if err != nil {
		d.ignore(line, "invalid-reference", "%s %s makes no relation: %v", field.name, redact.Quote(text), err)
		return reference, false
	}
	reference.Relation, reference.Inverse, reference.Line = field.relation, field.inverse, int32(d.origin(line).Line)
	reference.Target = graph.Ref(d.intern(string(reference.Target)))
	return reference, true
}

// referenceText also spells out the two mappings that can mean only one
// reference: "resource: db", and {kind, namespace, name}.
func referenceText(node yamljson.Value) string {
	if !node.IsMapping() {
		return node.Scalar()
	}
	if pair := node.Node.Content; len(pair) == 2 {
		if schemaOf(pair[0].Value) != customKind && yamljson.Of(pair[1]).Scalar() != "" {
			return pair[0].Value + ":" + pair[1].Value
		}
	}
	kind, text := node.ScalarAt("kind"), node.ScalarAt("name")
	if kind == "" || text == "" {
		return ""
	}
	if namespace := node.ScalarAt("namespace"); namespace != "" {
		text = namespace + "/" + text
	}
	return kind + ":" + text
}

func parseReference(text, defaultKind, defaultNamespace string) (graph.Reference, error) {
	if strings.Contains(text, "://") {
		text = redact.Text(text)
	}
	kind, namespace, name, err := refs.Split(strings.TrimPrefix(text, "mailto:"))
	if err != nil {
		return graph.Reference{}, err
	}
	if kind = cmp.Or(kind, defaultKind); kind == "" {
		return graph.Reference{}, errors.New(`it has no kind: put "component:" or "resource:" before it`)
	}
	return refs.To(kind, cmp.Or(namespace, defaultNamespace), name)
}
