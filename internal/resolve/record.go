// Package resolve turns the claims of all sources into entities and edges.
//
// It has one operation, Apply, which works out what a change of claims does to
// a graph while reading only the part of the graph that the change touches. The
// memory store applies everything to an empty graph; a push applies its
// difference to Neo4j. The result depends on the claims alone. The order in which
// they arrived decides only who holds an entity that several sources define.
package resolve

import (
	"cmp"
	"iter"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Record is the unit in which claims are stored and replaced: one source's
// definition of an entity, the calls that it saw one client make, a workload,
// what one service sends and receives, or the deploys of one target.
type Record struct {
	Source     string            `json:"source" share:"metadata"`
	Definition *graph.Definition `json:"definition,omitempty"`
	Calls      []graph.Call      `json:"calls,omitempty"`
	Workload   *graph.Workload   `json:"workload,omitempty"`
	Exchanges  []graph.Exchange  `json:"exchanges,omitempty"`
	Deploys    *graph.DeployLog  `json:"deploys,omitempty"`
	// Queue lists the sources that compete for the entity, holder first. It is nil
	// when that is the order of their names. Apply keeps it, and it is no part of the Digest.
	Queue []string `json:"queue,omitempty" share:"metadata"`
}

// HasSubject reports whether the record claims anything, without which it has no Key.
func (r *Record) HasSubject() bool {
	return r.Definition != nil || r.Workload != nil || r.Deploys != nil || len(r.Exchanges)+len(r.Calls) > 0
}

// Key is the same for the records that different sources hold about one
// subject. The space keeps the other keys apart from every reference.
func (r *Record) Key() string {
	if r.Definition != nil {
		return string(r.Definition.Entity.Ref)
	}
	if workload := r.Workload; workload != nil {
		key := workloadKey + workload.Kind + " " + workload.ID.Namespace + "/" + workload.ID.Name
		if environment := workload.ID.Environment; environment != "" && environment != graph.Production {
			key += " in " + environment
		}
		return key
	}
	if len(r.Exchanges) > 0 {
		return "exchanges " + r.Exchanges[0].Service
	}
	if r.Deploys != nil {
		return deploysKey + r.Deploys.Target.Key()
	}
	return "calls " + r.Calls[0].Client
}

// Compare orders records by key and source.
func (r *Record) Compare(other *Record) int {
	return cmp.Or(cmp.Compare(r.Key(), other.Key()), cmp.Compare(r.Source, other.Source))
}

// Names yields every name that the record needs matched, once for each use.
func (r *Record) Names() iter.Seq2[NameID, graph.Origin] {
	return func(yield func(NameID, graph.Origin) bool) {
		if log := r.Deploys; log != nil {
			origin := log.Deploys[0].Origin
			origin.Source = r.Source
			yield(nameOfTarget(log.Target), origin)
			return
		}
		for _, call := range r.Calls {
			if client, server := namesOfCall(call); !yield(client, call.Origin) || !yield(server, call.Origin) {
				return
			}
			if host, hasHost := nameOfHost(call); hasHost && !yield(host, call.Origin) {
				return
			}
		}
		for _, exchange := range r.Exchanges {
			service, message := namesOfExchange(exchange)
			if !yield(service, exchange.Origin) || !yield(message, exchange.Origin) {
				return
			}
			if sent, seeks := nameOfSent(exchange); seeks && !yield(sent, exchange.Origin) {
				return
			}
		}
		for _, reference := range r.references() {
			if reference.Target == "" && !yield(r.nameOfReference(reference), r.originOf(reference)) {
				return
			}
		}
		for id := range r.softNames() {
			if !yield(id, r.Definition.Entity.Origin) {
				return
			}
		}
		for _, doubt := range r.doubts() {
			if doubt.Unless != "" && !yield(nameOfDefined(doubt.Unless), doubt.Origin) {
				return
			}
			for _, text := range slices.Concat(doubt.Hints, doubt.Guesses) {
				if !yield(nameInDoubt(doubt, text), doubt.Origin) {
					return
				}
			}
		}
		if r.Workload == nil || !yield(nameOfWorkload(r.Workload.ID), r.Workload.Origin) {
			return
		}
		for _, need := range r.Workload.Needs {
			if !yield(nameOfNeed(need), need.Origin) || need.Hint != "" && !yield(nameOfHint(need.Hint), need.Origin) {
				return
			}
		}
	}
}

// needsMatching reports whether the record says anything but references to entities.
func (r *Record) needsMatching() bool {
	return r.Definition == nil || len(r.Definition.Entity.Soft)+len(r.doubts()) > 0 ||
		slices.ContainsFunc(r.references(), func(reference graph.Reference) bool { return reference.Target == "" })
}

func namesOfCall(call graph.Call) (client, server NameID) {
	return NameID{Text: call.Client, Service: true, Match: call.ClientMatch},
		NameID{Text: call.Server, Service: true, Match: call.ServerMatch}
}

func nameOfNeed(need graph.Need) NameID {
	if need.Address != "" {
		return NameID{Text: need.Address, Match: need.Match | graph.MatchAddress}
	}
	return nameOfWorkload(need.On)
}

func (r *Record) nameOfReference(reference graph.Reference) NameID {
	id := NameID{Text: reference.Name, Match: reference.Match}
	if id.Match&graph.MatchIfResource != 0 {
		id.Sort = r.Definition.Sort()
	}
	if id.Match&graph.MatchPagerDuty != 0 {
		id.Detail = r.Definition.PagerNames()[id.Text]
	}
	return id
}

// Files returns the files that a record comes from, and none for nil.
func (r *Record) Files() (files []string) {
	if r == nil {
		return nil
	}
	if r.Definition != nil {
		entity := &r.Definition.Entity
		files = append(files, entity.Origin.File)
		for _, origin := range entity.Joined() {
			files = append(files, origin.File)
		}
		if entity.Message != nil && entity.Message.Schema != nil {
			files = append(files, entity.Message.Schema.Origin.File)
		}
	}
	for _, origin := range r.Names() {
		files = append(files, origin.File)
	}
	return sets.Sorted(files)
}

// Edges counts the relations, calls and needs that the record states.
func (r *Record) Edges() int {
	return len(r.references()) + len(r.Calls) + len(r.needs()) + len(r.Exchanges)
}

func (r *Record) needs() []graph.Need {
	if r.Workload == nil {
		return nil
	}
	return r.Workload.Needs
}

func (r *Record) doubts() []graph.Doubt {
	switch {
	case r.Workload != nil:
		return r.Workload.Doubts
	case r.Definition != nil:
		return r.Definition.Doubts()
	default:
		return nil
	}
}

func (r *Record) references() []graph.Reference {
	if r.Definition == nil {
		return nil
	}
	return r.Definition.References
}

func (r *Record) originOf(reference graph.Reference) graph.Origin {
	origin := r.Definition.Entity.Origin
	origin.File, origin.Line = *cmp.Or(reference.File, &origin.File), cmp.Or(int(reference.Line), origin.Line)
	return origin
}
