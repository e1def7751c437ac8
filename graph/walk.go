package graph

// MaxDepth is the most hops that a walk takes.
const MaxDepth = 16

// Direction chooses the edges that a walk follows, and which way.
type Direction string

// The directions.
const (
	// Dependents follows edges the way that a failure travels.
	Dependents Direction = "dependents"
	// Dependencies follows the same edges the other way.
	Dependencies Direction = "dependencies"
	// Parts follows partOf from the whole to its parts.
	Parts Direction = "parts"
	// Matches follows no edge. Its steps, all at depth zero, are the entities that meet every
	// condition of Where, and only Budget bounds them. They cost far less than whole entities.
	Matches Direction = "matches"
)

// WalkQuery bounds a breadth-first walk.
type WalkQuery struct {
	// From holds the starts, which are never reported as steps.
	From      []Ref
	Direction Direction
	// Evidence admits the edges that have any member of the set.
	Evidence     Evidence
	Environments Environments
	// SkipSoft leaves out each edge whose dependent CanDoWithout the other end, or whose
	// other end is in SoftForAll. SkipEvents leaves out the asynchronous ones.
	SkipSoft, SkipEvents bool
	SoftForAll           []Ref
	// Depth is the most hops, up to MaxDepth, and Budget the most steps.
	Depth, Budget int
	// Measured is a number of steps. Each level that begins within them gets Step.Traffic.
	Measured int
	// Until ends the walk after the first level that holds one of these.
	Until []Ref
	// Where is for Matches. It has up to 1,000 values in all.
	Where []Condition
}

// Condition holds for an entity that has one of the values of an attribute, as FindQuery compares them.
type Condition struct {
	Attribute string
	// Values has at least one.
	Values []string
}

// Walk is the result of a walk.
type Walk struct {
	// Steps is ordered by depth and reference. Which entities of its last
	// level it holds is up to the store when OverBudget is true.
	Steps []Step
	// OverDepth and OverBudget say which bound left an entity unvisited.
	OverDepth, OverBudget bool
}

// Step is an entity that a walk reached, with what roll-ups need of it.
type Step struct {
	Ref   Ref
	Depth int
	// Via is the entity one level before that leads here, by the edge that Relation
	// and Evidence describe. Of several, it is the one that sorts first.
	Via      Ref
	Relation Relation
	Evidence Evidence
	// Queued is that edge's Edge.Queued.
	Queued bool
	// Traffic is nil unless it was asked for, and the walk may cross counted calls from Via to here.
	Traffic *Traffic

	Defined bool
	// MarksSoft is true when Entity.Soft is not nil.
	MarksSoft bool
	// SoftForAll is Entity.IsSoftForAll, and Exports is true when Entity.ExportsTo has any.
	SoftForAll, Exports bool
	// IsAsyncAPI is Entity.IsAsyncAPI.
	IsAsyncAPI bool
	// HasUnknownCallers and HasUnknownCallees summarize Entity.Telemetry.
	HasUnknownCallers, HasUnknownCallees bool
	// HasLooseNeeds and HasLooseDependents summarize Entity.LooseEnds.
	HasLooseNeeds, HasLooseDependents bool
	// Traced is true when the telemetry names the entity, and Deployed when it has Workloads.
	Traced, Deployed bool
	Type, Lifecycle  string
	Tier             *int
	Owner, System    Ref
	PagerDuty        string
	HasPagerKey      bool
}
