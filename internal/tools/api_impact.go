package tools

import (
	"cmp"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file answers assess_impact and check_change for an API.

type consumerRow struct {
	Ref   graph.Ref `json:"ref"`
	Owner graph.Ref `json:"owner,omitempty"`
	Tier  *int      `json:"tier,omitempty"`
	// Use is "seen", "unsure" or "only_declared".
	Use           string  `json:"use" share:"metadata"`
	Requests      float64 `json:"requests,omitempty"`
	WindowSeconds int64   `json:"window_seconds,omitempty"`
	Undeclared    bool    `json:"undeclared,omitempty"`
}

var reasonsOfUse = map[string]string{
	"seen": "was seen using it", "unsure": "calls its provider, and may use it",
	"only_declared": "consumes the API, and may use it",
}

func assessAPIImpact(c *call, entity graph.Entity) error {
	api := c.ReadAPI(entity)
	traffic := c.TrafficOf(api)
	operations, paths := c.OperationsMeant(api, c.text("operation"), c.text("field"))
	use := traffic.Of(analysis.NamesOf(operations)...)
	services := c.DirectoryOf(use.Reached())
	var rows []consumerRow
	var notices analysis.Notices
	add := func(how string, caller analysis.OperationCaller) {
		service := services[caller.Ref]
		rows = append(rows, consumerRow{
			caller.Ref, service.Owner, service.Tier, how, caller.Requests, caller.WindowSeconds, caller.Undeclared,
		})
		notices.Add(caller.Ref, reasonsOfUse[how])
	}
	for _, caller := range use.Seen {
		add("seen", caller)
	}
	for _, ref := range use.Unsure {
		add("unsure", analysis.OperationCaller{Ref: ref, Undeclared: !traffic.IsDeclared(ref)})
	}
	for _, ref := range use.OnlyDeclared {
		add("only_declared", analysis.OperationCaller{Ref: ref})
	}
	c.Set("consumers_total", len(rows))
	c.Set("seen_total", len(use.Seen))
	answer.AddList(c.Answer, "consumers", rows)
	c.addNotify(notices, services)
	if api.Readable {
		c.Set("operations_total", len(operations))
		answer.AddList(c.Answer, "operations", answer.Names(analysis.NamesOf(operations)))
	}
	for _, name := range []string{"operation", "field"} {
		if c.text(name) != "" {
			c.About(name, answer.Name(c.text(name)))
		}
	}
	c.addNames("paths", paths)
	c.NoteUse(api, traffic)
	return nil
}

type apiFindingRow struct {
	Class               schema.Class `json:"class" share:"metadata"`
	Rule                string       `json:"rule" share:"metadata"`
	Operations          []string     `json:"operations,omitempty" share:"metadata"`
	OperationsOmitted   int          `json:"operations_omitted,omitempty"`
	Path                string       `json:"path,omitempty" share:"metadata"`
	Message             string       `json:"message" share:"metadata"`
	File                string       `json:"file,omitempty" share:"metadata"`
	Line                int          `json:"line,omitempty"`
	InOld               bool         `json:"in_old,omitempty"`
	Consumers           []graph.Ref  `json:"consumers,omitempty"`
	ConsumersOmitted    int          `json:"consumers_omitted,omitempty"`
	Seen                []graph.Ref  `json:"seen,omitempty"`
	SeenOmitted         int          `json:"seen_omitted,omitempty"`
	OnlyDeclared        []graph.Ref  `json:"only_declared,omitempty"`
	OnlyDeclaredOmitted int          `json:"only_declared_omitted,omitempty"`
}

func checkAPIChange(c *call, entity graph.Entity) error {
	api := c.ReadAPI(entity)
	result, proposed, err := c.compareDefinition(api)
	if err != nil {
		return err
	}
	traffic, judged := c.TrafficOf(api), verdict{Compatible: result.Compatible}
	var reached analysis.Notices
	for _, found := range result.Findings {
		judged.count(found.Class)
		subject := strings.TrimSpace(cmp.Or(sets.First(found.Operations, 1)...) + " " + found.Path)
		noteReached(&reached, traffic.ReachedBy(found).Reached(), found.Class, found.Rule, subject)
	}
	c.setVerdict(judged)
	c.Set("findings_total", len(result.Findings))
	answer.AddListAs(c.Answer, "findings", result.Findings, func(found definition.Finding) apiFindingRow {
		if found.Old {
			return c.apiFindingOf(found, api.Source, traffic.ReachedBy(found))
		}
		return c.apiFindingOf(found, proposed, traffic.ReachedBy(found))
	})
	c.addNotify(reached, c.DirectoryOf(reached.Refs))
	c.NoteNotCompared(result.Reasons)
	c.NoteUse(api, traffic)
	return nil
}

// compareDefinition gives an unknown verdict where the present definition is at fault, and refuses a faulty proposal.
func (c *call) compareDefinition(api analysis.API) (result definition.Result, proposed *graph.APISource, err error) {
	text, err := c.proposal()
	if err != nil || !api.Readable {
		return contract.NotComparedResult("there is no readable definition to compare with"), nil, err
	}
	file, err := c.fileOf(api)
	if err != nil {
		return result, nil, err
	}
	proposed = contract.WithText(api.Source, file, text)
	if result, err = contract.CompareAPIs(c.Ctx, api.Source, proposed, false); err == nil || c.Ctx.Err() != nil {
		return result, proposed, c.Ctx.Err()
	}
	if c.MetadataOnly && len(proposed.Files) > 1 {
		return result, nil, words.Usagef("the proposed definition cannot be compared; " +
			"the cause may quote another file, and this server shares only metadata")
	}
	return result, nil, words.Usagef("the proposed definition cannot be compared: %w", err)
}

func (c *call) apiFindingOf(found definition.Finding, in *graph.APISource, use analysis.OperationUse) apiFindingRow {
	row := apiFindingRow{Class: found.Class, Rule: found.Rule, Path: found.Path}
	row.Message = words.Excerpt(found.Message, findingRunes)
	if in != nil && found.File != "" {
		origin := in.Origin(found.File, found.Line)
		row.File, row.Line, row.InOld = origin.File, origin.Line, found.Old
	}
	row.Operations, row.OperationsOmitted = answer.Few(c.Answer, found.Operations)
	row.Consumers, row.ConsumersOmitted = answer.Few(c.Answer, use.Reached())
	if len(use.Seen) > 0 {
		row.Seen, row.SeenOmitted = answer.Few(c.Answer, use.Reached()[:len(use.Seen)])
		row.OnlyDeclared, row.OnlyDeclaredOmitted = answer.Few(c.Answer, use.OnlyDeclared)
	}
	return row
}
