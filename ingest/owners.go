package ingest

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

var emailOwner = lazy.Regexp(`^(?:[^<>@]*<)?(?:mailto:)?([^\s<>@/:,]+@[^\s<>@/:,]+\.[^\s<>@/:,]+)>?$`)

func namesOwner(reference *graph.Reference) bool {
	return reference.Relation == graph.OwnedBy && !reference.Inverse
}

// matchOwnersByEmail lets an owner that is written as an e-mail address mean whoever has
// that address, unless the address is the very name of a defined group or user.
func matchOwnersByEmail(definitions []*graph.Definition) {
	defined := map[graph.Ref]bool{}
	mayBeEmail := func(ref graph.Ref) bool { return strings.Contains(string(ref), "%40") }
	for _, definition := range definitions {
		if mayBeEmail(definition.Entity.Ref) {
			defined[definition.Entity.Ref] = true
		}
	}
	for at, definition := range definitions {
		for i := range definition.References {
			reference := &definition.References[i]
			if !namesOwner(reference) || !mayBeEmail(reference.Target) || defined[reference.Target] {
				continue
			}
			if parts := emailOwner().FindStringSubmatch(reference.Target.Name()); parts != nil {
				reference = &editable(definitions, at, definition).References[i]
				reference.Target, reference.Name, reference.Match = "", parts[1], graph.MatchEmail
			}
		}
	}
}

// matchOwnersByTitle lets an owner tag such as "Shop Team", which can be no entity's name, mean the one group
// or user that has it as its display name, or as its name with hyphens.
func matchOwnersByTitle(definitions []*graph.Definition) {
	var titled map[string][]graph.Ref
	for at, definition := range definitions {
		if definition.Evidence != graph.InCode {
			// Backstage would not resolve it either, so in a catalog it stays a fault.
			continue
		}
		for i := range definition.References {
			reference := &definition.References[i]
			if !namesOwner(reference) || !strings.Contains(string(reference.Target), "%20") {
				continue
			}
			if titled == nil {
				titled = ownersByTitle(definitions)
			}
			if owners := titled[hyphenated(reference.Target.Name())]; len(owners) == 1 {
				editable(definitions, at, definition).References[i].Target = owners[0]
			}
		}
	}
}

func ownersByTitle(definitions []*graph.Definition) map[string][]graph.Ref {
	titled := map[string][]graph.Ref{}
	for _, definition := range definitions {
		if entity := &definition.Entity; entity.Ref.Is(graph.KindGroup, graph.KindUser) {
			for _, title := range []string{hyphenated(entity.Ref.Name()), hyphenated(string(entity.Title))} {
				if !slices.Contains(titled[title], entity.Ref) {
					titled[title] = append(titled[title], entity.Ref)
				}
			}
		}
	}
	return titled
}

func hyphenated(title string) string {
	return strings.Join(strings.Fields(strings.ToLower(title)), "-")
}
