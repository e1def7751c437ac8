// Package diagram writes a picture of the graph as Mermaid, as DOT, and as a
// page that needs no network. In each, a label is only ever text.
package diagram

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// Picture is what a map shows. Its JSON is part of the answer of show_map.
type Picture struct {
	Groups []Group `json:"groups"`
	Nodes  []Node  `json:"nodes"`
	Edges  []Edge  `json:"edges"`
}

// Group is a frame around nodes and other groups.
type Group struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Kind  string `json:"kind,omitempty"`
	// Group is the ID of the frame around this one.
	Group string `json:"group,omitempty"`
}

// Node is a box. It has an ID unless its Ref tells it from all others.
type Node struct {
	ID    string    `json:"id,omitempty"`
	Ref   graph.Ref `json:"ref,omitempty"`
	Label string    `json:"label"`
	Kind  string    `json:"kind"`
	Group string    `json:"group,omitempty"`
	// Count is how many entities the box stands for, if it groups them.
	Count int `json:"count,omitempty"`
	// Depth is the fewest hops from a failure, and Impact the worst grade, of what the box stands for.
	Depth  int    `json:"depth,omitempty"`
	Impact string `json:"impact,omitempty"`
	Tier   *int   `json:"tier,omitempty"`
	// Failed is true for where a blast radius starts, and for a box that groups nothing else.
	Failed bool `json:"failed,omitempty"`
	// Missing is true for what no catalog defines. Unbuilt counts such entities in a box that has others too.
	Missing bool   `json:"missing,omitempty"`
	Unbuilt int    `json:"unbuilt,omitempty"`
	Note    string `json:"note,omitempty"`
}

// Key is how edges name the node.
func (n Node) Key() string {
	return cmp.Or(n.ID, string(n.Ref))
}

// Edge is an edge of the graph, several between grouped nodes, or an arrow of a flow or a design.
type Edge struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Relation is empty where the edges that are counted differ in it, or a design gives none.
	Relation graph.Relation `json:"relation,omitempty"`
	Evidence graph.Evidence `json:"evidence"`
	// Proposed is true for an arrow of a design that the graph lacks.
	Proposed bool `json:"proposed,omitempty"`
	Count    int  `json:"count,omitempty"`
	// Via is the message or API that the edge stands for.
	Via   graph.Ref `json:"via,omitempty"`
	Label string    `json:"label,omitempty"`
}

// Next is the relation of an arrow that only gives an order.
const Next graph.Relation = "next"

// lines returns the text of a box.
func (n Node) lines() []string {
	facts := []string{n.Kind}
	if n.Count > 0 {
		facts = append(facts, fmt.Sprintf("%d grouped", n.Count))
	}
	if n.Tier != nil {
		facts = append(facts, fmt.Sprintf("tier %d", *n.Tier))
	}
	if n.Depth > 0 {
		facts = append(facts, fmt.Sprintf("%s at hop %d", n.Impact, n.Depth))
	}
	if n.Failed {
		facts = append(facts, "failed")
	}
	if n.Unbuilt > 0 {
		facts = append(facts, fmt.Sprintf("%d not in the catalog", n.Unbuilt))
	}
	if n.Missing {
		facts = append(facts, "not in the catalog")
	}
	return []string{n.Label, strings.Join(facts, ", ")}
}

func (e Edge) caption() string {
	evidence := e.Evidence.Names()
	if e.Proposed {
		evidence = append(evidence, "proposed")
	}
	words := cmp.Or(e.Label, string(e.Relation))
	if e.Count > 0 {
		words = fmt.Sprint(e.Count, " ", words)
	}
	return strings.TrimSpace(strings.TrimSpace(words) + " (" + strings.Join(evidence, ", ") + ")")
}

// names gives each node a name that holds none of the catalog's text.
func (p Picture) names() map[string]string {
	names := map[string]string{}
	for i, node := range p.Nodes {
		names[node.Key()] = fmt.Sprint("n", i+1)
	}
	return names
}

// nest visits the nodes and groups within a group, and theirs in turn.
func (p Picture) nest(
	within, indent string, node func(indent string, node Node), open func(indent string, number int, group Group),
	end func(indent string),
) {
	for i, group := range p.Groups {
		if group.Group == within {
			open(indent, i+1, group)
			p.nest(group.ID, indent+"  ", node, open, end)
			end(indent)
		}
	}
	for _, each := range p.Nodes {
		if each.Group == within {
			node(indent, each)
		}
	}
}

// Render writes an answer of show_map as mermaid, dot or html, and returns what the answer says of its own limits.
func Render(format string, answer json.RawMessage, extras *Extras) (text string, doubts []string, err error) {
	var drawn struct {
		Picture
		Gaps, Basis []string
		LooseEnds   []graph.LooseEnd `json:"loose_ends"`
	}
	if err := json.Unmarshal(answer, &drawn); err != nil {
		return "", nil, err
	}
	doubts = drawn.Gaps
	for _, end := range drawn.LooseEnds {
		doubts = append(doubts, end.String())
	}
	if len(drawn.Basis) > 0 {
		doubts = append(doubts, "The map rests on: "+strings.Join(drawn.Basis, ", ")+".")
	}
	switch format {
	case "mermaid":
		return drawn.Mermaid(), doubts, nil
	case "dot":
		return drawn.DOT(), doubts, nil
	default:
		text, err = HTML(answer, extras)
		return text, doubts, err
	}
}
