package writer

import (
	"context"
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// rulesThatDrop lists the mere notes that still mean that some of a text was left out.
var rulesThatDrop = []string{"not-an-entity", "duplicate-entity", "invalid-field", "invalid-tier", "invalid-selector"}

// read takes all of what was given, or none of it.
func (w Writer) read(ctx context.Context, request tools.Write) (resolve.Input, error) {
	claims := ingest.ReadText(ctx, request.Catalog, request.Incident, w.Keys)
	var faults []string
	for _, finding := range claims.Findings {
		if finding.Effect != graph.Noted || slices.Contains(rulesThatDrop, finding.Rule) {
			faults = append(faults, finding.String())
		}
	}
	if faults = append(faults, moveToSubjects(claims.Definitions)...); len(faults) > 0 {
		return resolve.Input{}, tools.TextError{Faults: len(faults), Cause: refusal(faults...)}
	}
	if len(claims.Definitions) == 0 {
		return resolve.Input{},
			refusal("the text holds no entity and no incident; to remove a source, use delete_source")
	}
	return resolve.NewUncutInput(graph.Source{Name: request.Source}, claims), nil
}

// moveToSubjects has each relation stated by the entity that it is a fact about,
// where it counts only while that definition wins. Otherwise dependencyOf, children
// or memberOf would give a pipeline's entity a dependency, a parent or a member.
func moveToSubjects(definitions []*graph.Definition) (faults []string) {
	byRef := map[graph.Ref]*graph.Definition{}
	for _, definition := range definitions {
		byRef[definition.Entity.Ref] = definition
	}
	for _, definition := range definitions {
		for _, reference := range slices.Clone(definition.References) {
			reversed := graph.Reference{
				Relation: reference.Relation, Inverse: !reference.Inverse, Target: definition.Entity.Ref,
				Line: reference.Line,
			}
			isReversed := func(other graph.Reference) bool {
				return other.Relation == reversed.Relation && other.Inverse == reversed.Inverse &&
					other.Target == reversed.Target
			}
			switch subject := byRef[reference.Target]; {
			case !isAboutTarget(reference):
			case subject == nil:
				faults = append(faults, fmt.Sprintf("%s:%d: this would give %s %s, and the text does not define it: "+
					"a writer states facts only about its own entities",
					definition.Entity.Origin.File, reference.Line, reference.Target, gains[reference.Relation]))
			case !slices.ContainsFunc(subject.References, isReversed):
				subject.References = append(subject.References, reversed)
			}
		}
		definition.References = slices.DeleteFunc(definition.References, isAboutTarget)
	}
	return faults
}

// isAboutTarget reports whether a reference states a fact about its target. An edge is a fact about its start, except
// that membership is one about the group.
func isAboutTarget(reference graph.Reference) bool {
	return reference.Inverse != (reference.Relation == graph.MemberOf)
}

// gains says what the target gets from each relation that catalog YAML can state from the other end.
var gains = map[graph.Relation]string{
	graph.DependsOn: "a dependency", graph.ChildOf: "a parent", graph.MemberOf: "a member",
	graph.PartOf: "a whole to be part of",
}
