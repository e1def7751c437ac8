package resolve

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// OfSource returns a copy of the record as another source's.
func (r *Record) OfSource(name string) *Record {
	moved := &Record{Source: name, Deploys: r.Deploys}
	moved.Calls, moved.Exchanges, moved.Queue = slices.Clone(r.Calls), slices.Clone(r.Exchanges), slices.Clone(r.Queue)
	if at := slices.Index(moved.Queue, r.Source); at >= 0 {
		moved.Queue[at] = name
	}
	for i := range moved.Calls {
		moved.Calls[i].Origin.Source = name
	}
	for i := range moved.Exchanges {
		moved.Exchanges[i].Origin.Source = name
	}
	if r.Workload != nil {
		moved.Workload = new(*r.Workload)
		moved.Workload.Origin.Source, moved.Workload.Needs = name, slices.Clone(r.Workload.Needs)
		for i := range moved.Workload.Needs {
			moved.Workload.Needs[i].Origin.Source = name
		}
	}
	if r.Definition != nil {
		moved.Definition = new(*r.Definition)
		entity := &moved.Definition.Entity
		entity.Origin.Source = name
		if joined := slices.Clone(entity.Joined()); joined != nil {
			for i := range joined {
				joined[i].Source = name
			}
			entity.Others = &graph.Others{Joined: joined}
		}
	}
	return moved
}

// BesidesCatalog returns what a record holds of telemetry, infrastructure and
// incidents, which may share a source with a catalog that is read alone.
func (r *Record) BesidesCatalog() *Record {
	if definition := r.Definition; definition != nil && !r.IsPlace() {
		ref := definition.Entity.Ref
		isProvisioned := ref.Is(graph.KindResource) && definition.Evidence == graph.InCode
		if !isProvisioned && !ref.Is(graph.KindIncident) {
			return nil
		}
	}
	if len(r.Exchanges) == 0 {
		return r
	}
	seen := slices.DeleteFunc(slices.Clone(r.Exchanges), func(exchange graph.Exchange) bool {
		return exchange.Evidence&(graph.Observed|graph.Reported) == 0
	})
	if len(seen) == 0 {
		return nil
	}
	return &Record{Source: r.Source, Exchanges: seen}
}
