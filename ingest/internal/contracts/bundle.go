package contracts

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// bundle writes a schema that stands alone.
type bundle struct {
	writer
	reader *Reader
	root   yamljson.Value
	// names holds the name under $defs of each value that a $ref led to, and
	// taken holds those values in order.
	names map[*yaml.Node]string
	taken []yamljson.Value
	used  map[string]bool
	gaps  []string
	// lost is the first file that could not be read.
	lost error
}

func (b *bundle) gap(err error) {
	const most = 20
	if b.lost == nil && isLoss(err) {
		b.lost = err
	}
	if text := err.Error(); len(b.gaps) < most && !slices.Contains(b.gaps, text) {
		b.gaps = append(b.gaps, text)
	}
}

// jsonSchema writes the root, and under its $defs all that it refers to elsewhere.
func (b *bundle) jsonSchema() {
	own := b.root.Get("$defs")
	for name := range own.Members() {
		b.used[name] = true
	}
	b.object(func() {
		if b.keywords(b.root, "", "$defs"); own.Exists() || len(b.taken) > 0 {
			b.key("$defs")
			b.object(func() { b.definitions(own) })
		}
	})
}

func (b *bundle) definitions(own yamljson.Value) {
	for name, value := range own.Members() {
		b.key(name)
		b.schema(value, name)
	}
	for i := 0; i < len(b.taken) && b.Len() <= MaxSize; i++ {
		name := b.names[b.taken[i].Node]
		b.key(name)
		// An $id would change what "#" means, and definitions are taken in one by one.
		b.schema(b.taken[i], name, "$id", "$schema", "$defs", "definitions")
	}
}

// schema writes a schema or a list of them, which describes the named property.
func (b *bundle) schema(node yamljson.Value, property string, without ...string) {
	switch node.Shape() {
	case yamljson.Mapping:
		b.object(func() { b.keywords(node, property, without...) })
	case yamljson.List:
		b.list(node, func(item yamljson.Value) { b.schema(item, property) })
	default:
		b.data(node, "", byKeyAndShape)
	}
}

func (b *bundle) keywords(node yamljson.Value, property string, without ...string) {
	for keyword, value := range node.Members() {
		if slices.Contains(without, keyword) {
			continue
		}
		b.key(keyword)
		switch {
		case keyword == "$ref" && node.Ref() != "":
			b.string(b.rewritten(node))
		case value.IsMapping() && slices.Contains(namingKeywords, keyword):
			b.mapping(value, func(name string, named yamljson.Value) { b.schema(named, name) })
		case keyword == "default" || keyword == "example" || keyword == "examples":
			b.data(value, property, byKeyAndShape)
		case keyword == "const" || keyword == "enum" || keyword == "pattern" || keyword == "required":
			// These decide what is valid, so a name such as "token" is not reason enough.
			b.data(value, "", byShape)
		case strings.HasPrefix(keyword, "x-"):
			b.data(value, keyword, byKeyAndShape)
		default:
			b.schema(value, property)
		}
	}
}

// namingKeywords hold schemas under names that are no keywords.
var namingKeywords = strings.Fields("properties patternProperties definitions $defs dependentSchemas dependencies")

var notInName = lazy.Regexp(`[^\w.-]+`)

// rewritten returns a $ref that holds within the bundle, or else as it was.
func (b *bundle) rewritten(from yamljson.Value) string {
	ref := from.Ref()
	local := from.In == b.root.In && strings.HasPrefix(ref, "#")
	if local && b.root.Node == b.root.In.Root {
		return redact.Name(ref)
	}
	target, err := b.reader.Step(from)
	switch {
	case err != nil:
		// People paste a whole schema, with its own definitions, into a larger document.
		pasted := yamljson.Value{Node: from.Node, In: &yamljson.Source{Root: b.root.Node}}
		if _, missing := b.reader.Step(pasted); !local || missing != nil {
			b.gap(err)
		}
		return redact.Text(ref)
	case target.Node == b.root.Node:
		return "#"
	}
	if b.names[target.Node] == "" {
		base := notInName().ReplaceAllString(redact.Name(Tail(ref)), "_")
		name := cmp.Or(base, "schema")
		for i := 2; b.used[name]; i++ {
			name = fmt.Sprintf("%s_%d", base, i)
		}
		b.names[target.Node], b.used[name], b.taken = name, true, append(b.taken, target)
	}
	return "#/$defs/" + b.names[target.Node]
}

// Tail returns the last key of a $ref, or else its file's name without the extension.
func Tail(ref string) string {
	target, pointer, _ := strings.Cut(ref, "#")
	if tokens := stepsOf(pointer); len(tokens) > 0 {
		return tokens[len(tokens)-1]
	}
	target, _, _ = strings.Cut(target, "?")
	return strings.TrimSuffix(path.Base(target), path.Ext(target))
}

// avro writes what a $ref names in its place, as Avro has no references but names.
func (b *bundle) avro(node yamljson.Value, field string, depth int) {
	const deepest = 200
	if node.Ref() != "" {
		target, err := b.reader.Follow(node)
		if err == nil && (depth > deepest || b.Len() > MaxSize) {
			const cause = "it leads back to itself, or the schema is larger than the limit of %d MiB"
			err = notRead(node, fmt.Errorf(cause, MaxSize>>20))
		}
		if err != nil {
			b.gap(err)
			b.string(redact.Name(Tail(node.Ref())))
			return
		}
		node = target
	}
	switch name := b.names[node.Node]; {
	case name != "":
		b.string(name)
	case node.IsMapping():
		b.avroObject(node, field, depth)
	case node.IsList():
		b.list(node, func(item yamljson.Value) { b.avro(item, field, depth+1) })
	default:
		b.data(node, "", byKeyAndShape)
	}
}

func (b *bundle) avroObject(node yamljson.Value, field string, depth int) {
	name := node.ScalarAt("name")
	if kind := node.ScalarAt("type"); kind == "record" || kind == "enum" || kind == "fixed" {
		b.names[node.Node] = redact.Name(strings.TrimPrefix(node.ScalarAt("namespace")+"."+name, "."))
	}
	field = cmp.Or(name, field)
	b.mapping(node, func(key string, value yamljson.Value) {
		if key == "default" || key == "example" {
			b.data(value, field, byKeyAndShape)
		} else {
			b.avro(value, field, depth+1)
		}
	})
}
