package shape

import (
	"cmp"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// EdgeProperties returns every property that ccg writes on an edge, with nil for those that this one lacks.
func EdgeProperties(edge *resolve.Edge) cypher.Parameters {
	traffic, environments := edge.Traffic(), ListOrNil(edge.Environments())
	return cypher.Parameters{
		"environments": environments, "ccgEnvironments": environments,
		"ccgPreProduction": OrNil(edge.IsPreProduction()),
		"evidence":         edge.Evidence().Names(),
		"requests":         valueOrNil(traffic.Requests),
		"failures":         valueOrNil(traffic.Failures),
		"window_seconds":   OrNil(traffic.WindowSeconds),
		"ccgTraffic":       encodeTraffic(traffic),
		"ccgCode":          codeOf(edge),
		"ccgAssertions":    Encode(edge.Assertions),
	}
}

// encodeTraffic gives a walk the counts in one property, with -1 for one that is unknown.
func encodeTraffic(traffic graph.Traffic) any {
	if traffic == (graph.Traffic{}) {
		return nil
	}
	requests, failures := *cmp.Or(traffic.Requests, new(-1.0)), *cmp.Or(traffic.Failures, new(-1.0))
	return []float64{requests, failures, float64(traffic.WindowSeconds)}
}

// DecodeTraffic reads an edge's ccgTraffic property, and returns nil if there is none.
func DecodeTraffic(value any) *graph.Traffic {
	if value == nil {
		return nil
	}
	count := func(at int) *float64 {
		if stored, _ := List(value)[at].(float64); stored >= 0 {
			return &stored
		}
		return nil
	}
	return &graph.Traffic{Requests: count(0), Failures: count(1), WindowSeconds: int64(*count(2))}
}

// DecodeEdge reads [from, ccgCode, to, ccgAssertions].
func DecodeEdge(value any) (*resolve.Edge, error) {
	fields := List(value)
	link, err := DecodeCode(Number(fields[1]))
	if err != nil {
		return nil, err
	}
	from, to := graph.Ref(Text(fields[0])), graph.Ref(Text(fields[2]))
	edge := &resolve.Edge{EdgeKey: resolve.EdgeKey{From: from, Relation: link.Relation, To: to}}
	return edge, Decode(fields[3], &edge.Assertions)
}

// An edge's code holds its relation and its traits in one number, so that a walk filters
// and chooses among edges with one property read. From the lowest bit, it has two flags,
// eight bits of evidence and five of relation. The walk's statements hold the same numbers.
const (
	failsForwards = 1
	asynchronous  = 2
	evidenceUnit  = 4
	relationUnit  = 1024
	// EdgeCodes is an upper bound of the codes.
	EdgeCodes = 32 * relationUnit
)

var relations = graph.Relations()

func codeOf(edge *resolve.Edge) int {
	code := edge.Relation.Code()*relationUnit + int(edge.Evidence())*evidenceUnit
	if forwards, _ := graph.Dependents.Follows(edge.Relation, edge.To); forwards {
		code += failsForwards
	}
	// An API's type can change without its edges, so a walk reads that from the node.
	if edge.Relation.Asynchronous(edge.To, false) || edge.Queued() {
		code += asynchronous
	}
	return code
}

// Link is what an edge's code says of it.
type Link struct {
	Relation graph.Relation
	Evidence graph.Evidence
	Queued   bool
}

// DecodeCode reads an edge's code.
func DecodeCode(code int) (Link, error) {
	if code <= 0 || code/relationUnit >= len(relations) {
		return Link{}, damagedf("an edge in Neo4j has the unknown code %d", code)
	}
	relation, evidence := relations[code/relationUnit], graph.Evidence(code%relationUnit/evidenceUnit)
	return Link{relation, evidence, relation == graph.Calls && code&asynchronous != 0}, nil
}

// Crossings returns two tables, indexed by an edge's code without its relation. They say
// whether a walk follows the edge from its start, and from its end.
func Crossings(query graph.WalkQuery) (forwards, backwards []bool) {
	const traitSets = (int(graph.AnyEvidence) + 1) * evidenceUnit
	forwards, backwards = make([]bool, traitSets), make([]bool, traitSets)
	for traits := range traitSets {
		if graph.Evidence(traits/evidenceUnit)&query.Evidence != 0 && (!query.SkipEvents || traits&asynchronous == 0) {
			forwards[traits] = (traits&failsForwards != 0) != (query.Direction == graph.Dependencies)
			backwards[traits] = !forwards[traits]
		}
	}
	return forwards, backwards
}
