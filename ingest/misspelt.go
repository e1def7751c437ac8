package ingest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// noteLikelyTypos notes each dependency on an undefined entity whose name is nearly a defined one's.
func noteLikelyTypos(definitions []*graph.Definition) {
	meant := likelyMeant(definitions)
	if len(meant) == 0 {
		return
	}
	for at, definition := range definitions {
		for _, reference := range definition.References {
			likely := meant[reference.Target]
			if !statesNeed(reference) || likely == "" || likely == definition.Entity.Ref {
				continue
			}
			origin := graph.Origin{File: definition.Entity.Origin.File, Line: int(reference.Line)}
			doubting := editable(definitions, at, definition)
			doubting.AddDoubts(graph.Doubt{
				Name: string(reference.Target), Why: "nothing defines it, and its name is nearly a candidate's",
				Fix:      fmt.Sprintf("write %s in its place, or define %s", likely, reference.Target),
				Incoming: reference.Inverse != (reference.Relation == graph.ProvidesAPI),
				Hints:    []string{likely.Name()}, Unless: reference.Target, Origin: origin,
			})
		}
	}
}

func statesNeed(reference graph.Reference) bool {
	relation := reference.Relation
	return reference.Target != "" &&
		(relation == graph.DependsOn || relation == graph.ConsumesAPI || relation == graph.ProvidesAPI)
}

// likelyMeant maps each undefined dependency to the defined entity that it likely means: the first, if several fit.
func likelyMeant(definitions []*graph.Definition) map[graph.Ref]graph.Ref {
	known := make(map[graph.Ref]bool, len(definitions))
	for _, definition := range definitions {
		known[definition.Entity.Ref] = true
	}
	// Names one typo apart are equal once each loses at most one letter, so no pair need be compared.
	undefined := map[string][]graph.Ref{}
	for _, definition := range definitions {
		for _, reference := range definition.References {
			if target := reference.Target; statesNeed(reference) && !known[target] {
				known[target] = true
				eachShortened(target.Name(), func(short []byte) {
					undefined[string(short)] = append(undefined[string(short)], target)
				})
			}
		}
	}
	if len(undefined) == 0 {
		return nil
	}
	meant := map[graph.Ref]graph.Ref{}
	for _, definition := range definitions {
		ref := definition.Entity.Ref
		eachShortened(ref.Name(), func(short []byte) {
			for _, target := range undefined[string(short)] {
				if (meant[target] == "" || ref < meant[target]) && isTypoOf(target, ref) {
					meant[target] = ref
				}
			}
		})
	}
	return meant
}

// eachShortened visits a name, and the name without each of its bytes.
func eachShortened(name string, visit func([]byte)) {
	short := []byte(name)
	visit(short)
	for at := range len(name) {
		visit(append(append(short[:0], name[:at]...), name[at+1:]...))
	}
}

var (
	nameParts     = lazy.Regexp(`\d+|[^\d._-]+`)
	nameSeparator = strings.NewReplacer("-", "", "_", "", ".", "")
)

// isTypoOf lets only a long word differ, as a number or a short one tells shard-1 from shard-2 and db-eu from db-us.
func isTypoOf(written, defined graph.Ref) bool {
	runs := func(ref graph.Ref) bool { return ref.Is(graph.KindComponent, graph.KindResource) }
	if alike := runs(written) && runs(defined) || written.Is(graph.KindAPI) && defined.Is(graph.KindAPI); !alike {
		return false
	}
	if nameSeparator.Replace(written.Name()) == nameSeparator.Replace(defined.Name()) {
		return true
	}
	const shortest = 4
	parts := func(ref graph.Ref) []string { return nameParts().FindAllString(ref.Name(), -1) }
	return slices.EqualFunc(parts(written), parts(defined), func(a, b string) bool {
		return a == b || len(b) >= shortest && b[0] > '9' && words.Nearest(a, []string{b}) != ""
	})
}
