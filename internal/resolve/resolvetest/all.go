package resolvetest

import (
	"context"

	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// All resolves the inputs from nothing. Every diff in the result has only an
// After, and the edges are sorted by key.
func All(inputs []resolve.Input) *resolve.Delta {
	var changes []resolve.Change
	for _, input := range inputs {
		for _, record := range input.Records {
			changes = append(changes, resolve.Change{Source: record.Source, Key: record.Key(), Record: record})
		}
	}
	// Only reading the stored graph can fail.
	delta, _ := resolve.Apply(context.Background(), resolve.Empty(), changes)
	return delta
}
