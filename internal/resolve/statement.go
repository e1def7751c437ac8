package resolve

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
)

var relations = graph.Relations()

// statement points at a record's reference or call whose ends are known. It is
// a fifth of the size of the Edge that it stands for.
type statement struct {
	record   *Record
	from, to *Node
	// at is a position in the record's references or calls.
	at int32
	// relation is a position in graph.Relations.
	relation uint8
	evidence graph.Evidence
}

func referenceStatement(record *Record, at int, subject, target *Node) statement {
	reference := &record.Definition.References[at]
	if reference.Inverse {
		subject, target = target, subject
	}
	return statement{record, subject, target, int32(at), uint8(slices.Index(relations, reference.Relation)), record.Definition.Evidence}
}

func callStatement(record *Record, at int, client, server *Node) statement {
	return statement{record, client, server, int32(at), uint8(slices.Index(relations, graph.Calls)), graph.Observed}
}

func (s statement) key() EdgeKey {
	return EdgeKey{s.from.Ref, relations[s.relation], s.to.Ref}
}

func (s statement) assertion() Assertion {
	if s.record.Definition == nil {
		call := s.record.Calls[s.at]
		return Assertion{Origin: call.Origin, Requests: call.Requests, Evidence: uint8(s.evidence), ByName: true}
	}
	reference := s.record.Definition.References[s.at]
	return Assertion{
		Origin: s.record.originOf(reference), Spelling: reference.Name, Evidence: uint8(s.evidence),
		Inverse: reference.Inverse, ByName: reference.Target == "",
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
