package site

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// MetadataOf returns copies of the inputs that hold only metadata, and say so.
func MetadataOf(inputs []resolve.Input) []resolve.Input {
	shared := make([]resolve.Input, len(inputs))
	isProse := proseAmongNames(inputs)
	isWithheld := func(reference graph.Reference) bool {
		return isProse(reference) || reference.Match&graph.MatchEmail != 0
	}
	for i, input := range inputs {
		shared[i].Source = input.Source
		shared[i].Source.Withheld, shared[i].Source.Checkout = true, nil
		for _, record := range input.Records {
			kept, _ := answer.MetadataOf(*record)
			if kept.Definition != nil {
				kept.Definition.Entity.Annotations = selectorAnnotations(record.Definition.Entity)
				kept.Definition.References = slices.DeleteFunc(kept.Definition.References, isWithheld)
			}
			shared[i].Records = append(shared[i].Records, &kept)
		}
		for _, finding := range input.Findings {
			kept, _ := answer.MetadataOfFinding(finding)
			shared[i].Findings = append(shared[i].Findings, kept)
		}
	}
	return shared
}

// proseAmongNames finds the guesses at a resource's name, such as a Name tag, that are
// several words and name no resource. They make no edge.
func proseAmongNames(inputs []resolve.Input) func(graph.Reference) bool {
	resources := map[string]bool{}
	for _, input := range inputs {
		for _, record := range input.Records {
			if record.Definition != nil && record.Definition.Entity.Ref.Kind() == graph.KindResource {
				resources[record.Definition.Entity.Ref.Name()] = true
			}
		}
	}
	return func(reference graph.Reference) bool {
		return reference.Match&graph.MatchIfResource != 0 && len(strings.Fields(reference.Name)) > 1 &&
			!resources[strings.ToLower(reference.Name)]
	}
}

// selector admits a name or a label selector, and no sentence.
var selector = lazy.Regexp(`^\s*!?[\w./-]+(\s*(==?|!=|,|\s(not)?in\s*\(|\)\s*,)\s*!?[\w./-]*)*\s*\)?\s*$`)

// selectorAnnotations keeps the annotations without which workloads and deploys would join other entities.
func selectorAnnotations(entity graph.Entity) map[string]graph.Text {
	kept := map[string]graph.Text{}
	for _, key := range slices.Concat(resolve.WorkloadAnnotations(), resolve.DeployAnnotations()) {
		if value := entity.Annotations[key]; selector().MatchString(string(value)) {
			kept[key] = value
		}
	}
	return kept
}
