package terraform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

var (
	// reachedByName matches the types that clients reach by name, and takes the word for one.
	reachedByName = lazy.Regexp(`_(bucket|topic|queue|table)$`)
	// ownNames takes the names of the innermost module and of the resource from an address without indexes.
	ownNames = lazy.Regexp(`(?:module\.([^.]+)\.)?[^.]+\.([^.]+)$`)
)

// twinDoubts says under which names a catalog may list a database, a cache, a broker or a bucket.
func twinDoubts(definition *graph.Definition) []graph.Doubt {
	entity, what := &definition.Entity, string(definition.Sort())
	if parts := reachedByName().FindStringSubmatch(entity.Type); parts != nil {
		what = parts[1]
	} else if endpointPaths[entity.Type] == nil {
		return nil
	}
	stores := []graph.Sort{graph.AnyDatabase, graph.AnyCache, graph.AnyBroker, graph.AnyBucket}
	isCopy := graph.IsPreProduction(graph.EnvironmentIn(cmp.Or(entity.Labels["name"], entity.Name)))
	if !slices.Contains(stores, definition.Sort()) || isCopy {
		return nil
	}
	names := []string{entity.Labels["name"], string(entity.Title)}
	if parts := ownNames().FindStringSubmatch(withoutIndexes(entity.Name)); parts != nil {
		names = append(names, parts[1:]...)
	}
	doubt := graph.Doubt{Name: entity.Name, Twin: true, Incoming: true, Sort: definition.Sort(), Origin: entity.Origin}
	// A Name tag of several words is free text, which a hint would share.
	names = slices.DeleteFunc(names, func(name string) bool { return len(strings.Fields(name)) != 1 })
	for _, name := range sets.Sorted(names) {
		doubt.Hints = append(doubt.Hints, name, name+"-"+what)
	}
	return []graph.Doubt{doubt}
}
