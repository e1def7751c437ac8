package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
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
	Shadowed []graph.Origin `json:"shadowed,omitempty"`
	// Mentions counts the references to an undefined entity by their spelling.
	// The node lasts as long as one remains.
	Mentions Tally `json:"mentions,omitempty"`
	// TracedAs counts the telemetry names that match the entity.
	TracedAs       int   `json:"traced_as,omitempty"`
	UnknownCallers Tally `json:"unknown_callers,omitempty"`
	UnknownCallees Tally `json:"unknown_callees,omitempty"`
	// Unattached holds the telemetry names of which the entity is a candidate.
	Unattached Tally `json:"unattached,omitempty"`
}

// Entity returns the node as readers see it.
func (n *Node) Entity() graph.Entity {
	var entity graph.Entity
	if n.Claimed != nil {
		entity = *n.Claimed
	} else {
		entity = graph.Entity{Ref: n.Ref, Name: n.Ref.Name()}
		if spellings := n.Mentions.names(); len(spellings) > 0 {
			entity.Name = spellings[0]
		}
	}
	entity.Shadowed, entity.Unattached = n.Shadowed, n.Unattached.names()
	if n.TracedAs > 0 {
		entity.Telemetry = &graph.Telemetry{UnknownCallers: n.UnknownCallers.names(), UnknownCallees: n.UnknownCallees.names()}
	}
	return entity
}

// Step returns the part of a walk's step that describes the node.
func (n *Node) Step() graph.Step {
	step := graph.Step{Ref: n.Ref, HasUnattached: len(n.Unattached) > 0, HasUnknownCallers: len(n.UnknownCallers) > 0, HasUnknownCallees: len(n.UnknownCallees) > 0}
	if entity := n.Claimed; entity != nil {
		step.Defined, step.Tier, step.Owner, step.System, step.PagerDuty = true, entity.Tier, entity.Owner, entity.System, entity.PagerDuty
	}
	return step
}

// Definition returns the claimed entity of a node that may be nil.
func (n *Node) Definition() *graph.Entity {
	if n == nil {
		return nil
	}
	return n.Claimed
}

// Callable reports whether depending on the node should show up as a call: it
// is a component, and no library.
func (n *Node) Callable() bool {
	return n.Ref.Kind() == "component" && (n.Claimed == nil || !strings.EqualFold(n.Claimed.Type, "library"))
}

func (n *Node) exists() bool {
	return n != nil && (n.Claimed != nil || len(n.Mentions) > 0)
}

func (n *Node) clone() *Node {
	clone := *n
	clone.Mentions = maps.Clone(n.Mentions)
	clone.UnknownCallers = maps.Clone(n.UnknownCallers)
	clone.UnknownCallees = maps.Clone(n.UnknownCallees)
	clone.Unattached = maps.Clone(n.Unattached)
	return &clone
}

// Tally counts uses of names. It holds no zero, and is nil when empty.
type Tally map[string]int

func (t *Tally) add(name string, count int) {
	if *t == nil {
		*t = Tally{}
	}
	if (*t)[name] += count; (*t)[name] == 0 {
		delete(*t, name)
	}
	if len(*t) == 0 {
		*t = nil
	}
}

func (t Tally) names() []string {
	return slices.Sorted(maps.Keys(t))
}
