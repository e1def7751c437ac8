package tools

import (
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
)

var assessImpact = Tool{
	Name: "assess_impact",
	Description: "Before changing a message, an API, an operation or a field: its consumers, " +
		"other messages with that field, and whom to notify.",
	Toolset:   contractsToolset,
	Params:    []Param{contractParam, operationParam, fieldParam, limitParam, offsetParam},
	readsAPIs: true,
	run:       onContract(runAssessImpact, assessAPIImpact),
}

func runAssessImpact(c *call, m analysis.Message) error {
	found := c.ImpactOn(m, c.text("field"))
	services := c.DirectoryOf(slices.Concat(found.Notices.Refs, analysis.RefsOfParties(found.Unaffected)))
	c.addParties("consumers", found.Consumers, services)
	c.addNotify(found.Notices, services)
	c.Set("related_total", len(found.Related))
	c.addCarriers("related", found.Related)
	if field := c.text("field"); field != "" {
		c.About("field", answer.Name(field))
		c.addParties("unaffected", found.Unaffected, services)
		answer.AddList(c.Answer, "paths", answer.Names(found.Paths))
	} else {
		c.addDownstream(m)
	}
	c.setTrust(m)
	c.Set("runtime", c.runtimeOf(m, found.Consumers))
	c.NoteSchemaGaps(m)
	return nil
}

type downstreamRow struct {
	Ref              graph.Ref   `json:"ref"`
	Producers        []graph.Ref `json:"producers"`
	ProducersOmitted int         `json:"producers_omitted,omitempty"`
	Consumers        []graph.Ref `json:"consumers"`
	ConsumersOmitted int         `json:"consumers_omitted,omitempty"`
}

// addDownstream lists the messages into which the receivers may copy what they get.
func (c *call) addDownstream(m analysis.Message) {
	direct := analysis.RefsOfParties(m.Parties(graph.Receives))
	senders := analysis.ByEnd(c.AllEdges(analysis.OutOf(direct, graph.Sends)))
	delete(senders, m.Ref)
	page := analysis.PageOf(slices.Sorted(maps.Keys(senders)), c.page())
	receivers := analysis.ByEnd(c.AllEdges(analysis.Into(page.Rows, graph.Receives)))
	c.Set("downstream_total", page.Total)
	answer.AddRows(c.Answer, "downstream", page, func(ref graph.Ref) downstreamRow {
		row := downstreamRow{Ref: ref}
		row.Producers, row.ProducersOmitted = answer.Few(c.Answer, analysis.Starts(senders[ref]))
		row.Consumers, row.ConsumersOmitted = answer.Few(c.Answer, analysis.Starts(receivers[ref]))
		return row
	})
}
