package tools

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// indexRow is one whole path, in all the messages that have it.
type indexRow struct {
	Path             string      `json:"path" share:"metadata"`
	Types            []string    `json:"types,omitempty" share:"metadata"`
	Conflicts        []string    `json:"conflicts,omitempty" share:"metadata"`
	RequiredIn       int         `json:"required_in"`
	Messages         []graph.Ref `json:"messages"`
	MessagesOmitted  int         `json:"messages_omitted,omitempty"`
	Consumers        []graph.Ref `json:"consumers"`
	ConsumersOmitted int         `json:"consumers_omitted,omitempty"`
}

// addFieldIndex lists the paths that hold the argument's text, commonest first.
func (c *call) addFieldIndex() {
	part := contract.Key(c.text("path"))
	holdsPart := func(path string) bool { return strings.Contains(contract.Key(path), part) }
	byPath := map[string][]analysis.Carrier{}
	for _, each := range c.CarriersAmong(c.allMessages(), holdsPart) {
		key := contract.Key(each.Path)
		byPath[key] = append(byPath[key], each)
	}
	groups := slices.SortedFunc(maps.Values(byPath), func(a, b []analysis.Carrier) int {
		return cmp.Or(len(b)-len(a), cmp.Compare(a[0].Path, b[0].Path))
	})
	if c.flag("conflicts_only") {
		groups = sets.Filter(groups, func(all []analysis.Carrier) bool { return analysis.ConflictsAmong(all) != nil })
	}
	c.Set("fields_total", len(groups))
	answer.AddListAs(c.Answer, "fields", groups, c.indexRowOf)
	if part == "" {
		c.Gapf("A message with no readable schema has only the fields that runtime evidence shows.")
	}
}

func (c *call) indexRowOf(group []analysis.Carrier) indexRow {
	row := indexRow{Path: group[0].Path, Conflicts: analysis.ConflictsAmong(group)}
	var messages, consumers []graph.Ref
	for _, each := range group {
		messages, consumers = append(messages, each.Ref), append(consumers, each.Consumers...)
		if row.Types = append(row.Types, each.Types...); len(each.Types) == 0 {
			row.Types = append(row.Types, each.SeenTypes...)
		}
		if each.Required {
			row.RequiredIn++
		}
	}
	row.Types = sets.NonZero(row.Types)
	row.Messages, row.MessagesOmitted = answer.Few(c.Answer, sets.NonZero(messages))
	row.Consumers, row.ConsumersOmitted = answer.Few(c.Answer, sets.NonZero(consumers))
	return row
}
