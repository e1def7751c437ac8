package lint

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// ownedKinds holds the kinds of which Backstage requires an owner.
var ownedKinds = []string{
	graph.KindComponent, graph.KindAPI, graph.KindResource, graph.KindSystem, graph.KindDomain, graph.KindAIResource,
}

// placeholderOwners holds what people write for no owner, once normalized.
var placeholderOwners = []string{
	"", "unknown", "unspecified", "undefined", "unassigned", "unowned", "notset", "none", "noone", "nobody", "noowner",
	"null", "nil", "tbd", "tba", "tbc", "todo", "fixme", "changeme", "placeholder", "xxx",
}

func isPlaceholderOwner(owner graph.Ref) bool {
	// The reference "n/a" reads as a namespace and a name.
	return slices.Contains(placeholderOwners, normalized(owner.Name())) || strings.HasSuffix(string(owner), ":n/a")
}

func (c *catalog) owners() (findings []Finding) {
	hasOwner, hasPeople := make([]bool, len(c.entities)), make([]bool, len(c.entities))
	owned := map[*entity][]graph.Ref{}
	for _, stated := range c.statements {
		switch stated.relation {
		case graph.MemberOf, graph.ChildOf:
			hasPeople[stated.to.position] = true
		case graph.OwnedBy:
			hasOwner[stated.from.position] = true
			if !isPlaceholderOwner(stated.to.Ref) {
				owned[stated.to] = append(owned[stated.to], stated.from.Ref)
			} else if stated.evidence == graph.Declared {
				finding := newFinding("empty-owner", stated.origin, "%s is owned by %s, which names nobody: "+
					"give the team that answers for it", stated.from.Ref, stated.to.Ref)
				findings = append(findings, finding.about(stated.from.Ref, "", ""))
			}
		}
	}
	for owner, refs := range owned {
		isGroup := owner.defined() && owner.Ref.Is(graph.KindGroup)
		if isGroup && !hasPeople[owner.position] && !owner.Claimed.HasPager() {
			finding := newFinding("empty-owner-group", owner.Claimed.Origin,
				"%s has no members, child groups or pager, yet owns %s", owner.Ref, firstFew(slices.Compact(refs)))
			findings = append(findings, finding.about(owner.Ref, "", ""))
		}
	}
	return append(findings, c.missingOwners(hasOwner)...)
}

// missingOwners reports each entity of a catalog, and each file of infrastructure,
// whose resources are many.
func (c *catalog) missingOwners(hasOwner []bool) (findings []Finding) {
	untagged := map[graph.Origin][]graph.Ref{}
	for _, entity := range c.entities {
		switch {
		case !entity.defined() || hasOwner[entity.position] || !slices.Contains(ownedKinds, entity.Ref.Kind()):
		case entity.declared:
			finding := newFinding("missing-owner", entity.Claimed.Origin, "%s has no owner: set spec.owner", entity.Ref)
			findings = append(findings, finding.about(entity.Ref, "", ""))
		default:
			file := fileOf(entity.Claimed.Origin)
			untagged[file] = append(untagged[file], entity.Ref)
		}
	}
	for file, refs := range untagged {
		finding := newFinding("unowned-resources", file, "no tag names an owner of %s", firstFew(refs))
		for _, ref := range refs {
			finding.faults = append(finding.faults, fault{Rule: finding.Rule, Entity: ref})
		}
		findings = append(findings, finding)
	}
	return findings
}
