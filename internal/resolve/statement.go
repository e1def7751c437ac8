package resolve

import (
	"cmp"

	"github.com/catalog-context-graph/ccg/graph"
)

var relations = graph.Relations()

// statement points at a record's reference, call or need whose ends are known. It is
// a fifth of the size of the Edge that it stands for.
type statement struct {
	record   *Record
	from, to *Node
	// at is a position in the record's references, calls, exchanges or needs.
	at int32
	// relation is a position in graph.Relations.
	relation uint8
	evidence graph.Evidence
	// queued and labelled spare a whole graph reading the record. The latter says that it has an environment.
	queued, labelled bool
}

func newStatement(record *Record, at int, from *Node, relation graph.Relation, to *Node) statement {
	return statement{record: record, from: from, to: to, at: int32(at), relation: uint8(relation.Code())}
}

func referenceStatement(record *Record, at int, subject, target *Node) statement {
	reference := &record.Definition.References[at]
	if reference.Inverse {
		subject, target = target, subject
	}
	stated := newStatement(record, at, subject, reference.Relation, target)
	stated.evidence = cmp.Or(reference.Evidence, record.Definition.Evidence)
	stated.labelled = record.Definition.EnvironmentOf(reference) != ""
	return stated
}

func exchangeStatement(record *Record, at int, service, message *Node) statement {
	stated := newStatement(record, at, service, record.Exchanges[at].Relation, message)
	stated.evidence = record.Exchanges[at].Evidence
	return stated
}

// callStatement is a call or, with DependsOn, the need of the call's database for its host.
func callStatement(record *Record, at int, relation graph.Relation, client, server *Node) statement {
	call, stated := &record.Calls[at], newStatement(record, at, client, relation, server)
	stated.evidence, stated.labelled = graph.Observed, call.Environment != ""
	stated.queued = call.Queued && relation == graph.Calls
	return stated
}

// These positions stand for a workload's team label, and for any place that it runs on.
const (
	ownerOfWorkload = -1
	placeOfWorkload = -2
)

func workloadStatement(record *Record, at int, subject, target *Node) statement {
	relation := graph.DependsOn
	switch at {
	case ownerOfWorkload:
		relation = graph.OwnedBy
	case placeOfWorkload:
		relation = graph.RunsOn
	}
	stated := newStatement(record, at, subject, relation, target)
	stated.evidence, stated.labelled = graph.InCode, at >= 0 && record.Workload.ID.Environment != ""
	return stated
}

func (s statement) key() EdgeKey {
	return EdgeKey{s.from.Ref, relations[s.relation], s.to.Ref}
}

func (s statement) assertion() Assertion {
	switch workload := s.record.Workload; {
	case workload != nil && (s.at == ownerOfWorkload || s.at == placeOfWorkload):
		return Assertion{Origin: workload.Origin, Evidence: uint8(s.evidence)}
	case workload != nil:
		return Assertion{
			Origin: workload.Needs[s.at].Origin, Evidence: uint8(s.evidence), ByName: true,
			Environment: workload.ID.Environment,
		}
	case len(s.record.Exchanges) > 0:
		exchange := &s.record.Exchanges[s.at]
		return Assertion{Origin: exchange.Origin, Use: &exchange.Use, Evidence: uint8(s.evidence), ByName: true}
	case s.record.Definition == nil:
		call := s.record.Calls[s.at]
		if relations[s.relation] != graph.Calls {
			call.Traffic, call.Operations = graph.Traffic{}, nil
		}
		return Assertion{
			Origin: call.Origin, Traffic: call.Traffic, Operations: call.Operations,
			Evidence: uint8(s.evidence), ByName: true, Queued: s.queued, Environment: call.Environment,
		}
	}
	reference := s.record.Definition.References[s.at]
	return Assertion{
		Origin: s.record.originOf(reference), Spelling: reference.Name, Evidence: uint8(s.evidence),
		Inverse: reference.Inverse, ByName: reference.Target == "",
		Environment: s.record.Definition.EnvironmentOf(&reference),
	}
}

// state queues a statement to be asserted or retracted.
func (w *work) state(stated statement, sign int) {
	if sign > 0 {
		w.asserted = append(w.asserted, stated)
	} else {
		w.retracted = append(w.retracted, stated)
	}
}
