package analysis

import (
	"fmt"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file applies the setting that makes some entities soft for all that need them.

// ParseSoft reads one value of the setting.
func ParseSoft(text string) (graph.Ref, error) {
	kind, namespace, name, err := graph.SplitRef(text)
	if err != nil || kind == "" {
		return "", fmt.Errorf("%.60q is not a whole reference: write kind:name, as in resource:flags", text)
	}
	return graph.NewRef(kind, namespace, name), nil
}

// noteUnknownSoft names the values of the setting that mean nothing, as what they were meant for stays hard.
func (q *Query) noteUnknownSoft() {
	found := q.Entities(q.Soft...)
	unknown := sets.Filter(q.Soft, func(ref graph.Ref) bool { return found[ref].Ref == "" })
	q.GapIfAny("The setting soft names no entity, so what it was meant for is taken as hard: %s.", words.Some(unknown))
}
