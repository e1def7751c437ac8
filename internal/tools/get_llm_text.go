package tools

import (
	"fmt"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/markdown"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var getLLMText = Tool{
	Name:        "get_llm_text",
	Description: "Markdown for one entity, with its relations and document, or for the whole catalog in parts.",
	Toolset:     catalogToolset,
	Params:      []Param{optionalRefParam("Only this entity"), partParam},
	run:         runGetLLMText,
}

// entitiesInPart is fixed, so that a part is found without rendering those before it.
const entitiesInPart = 40

func runGetLLMText(c *call) error {
	if c.text("ref") == "" {
		return c.setPartOfCatalog()
	}
	entity, err := c.EntityCalled(c.text("ref"))
	if err != nil {
		return err
	}
	c.About("ref", entity.Ref)
	p := markdown.Page{Query: c.Query, Level: 1, MostEdges: c.Budget}
	if err := p.Describe(entity); err != nil {
		return err
	}
	// A page has withheld what it must.
	return c.SetPart("markdown", answer.SharedValue(p.String()))
}

func (c *call) setPartOfCatalog() error {
	number := c.number("part")
	found := c.entitiesByKind(graph.Page{Offset: (number - 1) * entitiesInPart, Limit: entitiesInPart})
	parts := max(1, (found.Total+entitiesInPart-1)/entitiesInPart)
	c.Set("total", found.Total)
	if err := c.SetPartNumbers(parts); err != nil {
		return err
	}
	if parts > 1 {
		c.Gapf("This is part %d of %d. Take all parts from one revision.", number, parts)
	}
	pages := make([]*markdown.Page, len(found.Rows))
	var withheld []string
	for i, entity := range found.Rows {
		// Each page has its own gaps.
		own := *c.Query
		own.Notes = analysis.Notes{}
		pages[i] = &markdown.Page{Query: &own, Level: 2, MostEdges: maxRows, MostParsed: 256 << 10}
		if err := pages[i].Describe(entity); err != nil {
			return err
		}
		withheld = append(withheld, pages[i].Withheld...)
	}
	if len(withheld) > 0 {
		c.Gapf("%s", answer.WithheldGap(withheld))
	}
	text := fmt.Sprintf("# The catalog, part %d of %d\n\n", number, parts)
	var cut []graph.Ref
	for i, room := range sharesOf(pages, answer.PartBytes-len(text)-len(pages)*len(`\n\n`)) {
		if pages[i].CutTo(room) || len(pages[i].Reasons) > 0 {
			cut = append(cut, found.Rows[i].Ref)
		}
		text += pages[i].String() + "\n"
	}
	c.GapIfAny("Cut to fit this part; ask for each by ref: %s.", words.Some(cut))
	c.SetLast("markdown", answer.SharedValue(text))
	return nil
}

// sharesOf gives each page the bytes that it needs, and the longest ones equal shares of the rest.
func sharesOf(pages []*markdown.Page, room int) []int {
	shares, order := make([]int, len(pages)), make([]int, len(pages))
	for i, p := range pages {
		shares[i], order[i] = answer.TextOf(p.String()).Size(), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return shares[a] - shares[b] })
	for done, i := range order {
		shares[i] = min(shares[i], room/(len(pages)-done))
		room -= shares[i]
	}
	return shares
}

// entitiesByKind asks once for each kind at most. The counts leave out undefined
// entities, so only a kind's own total places it until all of those are met.
func (c *call) entitiesByKind(wanted graph.Page) (found graph.Rows[graph.Entity]) {
	defined, unmet := c.Status.Counts.Entities, c.Status.Counts.Undefined
	kinds := slices.DeleteFunc(graph.Kinds(), func(kind string) bool {
		return kind == graph.KindIncident || kind == graph.KindLocation || kind == graph.KindAIResource ||
			graph.NewRef(kind, "", "").IsPlace()
	})
	for _, kind := range sets.Sorted(slices.AppendSeq(kinds, maps.Keys(defined))) {
		page := graph.Page{Offset: max(0, wanted.Offset-found.Total), Limit: wanted.Limit - len(found.Rows)}
		ofKind := graph.Rows[graph.Entity]{Total: defined[kind]}
		if unmet > 0 || page.Limit > 0 && page.Offset < ofKind.Total {
			ofKind = c.Find(graph.FindQuery{Attribute: "kind", Value: kind, Page: page})
		}
		found.Rows, found.Total = append(found.Rows, ofKind.Rows...), found.Total+ofKind.Total
		unmet -= ofKind.Total - defined[kind]
	}
	if unmet > 0 {
		c.Gapf("Undefined entities of kinds that nothing defines (%d in all) appear only in others' relations.", unmet)
	}
	return found
}
