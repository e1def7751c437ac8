package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/load"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// InputsOf reads every source's claims from one state of a store.
func InputsOf(ctx context.Context, store export.Contents) ([]resolve.Input, error) {
	var inputs []resolve.Input
	records := map[string][]*resolve.Record{}
	changed := errors.New("a push changed the graph during the check; run it again")
	err := analysis.ReadOnce(ctx, store, changed, func(graph.Status) (err error) {
		if inputs, err = store.Inputs(ctx); err != nil {
			return err
		}
		return store.EachRecord(ctx, func(record *resolve.Record) error {
			records[record.Source] = append(records[record.Source], record)
			return nil
		})
	})
	for i := range inputs {
		inputs[i].Records = records[inputs[i].Source.Name]
	}
	return inputs, err
}

// likelySource returns the stored source that defines most of what the input
// does, or "" when none defines any of it.
func likelySource(stored []resolve.Input, input resolve.Input) string {
	defined := map[string]bool{}
	for _, record := range input.Records {
		defined[record.Key()] = record.Definition != nil && record.Definition.Joins == 0
	}
	return load.SourceSharingMost(stored, func(key string) bool { return defined[key] })
}

// withoutOtherDefinitions drops other sources' definitions of the contracts that the input's source defines
// both before and now. One of them might hold the entity, and so hide a change to it.
func withoutOtherDefinitions(stored []resolve.Input, next resolve.Input) []resolve.Input {
	now, both := map[string]bool{}, map[string]*resolve.Record{}
	for _, record := range next.Records {
		now[record.Key()] = true
	}
	for _, source := range stored {
		for _, record := range source.Records {
			isOurs := source.Source.Name == next.Source.Name && now[record.Key()]
			if isOurs && record.Definition != nil && isContract(&record.Definition.Entity) {
				both[record.Key()] = record
			}
		}
	}
	kept := slices.Clone(stored)
	for i := range kept {
		kept[i].Records = slices.DeleteFunc(slices.Clone(kept[i].Records), func(record *resolve.Record) bool {
			ours := both[record.Key()]
			return ours != nil && ours != record && ours.Definition.Joins == record.Definition.Joins
		})
	}
	return kept
}

// withSourceReplaced returns the stored inputs as they would be with a new catalog in one source.
func withSourceReplaced(stored []resolve.Input, next resolve.Input) ([]resolve.Input, error) {
	at := slices.IndexFunc(stored, func(input resolve.Input) bool { return input.Source.Name == next.Source.Name })
	if at < 0 {
		if rival := likelySource(stored, next); rival != "" {
			return nil, fmt.Errorf("the database has no source %s, and its source %s defines the same entities; "+
				"give --source %s", next.Source.Name, rival, rival)
		}
		return append(slices.Clone(stored), next), nil
	}
	given := map[string]*resolve.Record{}
	for _, record := range next.Records {
		given[record.Key()] = record
	}
	for _, old := range stored[at].Records {
		switch kept, current := old.BesidesCatalog(), given[old.Key()]; {
		case kept == nil:
		case current == nil:
			next.Records = append(next.Records, kept)
		default:
			current.Exchanges = append(current.Exchanges, kept.Exchanges...)
		}
	}
	next.Recount()
	return slices.Replace(slices.Clone(stored), at, at+1, next), nil
}
