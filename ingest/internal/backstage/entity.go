package backstage

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// subject is what reading a relation needs to know of the entity that states it.
type subject struct {
	*schema
	namespace, specType string
}

// readEntity sets the document's definition, or says why it has none.
func (d *document) readEntity(ctx context.Context, root yamljson.Value) *fault {
	kind := root.ScalarAt("kind")
	if kind == "" {
		return &fault{root.Line(), `this entity has no kind: add one, such as "kind: Component"`}
	}
	metadata := d.resolve(root.Get("metadata"), graph.Noted)
	name, namespace, problem := d.readName(root, metadata)
	if problem != nil {
		return problem
	}
	ref, err := refs.New(kind, namespace, name)
	if err != nil {
		return &fault{metadata.Line(), fmt.Sprintf("the reference to %s cannot be used: %v", redact.Quote(name), err)}
	}
	if d.served == nil {
		d.checkEnvelope(root, kind)
	}

	d.definition = &graph.Definition{
		Entity:   graph.Entity{Ref: ref, Name: name, Defined: true, Origin: d.origin(root.Line())},
		Evidence: graph.Declared,
	}
	entity := &d.definition.Entity
	if strings.HasSuffix(string(ref), name) {
		entity.Name = string(ref[len(ref)-len(name):]) // One string serves both.
	}
	d.readMetadata(entity, metadata)

	spec, readable := d.readSpec(root)
	if !readable {
		d.doubtAs("spec", false, root.Get("spec"))
	}
	defer dropSettledDoubts(d.definition)
	d.readProperties(entity, spec)
	from := subject{schemaOf(kind), namespace, entity.Type}
	if d.served != nil {
		d.definition.References = d.readStitched(from, spec, root.Get("relations"))
	} else {
		if readable {
			d.checkRequired(from, root, spec)
		}
		d.doubtTopLevel(root)
		d.definition.References = d.readRelations(from, metadata, spec)
		d.readOwnerKeys(metadata.Line(), namespace)
	}
	d.readDefinition(ctx, root, spec)
	d.readSoft(metadata, namespace)
	if d.served == nil && from.kind == kindLocation {
		d.readLocation(ctx, spec)
	}
	return nil
}

func (d *document) readName(root, metadata yamljson.Value) (name, namespace string, problem *fault) {
	nameNode := metadata.Get("name")
	if !nameNode.IsEmpty() {
		name = d.string(nameNode, "metadata.name")
	}
	if strings.TrimSpace(name) == "" {
		line := cmp.Or(nameNode.Line(), metadata.Line(), root.Line())
		return "", "", &fault{line, `this entity has no name: add "name", indented under "metadata"`}
	}
	if !isName(name) {
		name = redact.Name(name)
		d.noteRejection(nameNode, "name %s must be "+nameRule, redact.Quote(name))
	}

	namespaceNode := metadata.Get("namespace")
	namespace = d.string(namespaceNode, "metadata.namespace")
	if namespace == "" && !namespaceNode.IsEmpty() {
		return "", "", &fault{namespaceNode.Line(), "the namespace of this entity cannot be read"}
	}
	if namespace != "" && !isNamespace(namespace) {
		namespace = redact.Name(namespace)
		d.noteRejection(namespaceNode, "namespace %s must be "+namespaceRule, redact.Quote(namespace))
	}
	return name, namespace, nil
}

// readSpec returns an absent value for a spec that is missing or not readable.
func (d *document) readSpec(root yamljson.Value) (spec yamljson.Value, readable bool) {
	written := root.Get("spec")
	if written.IsEmpty() {
		return yamljson.Value{}, true
	}
	spec = d.resolve(written, graph.Ignored)
	if spec.Exists() && !spec.IsMapping() {
		d.ignore(spec.Line(), "invalid-field", "spec must be a mapping, so none of its relations is read")
		return yamljson.Value{}, false
	}
	return spec, spec.Exists()
}

func (d *document) readProperties(entity *graph.Entity, spec yamljson.Value) {
	entity.Type = d.term(spec.Get("type"), "spec.type")
	entity.Lifecycle = d.term(spec.Get("lifecycle"), "spec.lifecycle")
	profile := d.resolve(spec.Get("profile"), graph.Noted)
	entity.Email = d.freeText(profile.Get("email"), "spec.profile.email")
	if entity.Title == "" {
		entity.Title = d.freeText(profile.Get("displayName"), "spec.profile.displayName")
	}
}

func (d *document) checkRequired(from subject, root, spec yamljson.Value) {
	var missing []string
	for _, name := range from.required {
		if name == "definition" && from.specType == "mcp-server" {
			continue
		}
		if value := spec.Get(name); !value.Exists() || value.Node.Tag == "!!str" && value.Written() == "" {
			missing = append(missing, "spec."+name)
		}
	}
	if missing != nil {
		d.note(cmp.Or(root.Get("spec").Line(), root.Line()), "missing-field",
			"Backstage rejects this entity: add %s", strings.Join(missing, ", "))
	}
}
