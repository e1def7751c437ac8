package tools

import (
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file holds what several tools say of decisions, runbooks and other knowledge.

const summaryRunes = 200

// addKnowledge adds what is particular to a term, a decision or the like.
func (c *call) addKnowledge(entity graph.Entity) {
	known := analysis.KnowledgeOf(entity)
	c.SetUnlessZero("identifier", answer.Name(known.Identifier))
	if entity.Document != entity.Description {
		c.SetUnlessZero("text", entity.Document)
	}
	answer.AddListUnlessEmpty(c.Answer, "supersedes", known.Supersedes)
	answer.AddListUnlessEmpty(c.Answer, "superseded_by", known.SupersededBy)
	answer.AddListUnlessEmpty(c.Answer, "properties", known.Properties)
	if known.Diagram != nil {
		answer.AddFreeText(c.Answer, "boxes", known.Diagram.Boxes)
		if len(known.Diagram.Arrows) > 0 {
			answer.AddFreeText(c.Answer, "arrows", known.Diagram.Arrows)
		}
		answer.AddListUnlessEmpty(c.Answer, "notes", known.Diagram.Notes)
	}
}

// documentRow is a decision or a runbook.
type documentRow struct {
	Ref          graph.Ref   `json:"ref"`
	Title        graph.Text  `json:"title,omitempty"`
	Status       string      `json:"status,omitempty" share:"metadata"`
	Date         time.Time   `json:"date,omitzero"`
	SupersededBy []graph.Ref `json:"superseded_by,omitempty"`
	Summary      graph.Text  `json:"summary,omitempty"`
	About        []graph.Ref `json:"about,omitempty"`
	AboutOmitted int         `json:"about_omitted,omitempty"`
	// Evidence is present only where the document does not itself say what it is about.
	Evidence graph.Evidence `json:"evidence,omitempty"`
	File     string         `json:"file,omitempty" share:"metadata"`
}

// documentRowOf takes the edges from the document to what is asked about.
func (c *call) documentRowOf(document graph.Entity, edges []graph.Edge) documentRow {
	row := documentRow{
		Ref: document.Ref, Title: words.Excerpt(document.Title, summaryRunes), Status: document.Lifecycle,
		Date: document.Date(), Summary: words.Excerpt(document.Description, summaryRunes), File: document.Origin.File,
	}
	row.SupersededBy, _ = answer.Few(c.Answer, analysis.KnowledgeOf(document).SupersededBy) // entity lists them all.
	for _, edge := range edges {
		row.Evidence |= edge.Evidence
	}
	if row.About, row.AboutOmitted = answer.Few(c.Answer, analysis.Ends(edges)); row.Evidence&graph.Declared != 0 {
		row.Evidence = 0
	}
	return row
}

// addRunbooks answers with the annotation, else the first document, and lists the documents.
func (c *call) addRunbooks(entity graph.Entity) (found bool) {
	runbooks := c.RunbooksOf(entity)[entity.Ref]
	if entity.Runbook != "" {
		c.Set("runbook", answer.Name(entity.Runbook))
	} else if runbooks.Exist() {
		c.Set("runbook", runbooks.First())
	}
	if page := analysis.PageOf(runbooks.Documents, c.page()); page.Total > 0 {
		documents := c.Entities(analysis.Starts(page.Rows)...)
		answer.AddRows(c.Answer, "runbooks", page, func(edge graph.Edge) documentRow {
			return c.documentRowOf(documents[edge.From], []graph.Edge{edge})
		})
	}
	return runbooks.Exist()
}
