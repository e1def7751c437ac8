package tools

import (
	"cmp"
	"errors"
	"fmt"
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
			Name: "missing", Type: Array, Help: "Lacks all these", Enum: factNames,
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
var kindsOfValue = map[string][]string{
	"owner": {graph.KindGroup, graph.KindUser}, "system": {graph.KindSystem}, "domain": {graph.KindDomain},
}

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
	c.noteWhatIsNotFound(attribute, value)
	return nil
}

// withValue takes a storedValue, and also returns what it was taken for.
func (c *call) withValue(attribute, value string, page graph.Page) (string, graph.Rows[graph.Entity], error) {
	switch {
	case attribute == "domain":
		domain, parts, err := c.InDomain(value, c.isOfKind)
		return string(domain), c.pageOfEntities(parts, page), err
	case relationOfParty[attribute] != "":
		edges := c.AllEdges(analysis.OutOf([]graph.Ref{graph.Ref(value)}, relationOfParty[attribute]))
		return value, c.pageOfEntities(sets.Filter(sets.NonZero(analysis.Ends(edges)), c.isOfKind), page), nil
	case valueOfMessage[attribute] != nil:
		return value, analysis.PageOf(sets.Filter(c.allMessages(), func(entity graph.Entity) bool {
			own := valueOfMessage[attribute](entity, cmp.Or(entity.Message, &graph.Message{}))
			return c.isOfKind(entity.Ref) && strings.EqualFold(own, value)
		}), page), nil
	default:
		return value, c.Find(graph.FindQuery{Attribute: attribute, Value: value, Kind: c.kind(), Page: page}), nil
	}
}

func (c *call) pageOfEntities(refs []graph.Ref, page graph.Page) graph.Rows[graph.Entity] {
	return graph.Rows[graph.Entity]{Rows: c.EntitiesInOrder(analysis.PageOf(refs, page).Rows), Total: len(refs)}
}

// noteWhatIsNotFound names what a caller may expect among the matches of a value, and that is not there.
func (c *call) noteWhatIsNotFound(attribute, value string) {
	switch attribute {
	case "tier":
		c.NoteIfNoTiers()
	case "owner":
		query := analysis.Into([]graph.Ref{graph.Ref(value)}, graph.ChildOf)
		children := c.Edges(query, graph.Page{Limit: words.InSentence})
		c.GapIfAny("What its child teams own is not included: %s.",
			words.SomeOf(analysis.Starts(children.Rows), children.Total))
	}
}

func (c *call) isOfKind(ref graph.Ref) bool {
	return c.kind() == "" || ref.Kind() == c.kind()
}

var relationOfParty = map[string]graph.Relation{"producers": graph.Sends, "consumers": graph.Receives}

// partyCalled also takes an alias, as the event catalogs that name the party do.
func (c *call) partyCalled(name string) (graph.Entity, error) {
	party, err := c.EntityCalled(name)
	if errors.Is(err, analysis.ErrNoEntity) {
		if aliased := c.FindFirst("alias", name, 1); aliased.Total == 1 {
			return aliased.Rows[0], nil
		}
	}
	return party, err
}

// valueOfMessage has the attributes that no store indexes.
var valueOfMessage = map[string]func(graph.Entity, *graph.Message) string{
	"version":        func(entity graph.Entity, _ *graph.Message) string { return entity.Version },
	"classification": func(_ graph.Entity, message *graph.Message) string { return message.Classification },
	"needs review": func(entity graph.Entity, message *graph.Message) string {
		return strconv.FormatBool(message.NeedsReview || !entity.Defined)
	},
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
