package question

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file reads the questions of the Python catalog-context-graph, which name a tool and state no answer.

var kindOfTool = map[string]Kind{"blast_radius": Breaks, "teams_to_notify": Page, "dependencies": Needs}

func namesTool(node *yaml.Node) bool {
	var fields map[string]yaml.Node
	if node.Kind != yaml.MappingNode || node.Decode(&fields) != nil {
		return false
	}
	_, hasTool := fields["tool"]
	_, hasAsk := fields["ask"]
	return hasTool && !hasAsk
}

// toolQuestion returns one question, whose answer comes from the plain closure, or none if that is empty.
func (r *reader) toolQuestion(node *yaml.Node) []Question {
	faults := len(r.faults)
	fields := r.fields(node, "id", "question", "tool", "ref", "depth", "answer_kind")
	if fields == nil {
		return nil
	}
	q := Question{ID: r.id(node, fields)}
	q.Ask, _ = r.text(node, fields, "question")
	tool, line := r.text(node, fields, "tool")
	if q.Kind = kindOfTool[tool]; tool != "" && q.Kind == "" {
		r.faultf(line, "no question can be put to %.60q; use blast_radius, dependencies or teams_to_notify", tool)
	}
	ref, line := r.text(node, fields, "ref")
	// In these files a bare name means a component before anything else.
	if _, exists := r.catalog.Entities[graph.NewRef(graph.KindComponent, "", ref)]; exists {
		ref = graph.KindComponent + ":" + ref
	}
	q.About = r.subject(ref, line)
	if _, given := fields["depth"]; given {
		depth, line := r.text(node, fields, "depth")
		if q.Depth, _ = strconv.Atoi(depth); depth != "" && (q.Depth < 1 || q.Depth > graph.MaxDepth) {
			r.faultf(line, `"depth" must be a whole number from 1 to %d`, graph.MaxDepth)
		}
	}
	if _, given := fields["answer_kind"]; given && q.Kind != Page {
		kind, _ := r.text(node, fields, "answer_kind")
		q.Only = strings.ToLower(kind)
	}
	if len(r.faults) > faults {
		return nil
	}
	reached := slices.Sorted(maps.Keys(q.Follow(r.catalog).Hops))
	if q.Expect = sets.Filter(reached, q.Admits); len(q.Expect) == 0 {
		r.warnf("%s:%d: nothing in the catalog answers this question, so it is left out", r.path, node.Line)
		return nil
	}
	return []Question{q}
}
