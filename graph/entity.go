package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Text is free text that people wrote, as opposed to a name. It has its own
// type so that it can be indexed apart from names and withheld.
type Text string

// Entity is a node of the graph. One that is only referred to has a Ref and a
// Name, and Defined is false.
type Entity struct {
	Ref Ref `json:"ref"`
	// Name keeps the original spelling.
	Name    string `json:"name" share:"metadata"`
	Defined bool   `json:"defined"`
	// HasMembers is true for a group that has any. Only Reader.Entities sets it.
	HasMembers bool `json:"-"`
	// HasPagerKey is true when the definition has a PagerDuty integration key, which is never kept.
	HasPagerKey bool `json:"has_pager_key,omitempty"`

	Type      string `json:"type,omitempty" share:"metadata"`
	Lifecycle string `json:"lifecycle,omitempty" share:"metadata"`
	Version   string `json:"version,omitempty" share:"metadata"`
	// Tier is nil when unknown. A lower tier is more critical.
	Tier *int `json:"tier,omitempty"`
	// Owner and System repeat the entity's own ownedBy and partOf relations. A
	// workload's team label stands in for a missing Owner.
	Owner     Ref    `json:"owner,omitempty"`
	System    Ref    `json:"system,omitempty"`
	PagerDuty string `json:"pagerduty,omitempty" share:"metadata"`
	Runbook   string `json:"runbook,omitempty" share:"metadata"`
	// Aliases are the names that telemetry uses for the entity.
	Aliases []string `json:"aliases,omitempty" share:"metadata"`
	// Addresses are the hosts that the definition gives for the entity, written as Need.Address is.
	Addresses []string `json:"addresses,omitempty" share:"metadata"`
	// Soft lists what the entity needs but can do without. It is nil, and not empty,
	// when the catalog does not say. The resolver adds the providers of the APIs among
	// these, and the APIs of the providers.
	Soft []Ref `json:"soft,omitzero"`
	// SoftForAll is nil unless the definition says whether all can do without the entity. See IsSoftForAll.
	SoftForAll *bool `json:"soft_for_all,omitempty"`
	// Dated is when an incident began or a decision was taken, and Ended when an incident was resolved.
	// Each is nil when unknown. Date and Resolved read them.
	Dated *time.Time `json:"date,omitempty"`
	Ended *time.Time `json:"resolved,omitempty"`

	Title       Text              `json:"title,omitempty"`
	Description Text              `json:"description,omitempty"`
	Email       Text              `json:"email,omitempty"`
	Document    Text              `json:"document,omitempty"`
	Tags        []string          `json:"tags,omitempty" share:"metadata"`
	Labels      map[string]string `json:"labels,omitempty" share:"metadata"`
	Annotations map[string]Text   `json:"annotations,omitempty"`
	Links       []Link            `json:"links,omitempty"`
	// Message is nil unless something is known of a message's contract.
	Message *Message `json:"message,omitempty"`
	// Specification is nil but for APIs, and for what may have definitions attached in an event catalog.
	Specification *Specification `json:"specification,omitempty"`
	// Knowledge is nil unless a term, a domain entity, a flow or the like has structure.
	Knowledge *Knowledge `json:"knowledge,omitempty"`

	Origin Origin `json:"origin,omitzero"`
	// Others is nil for most entities, which keeps a large catalog small. Methods read its fields.
	*Others
	// Telemetry is nil unless the entity appears in a service graph.
	Telemetry *Telemetry `json:"telemetry,omitempty"`
}

