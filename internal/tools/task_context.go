package tools

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var taskContext = Tool{
	Name: "task_context",
	Description: "Call before starting a task: what its words name, everything one hop out, " +
		"the decisions and runbooks about them, owners, and what is missing.",
	Toolset: knowledgeToolset,
	Params: []Param{
		{Name: "task", Type: String, Required: true, Help: "The task in plain words, up to a few sentences", long: true},
		limitParam, offsetParam,
	},
	run: runTaskContext,
}

var documentKinds = []string{graph.KindDecision, graph.KindRunbook, graph.KindDocument}

type namingRow struct {
	matchRow
	Words string `json:"words" share:"metadata"`
	By    string `json:"by" share:"metadata"`
}

type hopOutRow struct {
	From     graph.Ref      `json:"from"`
	Relation graph.Relation `json:"relation"`
	To       graph.Ref      `json:"to"`
	Evidence graph.Evidence `json:"evidence"`
	Owner    graph.Ref      `json:"owner,omitempty"`
}

func runTaskContext(c *call) error {
	phrases := analysis.PhrasesOf(c.text("task"))
	named, err := c.NamedBy(phrases)
	if err != nil {
		return err
	}
	named = analysis.WithoutPieces(named)
	similar, err := c.PartlyNamedBy(phrases, named)
	if err != nil {
		return err
	}
	named, similar = analysis.Promoted(named, similar)
	c.About("task", answer.Name(words.Excerpt(c.text("task"), summaryRunes)))
	c.Set("total", len(named))
	answer.AddRows(c.Answer, "matches", analysis.PageOf(named, c.page()), func(each analysis.NamedEntity) namingRow {
		return namingRow{summarised(each.Entity), strings.Join(each.Words, " "), each.By}
	})
	switch {
	case len(named) == 0:
		c.Gapf("Nothing in the catalog is named by these words; search also looks in descriptions.")
	case len(named) > analysis.MostFollowed:
		c.Incompletef("Only the first %d of the %d matches were followed; use fewer words.", analysis.MostFollowed, len(named))
	}
	around, err := c.SurroundingsOf(named[:min(len(named), analysis.MostFollowed)])
	if err != nil {
		return err
	}
	for _, add := range []func(analysis.Surroundings) error{c.addOwnersOf, c.addDocuments, c.addRelated} {
		if err := add(around); err != nil {
			return err
		}
	}
	if len(similar) > 0 {
		answer.AddRows(c.Answer, "similar", analysis.PageOf(similar, c.page()),
			func(each analysis.NamedEntity) matchRow { return matchRow{Ref: each.Ref} })
	}
	return nil
}

func (c *call) addRelated(around analysis.Surroundings) error {
	page := analysis.PageOf(around.Edges, c.page())
	var others []graph.Ref
	for _, edge := range page.Rows {
		if _, other := around.Ends(edge); !around.Has(other) {
			others = append(others, other)
		}
	}
	entities, err := c.Reader.Entities(c.Ctx, others)
	c.Set("related_total", page.Total)
	answer.AddRows(c.Answer, "related", page, func(edge graph.Edge) hopOutRow {
		_, other := around.Ends(edge)
		return hopOutRow{edge.From, edge.Relation, edge.To, edge.Evidence, entities[other].Owner}
	})
	return err
}

type annotatedRow struct {
	Ref     graph.Ref `json:"ref"`
	Runbook string    `json:"runbook,omitempty" share:"metadata"`
}

// mostDocuments bounds the decisions and runbooks that are read to be ordered.
const mostDocuments = 200

func (c *call) addDocuments(around analysis.Surroundings) error {
	// Nearness is 0 for a match, 1 for what a match is about, and 2 for another neighbour.
	nearness := map[graph.Ref]int{}
	for _, edge := range around.Edges {
		if _, other := around.Ends(edge); analysis.CategoryOf(other) == analysis.Software &&
			(len(nearness) < analysis.MostInspected || nearness[other] > 0) {
			nearness[other] = 2
		} else if analysis.CategoryOf(other) == analysis.Software {
			c.Incompletef("Decisions and runbooks were looked for only at the first %d neighbours.", analysis.MostInspected)
		}
	}
	for _, subject := range around.Subjects {
		if nearness[subject.Ref] = 1; around.Has(subject.Ref) {
			nearness[subject.Ref] = 0
		}
	}
	byDocument, err := c.EdgesOfDocuments(slices.Sorted(maps.Keys(nearness)), documentKinds...)
	if err != nil {
		return err
	}
	distances := map[graph.Ref]int{}
	for ref, edges := range byDocument {
		slices.SortStableFunc(edges, func(a, b graph.Edge) int { return nearness[a.To] - nearness[b.To] })
		distances[ref] = nearness[edges[0].To]
	}
	for ref := range around.Ranks {
		if ref.Is(documentKinds...) {
			distances[ref] = 0
		}
	}
	refs := slices.SortedFunc(maps.Keys(distances), func(a, b graph.Ref) int {
		return cmp.Or(distances[a]-distances[b], cmp.Compare(a, b))
	})
	if len(refs) > mostDocuments {
		c.Incompletef("Only the nearest %d of %d decisions and runbooks were read.", mostDocuments, len(refs))
	}
	documents, err := c.EntitiesInOrder(refs[:min(len(refs), mostDocuments)])
	slices.SortStableFunc(documents, func(a, b graph.Entity) int {
		return cmp.Or(distances[a.Ref]-distances[b.Ref], lapsed(a)-lapsed(b), b.Date.Compare(a.Date))
	})
	rows := map[string][]any{}
	for _, subject := range around.Subjects {
		if subject.Runbook != "" {
			rows[graph.KindRunbook] = append(rows[graph.KindRunbook], annotatedRow{subject.Ref, subject.Runbook})
		}
	}
	for _, document := range documents {
		rows[document.Ref.Kind()] = append(rows[document.Ref.Kind()], c.documentRowOf(document, byDocument[document.Ref]))
	}
	answer.AddList(c.Answer, "decisions", rows[graph.KindDecision])
	answer.AddList(c.Answer, "runbooks", rows[graph.KindRunbook])
	if others := rows[graph.KindDocument]; others != nil {
		answer.AddList(c.Answer, "documents", others)
	}
	return cmp.Or(err, c.noteUndocumented(around, byDocument, len(rows[graph.KindDecision])))
}

