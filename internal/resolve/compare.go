package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// EdgesMissingFrom counts the record's relations, calls and needs that the next
// record under its key, which may be nil, no longer has.
func (r *Record) EdgesMissingFrom(next *Record) int {
	references, calls, needs := r.missingFrom(next)
	exchanges := missing(r.Exchanges, cmp.Or(next, &Record{}).Exchanges, edgeOfExchange)
	return len(references) + len(calls) + len(needs) + len(exchanges)
}

// ReferencesMissingFrom returns the relations that the next record, which may be nil, no longer has.
func (r *Record) ReferencesMissingFrom(next *Record) []graph.Reference {
	references, _, _ := r.missingFrom(next)
	return references
}

// Keeping returns the record with the relations, calls and needs of an older one
// that it lacks. A new owner, system or parent still replaces the old one, since an
// entity has only one of each.
func (r *Record) Keeping(older *Record) *Record {
	references, calls, needs := older.missingFrom(r)
	kept := &Record{Source: r.Source, Calls: slices.Concat(r.Calls, calls), Deploys: r.Deploys}
	kept.Exchanges = slices.Concat(r.Exchanges, older.exchangesNotRestatedIn(r))
	sortCalls(kept.Calls)
	if r.Workload != nil {
		kept.Workload = new(*r.Workload)
		kept.Workload.Needs = slices.Concat(r.Workload.Needs, needs)
	}
	if r.Definition == nil {
		return kept
	}
	references = slices.DeleteFunc(references, func(old graph.Reference) bool {
		return slices.ContainsFunc(r.references(), func(next graph.Reference) bool { return replaces(next, old) })
	})
	kept.Definition = new(*r.Definition)
	kept.Definition.References = slices.Concat(r.Definition.References, references)
	kept.Complete()
	return kept
}

func replaces(reference, old graph.Reference) bool {
	if reference.Relation != old.Relation || reference.Inverse || old.Inverse {
		return false
	}
	return old.Relation == graph.OwnedBy || old.Relation == graph.ChildOf ||
		old.Relation == graph.PartOf && old.Target.Kind() == reference.Target.Kind()
}

func (r *Record) missingFrom(next *Record) ([]graph.Reference, []graph.Call, []graph.Need) {
	if next == nil {
		next = &Record{}
	}
	ofCall := func(call graph.Call) [3]string { return [3]string{call.Server, call.Host, call.Environment} }
	ofNeed := func(need graph.Need) [3]string { return [3]string{need.On.Namespace, need.On.Name, need.Address} }
	return missing(r.references(), next.references(), identityOf),
		missing(r.Calls, next.Calls, ofCall), missing(r.needs(), next.needs(), ofNeed)
}

// identityOf drops where a reference stands, and how it spells its target.
func identityOf(reference graph.Reference) graph.Reference {
	reference.File, reference.Line = nil, 0
	if reference.Target != "" {
		reference.Name = ""
	}
	return reference
}

func edgeOfExchange(exchange graph.Exchange) string {
	return fmt.Sprint(exchange.ServiceMatch, exchange.Relation, " ", strings.ToLower(exchange.Message))
}

// exchangesNotRestatedIn returns the exchanges that the next record has neither in the same file nor with
// the same pin and fields. Another file's statement of the edge does not replace a different pin.
func (r *Record) exchangesNotRestatedIn(next *Record) []graph.Exchange {
	unread := missing(r.Exchanges, next.Exchanges, func(exchange graph.Exchange) [2]string {
		return [2]string{edgeOfExchange(exchange), exchange.Origin.File}
	})
	return missing(unread, next.Exchanges, func(exchange graph.Exchange) [3]string {
		return [3]string{edgeOfExchange(exchange), exchange.Use.Version, strings.Join(exchange.Use.Fields, "\n")}
	})
}

func missing[T any, K comparable](items, from []T, identity func(T) K) []T {
	present := make(map[K]bool, len(from))
	for _, item := range from {
		present[identity(item)] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return present[identity(item)] })
}
