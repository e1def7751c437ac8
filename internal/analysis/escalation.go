package analysis

import (
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// escalationStep is a team that was tried, as the owner or the parent of another entity.
type escalationStep struct {
	Ref       graph.Ref `json:"ref"`
	As        string    `json:"as" share:"metadata"`
	Of        graph.Ref `json:"of"`
	Reachable bool      `json:"reachable"`
	Why       string    `json:"why" share:"metadata"`
	PagerDuty string    `json:"pagerduty,omitempty" share:"metadata"`
}

// Route is the teams tried for an entity. It ends at the first that can be reached, if any can.
type Route []escalationStep

// Reached returns the team that can be reached, or "".
func (r Route) Reached() graph.Ref {
	if len(r) == 0 || !r[len(r)-1].Reachable {
		return ""
	}
	return r[len(r)-1].Ref
}

// teamTree holds what has been read of teams, and of all that is above them and their entities.
type teamTree struct {
	entities map[graph.Ref]graph.Entity
	*Hierarchy
}

// RoutesFor finds someone to reach for each entity. It reads for all of them at
// once, and looks above only those whose owner cannot be reached.
func (q *Query) RoutesFor(entities ...graph.Step) map[graph.Ref]Route {
	tree := teamTree{map[graph.Ref]graph.Entity{}, &Hierarchy{}}
	var owners, unreachable []graph.Ref
	for _, entity := range entities {
		owners = append(owners, entity.Owner)
		// The climb does not read where it starts, and one start may be above another.
		if IsContainer(entity.Ref) || IsPeople(entity.Ref) {
			owners = append(owners, entity.Ref)
		}
	}
	q.addToTree(tree, owners)
	for _, entity := range entities {
		if entity.Owner == "" {
			unreachable = append(unreachable, entity.Ref)
		} else if !tree.step(entity.Owner, "", "", entity).Reachable {
			unreachable = append(unreachable, entity.Ref, entity.Owner)
		}
	}
	// Follow parents, containers and the containers' owners, level by level, until every route is final.
	upwards := []graph.Relation{graph.ChildOf, graph.MemberOf, graph.PartOf}
	q.climb(tree.Hierarchy, unreachable, upwards, func(level []graph.Ref) (owners []graph.Ref, done bool) {
		q.addToTree(tree, level)
		for _, ref := range level {
			if entity := tree.entities[ref]; IsContainer(ref) && hasOwner(entity) {
				owners = append(owners, entity.Owner)
			}
		}
		q.addToTree(tree, owners)
		return owners, sets.All(entities, tree.isFinal)
	})
	routes := map[graph.Ref]Route{}
	for _, entity := range entities {
		routes[entity.Ref] = tree.routeFor(entity)
	}
	return routes
}

// isFinal reports whether reading further up could find no one who comes before the end of the entity's route.
func (h teamTree) isFinal(entity graph.Step) bool {
	tried, usual := h.routeFor(entity), "parent"
	if entity.Owner == "" {
		usual = "owner"
	}
	return tried.Reached() != "" && !slices.ContainsFunc(tried, func(step escalationStep) bool {
		return h.entities[step.Ref].Ref == "" || step.As != usual && step.Of != entity.Ref
	})
}

// addToTree reads the entities that the tree lacks.
func (q *Query) addToTree(tree teamTree, refs []graph.Ref) {
	unread := sets.Filter(refs, func(ref graph.Ref) bool { return ref != "" && tree.entities[ref].Ref == "" })
	maps.Copy(tree.entities, q.Entities(unread...))
}

// routeFor tries the owner and its parents, then the owners of the system and the
// domain, and last those owners' parents.
func (h teamTree) routeFor(entity graph.Step) (tried Route) {
	try := func(ref graph.Ref, as string, of graph.Ref) {
		if ref != "" && tried.Reached() == "" &&
			!slices.ContainsFunc(tried, func(step escalationStep) bool { return step.Ref == ref }) {
			tried = append(tried, h.step(ref, as, of, entity))
		}
	}
	tryParents := func(from int) {
		for ; from < len(tried); from++ {
			for _, parent := range h.parents[tried[from].Ref] {
				try(parent, "parent", tried[from].Ref)
			}
		}
	}
	try(entity.Owner, "owner", entity.Ref)
	tryParents(0)
	containerOwners := len(tried)
	for _, above := range h.Above(entity.Ref) {
		if IsContainer(above) {
			try(h.entities[above].Owner, "owner", above)
		}
	}
	tryParents(containerOwners)
	return tried
}

// step tries a team. The pager of the entity in trouble reaches its own owner.
func (h teamTree) step(ref graph.Ref, as string, of graph.Ref, troubled graph.Step) escalationStep {
	team := h.entities[ref]
	step := escalationStep{Ref: ref, As: as, Of: of, Reachable: true, PagerDuty: team.PagerDuty}
	switch {
	case !team.Defined:
		step.Reachable, step.Why = false, "not defined"
	case team.HasPager(), ref == troubled.Owner && troubled.HasPager():
		step.Why = "has a pager"
	case team.HasMembers:
		step.Why = "has members"
	case ref.Kind() == graph.KindUser:
		step.Why = "is a person"
	default:
		step.Reachable, step.Why = false, "no members and no pager"
	}
	return step
}
