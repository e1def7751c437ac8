package graph

import (
	"cmp"
	"fmt"
	"slices"
)

// Claims is what one source says, as it said it. Names in it are matched to
// entities only when the claims of all sources are resolved together.
type Claims struct {
	// Definitions holds at most one definition of each entity, besides those that join.
	Definitions []*Definition
	Calls       []Call
	Exchanges   []Exchange
	// Workloads holds at most one of each kind, namespace and name.
	Workloads []*Workload
	// Deploys holds at most one log for each DeployTarget.Key.
	Deploys  []*DeployLog
	Findings []Finding
}

// Definition is one source's description of an entity and its relations.
// The resolver fills in the entity's Owner, System, Origin.Source, Others and Telemetry.
type Definition struct {
	Entity     Entity      `json:"entity"`
	Evidence   Evidence    `json:"evidence"`
	References []Reference `json:"references,omitempty"`
	// Extras is nil for most definitions. Methods read its fields, and Amend writes them.
	*Extras
	// Joins, unless zero, merges the definition with others of its entity, with no conflict. Its
	// references always count, and it fills the fields that definitions with a lower Joins leave empty.
	Joins int `json:"joins,omitempty"`
}

// Extras holds what few definitions have. With it apart, a Definition fits in 512 bytes,
// above which Go's garbage collector takes several times as long to scan an object.
type Extras struct {
	Doubts []Doubt `json:"doubts,omitempty"`
	// Environment, unless empty, is the only one in which others need the entity, as with a staging copy of a database.
	Environment string `json:"environment,omitempty" share:"metadata"`
	// Sort, unless empty, stops its MatchIfResource names from matching a resource of another sort.
	Sort Sort `json:"sort,omitempty" share:"metadata"`
	// PagerNames holds the names of an incident's PagerDuty services by their IDs, for those that no entity has.
	PagerNames map[string]string `json:"pager_names,omitempty"`
	// API is nil but for an API whose definition is kept.
	API *APISource `json:"api,omitempty"`
}

// Amend gives the definition Extras of its own, which may be changed, and returns them.
func (d *Definition) Amend() *Extras {
	d.Extras = new(d.extras())
	d.Extras.Doubts = slices.Clip(d.Extras.Doubts)
	return d.Extras
}

// AddDoubts appends to the Doubts.
func (d *Definition) AddDoubts(doubts ...Doubt) {
	if len(doubts) > 0 {
		extras := d.Amend()
		extras.Doubts = append(extras.Doubts, doubts...)
	}
}

// DropDoubts removes some of the Doubts.
func (d *Definition) DropDoubts(drop func(Doubt) bool) {
	if len(d.Doubts()) > 0 {
		d.Amend().Doubts = slices.DeleteFunc(slices.Clone(d.Doubts()), drop)
	}
}

// Doubts returns the field of Extras.
func (d *Definition) Doubts() []Doubt { return d.extras().Doubts }

// Environment returns the field of Extras.
func (d *Definition) Environment() string { return d.extras().Environment }

// Sort returns the field of Extras.
func (d *Definition) Sort() Sort { return d.extras().Sort }

// PagerNames returns the field of Extras.
func (d *Definition) PagerNames() map[string]string { return d.extras().PagerNames }

// API returns the field of Extras.
func (d *Definition) API() *APISource { return d.extras().API }

func (d *Definition) extras() Extras {
	if d.Extras == nil {
		return Extras{}
	}
	return *d.Extras
}

// Clone returns a copy whose fields and references may be changed. Successive reads of
// a file share its definitions, so once a reader has returned one, only a clone may be changed.
func (d *Definition) Clone() *Definition {
	clone := *d
	clone.References = slices.Clone(d.References)
	return &clone
}

// The values of Definition.Joins, which are stored.
const (
	// JoinsAsPage is for an event catalog's page about anything but a message.
	JoinsAsPage = 1
	// JoinsAsSender and JoinsAsReceiver are for a message in an AsyncAPI document: its sender knows it best.
	JoinsAsSender   = 2
	JoinsAsReceiver = 3
)

// Reference is a relation as a definition states it. A large catalog has millions,
// so its fields are chosen and ordered to fill 64 bytes.
type Reference struct {
	Relation Relation `json:"relation"`
	// Target is empty when the input gave only a bare name.
	Target Ref `json:"target,omitempty"`
	// Name is the target's name as written. It is empty when that equals
	// Target.Name().
	Name string `json:"name,omitempty" share:"metadata"`
	// File is nil, and Evidence zero, when they are the definition's.
	File     *string  `json:"file,omitempty" share:"metadata"`
	Line     int32    `json:"line,omitempty"`
	Evidence Evidence `json:"evidence,omitempty"`
	// Inverse is true when the edge runs from the target to the defined
	// entity, as with dependencyOf.
	Inverse bool `json:"inverse,omitempty"`
	// Match says how to match Name when there is no Target.
	Match Match `json:"match,omitempty"`
}

// Match is a set of adjustments to how a name finds its entity.
type Match uint16

