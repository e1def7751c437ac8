package fix

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// Call is an observed call, with what shows whether its client waits for it.
type Call struct {
	Client, Server graph.Entity
	// Queued is true when the telemetry saw only messages pass between the two.
	Queued bool
	// Edges holds at least the client's and the server's own edges of the Relations.
	Edges []graph.Edge
}

// Relations returns those that Declaring looks for among a call's Edges.
func Relations() []graph.Relation {
	return []graph.Relation{graph.ProvidesAPI, graph.Sends, graph.Receives, graph.DependsOn, graph.Calls}
}

// targets returns, in order, where an entity's edges of the relations lead.
func (c Call) targets(from graph.Ref, relations ...graph.Relation) (refs []graph.Ref) {
	for _, edge := range c.Edges {
		if edge.From == from && slices.Contains(relations, edge.Relation) {
			refs = append(refs, edge.To)
		}
	}
	slices.Sort(refs)
	return refs
}

// event returns one that goes from the server to the client, or is empty.
func (c Call) event() graph.Ref {
	sent := c.targets(c.Server.Ref, graph.Sends)
	for _, ref := range c.targets(c.Client.Ref, graph.Receives, graph.DependsOn) {
		if ref.IsEvent() && slices.Contains(sent, ref) {
			return ref
		}
	}
	return ""
}

// isSoftThroughAPI reports whether only a mark on an API makes the call soft, which a dependsOn would override.
func (c Call) isSoftThroughAPI() bool {
	server := c.Server.Ref
	return server.Kind() != graph.KindAPI && slices.Contains(c.Client.Soft, server) &&
		!slices.Contains(c.Client.WrittenSoft(), server)
}

// softAPI returns an API of the server that the client marks as soft, or is empty.
func (c Call) softAPI() graph.Ref {
	for _, api := range c.targets(c.Server.Ref, graph.ProvidesAPI) {
		if slices.Contains(c.Client.WrittenSoft(), api) {
			return api
		}
	}
	return ""
}

// softWithSameName returns another component that the client calls, and marks as soft perhaps by the
// server's bare name. Such a mark would move to the server once that is declared.
func (c Call) softWithSameName() graph.Ref {
	namesake := graph.NewRef(graph.KindComponent, c.Client.Ref.Namespace(), c.Server.Name)
	isUndeclaredCall := slices.Contains(c.targets(c.Client.Ref, graph.Calls), namesake) &&
		!slices.Contains(c.targets(c.Client.Ref, graph.DependsOn), namesake)
	if namesake != c.Server.Ref && isUndeclaredCall && slices.Contains(c.Client.WrittenSoft(), namesake) {
		return namesake
	}
	return ""
}
