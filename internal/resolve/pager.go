package resolve

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// pagerName is a PagerDuty service. It means every entity with its ID, or else the one of its name.
type pagerName struct {
	id string
	// names holds the service's name, if known, as written and with dashes for spaces.
	names []string
}

func pagerNameOf(id NameID) pagerName {
	pager := pagerName{id: strings.ToLower(id.Text)}
	if name := strings.ToLower(id.Detail); name != "" {
		pager.names = []string{name, strings.Join(strings.Fields(name), "-")}
	}
	return pager
}

func (p pagerName) handles() []string {
	return withFirst(PagerDutyHandle+p.id, slices.Clone(p.names)...)
}

// rank takes a team only if no other entity has the ID. An entity with another ID is another service.
func (p pagerName) rank(node *Node) int {
	if node.Claimed == nil || node.Ref.IsKnowledge() {
		return noMatch
	}
	isIt := func(id string) bool { return strings.ToLower(id) == p.id }
	paged := slices.ContainsFunc(node.Claimed.PagerDutyIDs(), isIt)
	named := node.Claimed.PagerDuty == "" &&
		(slices.Contains(p.names, node.Ref.Name()) || slices.ContainsFunc(p.names, node.hasAlias))
	component := named && node.Ref.Is(graph.KindComponent)
	return firstThatHolds(paged && !node.Ref.Is(graph.KindGroup, graph.KindUser), paged,
		component && node.Ref.Namespace() == defaultNamespace, component,
		named && node.Ref.Is(graph.KindResource, graph.KindSystem))
}
