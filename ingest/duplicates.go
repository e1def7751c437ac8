package ingest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
)

// dropDuplicates keeps one definition of each entity, as Backstage does: the
// last one in the first file that has any. A definition with Joins is merged later, and is no duplicate.
func dropDuplicates(definitions []*graph.Definition) ([]*graph.Definition, []graph.Finding, droppedDuplicates) {
	winners := make(map[graph.Ref]*graph.Definition, len(definitions))
	for _, definition := range definitions {
		entity := &definition.Entity
		winner := winners[entity.Ref]
		if definition.Joins == 0 && (winner == nil || winner.Entity.Origin.File == entity.Origin.File) {
			winners[entity.Ref] = definition
		}
	}
	if len(winners) == len(definitions) {
		return definitions, nil, nil
	}

	var findings []graph.Finding
	dropped := droppedDuplicates{}
	kept := slices.DeleteFunc(definitions, func(definition *graph.Definition) bool {
		entity := &definition.Entity
		winner := winners[entity.Ref]
		loses := winner != definition && definition.Joins == 0
		if loses {
			dropped[winner] = append(dropped[winner], entity)
			findings = append(findings, graph.Finding{
				Rule: "duplicate-entity", Effect: effectOfDropping(definition, winner), Origin: entity.Origin,
				Subject: string(entity.Ref),
				Message: fmt.Sprintf("%s is defined at %s and at %s, which is used: remove or rename one",
					entity.Ref, entity.Origin, winner.Entity.Origin),
			})
		}
		return loses
	})
	return kept, findings, dropped
}

// droppedDuplicates holds the dropped duplicates of each definition.
type droppedDuplicates map[*graph.Definition][]*graph.Entity

// noteOnWinners replaces each winner by a clone that knows of its duplicates.
func (l droppedDuplicates) noteOnWinners(definitions []*graph.Definition) {
	for i, winner := range definitions {
		if dropped := l[winner]; dropped != nil {
			definitions[i] = winner.Clone()
			for _, loser := range dropped {
				noteDuplicate(&definitions[i].Entity, loser)
			}
		}
	}
}

// noteDuplicate records the dropped copy's contract on the winner, so that check sees a change to it.
func noteDuplicate(winner, loser *graph.Entity) {
	if digest := digestOfContract(loser); digest != digestOfContract(winner) {
		noted := *cmp.Or(winner.Specification, &graph.Specification{})
		noted.Duplicates = append(slices.Clip(noted.Duplicates), digest)
		winner.Specification = &noted
	}
}

func digestOfContract(entity *graph.Entity) string {
	api, message := cmp.Or(entity.Specification, &graph.Specification{}), cmp.Or(entity.Message, &graph.Message{})
	schema := cmp.Or(message.Schema, &graph.Schema{})
	contract := []any{api.Digest, api.Parts, schema.Text, schema.Digest, message.Channels, message.Delivery}
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", contract)))
}

// effectOfDropping is Ignored when the loser states a relation that the winner lacks.
func effectOfDropping(loser, winner *graph.Definition) graph.Effect {
	if len(refs.Unique(slices.Concat(winner.References, loser.References))) > len(winner.References) {
		return graph.Ignored
	}
	return graph.Noted
}
