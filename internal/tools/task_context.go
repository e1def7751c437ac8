package tools

import (
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var taskContext = Tool{
	Name: "task_context",
	Description: "Call before starting a task: what its words name, everything one hop out, " +
		"the decisions and runbooks about them, owners, and what is missing.",
	Toolset: knowledgeToolset,
	Params: []Param{
		{
			Name: "task", Type: String, Required: true, long: true,
			Help: "The task in plain words, up to a few sentences",
		},
		limitParam, offsetParam,
	},
	run: runTaskContext,
}

type phraseMatchRow struct {
	matchRow
	Words string `json:"words" share:"metadata"`
	By    string `json:"by" share:"metadata"`
}

type relatedRow struct {
	From     graph.Ref      `json:"from"`
	Relation graph.Relation `json:"relation"`
	To       graph.Ref      `json:"to"`
	Evidence graph.Evidence `json:"evidence"`
	Owner    graph.Ref      `json:"owner,omitempty"`
}

func runTaskContext(c *call) error {
	phrases := analysis.PhrasesOf(c.text("task"))
	named := analysis.WithoutPieces(c.NamedBy(phrases))
	named, similar := analysis.PromoteSimilar(named, c.PartlyNamedBy(phrases, named))
	c.About("task", answer.Name(words.Excerpt(c.text("task"), summaryRunes)))
	c.Set("total", len(named))
	answer.AddListAs(c.Answer, "matches", named, func(each analysis.NamedEntity) phraseMatchRow {
		return phraseMatchRow{summarised(each.Entity), strings.Join(each.Words, " "), each.By}
	})
	switch {
	case len(named) == 0:
		c.Gapf("Nothing in the catalog is named by these words; search also looks in descriptions.")
	case len(named) > analysis.MostFollowed:
		c.Incompletef("Only the first %d of the %d matches were followed; use fewer words.",
			analysis.MostFollowed, len(named))
	}
	around := c.SurroundingsOf(sets.First(named, analysis.MostFollowed))
	c.addOwnersOf(around)
	c.addDocuments(around)
	c.addRelated(around)
	answer.AddListUnlessEmpty(c.Answer, "similar",
		sets.Map(similar, func(each analysis.NamedEntity) matchRow { return matchRow{Ref: each.Ref} }))
	return nil
}

func (c *call) addRelated(around analysis.Surroundings) {
	page := analysis.PageOf(around.Edges, c.page())
	var others []graph.Ref
	for _, edge := range page.Rows {
		if _, other := around.Ends(edge); !around.Has(other) {
			others = append(others, other)
		}
	}
	entities := c.Entities(others...)
	c.Set("related_total", page.Total)
	answer.AddRows(c.Answer, "related", page, func(edge graph.Edge) relatedRow {
		_, other := around.Ends(edge)
		return relatedRow{edge.From, edge.Relation, edge.To, edge.Evidence, entities[other].Owner}
	})
}

type annotatedRow struct {
	Ref     graph.Ref `json:"ref"`
	Runbook string    `json:"runbook,omitempty" share:"metadata"`
}

func (c *call) addDocuments(around analysis.Surroundings) {
	documents, byDocument := c.DocumentsAround(around)
	rows := map[string][]any{}
	for _, subject := range around.Subjects {
		if subject.Runbook != "" {
			rows[graph.KindRunbook] = append(rows[graph.KindRunbook], annotatedRow{subject.Ref, subject.Runbook})
		}
	}
	for _, document := range documents {
		kind := document.Ref.Kind()
		rows[kind] = append(rows[kind], c.documentRowOf(document, byDocument[document.Ref]))
	}
	answer.AddList(c.Answer, "decisions", rows[graph.KindDecision])
	answer.AddList(c.Answer, "runbooks", rows[graph.KindRunbook])
	answer.AddListUnlessEmpty(c.Answer, "documents", rows[graph.KindDocument])
	c.noteUndocumented(around, byDocument, len(rows[graph.KindDecision]))
}

func (c *call) noteUndocumented(around analysis.Surroundings, byDocument map[graph.Ref][]graph.Edge, decisions int) {
	runbooks := c.RunbooksOf(around.Subjects...)
	decided := map[graph.Ref]bool{}
	for document, edges := range byDocument {
		for _, edge := range edges {
			decided[edge.To] = decided[edge.To] || document.Is(graph.KindDecision)
		}
	}
	var undecided, withoutRunbook []graph.Ref
	for _, subject := range around.Subjects {
		if around.Has(subject.Ref) && analysis.CategoryOf(subject.Ref) == analysis.Software && !decided[subject.Ref] {
			undecided = append(undecided, subject.Ref)
		}
		runs := subject.Ref.Is(graph.KindComponent) && !subject.IsLibrary() || subject.Ref.Is(graph.KindResource)
		if runs && subject.Defined && !runbooks[subject.Ref].Exist() {
			withoutRunbook = append(withoutRunbook, subject.Ref)
		}
	}
	if len(undecided) > 0 {
		c.Gapf("There is no decision record about %s.", words.Some(undecided))
	} else if decisions == 0 && len(around.Subjects) > 0 {
		c.Gapf("There is no decision record about anything that the words name.")
	}
	c.GapIfAny("There is no runbook for %s.", words.Some(withoutRunbook))
}

type ownerRow struct {
	Ref         graph.Ref   `json:"ref"`
	Owns        []graph.Ref `json:"owns"`
	OwnsOmitted int         `json:"owns_omitted,omitempty"`
	PagerDuty   string      `json:"pagerduty,omitempty" share:"metadata"`
}

func (c *call) addOwnersOf(around analysis.Surroundings) {
	var teams, unowned, undefined []graph.Ref
	owned := map[graph.Ref][]graph.Ref{}
	for _, subject := range around.Subjects {
		owner := subject.Owner
		switch {
		case !subject.Defined:
			undefined = append(undefined, subject.Ref)
		case owner == "" && analysis.CategoryOf(subject.Ref) == analysis.Software:
			standIn := c.StandInsFor(subject.Ref)[subject.Ref]
			if owner = standIn.Owner; owner == "" {
				unowned = append(unowned, subject.Ref)
			} else if !subject.Ref.IsMessage() {
				c.NoteStandIn(subject.Ref, standIn)
			}
		}
		if owner != "" {
			if owned[owner] = append(owned[owner], subject.Ref); len(owned[owner]) == 1 {
				teams = append(teams, owner)
			}
		}
	}
	c.GapIfAny("Not defined in any catalog, so no owner is declared: %s.", words.Some(undefined))
	if len(unowned) > 0 {
		c.Gapf("There is no owner of %s.", words.Some(unowned))
	} else if len(teams) == 0 && len(around.Subjects) > 0 {
		c.Gapf("There is no owner of anything that the words name.")
	}
	answer.AddListAs(c.Answer, "owners", c.EntitiesInOrder(teams), func(team graph.Entity) ownerRow {
		row := ownerRow{Ref: team.Ref, PagerDuty: team.PagerDuty}
		row.Owns, row.OwnsOmitted = answer.Few(c.Answer, owned[team.Ref])
		return row
	})
}
