package tools

import (
	"cmp"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var search = Tool{
	Name:        "search",
	Description: "Find entities by words in their names, tags or descriptions, best match first.",
	Toolset:     catalogToolset,
	Params: []Param{
		{Name: "query", Type: String, Required: true, Help: "Plain words"}, kindParam, limitParam, shallowOffsetParam,
	},
	run: runSearch,
}

const maxTerms = 24

type matchRow struct {
	Ref     graph.Ref  `json:"ref"`
	Type    string     `json:"type,omitempty" share:"metadata"`
	Tier    *int       `json:"tier,omitempty"`
	Owner   graph.Ref  `json:"owner,omitempty"`
	Defined *bool      `json:"defined,omitempty"`
	Via     graph.Ref  `json:"via,omitempty"`
	Summary graph.Text `json:"summary,omitempty"`
}

func matchOf(entity graph.Entity) matchRow {
	return matchRow{
		Ref: entity.Ref, Type: entity.Type, Tier: entity.Tier, Owner: entity.Owner,
		Defined: analysis.OnlyIfFalse(entity.Defined),
	}
}

func runSearch(c *call) error {
	tokens := sets.Sorted(terms.Split(c.text("query")))
	if len(tokens) > maxTerms {
		return words.Usagef("search: the query has %d words, and the most is %d", len(tokens), maxTerms)
	}
	found := c.MatchingAll(c.text("query"), tokens, c.kind(), c.page().Offset+c.page().Limit)
	via := c.AddMessagesOfParties(&found, tokens, c.kind())
	if found.Total == 0 {
		found = c.MatchingSome(tokens, c.kind())
	}
	c.About("query", answer.Name(c.text("query")))
	c.Set("total", found.Total)
	found.Rows = analysis.PageOf(found.Rows, c.page()).Rows
	answer.AddRows(c.Answer, "matches", found, func(entity graph.Entity) matchRow {
		row := matchOf(entity)
		row.Via, row.Summary = via[entity.Ref], words.Excerpt(cmp.Or(entity.Description, entity.Title), 120)
		return row
	})
	c.noteIfUnknownKind(c.kind(), found.Total)
	if found.Total == 0 {
		c.Gapf("Nothing matches; %s", cmp.Or(c.DidYouMean(c.text("query")), "try other words."))
	}
	return nil
}
