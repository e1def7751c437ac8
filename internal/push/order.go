package push

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// inWritingOrder sorts the steps depth first: each definition comes after those that it refers to or calls,
// with its calls beside it, and removals come last. Any order is correct, but in another one a push of
// several transactions would write most entities twice.
func inWritingOrder(steps []step) []step {
	// These hold positions in steps, by the record's key and by the client's name.
	definitions, calls := map[string][]int{}, map[string][]int{}
	keyOfService, placed := map[string]string{}, make([]bool, len(steps))
	var removals []step
	for i, step := range steps {
		switch {
		case step.Record == nil:
			removals, placed[i] = append(removals, step), true
		case step.Record.Definition != nil:
			definitions[step.Key] = append(definitions[step.Key], i)
			for _, name := range serviceNames(&step.Record.Definition.Entity) {
				keyOfService[name] = step.Key
			}
		case len(step.Record.Calls) > 0:
			client := strings.ToLower(step.Record.Calls[0].Client)
			calls[client] = append(calls[client], i)
		}
	}
	ordered := make([]step, 0, len(steps))
	// place takes positions that belong side by side, such as the definitions of one entity.
	var place func(together []int)
	placeDependencies := func(record *resolve.Record) {
		for _, call := range record.Calls {
			place(definitions[keyOfService[strings.ToLower(call.Server)]])
		}
		if definition := record.Definition; definition != nil {
			for _, reference := range definition.References {
				place(definitions[string(reference.Target)])
			}
			for _, name := range serviceNames(&definition.Entity) {
				for _, at := range calls[name] {
					place([]int{at})
				}
			}
		}
	}
	place = func(together []int) {
		if len(together) == 0 || placed[together[0]] {
			return
		}
		for _, at := range together {
			placed[at] = true
		}
		for _, at := range together {
			placeDependencies(steps[at].Record)
		}
		for _, at := range together {
			ordered = append(ordered, steps[at])
		}
	}
	for i, step := range steps {
		if step.Record != nil {
			place(definitions[step.Key])
			place([]int{i})
		}
	}
	// In the order of keys, calls and components go before the groups and systems that they point at.
	slices.SortFunc(removals, func(a, b step) int { return cmp.Compare(a.Key, b.Key) })
	return append(ordered, removals...)
}

// serviceNames guesses at an entity's names in telemetry. A wrong guess only costs time.
func serviceNames(entity *graph.Entity) (names []string) {
	if entity.Ref.Kind() == graph.KindComponent {
		names = append(names, entity.Ref.Name())
	}
	for _, alias := range entity.Aliases {
		names = append(names, strings.ToLower(alias))
	}
	return names
}