// The adjustments. Their values are stored.
const (
	// MatchShared marks a service's "namespace/name" whose name the input also
	// has in another namespace, so that the name alone means neither.
	MatchShared Match = 1 << iota
	// MatchResource marks a service that is a database, a broker or a topic, and
	// so may be a resource.
	MatchResource
	// MatchAdopt makes a service that matches nothing an undefined component.
	MatchAdopt
	// MatchRef marks a name that is a printed reference.
	MatchRef
	// MatchPagerDuty marks a PagerDuty service ID, which means every entity that has it.
	MatchPagerDuty
	// MatchIfResource marks a name that means the defined resource of that name,
	// and is no fault when there is none.
	MatchIfResource
	// MatchMessage marks a message's "[kind:][domain/]id", as in Exchange.Message.
	MatchMessage
	// MatchProviders marks an API's reference that means every entity that provides
	// it, or the API itself when none does.
	MatchProviders
	// MatchConsumers marks an API's reference that means every other entity that consumes it.
	MatchConsumers
	// MatchOptional marks a name that is no fault when it matches nothing, as in a design.
	// For a service or an address, it means that the user has declared it external.
	MatchOptional
	// MatchSubject marks what a document is about: "[kind:][namespace/]name", in the
	// grammar of SplitRef, whose absent parts may be any.
	MatchSubject
	// MatchAddress marks a host's name, as in Need.Address.
	MatchAddress
	// MatchEmail marks an e-mail address, which means the group or else the user that has it.
	MatchEmail
)

// MatchChannel marks, with both its bits, a service that is a topic, a queue, an exchange or a subscription.
const MatchChannel = MatchResource | MatchMessage

// Call is observed traffic between two services, by their telemetry names:
// "name", or "namespace/name".
type Call struct {
	Client      string `json:"client" share:"metadata"`
	Server      string `json:"server" share:"metadata"`
	ClientMatch Match  `json:"client_match,omitempty"`
	ServerMatch Match  `json:"server_match,omitempty"`
	// Host, unless empty, is where the Server was reached, such as a topic's broker, written as Need.Address is.
	// Without it, the host of a database that is written "host/name" counts.
	Host string `json:"host,omitempty" share:"metadata"`
	// HostMatch is zero, MatchOptional for a host declared external, or MatchRef when Host is a printed reference.
	HostMatch Match `json:"host_match,omitempty"`
	// Environment is empty when unknown, and otherwise as EnvironmentNamed gives it.
	Environment string `json:"environment,omitempty" share:"metadata"`
	// Queued is true when all that was seen is the client consuming the server's messages.
	Queued bool `json:"queued,omitempty"`
	Traffic
	Operations *OperationCounts `json:"operations,omitempty"`
	Origin     Origin           `json:"origin"`
}

// Traffic measures calls.
type Traffic struct {
	// Requests is nil when no count is known. It includes the Failures.
	Requests *float64 `json:"requests,omitempty"`
	Failures *float64 `json:"failures,omitempty"`
	// WindowSeconds is the time that the counts cover, or zero when that is unknown.
	WindowSeconds int64 `json:"window_seconds,omitempty"`
}

// Plus adds the counts. The window stays known only if all counts share it.
func (t Traffic) Plus(other Traffic) Traffic {
	switch {
	case t == Traffic{}:
		return other
	case other != Traffic{} && other.WindowSeconds != t.WindowSeconds:
		t.WindowSeconds = 0
	}
	t.Requests, t.Failures = sum(t.Requests, other.Requests), sum(t.Failures, other.Failures)
	return t
}

func sum(a, b *float64) *float64 {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(*a + *b)
}

// Finding is something wrong or doubtful in an input.
type Finding struct {
	// Rule names the kind of fault, such as "invalid-document".
	Rule   string `json:"rule" share:"metadata"`
	Effect Effect `json:"effect" share:"metadata"`
	Origin
	// Message gives the cause and, where there is one, the likely fix.
	Message string `json:"message" share:"metadata"`
	// Subject is the entity, name or field at fault, if the origin does not say it all.
	// It stays the same when Message is reworded, so a lint baseline goes by it.
	Subject string `json:"subject,omitempty" share:"metadata"`
}

// String returns "file:line: message", or the message when there is no file.
func (f Finding) String() string {
	if f.File == "" {
		return f.Message
	}
	return f.Origin.String() + ": " + f.Message
}

// EmptyError is the error for a path that gave nothing. Cause is the finding that says why, if any does.
type EmptyError struct {
	Cause          Finding
	Path, Expected string
}

func (e *EmptyError) Error() string {
	if e.Cause.Rule == "" {
		return fmt.Sprintf("%s: expected %s, but found none", e.Path, e.Expected)
	}
	if e.Cause.Origin.String() == e.Path {
		return fmt.Sprintf("%s: expected %s: %s", e.Path, e.Expected, e.Cause.Message)
	}
	return fmt.Sprintf("%s: expected %s: %s", e.Path, e.Expected, e.Cause)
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
