package analysis

import (
	"slices"
	"strings"
	"sync"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file works out whom a change to an API, an operation or a field reaches.

// partiesOfAPIs returns who needs each API, and who provides it.
func (q *Query) partiesOfAPIs(refs ...graph.Ref) (consumers, providers map[graph.Ref][]graph.Ref) {
	consumers, providers = map[graph.Ref][]graph.Ref{}, map[graph.Ref][]graph.Ref{}
	for _, edge := range q.EveryEdge(Into(refs, graph.NeedRelations()...)) {
		if need, _ := graph.DependencyOf(edge.From, edge.Relation, edge.To); need.Needed == edge.To {
			consumers[edge.To] = append(consumers[edge.To], edge.From)
		} else {
			providers[edge.To] = append(providers[edge.To], edge.From)
		}
	}
	for ref := range consumers {
		consumers[ref] = sets.NonZero(consumers[ref])
	}
	return consumers, providers
}

// TrafficOf returns an API's consumers, with what they and others were seen to call.
func (q *Query) TrafficOf(api API) APITraffic {
	consumers, providers := q.partiesOfAPIs(api.Ref)
	names := map[string][]string{}
	for _, operation := range api.Operations {
		names[operation.Name] = operation.Aliases
	}
	return q.APITraffic(providers[api.Ref], consumers[api.Ref], names)
}

// IsDeclared reports whether a caller is among the API's consumers.
func (t APITraffic) IsDeclared(ref graph.Ref) bool {
	return slices.Contains(t.consumers, ref)
}

// ReachedBy returns those whom a finding may break. An addition breaks no one.
func (t APITraffic) ReachedBy(found definition.Finding) OperationUse {
	if found.Class.Rank() > schema.Suspicious.Rank() {
		return OperationUse{}
	}
	return t.Of(found.Operations...)
}

// Reached returns everyone, those that were seen first.
func (u OperationUse) Reached() []graph.Ref {
	seen := sets.Map(u.Seen, func(caller OperationCaller) graph.Ref { return caller.Ref })
	return slices.Concat(seen, u.Unsure, u.OnlyDeclared)
}

// NoteUse says what the telemetry leaves open of an API's consumers.
func (q *Query) NoteUse(api API, traffic APITraffic) {
	switch use := traffic.Of(); {
	case len(use.Reached()) == 0:
		q.Gapf("No input says that a service consumes %s. That is no proof that none does.", api.Ref)
	case len(use.Seen) == 0:
		q.Gapf("No telemetry names an operation of %s, so any consumer may use any of them.", api.Ref)
	default:
		q.Gapf("Not being seen using an operation is no proof, so every consumer is counted.")
	}
	// A caller of a provider that matches no entity may be a consumer.
	_, providers := q.partiesOfAPIs(api.Ref)
	for _, entity := range append(q.EntitiesInOrder(providers[api.Ref]), api.Entity) {
		q.NoteLooseEndsAt(Scope{Entity: entity}, graph.Dependents)
	}
}

// OperationsMeant returns the operations that have a name and a field, of which either may be empty,
// and the paths that the field means. A misspelling gives every operation, so that it hides no caller.
func (q *Query) OperationsMeant(api API, name, field string) (operations []definition.Operation, paths []string) {
	operations = api.Operations
	if named := api.operationsNamed(name); name != "" && len(named) > 0 {
		operations = named
	} else if name != "" && api.Readable {
		q.Gapf("%s has no operation %.200q, so all are counted; %s.",
			api.Ref, name, strings.TrimSuffix(api.hintFor(name), "?"))
	}
	if field == "" || !api.Readable {
		return operations, nil
	}
	var having []definition.Operation
	for _, operation := range operations {
		before := len(paths)
		for _, each := range slices.Concat(operation.Request, operation.Response) {
			if contract.EndsIn(each.Path, field) {
				paths = append(paths, each.Path)
			}
		}
		if len(paths) > before {
			having = append(having, operation)
		}
	}
	if len(having) == 0 {
		q.Gapf("No field of these operations ends in %s, so all are counted; "+
			"get_schema lists an operation's fields.", field)
		return operations, nil
	}
	return having, sets.NonZero(paths)
}

// The bounds of one look-up of a field in APIs, whose definitions are parsed for it.
const (
	mostParsedBytes = 16 << 20
	apisAtOnce      = 20
)

// APICarriersOf is CarriersOf for APIs. It has a row for each path, side and type.
func (q *Query) APICarriersOf(name string) (carriers []Carrier, total int) {
	key := contract.Key(name)
	query := graph.FindQuery{
		Attribute: graph.DefinitionWordAttribute, Value: terms.DefinitionWord(key[strings.LastIndex(key, ".")+1:]),
		Page: graph.Page{Limit: apisAtOnce},
	}
	var refs, unread []graph.Ref
	for parsed, more := 0, q.Status.Counts.APIDefinitions > 0; more; {
		found := q.Find(query)
		rows, whole := make([][]Carrier, len(found.Rows)), make([]bool, len(found.Rows))
		var parsing sync.WaitGroup
		for i, entity := range found.Rows {
			source := sourceIn(entity)
			if source != nil && parsed > 0 && parsed+entity.Specification.Bytes > mostParsedBytes {
				rows, parsed = rows[:i], mostParsedBytes
				break
			}
			if whole[i] = source == nil; source != nil {
				parsed += entity.Specification.Bytes
				parsing.Go(func() {
					operations, gaps, err := contract.Operations(q.Ctx, source)
					rows[i], whole[i] = carriersIn(entity.Ref, operations, name), err == nil && len(gaps) == 0
				})
			}
		}
		parsing.Wait()
		for i, own := range rows {
			if len(own) > 0 {
				carriers, refs = append(carriers, own...), append(refs, found.Rows[i].Ref)
			}
			if !whole[i] {
				unread = append(unread, found.Rows[i].Ref)
			}
		}
		query.Offset += len(rows)
		more = len(rows) > 0 && query.Offset < found.Total
		if more && (parsed >= mostParsedBytes || query.Offset >= MostCarriers) {
			q.Incompletef("Only the first %d of the %d APIs that may have this field were read; "+
				"assess_impact looks for it in one API.", query.Offset, found.Total)
			more = false
		}
	}
	q.fail(q.Ctx.Err())
	q.incompleteIfAny("The field may be in a part that cannot be read of %s; the tool entity says why.",
		words.Some(unread))
	consumers, _ := q.partiesOfAPIs(refs...)
	for i := range carriers {
		carriers[i].Consumers = consumers[carriers[i].Ref]
	}
	return carriers, len(refs)
}

func carriersIn(ref graph.Ref, operations []definition.Operation, name string) (carriers []Carrier) {
	type identity struct {
		side, path, types string
		required          bool
	}
	rows := map[identity]int{}
	for _, operation := range operations {
		for i, fields := range [][]schema.Field{operation.Request, operation.Response} {
			for _, field := range fields {
				if !contract.EndsIn(field.Path, name) {
					continue
				}
				side := []string{"request", "response"}[i]
				id := identity{side, field.Path, strings.Join(field.Types, " "), field.Required}
				if _, known := rows[id]; !known {
					rows[id] = len(carriers)
					row := FieldRow{Field: graph.Field(field)}
					carriers = append(carriers, Carrier{Ref: ref, FieldRow: row, In: side})
				}
				carriers[rows[id]].Operations = append(carriers[rows[id]].Operations, operation.Name)
			}
		}
	}
	slices.SortStableFunc(carriers, func(a, b Carrier) int { return strings.Compare(a.Path, b.Path) })
	return carriers
}

// jsonNames holds the scalars of Protobuf and GraphQL that JSON has under another name.
var jsonNames = map[string]string{
	"int": "integer", "uint": "integer", "sint": "integer", "fixed": "integer", "sfixed": "integer",
	"float": "number", "double": "number", "bool": "boolean", "bytes": "string", "id": "string", "repeated": "array",
}

// jsonTypes returns the Types in a form that is the same for all formats. A type of an API's own has none.
func (c Carrier) jsonTypes() (types []string) {
	if c.In == "" {
		return c.Types
	}
	for _, name := range c.Types {
		name, _, _ = strings.Cut(strings.ToLower(name), " ")
		switch name = strings.TrimRight(name, "2346"); {
		case strings.HasPrefix(name, "["):
			types = append(types, "array")
		case jsonNames[name] != "":
			types = append(types, jsonNames[name])
		case slices.Contains([]string{"string", "integer", "number", "boolean", "array", "object", "null"}, name):
			types = append(types, name)
		}
	}
	return sets.NonZero(types)
}
