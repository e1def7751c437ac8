package resolve

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

// This file turns a source's claims into records.

// recordsOf takes over a source's claims, and completes their definitions: in place, unless another input has them too.
func recordsOf(source string, claims graph.Claims) []*Record {
	records := make([]*Record, 0, len(claims.Definitions))
	for _, definition := range joinedDefinitions(source, claims.Definitions) {
		record := &Record{Source: source, Definition: definition}
		if definition.Entity.Origin.Source == "" {
			record.Complete()
		} else {
			record.completeShared()
		}
		records = append(records, record)
	}
	for _, workload := range claims.Workloads {
		workload.Origin.Source = source
		for i := range workload.Needs {
			workload.Needs[i].Origin.Source = source
		}
		records = append(records, &Record{Source: source, Workload: workload})
	}
	for _, log := range claims.Deploys {
		records = append(records, &Record{Source: source, Deploys: log})
	}
	byClient, counts := map[string]*Record{}, map[string]int{}
	for i := range claims.Calls {
		counts[claims.Calls[i].Client]++
	}
	for _, call := range claims.Calls {
		record := byClient[call.Client]
		if record == nil {
			record = &Record{Source: source, Calls: make([]graph.Call, 0, counts[call.Client])}
			byClient[call.Client] = record
			records = append(records, record)
		}
		call.Origin.Source = source
		record.Calls = append(record.Calls, call)
	}
	for _, record := range byClient {
		sortCalls(record.Calls)
	}
	return append(records, exchangeRecords(source, claims.Exchanges)...)
}

func exchangeRecords(source string, exchanges []graph.Exchange) (records []*Record) {
	byService := map[string]*Record{}
	for _, exchange := range exchanges {
		record := byService[exchange.Service]
		if record == nil {
			record = &Record{Source: source}
			byService[exchange.Service], records = record, append(records, record)
		}
		exchange.Origin.Source = source
		record.Exchanges = append(record.Exchanges, exchange)
	}
	return records
}

func sortCalls(calls []graph.Call) {
	slices.SortStableFunc(calls, func(a, b graph.Call) int { return cmp.Compare(a.Server, b.Server) })
}

// completeShared is Complete on a copy of the definition, which is kept only if it differs.
func (r *Record) completeShared() {
	copied := *r.Definition
	(&Record{Source: r.Source, Definition: &copied}).Complete()
	was, is := &r.Definition.Entity, &copied.Entity
	if was.Defined != is.Defined || was.Origin != is.Origin || was.Owner != is.Owner || was.System != is.System ||
		was.Others != is.Others || was.Telemetry != is.Telemetry {
		r.Definition = new(copied)
	}
}

// Complete fills in the fields of a definition's entity that follow from the record.
func (r *Record) Complete() {
	entity := &r.Definition.Entity
	entity.Defined, entity.Origin.Source = true, r.Source
	joined := entity.Joined()
	if entity.Owner, entity.System, entity.Others, entity.Telemetry = "", "", nil, nil; len(joined) > 0 {
		entity.Others = &graph.Others{Joined: joined}
	}
	for _, reference := range r.Definition.References {
		switch {
		case reference.Inverse:
		case reference.Relation == graph.OwnedBy:
			entity.Owner = cmp.Or(entity.Owner, reference.Target)
		case reference.Relation == graph.PartOf && reference.Target.Kind() == graph.KindSystem:
			entity.System = cmp.Or(entity.System, reference.Target)
		}
	}
}
