package graph

import (
	"context"
	"errors"
	"time"
)

// ErrTemporary marks a Reader error that may pass, so that the call is worth
// repeating.
var ErrTemporary = errors.New("temporary failure")

// Reader is all that a tool sees of a store. Every store gives the same
// results in the same order.
//
// Successive calls may see different states of the graph. A caller that needs
// one state compares Status before and after its reads.
type Reader interface {
	// Status describes the current state. Its cost does not grow with the graph.
	Status(ctx context.Context) (Status, error)
	// Entities returns those of refs that exist.
	Entities(ctx context.Context, refs []Ref) (map[Ref]Entity, error)
	// Find returns the entities that have an attribute's value, by reference.
	Find(ctx context.Context, query FindQuery) (Rows[Entity], error)
	// Search returns the entities that match every term, shortest reference
	// first and then by reference.
	Search(ctx context.Context, query SearchQuery) (Rows[Entity], error)
	// Edges returns the edges at a set of entities, by relation name, From and To.
	Edges(ctx context.Context, query EdgeQuery) (Rows[Edge], error)
	// Walk visits each reachable entity once, at its least depth.
	Walk(ctx context.Context, query WalkQuery) (Walk, error)
	// Drift compares declared dependencies with observed calls: those that
	// start or end in scope, or all of them when scope is nil.
	Drift(ctx context.Context, scope []Ref, page Page) (Drift, error)
	// Findings returns the first faults of the inputs: those met in reading,
	// worst first, then conflicts, unmatched names and dangling references.
	Findings(ctx context.Context, limit int) (Rows[Finding], error)
	// History returns the recorded updates made at or after since, newest first.
	History(ctx context.Context, since time.Time) ([]Update, error)
}

// Page selects Limit rows after the first Offset.
type Page struct {
	Offset, Limit int
}

// Rows is a page of results. Total counts them on all pages.
type Rows[T any] struct {
	Rows  []T
	Total int
}

// FindQuery asks for entities by an attribute, ignoring case.
type FindQuery struct {
	// Attribute is one of name, alias, kind, namespace, owner, system, tier,
	// type, lifecycle, tag, pagerduty, label (whose value is "key=value") and field
	// (a message's field path, or its last parts, with or without "[]"). For phrase and
	// title, the value is keys that ccg folds from words, of which any may match.
	// It may also be one of the constants below.
	Attribute, Value string
	// Kind narrows the result unless it is empty.
	Kind string
	Page
}

// Further values of FindQuery.Attribute.
const (
	// DefinitionAttribute takes a reference, and DefinitionWordAttribute a word of a definition's text.
	// They return APIs with their Specification.Source, which no other read carries.
	DefinitionAttribute     = "definition"
	DefinitionWordAttribute = "definition word"
	// DeployedAttribute takes PeriodsSince, and finds the entities with a deploy in those periods.
	DeployedAttribute = "deployed"
	// LacksAttribute takes a Fact, and finds the entities that do not have it themselves.
	LacksAttribute = "lacks"
	// LooseAttribute takes "true", and finds the entities at the known side of a loose end.
	LooseAttribute = "loose"
	// OpenAttribute takes a Sort, and finds the From of each loose end whose Open is that.
	OpenAttribute = "open"
)

// SearchQuery asks for entities that have, for each term, a word that starts
// with it. Terms are lower-case letters and digits.
type SearchQuery struct {
	Terms []string
	// InText also searches free text, and not only names, types and tags.
	InText bool
	// Kind narrows the result unless it is empty.
	Kind  string
	Limit int
}

// EdgeQuery asks for the edges that leave, or with Incoming enter, any of Refs.
type EdgeQuery struct {
	Refs     []Ref
	Incoming bool
	// Relations narrows the result unless it is empty.
	Relations    []Relation
	Environments Environments
	// Brief asks only for each edge's ends, Relation, Evidence and Queued, which costs far less.
	// Measured then adds the Traffic and Environments of calls.
	Brief, Measured bool
	Page
}

// Trim returns what the query asks for of an edge.
func (q EdgeQuery) Trim(edge Edge) Edge {
	if !q.Brief {
		return edge
	}
	edge.Origins, edge.Uses = nil, nil
	if !q.Measured || edge.Relation != Calls {
		edge.Traffic, edge.Environments = Traffic{}, nil
	}
	return edge
}

// Drift is where the catalog and the telemetry disagree. Each list is sorted.
type Drift struct {
	// Undeclared holds observed calls that no dependency or API explains.
	Undeclared Rows[Pair]
	// Unobserved holds a traced entity's dependencies on components, other
	// than libraries, that it was never seen to call.
	Unobserved Rows[Pair]
	// Unchecked counts such dependencies of entities that are not traced.
	Unchecked int
	// UnknownServices holds telemetry names that match no single entity. It
	// is filled only when there is no scope; see Entity.Telemetry otherwise.
	UnknownServices Rows[string]
}

// Pair is an entity and one that it needs.
type Pair struct {
	From, To Ref
}
