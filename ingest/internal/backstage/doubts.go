package backstage

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/internal/words"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// isIncoming holds, in lower case, the keys under which people write dependencies.
// The value is true where the entities under the key need the one that has it.
var isIncoming = map[string]bool{
	"dependson": false, "consumesapis": false, "dependencies": false, "consumes": false, "apiprovidedby": false,
	"dependencyof": true, "providesapis": true, "dependents": true, "provides": true, "apiconsumedby": true,
}

// plainKey drops what people vary in a field's name.
func plainKey(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "_", ""), "-", "")
}

// doubt notes a value that made no relation, if its key was meant to state dependencies.
func (d *document) doubt(key string, value yamljson.Value) {
	meant := plainKey(key)
	if _, known := isIncoming[meant]; !known {
		meant = words.Nearest(meant, fieldNames)
	}
	if incoming, isNeed := isIncoming[strings.ToLower(meant)]; isNeed {
		at := slices.IndexFunc(fieldNames, func(name string) bool { return strings.EqualFold(name, meant) })
		if at >= 0 {
			meant = fieldNames[at]
		}
		d.doubtAs(meant, incoming, value)
	}
}

func (d *document) doubtAs(meant string, incoming bool, value yamljson.Value) {
	field := form.IgnoredField{Meant: meant, Incoming: incoming, Value: value, Origin: d.origin(value.Line())}
	if _, isPlaceholder := d.asPlaceholder(value); isPlaceholder || meant == "spec" {
		field.Value = yamljson.Value{}
	}
	d.definition.AddDoubts(field.Doubts()...)
}

// doubtTopLevel notes the dependencies that stand beside spec, or in a mapping that does.
func (d *document) doubtTopLevel(root yamljson.Value) {
	for key, value := range root.Members() {
		switch {
		case key == "spec" || key == "metadata" || key == "kind" || key == "apiVersion" || value.IsEmpty():
		case key == "relations" && value.IsList():
			for item := range value.Items() {
				d.doubt(item.ScalarAt("type"), item)
			}
		case statesRelation(value):
			for inner, names := range value.Members() {
				if !names.IsEmpty() {
					d.doubt(inner, names)
				}
			}
		default:
			d.doubt(key, value)
		}
	}
}

// dropSettledDoubts drops those whose dependency the entity also states as it should.
func dropSettledDoubts(definition *graph.Definition) {
	if len(definition.Doubts()) == 0 {
		return
	}
	type need struct {
		name     string
		incoming bool
	}
	stated := map[need]bool{}
	for _, reference := range definition.References {
		provides := reference.Relation == graph.ProvidesAPI
		if !provides && !isDependency(reference.Relation) {
			continue
		}
		target := reference.Target
		inFull := target.Kind() + ":" + target.Namespace() + "/" + target.Name()
		for _, name := range []string{string(target), target.Name(), inFull} {
			stated[need{name, reference.Inverse != provides}] = true
		}
	}
	definition.DropDoubts(func(doubt graph.Doubt) bool {
		return stated[need{strings.ToLower(doubt.Name), doubt.Incoming}]
	})
	slices.SortStableFunc(definition.Doubts(), func(a, b graph.Doubt) int { return a.Origin.Line - b.Origin.Line })
}

func isDependency(relation graph.Relation) bool {
	return relation == graph.DependsOn || relation == graph.ConsumesAPI
}
