package asyncapi

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// Catalogued holds, by name, the messages that an event catalog defines. Unlike AsyncAPI, it gives kinds and domains.
type Catalogued map[string][]graph.Ref

// NewCatalogued collects such messages from definitions.
func NewCatalogued(definitions []*graph.Definition) Catalogued {
	c := Catalogued{}
	for _, definition := range definitions {
		ref := definition.Entity.Ref
		if ref.IsMessage() && definition.Joins < graph.JoinsAsSender && !slices.Contains(c[ref.Name()], ref) {
			c[ref.Name()] = append(c[ref.Name()], ref)
		}
	}
	return c
}

// Align gives each message that Read returned the reference of the one catalogued message of that name.
// Otherwise one message would be two entities, each with some of its consumers.
func (c Catalogued) Align(claims *graph.Claims) {
	moved := map[string]string{}
	for _, definition := range claims.Definitions {
		ref := definition.Entity.Ref
		// AsyncAPI's messages are events by default, so only a command or a query must match in kind.
		if sameName := c[ref.Name()]; len(sameName) == 1 && (ref.IsEvent() || ref.Kind() == sameName[0].Kind()) {
			if ref.Kind() != sameName[0].Kind() {
				definition.References, definition.Entity.Lifecycle = nil, "" // They were for an event.
			}
			definition.Entity.Ref, moved[string(ref)] = sameName[0], string(sameName[0])
		}
	}
	for i, exchange := range claims.Exchanges {
		if to := moved[exchange.Message]; to != "" {
			claims.Exchanges[i].Message = to
		}
	}
}
