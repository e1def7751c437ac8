package backstage

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// relationTypes holds Backstage's name for each end of each relation.
var relationTypes = map[string]graph.Reference{
	"ownedBy": {Relation: graph.OwnedBy}, "ownerOf": {Relation: graph.OwnedBy, Inverse: true},
	"partOf": {Relation: graph.PartOf}, "hasPart": {Relation: graph.PartOf, Inverse: true},
	"dependsOn": {Relation: graph.DependsOn}, "dependencyOf": {Relation: graph.DependsOn, Inverse: true},
	"providesApi": {Relation: graph.ProvidesAPI}, "apiProvidedBy": {Relation: graph.ProvidesAPI, Inverse: true},
	"consumesApi": {Relation: graph.ConsumesAPI}, "apiConsumedBy": {Relation: graph.ConsumesAPI, Inverse: true},
	"childOf": {Relation: graph.ChildOf}, "parentOf": {Relation: graph.ChildOf, Inverse: true},
	"memberOf": {Relation: graph.MemberOf}, "hasMember": {Relation: graph.MemberOf, Inverse: true},
}

// readStitched returns the relations that Backstage stitched to a served
// entity, or those of its spec if they were not asked for. Those that the spec
// states come first, so that its owner and system are the entity's. Each of the
// two runs is sorted.
func (d *document) readStitched(from subject, spec, relations yamljson.Value) []graph.Reference {
	reported := len(d.findings)
	stated := d.readRelations(from, yamljson.Value{}, spec)
	slices.SortFunc(stated, compareReferences)
	if !relations.IsList() {
		if !relations.IsEmpty() {
			d.ignore(relations.Line(), "invalid-field",
				"relations must be a list, so those of spec are read in its place")
		}
		d.served.stated = len(stated)
		return stated
	}
	// What looks wrong in spec may be what a custom processor reads.
	d.findings = d.findings[:reported]

	var stitched []graph.Reference
	for relation := range relations.Items() {
		if reference, ok := d.readRelation(relation); ok {
			stitched = append(stitched, reference)
		}
	}
	slices.SortStableFunc(stitched, compareReferences)
	stitched = slices.CompactFunc(stitched, func(a, b graph.Reference) bool { return compareReferences(a, b) == 0 })

	stated = slices.DeleteFunc(stated, func(r graph.Reference) bool { return !holds(stitched, r) })
	d.served.stated = len(stated)
	return slices.Concat(stated, slices.DeleteFunc(stitched, func(r graph.Reference) bool {
		return holds(stated, r) || isBackstageInternal(r.Target.Kind())
	}))
}

func (d *document) readRelation(node yamljson.Value) (reference graph.Reference, ok bool) {
	name := node.ScalarAt("type")
	// Older servers give the target as an object.
	target := cmp.Or(node.ScalarAt("targetRef"), referenceText(node.Get("target")))
	if name == "" || target == "" {
		d.ignore(node.Line(), "invalid-reference", "an entry of relations lacks its type or its targetRef")
		return reference, false
	}
	end, known := relationTypes[name]
	if !known {
		if !slices.Contains(d.served.otherTypes, name) {
			d.served.otherTypes = append(d.served.otherTypes, name)
		}
		return reference, false
	}
	return d.referenceTo(target, node.Line(), &field{name: name, relation: end.Relation, inverse: end.Inverse}, "")
}

func compareReferences(a, b graph.Reference) int {
	switch {
	case a.Inverse == b.Inverse:
		return cmp.Or(cmp.Compare(a.Relation, b.Relation), cmp.Compare(a.Target, b.Target))
	case a.Inverse:
		return 1
	default:
		return -1
	}
}

func holds(sorted []graph.Reference, reference graph.Reference) bool {
	_, found := slices.BinarySearchFunc(sorted, reference, compareReferences)
	return found
}

// dropMirroredRelations keeps one copy of each relation, which Backstage lists at both ends: at the
// entity whose spec states it, or else at the one that it starts from. So a file
// that overrides an entity takes away just what that entity had said.
func dropMirroredRelations(outcomes []outcome) {
	type ends struct{ stated, others []graph.Reference }
	entities := make(map[graph.Ref]ends, len(outcomes))
	for _, outcome := range outcomes {
		if definition := outcome.definition; definition != nil {
			stated := outcome.served.stated
			entities[definition.Entity.Ref] = ends{definition.References[:stated], definition.References[stated:]}
		}
	}
	for _, outcome := range outcomes {
		definition := outcome.definition
		if definition == nil {
			continue
		}
		kept := slices.Clone(definition.References[:outcome.served.stated])
		for _, reference := range definition.References[len(kept):] {
			other, mirrored := entities[reference.Target], reference
			mirrored.Target, mirrored.Inverse = definition.Entity.Ref, !reference.Inverse
			if isEcho := holds(other.stated, mirrored) || reference.Inverse && holds(other.others, mirrored); !isEcho {
				kept = append(kept, reference)
			}
		}
		definition.References = kept
	}
}
