package tools

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var define = Tool{
	Name: "define",
	Description: "What a word means here: glossary entries by domain, the domain entity with its properties, " +
		"and the messages that carry its identifier.",
	Toolset: knowledgeToolset,
	Params: []Param{
		{Name: "term", Spellings: []string{"query"}, Type: String, Required: true, Help: "A word or phrase"},
		limitParam, offsetParam,
	},
	run: runDefine,
}

type meaningRow struct {
	Ref          graph.Ref    `json:"ref"`
	Domain       string       `json:"domain,omitempty" share:"metadata"`
	Title        graph.Text   `json:"title,omitempty"`
	Aliases      []string     `json:"aliases,omitempty" share:"metadata"`
	Summary      graph.Text   `json:"summary,omitempty"`
	Text         graph.Text   `json:"text,omitempty"`
	Identifier   string       `json:"identifier,omitempty" share:"metadata"`
	Owner        graph.Ref    `json:"owner,omitempty"`
	About        []graph.Ref  `json:"about,omitempty"`
	AboutOmitted int          `json:"about_omitted,omitempty"`
	Origin       graph.Origin `json:"origin"`
}

type propertyRow struct {
	Entity graph.Ref `json:"entity"`
	graph.Property
}

type identifierRow struct {
	Ref  graph.Ref `json:"ref"`
	Path string    `json:"path" share:"metadata"`
}

// mostIdentifiers bounds the look-ups of fields.
const mostIdentifiers = 12

func runDefine(c *call) error {
	term := c.text("term")
	if ref, _ := graph.RefFromPath(term); strings.Contains(ref, ":") {
		if _, _, name, err := graph.SplitRef(ref); err == nil {
			term = name
		}
	}
	byKind := c.MeaningsOf(term)
	entries, entities := byKind[graph.KindTerm], byKind[graph.KindDomainEntity]
	c.About("term", answer.Name(c.text("term")))
	c.Set("found", len(entries)+len(entities) > 0)
	edges := c.AllEdges(analysis.OutOf(analysis.RefsOf(slices.Concat(entries, entities)), graph.About))
	meaning := func(entity graph.Entity) meaningRow { return c.meaningOf(entity, edges) }
	answer.AddListAs(c.Answer, "glossary", entries, meaning)
	answer.AddListAs(c.Answer, "entities", entities, meaning)
	var properties []propertyRow
	for _, entity := range entities {
		for _, property := range analysis.KnowledgeOf(entity).Properties {
			properties = append(properties, propertyRow{entity.Ref, property})
		}
	}
	answer.AddList(c.Answer, "properties", properties)
	c.addIdentified(term, entries, entities)
	if others := byKind[""]; len(others) > 0 {
		answer.AddListAs(c.Answer, "others", others, summarised)
	}
	c.noteMeanings(term, entries, entities)
	return nil
}

func summarised(entity graph.Entity) matchRow {
	row := matchOf(entity)
	row.Summary = words.Excerpt(cmp.Or(entity.Description, entity.Title), summaryRunes)
	return row
}

func (c *call) meaningOf(entity graph.Entity, edges []graph.Edge) meaningRow {
	known := analysis.KnowledgeOf(entity)
	row := meaningRow{
		Ref: entity.Ref, Title: entity.Title, Aliases: known.Synonyms, Summary: entity.Description,
		Identifier: known.Identifier, Owner: entity.Owner, Origin: entity.Origin,
	}
	if entity.Ref.Kind() == graph.KindTerm {
		if entity.Document != entity.Description {
			row.Text = entity.Document
		}
		if namespace := entity.Ref.Namespace(); namespace != "default" {
			row.Domain = namespace
		}
	}
	var about []graph.Ref
	for _, edge := range edges {
		if edge.From == entity.Ref {
			if about = append(about, edge.To); edge.To.Kind() == graph.KindDomain {
				row.Domain = cmp.Or(row.Domain, edge.To.Name())
			}
		}
	}
	row.About, row.AboutOmitted = answer.Few(c.Answer, about)
	return row
}

// addIdentified lists the messages that carry an entity's identifier.
func (c *call) addIdentified(term string, entries, entities []graph.Entity) {
	subjects := entities
	if len(subjects) == 0 {
		subjects = append([]graph.Entity{{Name: term}}, entries...)
	}
	var fields, assumed []string
	for _, subject := range subjects {
		words := terms.Words(analysis.KnowledgeOf(subject).Identifier)
		if len(words) == 0 || slices.Equal(words, []string{"id"}) {
			words = append(terms.Words(subject.Name), "id")
			assumed, fields = append(assumed, strings.Join(words, "_")), append(fields, strings.Join(words, "."))
		}
		fields = append(fields, strings.Join(words, ""), strings.Join(words, "_"),
			strings.ToLower(analysis.KnowledgeOf(subject).Identifier))
	}
	fields = slices.DeleteFunc(sets.NonZero(fields), func(field string) bool {
		return field == "" || field == "id" || !analysis.HasMessages(c.Status.Counts)
	})
	if len(fields) > mostIdentifiers {
		c.Incompletef("Only the first %d spellings of identifiers were looked for in messages.", mostIdentifiers)
	}
	var rows []identifierRow
	for _, name := range sets.First(fields, mostIdentifiers) {
		found := c.FindFirst("field", name, analysis.MostCarriers)
		if found.Total > analysis.MostCarriers {
			c.Incompletef("Only the first %d of the %d messages with the identifier were read; "+
				"find_by lists them all.", analysis.MostCarriers, found.Total)
		}
		for _, carrier := range found.Rows {
			for _, field := range (analysis.Message{Entity: carrier}).Fields() {
				if contract.EndsIn(field.Path, name) {
					rows = append(rows, identifierRow{carrier.Ref, field.Path})
				}
			}
		}
	}
	slices.SortFunc(rows, func(a, b identifierRow) int {
		return cmp.Or(cmp.Compare(a.Ref, b.Ref), cmp.Compare(a.Path, b.Path))
	})
	answer.AddList(c.Answer, "messages", slices.Compact(rows))
	if len(assumed) > 0 && len(rows) > 0 {
		c.Gapf("No entity declares an identifier of its own for this, so it was taken to be %s, in any style.",
			words.Some(sets.NonZero(assumed)))
	}
	if len(fields) > 0 && len(entities) > 0 {
		c.Gapf("A message with no readable schema is found only by the fields that runtime evidence shows.")
	}
}

func (c *call) noteMeanings(term string, entries, entities []graph.Entity) {
	switch {
	case len(entries) > 1:
		c.Gapf("The glossary has %d entries for this; check which domain is meant.", len(entries))
	case len(entries) == 0 && c.Status.Counts.Entities[graph.KindTerm] == 0:
		c.Gapf("The catalog has no glossary.")
	case len(entries) == 0:
		c.Gapf("No glossary defines this.")
	}
	if len(entities) == 0 {
		c.Gapf("No domain entity has this name.")
	}
	if len(entries)+len(entities) == 0 {
		isMeaning := func(ref graph.Ref) bool { return ref.Is(graph.KindTerm, graph.KindDomainEntity) }
		c.Gapf("The meaning is unknown; %s", cmp.Or(c.NearestAmong(term, isMeaning), "try search, and do not guess."))
	}
}
