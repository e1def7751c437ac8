package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Node is an entity, with what Apply must remember to update it later.
type Node struct {
	Ref graph.Ref
	// Claimed is the winning definition's entity, and nil when there is none.
	// It is shared with the record, so it is never modified.
	Claimed *graph.Entity
	Notes

	// position is the node's place in a Graph.
	position int32
}

// Notes is the part of a node that other records decide.
type Notes struct {
	Shadowed  []graph.Origin     `json:"shadowed,omitempty"`
	Workloads []graph.Deployment `json:"workloads,omitempty"`
	// Deploys is sorted by compareNotedDeploys.
	Deploys []graph.Deploy `json:"deploys,omitempty"`
	// Provides and Consumes hold the APIs that the entity's definition names.
	Provides []graph.Ref `json:"provides,omitempty"`
	Consumes []graph.Ref `json:"consumes,omitempty"`
	// TracedAs counts the telemetry names that match the entity.
	TracedAs int `json:"traced_as,omitempty"`
	// StoodFor counts the catalog's resources that stand for this one.
	StoodFor int `json:"stood_for,omitempty"`
	// Hosts counts the calls to a database or a topic that lies on the entity.
	Hosts int `json:"hosts,omitempty"`
	// Tallies is nil for most nodes, which keeps a large catalog small.
	Tallies map[TallyName]Tally `json:"tallies,omitempty"`
}

// Entity returns the node as readers see it.
func (n *Node) Entity() graph.Entity {
	entity := *n.described()
	if n.Claimed == nil {
		spellings := slices.Concat(n.counted(mentions), n.counted(deployed), n.counted(adopted))
		entity.Name = append(spellings, n.Ref.Name())[0]
	}
	entity.Owner, entity.Others = n.Owner(), n.others()
	if n.has(impliedSoft) {
		entity.Soft = sets.Sorted(append(n.countedRefs(impliedSoft), entity.Soft...))
	}
	if n.TracedAs > 0 {
		entity.Telemetry = &graph.Telemetry{
			UnknownCallers: n.counted(UnknownCallers), UnknownCallees: n.counted(unknownCallees),
		}
	}
	if n.has(seenFields) {
		entity.Message = new(*cmp.Or(entity.Message, &graph.Message{}))
		entity.Message.SeenFields = n.counted(seenFields)
	}
	return entity
}

// others returns what inputs say of the entity besides its definition, and nil if that is nothing.
func (n *Node) others() *graph.Others {
	own, addresses := n.described(), n.addresses()
	noted := []TallyName{unattached, looseNeeds, looseDependents, placements, impliedSoft, exportsTo, readsFrom}
	if len(n.Shadowed)+len(n.Workloads)+len(n.Deploys)+len(addresses) == 0 && !slices.ContainsFunc(noted, n.has) {
		return own.Others
	}
	others := &graph.Others{
		Joined: own.Joined(), Shadowed: n.Shadowed, Unattached: n.counted(unattached),
		Workloads: n.Workloads, Deploys: n.distinctDeploys(), ReachedAt: addresses,
		LooseNeeds: n.looseEnds(looseNeeds), LooseDependents: n.looseEnds(looseDependents),
		ExportsTo: n.countedRefs(exportsTo), ReadsFrom: n.countedRefs(readsFrom),
	}
	if n.has(impliedSoft) {
		others.ImpliedSoft = sets.Without(n.countedRefs(impliedSoft), own.Soft)
	}
	for _, key := range n.counted(placements) {
		others.Placements = append(others.Placements, fromKey[graph.Placement](key))
	}
	return others
}

// described returns the claimed entity, or else one that has only the reference.
func (n *Node) described() *graph.Entity {
	if n.Claimed != nil {
		return n.Claimed
	}
	return &graph.Entity{Ref: n.Ref}
}

// Step returns the part of a walk's step that describes the node.
func (n *Node) Step() graph.Step {
	step := graph.Step{
		Ref: n.Ref, Owner: n.Owner(), Traced: n.TracedAs+n.Hosts > 0, Deployed: len(n.Workloads) > 0,
		HasUnknownCallers: n.has(UnknownCallers), HasUnknownCallees: n.has(unknownCallees),
		HasLooseNeeds: n.has(looseNeeds), HasLooseDependents: n.has(looseDependents),
		SoftForAll: n.described().IsSoftForAll(), Exports: n.has(exportsTo),
	}
	if entity := n.Claimed; entity != nil {
		step.Defined, step.Tier, step.System, step.PagerDuty = true, entity.Tier, entity.System, entity.PagerDuty
		step.MarksSoft, step.IsAsyncAPI, step.Type = entity.Soft != nil, entity.IsAsyncAPI(), entity.Type
		step.Lifecycle, step.HasPagerKey = entity.Lifecycle, entity.HasPagerKey
	}
	return step
}

// Owner returns the first team of the entity's workloads, which have one only
// where no pipeline names an owner, else the entity's own.
func (n *Node) Owner() (owner graph.Ref) {
	if n.has(namedOwners) && n.Claimed != nil && n.Claimed.Owner == "" {
		return graph.Ref(n.counted(namedOwners)[0])
	}
	for _, workload := range n.Workloads {
		owner = cmp.Or(owner, workload.Owner)
	}
	if n.Claimed != nil {
		owner = cmp.Or(owner, n.Claimed.Owner)
	}
	return owner
}

// Definition returns the claimed entity of a node that may be nil.
func (n *Node) Definition() *graph.Entity {
	if n == nil {
		return nil
	}
	return n.Claimed
}

// IsMentioned reports whether the entity is undefined, and a reference keeps it in the graph.
func (n *Node) IsMentioned() bool {
	return n.has(mentions)
}

// Callable reports whether depending on the node should show up as a call: it
// is a component, and no library.
func (n *Node) Callable() bool {
	return n.Ref.Kind() == graph.KindComponent && !n.Claimed.IsLibrary()
}

func (n *Node) exists() bool {
	return n.firstStage() != never
}

func compareNodes(a, b *Node) int {
	return strings.Compare(string(a.Ref), string(b.Ref))
}

func (n *Node) clone() *Node {
	clone := *n
	clone.Workloads, clone.Deploys = slices.Clone(n.Workloads), slices.Clone(n.Deploys)
	clone.Tallies = maps.Clone(n.Tallies)
	for name, tally := range n.Tallies {
		clone.Tallies[name] = maps.Clone(tally)
	}
	return &clone
}
