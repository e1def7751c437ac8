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
	o := ordering{
		steps: steps, ordered: make([]step, 0, len(steps)), placed: make([]bool, len(steps)),
		definitions: map[string][]int{}, calls: map[string][]int{}, services: map[string]string{},
	}
	var removals []step
	for i, step := range steps {
		switch {
		case step.Record == nil:
			removals, o.placed[i] = append(removals, step), true
		case len(step.Record.Calls) > 0:
			client := strings.ToLower(step.Record.Calls[0].Client)
			o.calls[client] = append(o.calls[client], i)
		case step.Record.Definition != nil:
			o.definitions[step.Key] = append(o.definitions[step.Key], i)
			for _, name := range serviceNames(&step.Record.Definition.Entity) {
				o.services[name] = step.Key
			}
		}
	}
	for i := range steps {
		o.place(i)
	}
	// In the order of keys, calls and components go before the groups and systems that they point at.
	slices.SortFunc(removals, func(a, b step) int { return cmp.Compare(a.Key, b.Key) })
	return append(o.ordered, removals...)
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

type ordering struct {
	steps, ordered []step
	placed         []bool
	// definitions holds positions in steps by the record's key, and calls by the client's name.
	definitions, calls map[string][]int
	// services holds the key of the definition for each of serviceNames.
	services map[string]string
}

// place appends a step after its dependencies. It keeps the definitions of one entity side by side.
func (o *ordering) place(i int) {
	if o.placed[i] {
		return
	}
	together := o.definitions[o.steps[i].Key]
	if together == nil {
		together = []int{i}
	}
	for _, at := range together {
		o.placed[at] = true
	}
	for _, at := range together {
		o.placeDependenciesOf(o.steps[at].Record)
	}
	for _, at := range together {
		o.ordered = append(o.ordered, o.steps[at])
	}
}

func (o *ordering) placeDependenciesOf(record *resolve.Record) {
	for _, call := range record.Calls {
		o.placeAll(o.definitions[o.services[strings.ToLower(call.Server)]])
	}
	if definition := record.Definition; definition != nil {
		for _, reference := range definition.References {
			o.placeAll(o.definitions[string(reference.Target)])
		}
		for _, name := range serviceNames(&definition.Entity) {
			o.placeAll(o.calls[name])
		}
	}
}

func (o *ordering) placeAll(positions []int) {
	for _, i := range positions {
		o.place(i)
	}
}
