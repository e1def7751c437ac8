package tools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
	"github.com/catalog-context-graph/ccg/internal/words"
)

var attributeParam = Param{
	Name: "attribute", Type: String, Positional: true, Help: "What to compare",
	Enum: append(terms.Attributes(), "domain"),
	Synonyms: map[string]string{
		"status": "lifecycle", "tags": "tag", "id": "name", "team": "owner",
		"producers": "producers", "producer": "producers", "senders": "producers",
		"consumers": "consumers", "consumer": "consumers", "handler": "consumers",
		"version": "version", "classification": "classification",
		"needsreview": "needs review", "needs review": "needs review",
	},
}

var findBy = Tool{
	Name:        "find_by",
	Description: "List and count entities by exact values and what they lack, such as tier 1 with no runbook.",
	Toolset:     catalogToolset,
	Params: []Param{
		attributeParam,
		{Name: "value", Type: String, Positional: true, Help: "For label: key=value"},
		{Name: "where", Type: Array, Max: mostConditions, Help: "attribute=value; all hold"},
		{
			Name: "missing", Type: Array, Help: "Lacks all these", Enum: factNames(),
			Synonyms: map[string]string{"pagerduty": "pager"},
		},
		{
			Name: "group_by", Spellings: []string{"group-by"}, Type: String, Help: "Count by",
			Enum: analysis.GroupAttributes(), Synonyms: map[string]string{"team": "owner"},
		},
		kindParam, limitParam, offsetParam,
	},
	run: runFindBy,
}

// kindsOfValue lists, for the attributes that hold a reference, what a bare name can be.
var kindsOfValue = map[string][]string{"owner": {graph.KindGroup, graph.KindUser}, "system": {"system"}, "domain": {"domain"}}

func runFindBy(c *call) error {
	attribute := c.text("attribute")
	switch {
	case attribute != "" && c.text("value") == "":
		return words.Usagef("find_by: argument value: it is required with attribute")
	case attribute == "" && c.text("value") != "":
		return words.Usagef("find_by: argument attribute: it is required with value")
	case len(c.list("where"))+len(c.list("missing")) > 0, c.text("group_by") != "", attribute == "" && c.kind() != "":
		return c.findWhere()
	case attribute == "":
		return words.Usagef("find_by: attribute and value are required, unless it has where, missing or group_by")
	}
	value, err := c.storedValue(attribute, c.text("value"))
	if err != nil {
		return err
	}
	value, found, err := c.withValue(attribute, value, c.page())
	if err != nil {
		return err
	}
	c.About("attribute", answer.Name(attribute))
	c.About("value", answer.Name(value))
	c.Set("total", found.Total)
	answer.AddRows(c.Answer, "matches", found, matchOf)
	c.noteIfUnknownKind(c.kind(), found.Total)
	if found.Total == 0 && len(c.Gaps) == 0 && kindsOfValue[attribute] == nil && attribute != "tier" &&
		relationOfParty[attribute] == "" {
		c.Gapf("The whole value must match; search finds parts of names, types and tags.")
	}
	return c.noteWhatIsNotFound(attribute, value)
}

// withValue takes a storedValue, and also returns what it was taken for.
func (c *call) withValue(
	attribute, value string, page graph.Page,
) (_ string, found graph.Rows[graph.Entity], err error) {
	switch {
	case attribute == "domain":
		var domain graph.Ref
		domain, found, err = c.InDomain(value, page, c.isOfKind)
		value = string(domain)
	case relationOfParty[attribute] != "":
		found, err = c.messagesOfParty(graph.Ref(value), relationOfParty[attribute], page)
	case valueOfMessage[attribute] != nil:
		found, err = c.messagesWith(valueOfMessage[attribute], value, page)
	default:
		query := graph.FindQuery{Attribute: attribute, Value: value, Kind: c.kind(), Page: page}
		found, err = c.Reader.Find(c.Ctx, query)
	}
	return value, found, err
}

