package graph

// Claims is what one source says, as it said it. Names in it are matched to
// entities only when the claims of all sources are resolved together.
type Claims struct {
	// Definitions holds at most one definition of each entity.
	Definitions []*Definition
	Calls       []Call
	Findings    []Finding
}

// Definition is one source's description of an entity and its relations.
// The resolver fills in the entity's Owner, System, Origin.Source, Shadowed,
// Unattached and Telemetry.
type Definition struct {
	Entity     Entity      `json:"entity"`
	Evidence   Evidence    `json:"evidence"`
	References []Reference `json:"references,omitempty"`
}

// Reference is a relation as a definition states it.
type Reference struct {
	Relation Relation `json:"relation"`
	// Inverse is true when the edge runs from the target to the defined
	// entity, as with dependencyOf.
	Inverse bool `json:"inverse,omitempty"`
	// Target is empty when the input gave only a bare name.
	Target Ref `json:"target,omitempty"`
	// Name is the target's name as written. It is empty when that equals
	// Target.Name().
	Name string `json:"name,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Call is observed traffic between two services, by their telemetry names.
type Call struct {
	Client string `json:"client"`
	Server string `json:"server"`
	// Requests is nil when the input gave no count.
	Requests *float64 `json:"requests,omitempty"`
	Origin   Origin   `json:"origin"`
}

// Finding is something wrong or doubtful in an input.
type Finding struct {
	// Rule names the kind of fault, such as "invalid-document".
	Rule   string `json:"rule"`
	Effect Effect `json:"effect"`
	Origin
	// Message gives the cause and, where there is one, the likely fix.
	Message string `json:"message"`
}

// String returns "file:line: message", or the message when there is no file.
func (f Finding) String() string {
	if f.File == "" {
		return f.Message
	}
	return f.Origin.String() + ": " + f.Message
}

// Effect says what a finding cost the graph.
type Effect string

// The effects, worst first.
const (
	// Lost means that a file or document could not be read.
	Lost Effect = "lost"
	// Ignored means that a relation was written but made no edge.
	Ignored Effect = "ignored"
	// Noted means that every entity and relation was read.
	Noted Effect = "noted"
)
