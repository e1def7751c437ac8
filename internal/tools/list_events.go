package tools

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var listEvents = Tool{
	Name:        "list_events",
	Description: "List the events, commands and queries, of one domain or of all.",
	Toolset:     contractsToolset,
	Params:      []Param{{Name: "domain", Type: String, Help: "A domain's name"}, limitParam, offsetParam},
	run:         runListEvents,
}

type messageRow struct {
	Ref       graph.Ref  `json:"ref"`
	Name      string     `json:"name" share:"metadata"`
	Version   string     `json:"version,omitempty" share:"metadata"`
	Domain    string     `json:"domain,omitempty" share:"metadata"`
	Lifecycle string     `json:"lifecycle,omitempty" share:"metadata"`
	Owner     graph.Ref  `json:"owner,omitempty"`
	Defined   *bool      `json:"defined,omitempty"`
	Producers int        `json:"producers_total"`
	Consumers int        `json:"consumers_total"`
	Summary   graph.Text `json:"summary,omitempty"`
}

func runListEvents(c *call) error {
	var found graph.Rows[graph.Entity]
	if c.text("domain") == "" {
		found = c.pageOfMessages(c.page())
	} else {
		domain, refs, err := c.InDomain(c.text("domain"), graph.Ref.IsMessage)
		if err != nil {
			return err
		}
		c.About("domain", domain)
		if found = c.pageOfEntities(refs, c.page()); found.Total == 0 && len(c.Gaps) == 0 {
			c.Gapf("No message is known to be part of %s; without domain, all are listed.", domain)
		}
	}
	domains := c.DomainsOf(analysis.RefsOf(found.Rows)...)
	messages := graph.Rows[analysis.Message]{Rows: c.WithParties(found.Rows...), Total: found.Total}
	c.Set("total", found.Total)
	answer.AddRows(c.Answer, "events", messages, func(m analysis.Message) messageRow {
		producers, consumers := m.Parties(graph.Sends), m.Parties(graph.Receives)
		return messageRow{
			m.Ref, m.Name, m.Version, domains[m.Ref], m.Lifecycle, m.Owner, analysis.OnlyIfFalse(m.Defined),
			len(producers), len(consumers), words.Excerpt(cmp.Or(m.Description, m.Title), 100),
		}
	})
	return nil
}

// pageOfMessages reads one kind after the other, which is the order of their references.
func (c *call) pageOfMessages(wanted graph.Page) (all graph.Rows[graph.Entity]) {
	for _, kind := range slices.Sorted(slices.Values(graph.MessageKinds())) {
		page := graph.Page{Offset: max(wanted.Offset-all.Total, 0), Limit: wanted.Limit - len(all.Rows)}
		found := c.Find(graph.FindQuery{Attribute: "kind", Value: kind, Page: page})
		all.Rows, all.Total = append(all.Rows, found.Rows...), all.Total+found.Total
	}
	return all
}

// mostScanned bounds the messages that are read for a question which no index answers.
const mostScanned = 5000

func (c *call) allMessages() []graph.Entity {
	all := c.pageOfMessages(graph.Page{Limit: mostScanned})
	if all.Total > mostScanned {
		c.Incompletef("Only the first %d of the %d messages were read.", mostScanned, all.Total)
	}
	return all.Rows
}