// lapsed is 1 for a document that is no longer in force, and else 0.
func lapsed(document graph.Entity) int {
	if len(analysis.KnowledgeOf(document).SupersededBy) > 0 ||
		slices.Contains([]string{"superseded", "deprecated", "rejected"}, document.Lifecycle) {
		return 1
	}
	return 0
}

func (c *call) noteUndocumented(around analysis.Surroundings, byDocument map[graph.Ref][]graph.Edge, decisions int) error {
	runbooks, err := c.RunbooksOf(around.Subjects...)
	decided := map[graph.Ref]bool{}
	for document, edges := range byDocument {
		for _, edge := range edges {
			decided[edge.To] = decided[edge.To] || document.Is(graph.KindDecision)
		}
	}
	var undecided, unattended []graph.Ref
	for _, subject := range around.Subjects {
		if around.Has(subject.Ref) && analysis.CategoryOf(subject.Ref) == analysis.Software && !decided[subject.Ref] {
			undecided = append(undecided, subject.Ref)
		}
		runs := subject.Ref.Kind() == graph.KindComponent && !subject.IsLibrary() || subject.Ref.Kind() == graph.KindResource
		if runs && subject.Defined && !runbooks[subject.Ref].Exist() {
			unattended = append(unattended, subject.Ref)
		}
	}
	if len(undecided) > 0 {
		c.Gapf("There is no decision record about %s.", words.Some(undecided))
	} else if decisions == 0 && len(around.Subjects) > 0 {
		c.Gapf("There is no decision record about anything that the words name.")
	}
	if len(unattended) > 0 {
		c.Gapf("There is no runbook for %s.", words.Some(unattended))
	}
	return err
}

type holdingRow struct {
	Ref         graph.Ref   `json:"ref"`
	Owns        []graph.Ref `json:"owns"`
	OwnsOmitted int         `json:"owns_omitted,omitempty"`
	PagerDuty   string      `json:"pagerduty,omitempty" share:"metadata"`
}

func (c *call) addOwnersOf(around analysis.Surroundings) error {
	var teams, unowned, undefined []graph.Ref
	owned := map[graph.Ref][]graph.Ref{}
	for _, subject := range around.Subjects {
		owner := subject.Owner
		switch {
		case !subject.Defined:
			undefined = append(undefined, subject.Ref)
		case owner == "" && analysis.CategoryOf(subject.Ref) == analysis.Software:
			other, tie, err := c.StandInFor(subject.Ref)
			if owner = other.Owner; err != nil {
				return err
			}
			if owner == "" {
				unowned = append(unowned, subject.Ref)
			} else if !subject.Ref.IsMessage() {
				c.Gapf("%s has no owner, so this falls back to the owner of %s, which %s.", subject.Ref, other.Ref, tie)
			}
		}
		if owner != "" {
			if owned[owner] = append(owned[owner], subject.Ref); len(owned[owner]) == 1 {
				teams = append(teams, owner)
			}
		}
	}
	if len(undefined) > 0 {
		c.Gapf("Not defined in any catalog, so no owner is declared: %s.", words.Some(undefined))
	}
	if len(unowned) > 0 {
		c.Gapf("There is no owner of %s.", words.Some(unowned))
	} else if len(teams) == 0 && len(around.Subjects) > 0 {
		c.Gapf("There is no owner of anything that the words name.")
	}
	entities, err := c.EntitiesInOrder(teams)
	answer.AddRows(c.Answer, "owners", analysis.PageOf(entities, c.page()), func(team graph.Entity) holdingRow {
		row := holdingRow{Ref: team.Ref, PagerDuty: team.PagerDuty}
		row.Owns, row.OwnsOmitted = answer.Few(c.Answer, owned[team.Ref])
		return row
	})
	return err
}
