package graph

// This file says what an entity can lack, for questions about many entities at once.

// Fact is something that a well-kept service has.
type Fact string

// The facts.
const (
	OwnerFact     Fact = "owner"
	TierFact      Fact = "tier"
	SystemFact    Fact = "system"
	PagerFact     Fact = "pager"
	RunbookFact   Fact = "runbook"
	TelemetryFact Fact = "telemetry"
)

// Facts lists them all.
func Facts() []Fact {
	return []Fact{OwnerFact, TierFact, SystemFact, PagerFact, RunbookFact, TelemetryFact}
}

// Lacks reports whether the entity does not have a fact itself. Its system, team or documents may have it.
func (e *Entity) Lacks(fact Fact) bool {
	switch fact {
	case OwnerFact:
		return e.Owner == ""
	case TierFact:
		return e.Tier == nil
	case SystemFact:
		return e.System == ""
	case PagerFact:
		return !e.HasPager()
	case RunbookFact:
		return e.Runbook == ""
	default:
		return e.Telemetry == nil
	}
}

// OwnLooseEnds returns the loose ends of which the entity is the known side, and not a candidate.
func (e *Entity) OwnLooseEnds() (own []LooseEnd) {
	for _, direction := range []Direction{Dependencies, Dependents} {
		for _, end := range e.LooseEnds(direction) {
			if end.From == e.Ref || end.To == e.Ref {
				own = append(own, end)
			}
		}
	}
	return own
}

// IsService reports whether the entity is a component that runs: no library, and more than a name in a reference.
func (s *Step) IsService() bool {
	return s.Ref.Is(KindComponent) && !s.IsLibrary() && (s.Defined || s.Deployed || s.Traced)
}

// FleetCounts lets a store say how well its services are described without reading them.
type FleetCounts struct {
	Services int `json:"services,omitempty"`
	// These count the services that have a Fact themselves.
	Owner     int `json:"owner,omitempty"`
	Tier      int `json:"tier,omitempty"`
	Pager     int `json:"pager,omitempty"`
	Runbook   int `json:"runbook,omitempty"`
	Telemetry int `json:"telemetry,omitempty"`
	// SharedPagers counts the groups, users, systems and domains that have a pager, which may serve a service too.
	SharedPagers int `json:"shared_pagers,omitempty"`
	// Tiered counts the entities of any kind that have a tier.
	Tiered int `json:"tiered,omitempty"`
}
