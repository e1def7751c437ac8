package company

import (
	"fmt"
	"time"
)

// ProbeRef is in every company, with the same 36 dependents over five hops and
// no edge to anything else, so that one answer is the same at every size.
const ProbeRef = "resource:probe-db"

// addIsland comes first and draws no random number, so that even the files and
// lines of its facts are fixed.
func (g *generator) addIsland() {
	const team, system, file = "group:probe-team", "system:probe", "probe.yaml"
	g.add(file, "Runs the probe.", Entity{Ref: team, Type: "team"})
	g.add(file, "", Entity{Ref: "user:user-0", Parent: team})
	g.add(file, "The same in every company.", Entity{Ref: system, Owner: team})

	add := func(e Entity) {
		e.Owner, e.Parent = team, system
		e.PagerDuty, e.Runbook = "PPROBE1", "https://runbooks.example.com/probe"
		g.add(file, "A part of the probe.", e)
	}
	ref := func(kind, role string, n int) string { return fmt.Sprintf("%s:probe-%s-%d", kind, role, n) }
	service := func(role string, n, tier int) Entity {
		return Entity{Ref: ref("component", role, n), Type: "service", Lifecycle: "production", Tier: tier}
	}

	add(Entity{Ref: ProbeRef, Type: "database", Tier: 1})
	const stores, readers, callers, sites = 4, 8, 8, 12
	for n := range stores {
		store := service("store", n, 1)
		store.DependsOn = []string{ProbeRef}
		store.ProvidesAPIs = []string{ref("api", "records", n)}
		add(store)
		add(Entity{Ref: ref("api", "records", n), Type: "openapi", Lifecycle: "production"})
	}
	for n := range readers {
		reader := service("reader", n, 2)
		reader.ConsumesAPIs = []string{ref("api", "records", n%stores), ref("api", "records", (n+1)%stores)}
		add(reader)
	}
	for n := range callers {
		add(service("caller", n, 2))
		from, to := ref("component", "caller", n), ref("component", "reader", n%readers)
		g.Calls = append(g.Calls, Call{Client: nameOf(from), Server: nameOf(to), Requests: 100, From: from, To: to})
	}
	for n := range sites {
		site := service("site", n, 3)
		site.DependsOn = []string{ref("component", "caller", n%callers)}
		add(site)
	}
	g.Incidents = append(g.Incidents, Incident{
		ID: "INC-1", Title: "probe-db ran out of disk", Affects: []string{ProbeRef},
		Date: time.Date(2026, time.November, 2, 9, 30, 0, 0, time.UTC),
	})
}
