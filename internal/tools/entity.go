package tools

import (
	"cmp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
)

var entity = Tool{
	Name:        "entity",
	Description: "One entity in full: properties, where it is defined, and its direct relations both ways.",
	Toolset:     catalogToolset,
	Params:      []Param{refParam("ref"), environmentParam, limitParam, offsetParam},
	run:         runEntity,
}

type edgeRow struct {
	Relation graph.Relation `json:"relation"`
	Ref      graph.Ref      `json:"ref"`
	Evidence graph.Evidence `json:"evidence"`
	graph.Traffic
	Origin         graph.Origin `json:"origin"`
	OriginsOmitted int          `json:"origins_omitted,omitempty"`
}

func runEntity(c *call) error {
	e, err := c.entityAt("ref")
	if err != nil {
		return err
	}
	c.About("ref", e.Ref)
	for _, property := range []namedValue{{"kind", answer.Name(e.Ref.Kind())}, {"name", answer.Name(e.Name)},
		{"defined", e.Defined}} {
		c.Set(property.name, property.value)
	}
	for _, property := range []namedValue{
		{"type", answer.Name(e.Type)}, {"version", answer.Name(e.Version)}, {"lifecycle", answer.Name(e.Lifecycle)},
		{"tier", e.Tier}, {"owner", e.Owner}, {"system", e.System},
		{"pagerduty", answer.Name(e.PagerDuty)}, {"runbook", answer.Name(e.Runbook)}, {"date", e.Date}, {"resolved", e.Resolved},
		{"title", e.Title}, {"description", e.Description}, {"email", e.Email}, {"origin", e.Origin},
	} {
		c.SetUnlessZero(property.name, property.value)
	}
	answer.AddListUnlessEmpty(c.Answer, "aliases", answer.Names(slices.Concat(e.Aliases, analysis.KnowledgeOf(e).Synonyms)))
	if e.Ref.IsKnowledge() {
		c.addKnowledge(e)
	}
	if err := c.addOperations(e); err != nil {
		return err
	}
	answer.AddListUnlessEmpty(c.Answer, "soft", e.Soft)
	stray, err := c.UnmatchedMarksOf([]graph.Entity{e})
	if err != nil {
		return err
	}
	c.NoteUnmatchedMarks(stray)
	answer.AddListUnlessEmpty(c.Answer, "tags", answer.Names(e.Tags))
	answer.AddObject(c.Answer, "labels", answer.NameMap(e.Labels))
	answer.AddObject(c.Answer, "annotations", e.Annotations)
	answer.AddListUnlessEmpty(c.Answer, "links", e.Links)
	answer.AddListUnlessEmpty(c.Answer, "workloads", e.Workloads())
	answer.AddListUnlessEmpty(c.Answer, "joined", e.Joined())
	answer.AddListUnlessEmpty(c.Answer, "shadowed", e.Shadowed())
	answer.AddListUnlessEmpty(c.Answer, "unknown_callers", answer.Names(analysis.UnknownServices(e, graph.Dependents)))
	answer.AddListUnlessEmpty(c.Answer, "unknown_callees", answer.Names(analysis.UnknownServices(e, graph.Dependencies)))

	c.NoteIfUndefined(e)
	c.NoteShadowed(e)
	if e.Ref.IsMessage() {
		c.Gapf("describe_event gives the contract of %s.", e.Ref)
	}
	return cmp.Or(c.addEdges("outgoing", e.Ref, false), c.addEdges("incoming", e.Ref, true), c.NoteDoubtsAround(analysis.Scope{Entity: e}))
}

func (c *call) addEdges(name string, ref graph.Ref, incoming bool) error {
	edges, err := c.Reader.Edges(c.Ctx, graph.EdgeQuery{Refs: []graph.Ref{ref}, Incoming: incoming, Page: c.page()})
	c.Set(name+"_total", edges.Total)
	answer.AddRows(c.Answer, name, edges, func(edge graph.Edge) edgeRow {
		row := edgeRow{edge.Relation, edge.To, edge.Evidence, edge.Traffic, edge.Origins[0], len(edge.Origins) - 1}
		if incoming {
			row.Ref = edge.From
		}
		return row
	})
	return err
}

type namedValue struct {
	name  string
	value any
}
