package backstage

import (
	"fmt"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/words"
)

const orphanKey = "backstage.io/orphan"

// summarize reports once what a large catalog would repeat for many entities.
func summarize(outcomes []outcome) (findings []graph.Finding) {
	var orphans []*graph.Entity
	byType := map[string][]*graph.Entity{}
	for _, outcome := range outcomes {
		if outcome.definition == nil {
			continue
		}
		entity := &outcome.definition.Entity
		if entity.Annotations[orphanKey] == "true" {
			orphans = append(orphans, entity)
		}
		for _, name := range outcome.served.otherTypes {
			byType[name] = append(byType[name], entity)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		findings = append(findings, noteOn(byType[name], "custom-relation",
			fmt.Sprintf("ccg has no relation like %s, so it makes no edge for", redact.Quote(name))))
	}
	if len(orphans) > 0 {
		findings = append(findings,
			noteOn(orphans, "orphan-entity", "Backstage keeps orphans, which no location defines any more:"))
	}
	return findings
}

// noteOn returns a finding at the first entity, whose message ends in their names.
func noteOn(entities []*graph.Entity, rule, lead string) graph.Finding {
	const mostNamed = 3
	refOf := func(entity *graph.Entity) string { return string(entity.Ref) }
	return files.Noted(rule, entities[0].Origin, lead+" "+words.ListedAs(entities, mostNamed, len(entities), refOf))
}
