package eval

import (
	"context"
	"encoding/json"

	"github.com/catalog-context-graph/ccg/eval/internal/question"
	"github.com/catalog-context-graph/ccg/graph"
)

const graphApproach = "graph"

// toolFor names the tool that answers each kind of question, and the list that holds the answer.
var toolFor = map[question.Kind]struct{ name, list string }{
	question.Breaks: {"blast_radius", "affected"},
	question.Page:   {"blast_radius", "teams"},
	question.Needs:  {"dependencies", "dependencies"},
	question.Path:   {"path", "hops"},
	question.Owner:  {"owners", "escalation"},
}

func (e *evaluation) askGraph(ctx context.Context) {
	e.measure(ctx, graphApproach, func(t *trial) outcome { return e.callTool(ctx, t, 1) })
	e.measure(ctx, "graph-paged", func(t *trial) outcome { return e.callTool(ctx, t, e.MaxCalls) })
}

// callTool calls with the default limits, and follows next_offset while the list is cut.
func (e *evaluation) callTool(ctx context.Context, t *trial, maxCalls int) outcome {
	tool, arguments := toolFor[t.Kind], map[string]any{"ref": string(t.About)}
	if t.Kind == question.Path {
		arguments = map[string]any{"from": string(t.About), "to": string(t.To)}
	}
	if t.Depth > 0 {
		arguments["depth"] = t.Depth
	}
	if t.Only != "" {
		arguments["kind"] = t.Only
	}
	refs, bytes := map[graph.Ref]bool{}, 0
	for calls := 1; ; calls++ {
		encoded, err := e.Service.Call(ctx, tool.name, arguments)
		if err != nil {
			return outcome{err: err}
		}
		var answer toolAnswer
		if err := json.Unmarshal(encoded, &answer); err != nil {
			return outcome{err: err}
		}
		for _, ref := range answer.refs(t.Kind) {
			refs[ref] = true
		}
		if bytes += len(encoded); calls >= maxCalls || answer.Omitted[tool.list] == 0 || answer.NextOffset == 0 {
			delete(refs, t.About)
			return t.scoreRefs(refs).withCost(calls, bytes)
		}
		arguments["offset"] = answer.NextOffset
	}
}

// toolAnswer holds what is scored of any tool's answer.
type toolAnswer struct {
	Affected, Dependencies, Teams []struct{ Ref graph.Ref }
	Hops                          []struct{ From graph.Ref }
	Escalation                    []graph.Ref
	Omitted                       map[string]int
	NextOffset                    int `json:"next_offset"`
}

func (a toolAnswer) refs(kind question.Kind) []graph.Ref {
	rows := map[question.Kind][]struct{ Ref graph.Ref }{
		question.Breaks: a.Affected, question.Page: a.Teams, question.Needs: a.Dependencies,
	}[kind]
	refs := a.Escalation
	for _, row := range rows {
		refs = append(refs, row.Ref)
	}
	for _, hop := range a.Hops {
		refs = append(refs, hop.From)
	}
	return refs
}