// Others is what inputs say of an entity besides its own definition. Entity's methods
// of the same names return these fields, and are safe when Entity.Others is nil.
type Others struct {
	// Joined lists the definitions that filled in what the one at Origin lacks.
	Joined []Origin `json:"joined,omitempty"`
	// Shadowed lists other sources' definitions, which lost to this one.
	Shadowed []Origin `json:"shadowed,omitempty"`
	// Unattached holds names in a service graph that may mean the entity, but
	// match no single one. For a message it holds such claims to send or receive it.
	Unattached []string `json:"unattached,omitempty" share:"metadata"`
	// Workloads lists what runs in Kubernetes as this entity.
	Workloads []Deployment `json:"workloads,omitempty"`
	// Deploys holds the latest deploys, newest first.
	Deploys []Deploy `json:"deploys,omitempty"`
	// LooseNeeds holds the loose ends that may hide something that the entity needs,
	// and LooseDependents those that may hide something that needs it.
	LooseNeeds      []LooseEnd `json:"-"`
	LooseDependents []LooseEnd `json:"-"`
	// ReachedAt holds all the hosts that lead to the entity, from any source.
	ReachedAt []string `json:"-"`
	// Placements says where those of the Workloads run whose place is known.
	Placements []Placement `json:"-"`
	// ImpliedSoft is the part of Soft that the resolver added.
	ImpliedSoft []Ref `json:"-"`
	// ExportsTo holds where its workloads send telemetry, and ReadsFrom the resources whose messages it consumes.
	ExportsTo []Ref `json:"-"`
	ReadsFrom []Ref `json:"-"`
}

// Date returns Dated, or the zero time.
func (e Entity) Date() time.Time {
	return *cmp.Or(e.Dated, &time.Time{})
}

// Resolved returns Ended, or the zero time.
func (e Entity) Resolved() time.Time {
	return *cmp.Or(e.Ended, &time.Time{})
}

// TimeOrNil returns a value for Dated or Ended.
func TimeOrNil(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	return &at
}

// WrittenSoft returns the part of Soft that the entity's definition states.
func (e Entity) WrittenSoft() []Ref {
	implied := e.others().ImpliedSoft
	return slices.DeleteFunc(slices.Clone(e.Soft), func(ref Ref) bool { return slices.Contains(implied, ref) })
}

// PagerDutyIDs returns each service in PagerDuty, which may list several.
func (e Entity) PagerDutyIDs() []string {
	return strings.FieldsFunc(e.PagerDuty, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
}

// Joined returns the field of Others.
func (e Entity) Joined() []Origin {
	return e.others().Joined
}

// Shadowed returns the field of Others.
func (e Entity) Shadowed() []Origin {
	return e.others().Shadowed
}

// Unattached returns the field of Others.
func (e Entity) Unattached() []string {
	return e.others().Unattached
}

// Workloads returns the field of Others.
func (e Entity) Workloads() []Deployment {
	return e.others().Workloads
}

// LooseEnds returns the entity's loose ends that may hide something from a walk in a direction.
func (e Entity) LooseEnds(direction Direction) []LooseEnd {
	if direction == Dependents {
		return e.others().LooseDependents
	}
	return e.others().LooseNeeds
}

// ReachedAt returns the field of Others.
func (e Entity) ReachedAt() []string {
	return e.others().ReachedAt
}

// noOthers is only read.
var noOthers Others

func (e *Entity) others() *Others {
	return cmp.Or(e.Others, &noOthers)
}

// Telemetry is what service graphs say of an entity beyond its calls edges:
// the services on the other end of its calls that match no entity.
type Telemetry struct {
	UnknownCallers []string `json:"unknown_callers,omitempty" share:"metadata"`
	UnknownCallees []string `json:"unknown_callees,omitempty" share:"metadata"`
}

// Link is a web link from an entity's metadata.
type Link struct {
	URL   string `json:"url"`
	Title Text   `json:"title,omitempty"`
}

// Origin says where a fact was read.
type Origin struct {
	Source string `json:"source,omitempty" share:"metadata"`
	File   string `json:"file,omitempty" share:"metadata"`
	Line   int    `json:"line,omitempty"`
}

// String returns "file:line", or the file alone when the line is unknown.
func (o Origin) String() string {
	if o.Line == 0 {
		return o.File
	}
	return o.File + ":" + strconv.Itoa(o.Line)
}

// ParseTier reads a tier such as "1" or "tier-1", and returns nil for any other text.
func ParseTier(text string) *int {
	if rest, found := strings.CutPrefix(strings.ToLower(text), "tier"); found {
		text = strings.TrimLeft(rest, "-_: ")
	}
	tier, err := strconv.ParseUint(strings.TrimSuffix(text, ".0"), 10, 8)
	if err != nil {
		return nil
	}
	return new(int(tier))
}
