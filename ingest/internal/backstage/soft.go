package backstage

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// unreadableMark replaces an entry that is no reference. It matches no dependency, so the tools
// see that the list is faulty, and do not conclude that every unlisted dependency is hard.
const unreadableMark graph.Ref = "unreadable:soft-mark"

// readSoft reads what the entity can do without. It runs after the relations, which
// say what a bare name means. "none" and an empty value say that all is hard.
func (d *document) readSoft(metadata yamljson.Value, namespace string) {
	entity := &d.definition.Entity
	node := metadata.Get("annotations").Get(d.keys.Soft)
	texts := []string{string(entity.Annotations[d.keys.Soft])}
	switch _, kept := entity.Annotations[d.keys.Soft]; {
	case !node.Exists() && !kept:
		return
	case !node.Exists():
		node = metadata
	case node.IsList():
		for item := range node.Items() {
			texts = append(texts, redact.Text(item.Written()))
		}
	}
	entity.Soft = []graph.Ref{}
	if holdsNesting(node) && node != metadata {
		d.note(node.Line(), "invalid-reference",
			"a soft dependency is left out, as it is no text: write kind:name without a space")
		entity.Soft = append(entity.Soft, unreadableMark)
	}
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;[]"'`, r) }
	for text := range strings.FieldsFuncSeq(strings.Join(texts, ","), isSeparator) {
		if text == "-" || strings.EqualFold(text, "none") {
			continue
		}
		meant, err := d.needsNamed(text, namespace)
		if err != nil {
			d.note(node.Line(), "invalid-reference", "the soft dependency %s is left out, as %v",
				redact.Quote(text), err)
			meant = []graph.Ref{unreadableMark}
		}
		entity.Soft = append(entity.Soft, meant...)
	}
	slices.Sort(entity.Soft)
	entity.Soft = slices.Compact(entity.Soft)
}

func holdsNesting(node yamljson.Value) bool {
	isNested := func(item yamljson.Value) bool { return item.Len() > 0 }
	return node.IsMapping() && isNested(node) || slices.ContainsFunc(slices.Collect(node.Items()), isNested)
}

// needsNamed returns the declared needs that have the text's parts, or else the
// component, which may be called or say dependencyOf.
func (d *document) needsNamed(text, ownNamespace string) (meant []graph.Ref, err error) {
	kind, namespace, name, err := refs.Split(text)
	if err != nil {
		return nil, err
	}
	for _, reference := range d.definition.References {
		target := reference.Target
		isNeed := !reference.Inverse && isDependency(reference.Relation)
		if isNeed && target == graph.NewRef(cmp.Or(kind, target.Kind()), cmp.Or(namespace, target.Namespace()), name) {
			meant = append(meant, target)
		}
	}
	if len(meant) > 0 {
		return meant, nil
	}
	ref, err := refs.New(cmp.Or(kind, graph.KindComponent), cmp.Or(namespace, ownNamespace), name)
	if err != nil {
		return nil, err
	}
	return []graph.Ref{ref}, nil
}
