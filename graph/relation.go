package graph

// Relation is the meaning of an edge.
type Relation string

// The relations. Each reads "from RELATION to".
const (
	DependsOn   Relation = "dependsOn"
	ConsumesAPI Relation = "consumesApi"
	ProvidesAPI Relation = "providesApi"
	Calls       Relation = "calls"
	Sends       Relation = "sends"
	Receives    Relation = "receives"
	OwnedBy     Relation = "ownedBy"
	PartOf      Relation = "partOf"
	ChildOf     Relation = "childOf"
	MemberOf    Relation = "memberOf"
	Affects     Relation = "affects"
	About       Relation = "about"
	// RunsOn is not a dependency, as a workload outlasts the loss of some of its nodes.
	RunsOn Relation = "runsOn"
)

// need says which end of an edge needs the other, and whether it waits for it.
type need struct {
	fromNeedsTo, toNeedsFrom, asynchronous bool
}

var (
	noNeed    = need{}
	waitsFor  = need{fromNeedsTo: true}
	serves    = need{toNeedsFrom: true}
	listensTo = need{fromNeedsTo: true, asynchronous: true}
	publishes = need{toNeedsFrom: true, asynchronous: true}
)

type relationRow struct {
	relation Relation
	// edgeType is the relationship type in Neo4j.
	edgeType string
	// The need depends on what the edge ends at.
	usually, atEvent, atAsyncAPI need
}

// relations is indexed by the code that databases store, so a new relation takes a new
// number. When two edges join the same pair of entities, a walk reports the lower code.
var relations = [...]relationRow{
	0:  {DependsOn, "DEPENDS_ON", waitsFor, listensTo, waitsFor},
	1:  {ConsumesAPI, "CONSUMES_API", waitsFor, waitsFor, listensTo},
	2:  {ProvidesAPI, "PROVIDES_API", serves, serves, serves},
	3:  {Calls, "CALLS", waitsFor, waitsFor, waitsFor},
	4:  {OwnedBy, "OWNED_BY", noNeed, noNeed, noNeed},
	5:  {PartOf, "PART_OF", noNeed, noNeed, noNeed},
	6:  {ChildOf, "CHILD_OF", noNeed, noNeed, noNeed},
	7:  {MemberOf, "MEMBER_OF", noNeed, noNeed, noNeed},
	8:  {Affects, "AFFECTS", noNeed, noNeed, noNeed},
	9:  {Sends, "SENDS", waitsFor, publishes, waitsFor},
	10: {Receives, "RECEIVES", serves, listensTo, serves},
	11: {About, "ABOUT", noNeed, noNeed, noNeed},
	12: {RunsOn, "RUNS_ON", noNeed, noNeed, noNeed},
}

// Relations lists every relation, by its Code.
func Relations() []Relation {
	return relationsWhere(func(relationRow) bool { return true })
}

// NeedRelations lists the relations along which a failure travels.
func NeedRelations() []Relation {
	return relationsWhere(func(row relationRow) bool { return row.usually != noNeed })
}

func relationsWhere(wanted func(relationRow) bool) (all []Relation) {
	for _, row := range &relations {
		if wanted(row) {
			all = append(all, row.relation)
		}
	}
	return all
}

// Code returns the relation's stored number, or -1 for an unknown one.
func (r Relation) Code() int {
	for code := range relations {
		if relations[code].relation == r {
			return code
		}
	}
	return -1
}

func (r Relation) row() *relationRow {
	if code := r.Code(); code >= 0 {
		return &relations[code]
	}
	return &relationRow{}
}

// EdgeType returns the relationship type in Neo4j, or "" for an unknown relation.
func (r Relation) EdgeType() string {
	return r.row().edgeType
}

func (r Relation) need(to Ref, toAsyncAPI bool) need {
	switch row := r.row(); {
	case toAsyncAPI:
		return row.atAsyncAPI
	case to.IsEvent():
		return row.atEvent
	default:
		return row.usually
	}
}

// Asynchronous reports whether an edge of the relation carries messages that nothing waits
// for. That depends on what it ends at, and on whether that IsAsyncAPI.
func (r Relation) Asynchronous(to Ref, toAsyncAPI bool) bool {
	return r.need(to, toAsyncAPI).asynchronous
}

// Dependency is an edge read as one entity's need of another. An API needs its
// providers, an event its senders, and a command or a query its receivers.
type Dependency struct {
	Dependent, Needed Ref
}

// DependencyOf reads an edge as a need, if it is one.
func DependencyOf(from Ref, relation Relation, to Ref) (dependency Dependency, isNeed bool) {
	need := relation.need(to, false)
	if need.toNeedsFrom {
		from, to = to, from
	}
	return Dependency{from, to}, need != noNeed
}

// IsHard reports whether the edge is a need whose dependent goes down with what it needs,
// given the entities at its ends. A walk with SkipSoft and SkipEvents follows just these.
func (e *Edge) IsHard(from, to *Entity) bool {
	dependency, isNeed := DependencyOf(e.From, e.Relation, e.To)
	if !isNeed || e.Delays(from, to) {
		return false
	}
	if dependency.Dependent != e.From {
		from, to = to, from
	}
	return !from.CanDoWithout(to)
}

// Delays reports whether the edge is a need that nothing waits for. A walk with SkipEvents leaves these out.
func (e *Edge) Delays(from, to *Entity) bool {
	return Delays(e.Relation, e.Queued, e.To, from, to)
}

// Delays is Edge.Delays for any form in which a store holds the entities at the ends.
func Delays[End interface {
	IsAsyncAPI() bool
	ConsumesFrom(needed End) bool
}](relation Relation, queued bool, toRef Ref, from, to End) bool {
	return queued || relation.Asynchronous(toRef, to.IsAsyncAPI()) || relation == DependsOn && from.ConsumesFrom(to)
}

// Follows reports whether a walk in this direction crosses an edge of the
// relation forwards (from From to To) or backwards.
func (d Direction) Follows(relation Relation, to Ref) (forwards, backwards bool) {
	switch need := relation.need(to, false); d {
	case Dependencies:
		return need.fromNeedsTo, need.toNeedsFrom
	case Dependents:
		return need.toNeedsFrom, need.fromNeedsTo
	default:
		return false, relation == PartOf
	}
}
