package company

import (
	"cmp"
	"math"
	"slices"
)

// addDependencies chooses each part's dependents, rather than each part's
// needs, because fan-in is the shape that matters to a blast radius.
func (g *generator) addDependencies() {
	for _, p := range g.parts {
		switch p.layer {
		case frontLayer:
		case sharedLayer:
			g.addSharedDependents(p)
		default:
			g.addNearbyDependents(p)
		}
	}
}

func (g *generator) addNearbyDependents(needed *part) {
	const tries = 8
	for range pick(g, []int{1, 1, 1, 2, 2, 2, 2, 3, 3, 5}) {
		candidates := needed.system.components
		if needed.server != nil && g.chance(0.15) {
			candidates = needed.system.domain.components
		}
		for range tries {
			if dependent := pick(g, candidates); dependent.layer < needed.layer && g.need(dependent, needed) {
				break
			}
		}
	}
}

// addSharedDependents draws a log-normal fan-in. About one part in 25 is
// shared, and a quarter of those exceed 70, which makes it the 99th percentile.
func (g *generator) addSharedDependents(needed *part) {
	fanIn := min(int(32*math.Exp(1.15*g.rand.NormFloat64())), len(g.components))
	for range fanIn {
		candidates := g.components
		if g.chance(0.3) {
			candidates = needed.system.domain.components
		}
		// If shared parts used each other freely, each would reach everything.
		if dependent := pick(g, candidates); dependent.layer != sharedLayer || g.chance(0.15) {
			g.need(dependent, needed)
		}
	}
}

// makeDense has each component need several deeper parts of its domain, and moves it to a file of its own.
func (g *generator) makeDense() {
	parts := map[*domain][]*part{}
	for _, p := range g.parts {
		parts[p.system.domain] = append(parts[p.system.domain], p)
	}
	for _, p := range g.components {
		for range g.between(2, 12) {
			if needed := pick(g, parts[p.system.domain]); needed.layer > p.layer {
				g.need(p, needed)
			}
		}
		e := g.entity(p)
		e.file = p.system.domain.folder + e.Name() + "/catalog-info.yaml"
	}
}

// addCycles makes a few services need one of their own system that needs them.
func (g *generator) addCycles() {
	for _, p := range g.components {
		if p.server == nil || len(p.callees) == 0 || !g.chance(0.03) {
			continue
		}
		if callee := pick(g, p.callees); callee.system == p.system && callee.layer != sharedLayer {
			g.need(callee, p)
		}
	}
}

func (g *generator) addDanglingReferences() {
	for _, p := range g.components {
		if g.chance(0.004) {
			e := g.entity(p)
			e.DependsOn = append(e.DependsOn, "resource:retired-"+p.system.subject+"-db")
		}
	}
}

// need declares a dependency, unless it exists or makes no sense.
func (g *generator) need(dependent, needed *part) bool {
	from, to := g.entity(dependent), g.entity(needed)
	list := &from.DependsOn
	if to.Kind() == "api" {
		list = &from.ConsumesAPIs
	}
	isItself := dependent == needed || dependent == needed.server
	if isItself || from.Type == libraryForm.entityType || slices.Contains(*list, to.Ref) {
		return false
	}
	*list = append(*list, to.Ref)
	if needed.server != nil && !slices.Contains(dependent.callees, needed.server) {
		dependent.callees = append(dependent.callees, needed.server)
	}
	return true
}

// addCalls observes what was declared, with a little of each kind of drift.
func (g *generator) addCalls() {
	for _, p := range g.components {
		if p.server == nil && (p.layer != frontLayer || g.chance(0.3)) {
			continue // a library, or an entry point without tracing
		}
		client := g.entity(p)
		for _, callee := range p.callees {
			if g.chance(0.98) {
				g.observe(client, g.entity(callee))
			}
		}
		other := pick(g, p.system.components)
		if g.chance(0.05) && other.server != nil && other.layer > p.layer && !slices.Contains(p.callees, other) {
			g.observe(client, g.entity(other))
		}
		if g.chance(0.003) {
			unknown := &Entity{Alias: "legacy-" + p.system.subject}
			if g.chance(0.5) {
				g.observe(client, unknown)
			} else {
				g.observe(unknown, client)
			}
		}
	}
}

func (g *generator) observe(client, server *Entity) {
	g.Calls = append(g.Calls, Call{
		Client: cmp.Or(client.Alias, client.Name()), From: client.Ref,
		Server: cmp.Or(server.Alias, server.Name()), To: server.Ref,
		Requests: g.between(1, 1<<g.between(4, 20)),
	})
}
