package tools

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

var searchFields = Tool{
	Name:        "search_fields",
	Description: "Which messages and APIs carry a field, whom it reaches, and where its types conflict.",
	Toolset:     contractsToolset,
	Params: []Param{
		{Name: "path", Spellings: []string{"query"}, Type: String, Positional: true,
			Help: "A path such as items[].sku, or its last parts; none lists all", check: checkPath},
		{Name: "conflicts_only", Spellings: []string{"conflictsOnly"}, Type: Boolean,
			Help: "Only fields whose type or requiredness differs"},
		limitParam, offsetParam,
	},
	readsAPIs: true,
	run:       runSearchFields,
}

type typeRow struct {
	Types           []string    `json:"types" share:"metadata"`
	Messages        []graph.Ref `json:"messages"`
	MessagesOmitted int         `json:"messages_omitted,omitempty"`
}

func runSearchFields(c *call) error {
	if c.text("path") == "" {
		if c.Status.Counts.APIDefinitions > 0 {
			c.Gapf("This lists only the fields of messages. Give a path to search APIs too.")
		}
		c.addFieldIndex()
		return nil
	}
	carriers, total := c.CarriersOf(c.text("path"))
	ofAPIs, apis := c.APICarriersOf(c.text("path"))
	carriers, total = append(carriers, ofAPIs...), total+apis
	if total == 0 || c.flag("conflicts_only") {
		c.addFieldIndex()
	}
	if c.flag("conflicts_only") && len(analysis.ConflictsAmong(carriers)) == 0 {
		carriers = nil
	}
	var reached []graph.Ref
	for _, each := range carriers {
		reached = append(reached, each.Consumers...)
	}
	reached = sets.NonZero(reached)
	c.About("path", answer.Name(c.text("path")))
	c.Set("total", total)
	c.Set("consumers_total", len(reached))
	answer.AddList(c.Answer, "type_conflicts", c.typeConflicts(carriers))
	c.addCarriers("matches", carriers)
	answer.AddList(c.Answer, "consumers", reached)
	if total == 0 {
		c.Gapf("No known path ends in this one. Each part must match whole; describe_event lists a message's fields.")
	}
	if analysis.HasMessages(c.Status.Counts) {
		c.Gapf("A message with no readable schema is found only by the fields that runtime evidence shows.")
	}
	if counts := c.Status.Counts; counts.Entities[graph.KindAPI] > counts.APIDefinitions {
		c.Gapf("An API is found only by an OpenAPI, gRPC or GraphQL definition in the catalog's files.")
	}
	return nil
}

// typeConflicts has a row for each set of types, commonest first, unless all agree.
func (c *call) typeConflicts(carriers []analysis.Carrier) []typeRow {
	messages := analysis.ByType(carriers)
	if len(messages) < 2 {
		return nil
	}
	commonestFirst := func(a, b string) int { return cmp.Or(len(messages[b])-len(messages[a]), cmp.Compare(a, b)) }
	return sets.Map(slices.SortedFunc(maps.Keys(messages), commonestFirst), func(types string) typeRow {
		row := typeRow{Types: strings.Fields(types)}
		row.Messages, row.MessagesOmitted = answer.Few(c.Answer, sets.NonZero(messages[types]))
		return row
	})
}
