package diagram

import (
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// DOT returns a graph for Graphviz, with the colours and dashes of the page.
func (p Picture) DOT() string {
	var text strings.Builder
	names := p.names()
	text.WriteString(`digraph map {
  graph [rankdir=LR, fontname=Helvetica, style=rounded, color="#c5ccd6", labeljust=l]
  node [fontname=Helvetica, fontsize=11, style=filled, fillcolor="#eef3fc", color="#667085"]
  edge [fontname=Helvetica, fontsize=9]
`)
	p.nest("", "  ", func(indent string, node Node) {
		outline := ""
		if node.Missing {
			outline = ", style=dashed"
		}
		label := dotText(node.lines()...)
		fmt.Fprintf(&text, "%s%s [label=%s, shape=%s%s]\n",
			indent, names[node.Key()], label, shapeOf(node).dot, outline)
	}, func(indent string, number int, group Group) {
		fmt.Fprintf(&text, "%ssubgraph cluster_%d {\n%[1]s  label=%[3]s\n", indent, number, dotText(group.Label))
	}, func(indent string) { text.WriteString(indent + "}\n") })
	for _, edge := range p.Edges {
		style := dotStyle(edge)
		runsBack := func(step Edge) bool {
			return step.Relation == Next && step.From == edge.To && step.To == edge.From
		}
		if edge.Relation != Next && slices.ContainsFunc(p.Edges, runsBack) {
			// The flow's order decides which end comes first.
			style += ", constraint=false"
		}
		fmt.Fprintf(&text, "  %s -> %s [label=%s, %s]\n",
			names[edge.From], names[edge.To], dotText(edge.caption()), style)
	}
	return text.String() + "}\n"
}

// dotEscapes covers entities too, which Graphviz decodes in any label.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`)

func dotText(lines ...string) string {
	return `"` + dotEscapes.Replace(strings.Join(lines, "\n")) + `"`
}

func dotStyle(edge Edge) string {
	colour, style := "#667085", "dotted"
	switch {
	case edge.Proposed:
		colour, style = "#a23bd6", "dashed"
	case edge.Evidence&graph.Observed != 0 && edge.Evidence&graph.Declared != 0:
		colour = "#0e8a74"
	case edge.Evidence&graph.Observed != 0:
		colour, style = "#d9640a", "dashed"
	case edge.Evidence&graph.InCode != 0:
		colour, style = "#2f6fde", "dashed"
	case edge.Evidence&graph.Reported != 0:
		colour = "#a88400"
	}
	if edge.Evidence&graph.Declared != 0 {
		style = "solid"
	}
	return fmt.Sprintf(`color="%s", style=%s`, colour, style)
}
