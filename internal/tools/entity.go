package tools

import (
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
	run:         onEntity(runEntity),
}

type edgeRow struct {
	Relation graph.Relation `json:"relation"`
	Ref      graph.Ref      `json:"ref"`
	Evidence graph.Evidence `json:"evidence"`
	graph.Traffic
	Origin         graph.Origin `json:"origin"`
	OriginsOmitted int          `json:"origins_omitted,omitempty"`
}

func runEntity(c *call, e graph.Entity) {
	c.setIdentity(e)
	c.setProperties([]namedValue{
		{"type", answer.Name(e.Type)}, {"version", answer.Name(e.Version)}, {"lifecycle", answer.Name(e.Lifecycle)},
		{"tier", e.Tier}, {"owner", e.Owner}, {"system", e.System}, {"pagerduty", answer.Name(e.PagerDuty)},
		{"runbook", answer.Name(e.Runbook)}, {"date", e.Date()}, {"resolved", e.Resolved()},
		{"title", e.Title}, {"description", e.Description}, {"email", e.Email}, {"origin", e.Origin},
	})
	c.addNames("aliases", slices.Concat(e.Aliases, analysis.KnowledgeOf(e).Synonyms))
	if e.Ref.IsKnowledge() {
		c.addKnowledge(e)
	}
	c.addOperations(e)
	answer.AddListUnlessEmpty(c.Answer, "soft", e.Soft)
	c.NoteUnmatchedMarks(e)
	c.addNames("tags", e.Tags)
	answer.AddObject(c.Answer, "labels", answer.NameMap(e.Labels))
	answer.AddObject(c.Answer, "annotations", e.Annotations)
	answer.AddListUnlessEmpty(c.Answer, "links", e.Links)
	answer.AddListUnlessEmpty(c.Answer, "workloads", e.Workloads())
	answer.AddListUnlessEmpty(c.Answer, "joined", e.Joined())
	answer.AddListUnlessEmpty(c.Answer, "shadowed", e.Shadowed())
	c.addNames("unknown_callers", analysis.UnknownServices(e, graph.Dependents))
	c.addNames("unknown_callees", analysis.UnknownServices(e, graph.Dependencies))
	c.NoteIfUndefined(e)
	c.NoteShadowed(e)
	if e.Ref.IsMessage() {
		c.Gapf("describe_event gives the contract of %s.", e.Ref)
	}
	c.addEdges("outgoing", e.Ref, false)
	c.addEdges("incoming", e.Ref, true)
	c.NoteDoubtsAround(analysis.Scope{Entity: e})
}

func (c *call) setIdentity(entity graph.Entity) {
	c.Set("kind", answer.Name(entity.Ref.Kind()))
	c.Set("name", answer.Name(entity.Name))
	c.Set("defined", entity.Defined)
}

// setProperties leaves out the empty ones.
func (c *call) setProperties(properties []namedValue) {
	for _, property := range properties {
		c.SetUnlessZero(property.name, property.value)
	}
}

// addNames adds a list of names, unless it is empty.
func (c *call) addNames(list string, names []string) {
	answer.AddListUnlessEmpty(c.Answer, list, answer.Names(names))
}

func (c *call) addEdges(name string, ref graph.Ref, incoming bool) {
	edges := c.Edges(graph.EdgeQuery{Refs: []graph.Ref{ref}, Incoming: incoming}, c.page())
	c.Set(name+"_total", edges.Total)
	answer.AddRows(c.Answer, name, edges, func(edge graph.Edge) edgeRow {
		row := edgeRow{edge.Relation, edge.To, edge.Evidence, edge.Traffic, edge.Origins[0], len(edge.Origins) - 1}
		if incoming {
			row.Ref = edge.From
		}
		return row
	})
}

type namedValue struct {
	name  string
	value any
}
