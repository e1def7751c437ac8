package tools

import (
	"math"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file is find_by with where, missing or group_by.

const (
	mostConditions = 20
	// Groups name all their entities if there are up to mostNamed in all, and else the first few of each.
	mostNamed, fewNamed = 120, 3
)

type selectedRow struct {
	Ref       graph.Ref `json:"ref"`
	Type      string    `json:"type,omitempty" share:"metadata"`
	Tier      *int      `json:"tier,omitempty"`
	Owner     graph.Ref `json:"owner,omitempty"`
	OwnerFrom graph.Ref `json:"owner_from,omitempty"`
	Defined   *bool     `json:"defined,omitempty"`
}

type countedRow struct {
	Value       *string     `json:"value" share:"metadata"`
	Count       int         `json:"count"`
	Refs        []graph.Ref `json:"refs"`
	RefsOmitted int         `json:"refs_omitted,omitempty"`
}

var factNames = sets.Map(graph.Facts(), func(fact graph.Fact) string { return string(fact) })

func (c *call) findWhere() error {
	selection, err := c.selection()
	if err != nil {
		return err
	}
	matches := c.withoutOwners(c.Select(selection), selection.Where)
	c.Set("total", len(matches))
	c.addGroups(matches)
	page := analysis.PageOf(matches, c.page())
	owners := c.OwnersOf(page.Rows)
	answer.AddRows(c.Answer, "matches", page, func(step graph.Step) selectedRow {
		return selectedRow{
			step.Ref, step.Type, step.Tier, owners.Of(&step), owners[step.Ref].Ref, analysis.OnlyIfFalse(step.Defined),
		}
	})
	if len(matches) == 0 {
		c.noteWhyNoneMatch(selection.Where)
	}
	missing := selection.Missing
	if slices.Contains(missing, graph.TierFact) || c.text("group_by") == "tier" {
		c.NoteIfNoTiers()
	}
	if slices.Contains(missing, graph.TelemetryFact) && !c.HasTelemetry() {
		c.Gapf("No telemetry is loaded, so every entity is without it.")
	}
	if len(missing) > 0 && len(selection.Where)+len(selection.Among) == 0 {
		c.Gapf("Entities of every kind were counted; kind keeps to one, such as component.")
	}
	return nil
}

// withoutOwners keeps a team from counting among what it owns, unless the question names a kind.
func (c *call) withoutOwners(matches []graph.Step, where []graph.Condition) []graph.Step {
	isOnKind := func(condition graph.Condition) bool { return condition.Attribute == "kind" }
	if c.text("group_by") != "owner" || slices.ContainsFunc(where, isOnKind) {
		return matches
	}
	all := len(matches)
	matches = slices.DeleteFunc(matches, func(step graph.Step) bool {
		return step.Owner == "" && analysis.IsPeople(step.Ref)
	})
	if len(matches) < all {
		c.Gapf("Teams and users are not counted by owner; kind=group or kind=user lists them.")
	}
	return matches
}

// noteWhyNoneMatch keeps a misspelt value from passing for a fleet in which nothing is missing.
func (c *call) noteWhyNoneMatch(where []graph.Condition) {
	earlier := map[string]string{}
	for _, condition := range where {
		attribute, value := condition.Attribute, terms.FoldAll(condition)[0]
		if other, repeated := earlier[attribute]; repeated && other != value {
			c.Gapf("All conditions must hold at once; to allow either %s, ask for each or use group_by.", attribute)
		}
		earlier[attribute] = value
		if attribute == "kind" {
			c.noteIfUnknownKind(value, 0)
		} else if c.FindFirst(attribute, value, 1).Total == 0 {
			c.Gapf("No entity at all was found with the %s %.60q; the whole value must match.", attribute, value)
		}
	}
}

// selection reads the arguments, and names in the answer what they were taken for.
func (c *call) selection() (s analysis.Selection, err error) {
	if c.kind() != "" {
		s.Where = append(s.Where, graph.Condition{Attribute: "kind", Values: []string{c.kind()}})
	}
	if attribute := c.text("attribute"); attribute != "" {
		value, err := c.narrow(&s, attribute, c.text("value"), false)
		if err != nil {
			return s, err
		}
		c.About("attribute", answer.Name(attribute))
		c.About("value", answer.Name(value))
	}
	var where, missing []answer.Name
	for _, item := range sets.NonZero(c.list("where")) {
		name, value, _ := strings.Cut(item, "=")
		if value = strings.TrimSpace(value); value == "" {
			return s, words.Usagef("find_by: where has %.60q: write attribute=value, or use missing for no value", item)
		}
		attribute, err := attributeParam.member(strings.TrimSpace(name))
		if err != nil {
			return s, words.Usagef("find_by: argument where: %w", err)
		}
		if value, err = c.narrow(&s, attribute, value, true); err != nil {
			return s, err
		}
		where = append(where, answer.Name(attribute+"="+value))
	}
	for _, fact := range sets.NonZero(c.list("missing")) {
		s.Missing, missing = append(s.Missing, graph.Fact(fact)), append(missing, answer.Name(fact))
	}
	if where != nil {
		c.About("where", where)
	}
	if missing != nil {
		c.About("missing", missing)
	}
	return s, nil
}

// narrow adds a condition, and returns the value as it was taken.
// With fallBack, an owner also has what falls back to it.
func (c *call) narrow(s *analysis.Selection, attribute, given string, fallBack bool) (string, error) {
	value, err := c.storedValue(attribute, given)
	if err != nil {
		return "", err
	}
	c.noteWhatIsNotFound(attribute, value)
	switch {
	case attribute == "owner" && fallBack:
		s.Among = append(s.Among, analysis.RefsOfSteps(c.OwnedBy(map[graph.Ref]bool{graph.Ref(value): true})))
	case slices.Contains(terms.Attributes(), attribute):
		s.Where = append(s.Where, graph.Condition{Attribute: attribute, Values: []string{value}})
	default:
		var found graph.Rows[graph.Entity]
		value, found, err = c.withValue(attribute, value, graph.Page{Limit: math.MaxInt32})
		s.Among = append(s.Among, analysis.RefsOf(found.Rows))
	}
	return value, err
}

func (c *call) addGroups(matches []graph.Step) {
	attribute := c.text("group_by")
	if attribute == "" {
		return
	}
	groups := c.GroupBy(attribute, matches)
	c.About("group_by", answer.Name(attribute))
	c.Set("groups_total", len(groups))
	answer.AddListAs(c.Answer, "groups", groups, func(group analysis.Group) countedRow {
		row, refs := countedRow{Count: len(group.Refs)}, group.Refs
		if group.Value != "" {
			row.Value = &group.Value
		}
		if len(matches) > mostNamed {
			refs = sets.First(refs, fewNamed)
		}
		row.Refs, _ = answer.Few(c.Answer, refs)
		row.RefsOmitted = row.Count - len(row.Refs)
		return row
	})
}
