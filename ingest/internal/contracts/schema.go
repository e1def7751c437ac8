package contracts

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/protobuf"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const (
	jsonSchema = string(schema.JSONSchema)
	avro       = string(schema.Avro)
	proto      = string(protobuf.Name)
)

// Payload is a schema as far as it could be read. The schema's Gaps say what it lacks.
type Payload struct {
	Schema *graph.Schema
	// Fields is empty for Protobuf until Of is called.
	Fields []graph.Field
	// Lost, unless nil, says which file of the schema cannot be read.
	Lost error
}

// SchemaFile returns the schema in a file. The hint is a format's name or media
// type, or empty. The error says why the file cannot be opened.
func (r *Reader) SchemaFile(path, hint string) (Payload, error) {
	opened, err := r.open(path)
	if err != nil {
		return Payload{}, err
	}
	if files.IsBlank(opened.text) {
		empty := opened.errEmpty()
		return Payload{Schema: Unread(opened.Origin, empty.Error()), Lost: empty}, nil
	}
	opened, format := unwrapped(opened, cmp.Or(formatOf(hint), formatOf(filepath.Ext(path))))
	payload := r.schemaOf(opened, format)
	if isReadable(format) && opened.holdsNoSchema(format) {
		payload.Lost = cmp.Or(opened.fault, fmt.Errorf("%s holds no schema", opened.Origin.File))
	}
	return payload, nil
}

// unwrapped returns the schema inside a saved response of a schema registry, and any other file as it is.
func unwrapped(source *file, format string) (*file, string) {
	registered, found := schema.FromRegistry(source.text)
	if !found {
		return source, format
	}
	// Its lines are not the file's.
	origin := graph.Origin{File: source.Origin.File, Line: max(source.Origin.Line, 1)}
	inner := parseFile([]byte(registered.Text), source.Path, origin)
	inner.references = registered.References
	if registered.Format == schema.JSONSchema {
		return inner, jsonSchema
	}
	return inner, formatOf(string(registered.Format))
}

func (f *file) holdsNoSchema(format string) bool {
	return f.fault != nil || f.Root.Kind == yaml.ScalarNode && format != avro && f.Root.Tag != "!!bool"
}

func (r *Reader) schemaOf(source *file, format string) Payload {
	payload := r.schemaIn(source, format)
	if source.references != "" {
		// The same text means something else with other versions of the subjects that it uses.
		digest := NewDigest(r.roots)
		digest.AddText([]byte(payload.Schema.Digest), "")
		digest.AddText([]byte(source.references), "")
		payload.Schema.Digest = digest.Specification().Digest
	}
	return payload
}

func (r *Reader) schemaIn(source *file, format string) Payload {
	keepAsText := func(format string, cause error) Payload {
		kept, digest := Unread(source.Origin, cause.Error()), NewDigest(r.roots)
		kept.Format, kept.Text = format, graph.Text(redact.Text(string(source.text)))
		digest.AddText(source.text, source.Path)
		digest.Identify(kept)
		return Payload{Schema: kept}
	}
	switch {
	case format == proto:
		return r.protobufSchema(source)
	case !isReadable(format):
		return keepAsText(format, errKeptAsText(format))
	case source.holdsNoSchema(format):
		return keepAsText(schema.PlainText, cmp.Or(source.fault, errKeptAsText(schema.PlainText)))
	default:
		return r.bundled(source.Top(), format)
	}
}

// Schema is SchemaFile for a value in a document: a schema, its text, or a $ref to one.
func (r *Reader) Schema(node yamljson.Value, hint string) Payload {
	format := formatOf(hint)
	if ref := node.Ref(); ref != "" && !strings.ContainsAny(ref, "#:") && node.In.Path != "" {
		if payload, err := r.SchemaFile(pathFrom(node.In, ref), hint); err == nil {
			return payload
		}
	}
	target, err := r.Follow(node)
	if err == nil && target.Node.Tag == "!!str" {
		return r.schemaOf(unwrapped(parseFile([]byte(target.Node.Value), target.In.Path, target.Origin()), format))
	}
	payload := r.bundled(node, format)
	if isLoss(err) {
		payload.Lost = err
	}
	return payload
}

