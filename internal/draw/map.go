// Package draw chooses what a map shows, and groups it until it fits an answer.
package draw

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/diagram"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// The views, and the bounds of a picture.
const (
	NeighbourhoodView = "neighbourhood"
	BlastRadiusView   = "blast radius"

	mostBoxes = 100
	// pictureBytes leaves a large answer room for its other fields, its loose ends and its gaps.
	pictureBytes = answer.LargeBytes - 6_500
	labelRunes   = 80
	noteRunes    = 300
)

// Map draws one picture into an answer.
type Map struct {
	*analysis.Query
	*answer.Answer
	// Level is the detail of a design.
	Level int
	// Extras is what only the map's page needs.
	Extras *diagram.Extras
}

// New returns a map on which nothing is drawn yet.
func New(q *analysis.Query, into *answer.Answer, level int) *Map {
	into.MayGrow = true
	return &Map{q, into, level, &diagram.Extras{Contents: map[string]*diagram.Contents{}}}
}

// DrawCatalog draws the whole catalog.
func (m *Map) DrawCatalog() error {
	return m.drawRegion("catalog", m.wholeCatalog)
}

// DrawAround draws an entity's blast radius, or else its own diagram or its neighbours.
func (m *Map) DrawAround(focus graph.Entity, view string) error {
	switch {
	case view == BlastRadiusView:
		return m.drawRegion(view, func(r *region) { m.affectedBy(r, focus) })
	case hasDiagram(focus):
		return m.drawFile(focus)
	default:
		return m.drawRegion(NeighbourhoodView, func(r *region) { m.neighboursOf(r, focus) })
	}
}

func hasDiagram(entity graph.Entity) bool {
	own := analysis.KnowledgeOf(entity).Diagram
	return own != nil && len(own.Boxes) > 0
}

// maxEntities is the most that the map reads: the usual number, or the whole budget if its file holds the whole graph.
func (m *Map) maxEntities(usual int) int {
	if m.Extras.Atlas.Whole {
		return m.Budget
	}
	return min(m.Budget, usual)
}

func (m *Map) setView(view string) {
	m.Set("view", answer.Name(view))
	if view != "design" && m.Level != FullDetail {
		m.Gapf("Only a design has levels, so level was not used.")
	}
	if view != BlastRadiusView && m.Depth != graph.MaxDepth {
		m.Gapf("Only a blast radius has a depth, so depth was not used.")
	}
	m.NoteUnseenEdges()
}

// setPicture ends the answer with the picture, whose texts have all passed through ifShareable.
func (m *Map) setPicture(picture diagram.Picture) {
	documents := documentsOf(picture)
	for i, name := range []string{"groups", "nodes", "edges", "mermaid"} {
		m.SetLast(name, documents[i])
	}
}

func documentsOf(picture diagram.Picture) []answer.Document {
	p := withoutNulls(picture)
	return []answer.Document{
		answer.SharedValue(p.Groups), answer.SharedValue(p.Nodes), answer.SharedValue(p.Edges),
		answer.SharedValue(p.Mermaid()),
	}
}

func withoutNulls(p diagram.Picture) diagram.Picture {
	return diagram.Picture{
		Groups: append([]diagram.Group{}, p.Groups...), Nodes: append([]diagram.Node{}, p.Nodes...),
		Edges: append([]diagram.Edge{}, p.Edges...),
	}
}

// hasRoomFor says whether the picture fits beside what the answer holds already.
func (m *Map) hasRoomFor(picture diagram.Picture) bool {
	size := m.DocumentBytes()
	for _, document := range documentsOf(picture) {
		size += document.Size()
	}
	return size <= pictureBytes
}

// ifShareable returns a text, or nothing if only metadata is shared. All free text must pass through it, as it goes
// into Mermaid and _meta, where nothing could be withheld afterwards.
func (m *Map) ifShareable(text graph.Text) graph.Text {
	if !m.MetadataOnly || text == "" {
		return text
	}
	m.Gapf("Titles, descriptions, labels and notes are left off the map, as this server shares only metadata.")
	return ""
}

// oneLine drops the characters that would break a line of a diagram, or reorder it.
func oneLine[T ~string](text T, runes int) string {
	return words.Excerpt(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, string(text)), runes)
}

// refsIn lists the entities among a picture's boxes and frames.
func refsIn(picture diagram.Picture) (refs []graph.Ref) {
	for _, node := range picture.Nodes {
		if node.Ref != "" {
			refs = append(refs, node.Ref)
		}
	}
	for _, group := range picture.Groups {
		if group.Kind != "" {
			refs = append(refs, graph.Ref(group.ID))
		}
	}
	return refs
}

// describe fills in what the catalog says of the picture's entities.
func (m *Map) describe(picture diagram.Picture) {
	entities := m.Entities(refsIn(picture)...)
	for i, node := range picture.Nodes {
		if node.Ref == "" {
			continue
		}
		entity := entities[node.Ref]
		node.Label = cmp.Or(node.Label, labelOf(node.Ref, entity.Name))
		node.Tier, node.Missing = entity.Tier, !entity.Defined
		picture.Nodes[i] = node
		// This only notes the gap if the card leaves these texts out.
		m.ifShareable(cmp.Or(entity.Description, entity.Title))
	}
	for i, group := range picture.Groups {
		if ref := graph.Ref(group.ID); group.Kind != "" {
			picture.Groups[i].Label = labelOf(ref, entities[ref].Name)
		}
	}
}

func labelOf(ref graph.Ref, name string) string {
	if name = cmp.Or(name, ref.Name()); ref.Namespace() != "default" {
		name = ref.Namespace() + "/" + name
	}
	return cmp.Or(oneLine(name, labelRunes), string(ref))
}
