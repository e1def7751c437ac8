// Package company generates realistic, repeatable companies for benchmarks and
// evaluations. It shares no code with the rest of ccg, so that it can check it.
package company

import (
	"iter"
	"strings"
	"sync"
	"time"
)

// Company is a catalog with its telemetry and incidents. Callers do not modify it.
// Every reference in it is spelled as ccg prints it.
type Company struct {
	// Entities holds the defined entities; a few references name others.
	Entities  []Entity
	Calls     []Call
	Incidents []Incident

	// These hold each entity's neighbours. The first walk in a direction fills them.
	dependents, dependencies         map[string][]string
	dependentsOnce, dependenciesOnce sync.Once
}

// Entity is one catalog document. A field that it lacks is zero, as is Tier.
type Entity struct {
	Ref, Owner string
	Tier       int
	// Parent is what the entity belongs to: the system of a component, resource
	// or API, a system's domain, a group's parent or a user's group.
	Parent string

	Type, Lifecycle, Description string
	Tags                         []string
	Runbook, PagerDuty           string
	// Alias is the entity's name in telemetry, where that differs.
	Alias string

	DependsOn, ConsumesAPIs, ProvidesAPIs []string

	file string // under the catalog folder, with slashes
}

// Kind returns the entity's kind, in lower case.
func (e *Entity) Kind() string {
	kind, _, _ := strings.Cut(e.Ref, ":")
	return kind
}

// Name returns the reference without its kind.
func (e *Entity) Name() string {
	return nameOf(e.Ref)
}

func nameOf(ref string) string {
	_, name, _ := strings.Cut(ref, ":")
	return name
}

// Call is one edge of the service graph.
type Call struct {
	Client   string `json:"client"`
	Server   string `json:"server"`
	Requests int    `json:"requests"`
	// From and To are the components meant, and empty for an unknown name.
	From string `json:"-"`
	To   string `json:"-"`
}

// Incident is a past failure.
type Incident struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Date    time.Time `json:"date"`
	Affects []string  `json:"affects"`
}

// Edge reads "From Relation To", where Relation is dependsOn, consumesApi,
// providesApi or calls.
type Edge struct {
	From, Relation, To string
}

// Edges yields, once each, the edges along which a failure can travel.
func (c *Company) Edges() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		all := func(from, relation string, targets []string) bool {
			for _, to := range targets {
				if !yield(Edge{from, relation, to}) {
					return false
				}
			}
			return true
		}
		for i := range c.Entities {
			e := &c.Entities[i]
			if !all(e.Ref, "dependsOn", e.DependsOn) || !all(e.Ref, "consumesApi", e.ConsumesAPIs) ||
				!all(e.Ref, "providesApi", e.ProvidesAPIs) {
				return
			}
		}
		for _, call := range c.Calls {
			if call.From != "" && call.To != "" && !yield(Edge{call.From, "calls", call.To}) {
				return
			}
		}
	}
}

// Dependents returns the least depth of everything that a failure of ref
// reaches in at most depth hops, other than ref itself. A system or a domain is
// not expanded to its parts. The first call builds an index.
func (c *Company) Dependents(ref string, depth int) map[string]int {
	c.dependentsOnce.Do(func() { c.dependents = c.neighbours(true) })
	return walk(c.dependents, ref, depth)
}

// Dependencies is Dependents in the other direction: all that ref needs.
func (c *Company) Dependencies(ref string, depth int) map[string]int {
	c.dependenciesOnce.Do(func() { c.dependencies = c.neighbours(false) })
	return walk(c.dependencies, ref, depth)
}

func walk(neighbours map[string][]string, ref string, depth int) map[string]int {
	depths := map[string]int{ref: 0}
	for queue := []string{ref}; len(queue) > 0 && depths[queue[0]] < depth; queue = queue[1:] {
		for _, next := range neighbours[queue[0]] {
			if _, seen := depths[next]; !seen {
				depths[next] = depths[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	delete(depths, ref)
	return depths
}

// neighbours returns what each entity needs or, with reversed, what needs it.
func (c *Company) neighbours(reversed bool) map[string][]string {
	next := make(map[string][]string, len(c.Entities))
	for edge := range c.Edges() {
		// An API needs its provider.
		if (edge.Relation == "providesApi") != reversed {
			edge.From, edge.To = edge.To, edge.From
		}
		next[edge.From] = append(next[edge.From], edge.To)
	}
	return next
}
