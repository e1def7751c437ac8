package diagram

import (
	"fmt"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
)

// Extras is the data that the map's page uses and an agent does not need. page/types.d.ts repeats these types.
type Extras struct {
	Atlas Atlas `json:"atlas"`
	// Contents has the boxes that group entities, by key. Opens is true if it and the atlas have all their members.
	Contents map[string]*Contents `json:"contents,omitempty"`
	Opens    bool                 `json:"opens,omitempty"`
	Outage   *Outage              `json:"outage,omitempty"`
	About    About                `json:"about,omitzero"`
	// Levels holds a design at each level of detail.
	Levels []Picture `json:"levels,omitempty"`
	// Environment is the argument, which the maps that follow keep.
	Environment string `json:"environment,omitempty"`
	// Saved holds, in a file, the maps that the page cannot work out, by view, a space and focus.
	Saved map[string]Result `json:"saved,omitempty"`
}

// About is what the file of a flow, a design or a data product says of it.
type About struct {
	Status  string `json:"status,omitempty"`
	Owner   string `json:"owner,omitempty"`
	Summary string `json:"summary,omitempty"`
}

// Contents is what a box groups.
type Contents struct {
	Members []graph.Ref `json:"members"`
	// Focus is the system, domain or owner whose own map has them, if there is one.
	Focus graph.Ref `json:"focus,omitempty"`
	// Tally counts the members of a blast radius by Hit.Impact, and those that are "assumed".
	// Teams has the places of their owners in Outage.Teams.
	Tally map[string]int `json:"tally,omitempty"`
	Teams []int          `json:"teams,omitempty"`
}

// Outage is what a blast radius does, and to whom.
type Outage struct {
	// Hits has the entities of the atlas that failed or are affected.
	Hits map[graph.Ref]Hit `json:"hits"`
	// Teams has the first of TeamsTotal, of which ToPage are paged.
	Teams      []analysis.TeamRow `json:"teams"`
	TeamsTotal int                `json:"teamsTotal"`
	ToPage     int                `json:"toPage"`
	// EscalateTo is whom to turn to if what failed has no owner.
	EscalateTo graph.Ref `json:"escalateTo,omitempty"`
}

// Failed is the Hit.Impact of where a blast radius starts.
const Failed = "failed"

// Hit is how a failure reaches an entity.
type Hit struct {
	Impact  string    `json:"impact"`
	Depth   int       `json:"depth,omitempty"`
	Assumed bool      `json:"assumed,omitempty"`
	Via     graph.Ref `json:"via,omitempty"`
	// Weak is the dependent and the need whose link keeps it from being worse off.
	Weak []graph.Ref `json:"weak,omitempty"`
}

// Atlas is the part of the graph, or all of it, that the page can browse without calling a tool.
type Atlas struct {
	// Entries are in the order of their references.
	Entries []Entry `json:"entries"`
	Links   []Link  `json:"links"`
	// The rest is set only if it is Whole. Reasons make any map of it incomplete.
	Whole   bool                `json:"whole,omitempty"`
	Open    []analysis.OpenEnds `json:"open,omitempty"`
	Reasons []string            `json:"reasons,omitempty"`
	Gaps    []string            `json:"gaps,omitempty"`
}

// Entry is an entity. One that a card merely names has no Card.
type Entry struct {
	Ref     graph.Ref `json:"ref"`
	Label   string    `json:"label,omitempty"`
	Missing bool      `json:"missing,omitempty"`
	*Card
	*analysis.Outlook
}

// Card is what the page says of an entity when it is picked.
type Card struct {
	Title     string    `json:"title,omitempty"`
	Summary   string    `json:"summary,omitempty"`
	Type      string    `json:"type,omitempty"`
	Lifecycle string    `json:"lifecycle,omitempty"`
	Tier      *int      `json:"tier,omitempty"`
	Owner     graph.Ref `json:"owner,omitempty"`
	System    graph.Ref `json:"system,omitempty"`
	// In is the system or domain that frames it.
	In          graph.Ref `json:"in,omitempty"`
	Pager       string    `json:"pager,omitempty"`
	HasPagerKey bool      `json:"hasPagerKey,omitempty"`
	HasMembers  bool      `json:"hasMembers,omitempty"`
	Chat        string    `json:"chat,omitempty"`
	// Runbook is a link, a path, or the reference of a document.
	Runbook string `json:"runbook,omitempty"`
	// Counts says how many entities it has under each heading, whatever the atlas has of them. With
	// AtLeast it has more.
	Counts  map[string]int `json:"counts"`
	AtLeast bool           `json:"atLeast,omitempty"`
	// Scopes has, in an atlas that is whole, the messages that a domain's map has besides its parts.
	Scopes []graph.Ref `json:"scopes,omitempty"`
	// ToolDraws is the view of it that only the tool can draw.
	ToolDraws string `json:"toolDraws,omitempty"`
}

// Link is an edge, by the places of its ends among the entries.
type Link struct {
	From, To int
	Relation graph.Relation
	Evidence graph.Evidence
	// Need is hard, soft or delays, or empty if it is none. With Turned it is To that needs From.
	Need   string
	Turned bool
}

// MarshalJSON writes a list, as a file can hold very many.
func (l Link) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, "[%d,%d,%q,%d,%q,%t]", l.From, l.To, l.Relation, uint8(l.Evidence), l.Need, l.Turned), nil
}
