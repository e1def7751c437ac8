package tools

import (
	"cmp"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

type carrierRow struct {
	Ref graph.Ref `json:"ref"`
	graph.Field
	In                string      `json:"in,omitempty" share:"metadata"`
	Operations        []string    `json:"operations,omitempty" share:"metadata"`
	OperationsOmitted int         `json:"operations_omitted,omitempty"`
	SeenTypes         []string    `json:"seen_types,omitempty" share:"metadata"`
	InSchema          *bool       `json:"in_schema,omitempty"`
	Consumers         []graph.Ref `json:"consumers"`
	ConsumersOmitted  int         `json:"consumers_omitted,omitempty"`
}

func (c *call) addCarriers(name string, carriers []analysis.Carrier) {
	answer.AddListAs(c.Answer, name, carriers, func(each analysis.Carrier) carrierRow {
		row := carrierRow{Ref: each.Ref, Field: each.Field, In: each.In}
		row.SeenTypes, row.InSchema = each.SeenTypes, each.InSchema
		row.Operations, row.OperationsOmitted = answer.Few(c.Answer, each.Operations)
		row.Consumers, row.ConsumersOmitted = answer.Few(c.Answer, each.Consumers)
		return row
	})
}

// setTrust gives the catalog's own account of a contract. No number is made up where it gives none.
func (c *call) setTrust(m analysis.Message) {
	judge := func(name string, value any, reason string) {
		c.Set(name, value)
		c.Set(name+"_reason", answer.Name(reason))
	}
	switch stated := m.Message.Provenance; {
	case stated != "":
		judge("provenance", answer.Name(stated), "The catalog says so.")
	case m.Defined:
		judge("provenance", answer.Name("declared"), "A catalog defines it, and names no other provenance.")
	case len(m.Sightings()) > 0:
		judge("provenance", answer.Name("observed"), "Only a runtime snapshot describes it.")
	default:
		judge("provenance", answer.Name("unknown"), "It is only referred to.")
	}
	if m.Message.Confidence != nil {
		judge("confidence", *m.Message.Confidence, "The catalog says so.")
	} else {
		judge("confidence", nil, "No catalog states one.")
	}
	switch {
	case m.Message.NeedsReview:
		judge("needs_review", true, "The catalog marks it for review.")
	case !m.Defined:
		judge("needs_review", true, "No catalog defines it.")
	default:
		judge("needs_review", false, "The catalog does not mark it for review.")
	}
	if m.Lifecycle == "draft" {
		c.Gapf("%s is a draft.", m.Ref)
	}
}

type partyRow struct {
	Ref           graph.Ref      `json:"ref"`
	Owner         graph.Ref      `json:"owner,omitempty"`
	Tier          *int           `json:"tier,omitempty"`
	Evidence      graph.Evidence `json:"evidence"`
	Pins          []string       `json:"pins,omitempty" share:"metadata"`
	Fields        []string       `json:"fields,omitempty" share:"metadata"`
	FieldsOmitted int            `json:"fields_omitted,omitempty"`
	Defined       *bool          `json:"defined,omitempty"`
}

// addParties adds a list, by tier and reference, and its total.
func (c *call) addParties(name string, parties []contract.Party, services analysis.Directory) {
	parties = slices.SortedStableFunc(slices.Values(parties), func(a, b contract.Party) int {
		return analysis.CompareTiers(services[a.Ref].Tier, services[b.Ref].Tier)
	})
	c.Set(name+"_total", len(parties))
	answer.AddListAs(c.Answer, name, parties, func(party contract.Party) partyRow {
		service := services[party.Ref]
		row := partyRow{
			Ref: party.Ref, Owner: service.Owner, Tier: service.Tier, Evidence: party.Evidence, Pins: party.Pins,
			Defined: analysis.OnlyIfFalse(service.Defined),
		}
		row.Fields, row.FieldsOmitted = answer.Few(c.Answer, party.Fields)
		return row
	})
}

// noticeRow is a service that must be told of a change.
type noticeRow struct {
	Ref       graph.Ref `json:"ref"`
	Owner     graph.Ref `json:"owner,omitempty"`
	Tier      *int      `json:"tier,omitempty"`
	PagerDuty string    `json:"pagerduty,omitempty" share:"metadata"`
	Reason    string    `json:"reason" share:"metadata"`
}

// addNotify adds the services in the order in which they were collected, and their owners.
func (c *call) addNotify(n analysis.Notices, services analysis.Directory) {
	teams := sets.NonZero(sets.Map(n.Refs, func(ref graph.Ref) graph.Ref { return services[ref].Owner }))
	c.Set("notify_total", len(n.Refs))
	c.Set("teams_total", len(teams))
	answer.AddListAs(c.Answer, "notify", n.Refs, func(ref graph.Ref) noticeRow {
		service := services[ref]
		return noticeRow{ref, service.Owner, service.Tier, service.PagerDuty, n.Reasons[ref]}
	})
	answer.AddList(c.Answer, "teams", teams)
}

type ownership struct {
	Owner         graph.Ref   `json:"owner,omitempty"`
	From          graph.Ref   `json:"owner_from,omitempty"`
	Owners        []graph.Ref `json:"owners"`
	OwnersOmitted int         `json:"owners_omitted,omitempty"`
}

// ownershipOf lists every owner of a message, or the one who stands in.
func (c *call) ownershipOf(m analysis.Message) ownership {
	owner, from := c.OwnerOf(m.Entity)
	named := analysis.Ends(c.AllEdges(analysis.OutOf([]graph.Ref{m.Ref}, graph.OwnedBy)))
	found := ownership{Owner: owner, From: from.Ref}
	found.Owners, found.OwnersOmitted = answer.Few(c.Answer, sets.NonZero(append(named, owner)))
	return found
}

const (
	mostTraceIDs = 3
	atRuntime    = graph.Observed | graph.Reported
)

type runtimeBlock struct {
	Available bool      `json:"available"`
	Count     *int64    `json:"count,omitempty"`
	FirstSeen time.Time `json:"first_seen,omitzero"`
	LastSeen  time.Time `json:"last_seen,omitzero"`
	Taken     time.Time `json:"taken,omitzero"`

	Channels           []string    `json:"channels,omitempty" share:"metadata"`
	ChannelsOmitted    int         `json:"channels_omitted,omitempty"`
	TraceIDs           []string    `json:"trace_ids,omitempty" share:"metadata"`
	Unconfirmed        []graph.Ref `json:"unconfirmed_consumers"`
	UnconfirmedOmitted int         `json:"unconfirmed_consumers_omitted,omitempty"`
	Undeclared         []graph.Ref `json:"undeclared_consumers,omitempty"`
	UndeclaredOmitted  int         `json:"undeclared_consumers_omitted,omitempty"`
}

// runtimeOf compares the evidence with the consumers that the answer is about.
func (c *call) runtimeOf(m analysis.Message, consumers []contract.Party) (block runtimeBlock) {
	count := m.Count()
	var channels []string
	for _, use := range m.Sightings() {
		seen := use.Runtime
		channels, block.Count = append(channels, use.Channels...), &count
		block.FirstSeen = analysis.Earlier(block.FirstSeen, seen.FirstSeen)
		block.LastSeen = cmp.Or(block.LastSeen, seen.LastSeen)
		if seen.Taken.After(block.Taken) {
			block.Taken = seen.Taken
		}
		for _, id := range seen.TraceIDs {
			if len(block.TraceIDs) < mostTraceIDs && !slices.Contains(block.TraceIDs, id) {
				block.TraceIDs = append(block.TraceIDs, id)
			}
		}
	}
	block.Available = slices.ContainsFunc(m.Edges, func(edge graph.Edge) bool { return edge.Evidence&atRuntime != 0 })
	var unconfirmed, undeclared []graph.Ref
	for _, party := range consumers {
		if party.Evidence&atRuntime == 0 {
			unconfirmed = append(unconfirmed, party.Ref)
		} else if party.Evidence&^atRuntime == 0 {
			undeclared = append(undeclared, party.Ref)
		}
	}
	block.Channels, block.ChannelsOmitted = answer.Few(c.Answer, sets.NonZero(channels))
	block.Unconfirmed, block.UnconfirmedOmitted = answer.Few(c.Answer, unconfirmed)
	block.Undeclared, block.UndeclaredOmitted = answer.Few(c.Answer, undeclared)
	if !block.Available {
		c.Gapf("No runtime evidence covers %s, so consumers that no catalog declares are unknown.", m.Ref)
	} else if len(unconfirmed) > 0 {
		c.Gapf("Declared, but absent from the runtime evidence, which is no proof, so still counted: %s.",
			words.Some(unconfirmed))
	}
	return block
}

// aboutMessage makes the answer about a message, and returns that with its parties.
func (c *call) aboutMessage(entity graph.Entity) analysis.Message {
	c.About("ref", entity.Ref)
	if !entity.Defined {
		c.Gapf("%s is sent or received, but no catalog defines it, so its contract and owner are unknown.", entity.Ref)
	}
	c.NoteShadowed(entity)
	c.NoteUnattachedParties(entity)
	return c.WithParties(entity)[0]
}