func (r *Reader) bundled(node yamljson.Value, format string) Payload {
	payload := r.bundle(node, format)
	if len(payload.Schema.Gaps) > 0 {
		target, _ := r.Follow(node) // A $ref that fails stands for itself.
		digest := NewDigest(r.roots)
		digest.AddNode(target.Node, target.In.Path)
		digest.Identify(payload.Schema)
	}
	return payload
}

func (r *Reader) bundle(node yamljson.Value, format string) Payload {
	for hops := 0; hops < maxHops && isOnlyRef(node); hops++ {
		target, err := r.Step(node)
		if err != nil {
			break
		}
		node = target
	}
	b := bundle{reader: r, root: node, names: map[*yaml.Node]string{}, used: map[string]bool{}}
	if format == "" && node.ScalarAt("type") == "record" {
		format = avro
	}
	switch format = cmp.Or(format, jsonSchema); {
	case format == avro:
		b.avro(node, "", 0)
	case format == jsonSchema && node.IsMapping():
		b.jsonSchema()
	default:
		b.data(node, "", byKeyAndShape)
	}
	read := &graph.Schema{Format: format, Text: graph.Text(b.String()), Origin: node.Origin(), Gaps: b.gaps}
	switch {
	case b.Len() > MaxSize:
		return Payload{Schema: Unread(node.Origin(), "the schema is left out: "+errTooLarge.Error())}
	case format == proto:
		read.Format = schema.PlainText
		read.Gaps = append(read.Gaps, "a Protobuf schema must be text, or a $ref to a whole file")
		return Payload{Schema: read}
	case !isReadable(format):
		read.Gaps = []string{errKeptAsText(format).Error()}
		return Payload{Schema: read}
	}
	return Payload{Schema: read, Fields: readFields(read, ""), Lost: b.lost}
}

// readFields returns a schema's fields, and adds to its gaps what keeps some unknown.
func readFields(s *graph.Schema, name string) []graph.Field {
	found, gaps, err := contract.Fields(s, name)
	if err != nil {
		s.Format = schema.PlainText
		gaps = []string{"the schema is kept as text, so its fields are unknown: " + redact.Text(err.Error())}
	}
	for _, gap := range gaps {
		// The bundle's own gaps say better why a $ref was not followed.
		if len(s.Gaps) == 0 || !strings.Contains(gap, "$ref") {
			s.Gaps = append(s.Gaps, gap)
		}
	}
	var fields []graph.Field
	for _, field := range found {
		fields = append(fields, graph.Field(field))
	}
	return fields
}

func isOnlyRef(node yamljson.Value) bool {
	return node.Ref() != "" && len(node.Node.Content) == 2
}

// Unread returns the placeholder of a schema that could not be read. Its one gap says why.
func Unread(origin graph.Origin, why string) *graph.Schema {
	return &graph.Schema{Format: schema.PlainText, Origin: origin, Gaps: []string{why}}
}

func errKeptAsText(format string) error {
	return fmt.Errorf("the schema's format, %s, is kept as text, so its fields are unknown", format)
}

func isReadable(format string) bool {
	return format == "" || format == jsonSchema || format == avro
}

// formatOf reads a name, an extension or a media type. It returns "" where the content must tell.
func formatOf(hint string) string {
	hint, _, _ = strings.Cut(strings.ToLower(hint), ";")
	hint = strings.Trim(hint, ". ")
	has := func(part string) bool { return strings.Contains(hint, part) }
	switch {
	case has("avro") || hint == "avsc":
		return avro
	case has("proto"):
		return proto
	case has("raml"):
		return "raml"
	case hint == "" || has("json") || has("yaml") || hint == "yml" || has("asyncapi") || has("openapi"):
		return ""
	default:
		const longest = 64
		return strings.ToValidUTF8(redact.Name(hint[:min(len(hint), longest)]), "")
	}
}