// noteWhatIsNotFound says what a caller may expect among the matches of a value, in vain.
func (c *call) noteWhatIsNotFound(attribute, value string) error {
	if attribute == "tier" {
		c.NoteIfNoTiers()
	}
	if attribute != "owner" {
		return nil
	}
	children, err := c.Reader.Edges(c.Ctx, graph.EdgeQuery{
		Refs: []graph.Ref{graph.Ref(value)}, Incoming: true, Relations: []graph.Relation{graph.ChildOf},
		Page: graph.Page{Limit: words.InSentence},
	})
	var teams []graph.Ref
	for _, edge := range children.Rows {
		teams = append(teams, edge.From)
	}
	if len(teams) > 0 {
		c.Gapf("What its child teams own is not included: %s.", words.SomeOf(teams, children.Total))
	}
	return err
}

func (c *call) isOfKind(ref graph.Ref) bool {
	return c.kind() == "" || ref.Kind() == c.kind()
}

var relationOfParty = map[string]graph.Relation{"producers": graph.Sends, "consumers": graph.Receives}

// partyCalled also takes an alias, as the event catalogs that name the party do.
func (c *call) partyCalled(name string) (graph.Entity, error) {
	party, err := c.EntityCalled(name)
	if !errors.Is(err, analysis.ErrNoEntity) {
		return party, err
	}
	aliased, findErr := c.Reader.Find(c.Ctx, graph.FindQuery{Attribute: "alias", Value: name, Page: graph.Page{Limit: 1}})
	if findErr != nil || aliased.Total != 1 {
		return party, cmp.Or(findErr, err)
	}
	return aliased.Rows[0], nil
}

func (c *call) messagesOfParty(
	party graph.Ref, relation graph.Relation, wanted graph.Page,
) (found graph.Rows[graph.Entity], err error) {
	edges, err := c.AllEdges(graph.EdgeQuery{Refs: []graph.Ref{party}, Relations: []graph.Relation{relation}})
	if err != nil {
		return found, err
	}
	var refs []graph.Ref
	for _, edge := range edges {
		if c.isOfKind(edge.To) {
			refs = append(refs, edge.To)
		}
	}
	page := analysis.PageOf(sets.NonZero(refs), wanted)
	found.Total = page.Total
	found.Rows, err = c.EntitiesInOrder(page.Rows)
	return found, err
}

// valueOfMessage has the attributes that no store indexes.
var valueOfMessage = map[string]func(graph.Entity, *graph.Message) string{
	"version":        func(entity graph.Entity, _ *graph.Message) string { return entity.Version },
	"classification": func(_ graph.Entity, message *graph.Message) string { return message.Classification },
	"needs review": func(entity graph.Entity, message *graph.Message) string {
		return strconv.FormatBool(message.NeedsReview || !entity.Defined)
	},
}

func (c *call) messagesWith(
	of func(graph.Entity, *graph.Message) string, value string, page graph.Page,
) (graph.Rows[graph.Entity], error) {
	all, err := c.allMessages()
	return analysis.PageOf(slices.DeleteFunc(all, func(entity graph.Entity) bool {
		return !c.isOfKind(entity.Ref) || !strings.EqualFold(of(entity, cmp.Or(entity.Message, &graph.Message{})), value)
	}), page), err
}

// storedValue turns a value as people write it into the form that entities hold.
func (c *call) storedValue(attribute, value string) (string, error) {
	switch {
	case attribute == "tier":
		tier, err := parseTier(value)
		if err != nil {
			return "", words.Usagef("find_by: %w", err)
		}
		return strconv.Itoa(tier), nil
	case attribute == "label" && !strings.Contains(value, "="):
		return "", words.Usagef("find_by: write a label as key=value")
	case attribute == "field":
		return contract.Key(value), nil
	case relationOfParty[attribute] != "":
		party, err := c.partyCalled(value)
		return string(party.Ref), err
	case kindsOfValue[attribute] != nil && attribute != "domain":
		ref, err := c.RefAmong(kindsOfValue[attribute], value)
		return string(ref), err
	default:
		return value, nil
	}
}

func parseTier(text string) (int, error) {
	tier := graph.ParseTier(text)
	if tier == nil {
		return 0, fmt.Errorf("%q is not a tier, such as 1 or tier-1", text)
	}
	return *tier, nil
}
