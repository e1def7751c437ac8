package diagram

import (
	"fmt"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// Mermaid returns a flowchart. An observed edge is thick, one that is only declared
// or in code is plain, and any other is dotted.
func (p Picture) Mermaid() string {
	var text strings.Builder
	var missing []string
	names := p.names()
	text.WriteString("flowchart LR\n")
	p.nest("", "", func(indent string, node Node) {
		lines, shape := node.lines(), shapeOf(node).mermaid
		fmt.Fprintf(&text, "%s%s"+shape+"\n",
			indent, names[node.Key()], mermaidText(lines[0])+"<br>"+mermaidText(lines[1]))
		if node.Missing {
			missing = append(missing, names[node.Key()])
		}
	}, func(indent string, number int, group Group) {
		fmt.Fprintf(&text, "%ssubgraph g%d[\"%s\"]\n", indent, number, mermaidText(group.Label))
	}, func(indent string) { text.WriteString(indent + "end\n") })
	for _, edge := range p.Edges {
		arrow := "-.->"
		if edge.Evidence&graph.Observed != 0 {
			arrow = "==>"
		} else if edge.Evidence&(graph.Declared|graph.InCode) != 0 {
			arrow = "-->"
		}
		fmt.Fprintf(&text, "%s %s|\"%s\"| %s\n", names[edge.From], arrow, mermaidText(edge.caption()), names[edge.To])
	}
	if len(missing) > 0 {
		fmt.Fprintf(&text, "classDef missing fill:none,stroke-dasharray:5 4\nclass %s missing\n",
			strings.Join(missing, ","))
	}
	return text.String()
}

// mermaidSyntax matches what Mermaid could take for its own syntax, for HTML or for
// Markdown, even in quotes. The last character of each match is replaced by its code.
var mermaidSyntax = lazy.Regexp(`(?i)[^\pL\pN\pM ,.()/-]|^[ -]|^\d+[.)]|www\.|direction `)

func mermaidText(text string) string {
	return mermaidSyntax().ReplaceAllStringFunc(text, func(match string) string {
		runes := []rune(match)
		return fmt.Sprintf("%s#%d;", string(runes[:len(runes)-1]), runes[len(runes)-1])
	})
}

type shape struct {
	mermaid, dot string
}

func shapeOf(node Node) shape {
	switch {
	case node.Count > 0:
		return shape{`[["%s"]]`, "box3d"}
	case node.Kind == graph.KindResource:
		return shape{`[("%s")]`, "cylinder"}
	case node.Kind == graph.KindAPI || node.Ref.IsMessage():
		return shape{`(["%s"])`, "ellipse"}
	default:
		return shape{`["%s"]`, "box"}
	}
}
