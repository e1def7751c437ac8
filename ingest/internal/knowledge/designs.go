package knowledge

import (
	"cmp"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/ingest/internal/frontmatter"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// diagramBuilder is a design's diagram as it is read. Its relations are proposals, so they make no edges.
type diagramBuilder struct {
	graph.Diagram
	page *page
	// boxes holds positions by each spelling, in lower case, that may mean a box.
	boxes map[string]int
}

const severalBoxes = -1

func (p *page) newDiagramBuilder() *diagramBuilder {
	s := &diagramBuilder{page: p, boxes: map[string]int{}}
	p.knowledge.Diagram = &s.Diagram
	return s
}

func (s *diagramBuilder) add(at form.Field, named name, box graph.Box) int {
	if s.page.refer(at, graph.About, named, graph.MatchOptional); s.page.isEntity(named) {
		box.Names = s.page.reader.byID(named).String()
	} else {
		box.Kind, box.Label = cmp.Or(box.Kind, "external"), cmp.Or(box.Label, graph.Text(named.name))
	}
	position := len(s.Boxes)
	other, taken := s.boxes[strings.ToLower(box.ID)]
	if taken && other != severalBoxes && strings.EqualFold(s.Boxes[other].ID, box.ID) {
		at.Note("invalid-field", "%s is listed twice, and the first is used", redact.Quote(box.ID))
		return other
	}
	for _, spelt := range []string{named.String(), named.name} {
		spelt = strings.ToLower(spelt)
		if other, taken := s.boxes[spelt]; !taken {
			s.boxes[spelt] = position
		} else if other != position && other != severalBoxes && !strings.EqualFold(s.Boxes[other].ID, spelt) {
			s.boxes[spelt] = severalBoxes
		}
	}
	s.boxes[strings.ToLower(box.ID)], s.Boxes = position, append(s.Boxes, box)
	return position
}

// boxAt returns the box that a value names, and adds one that no resource lists. It is nil after a finding.
func (s *diagramBuilder) boxAt(value form.Field) *graph.Box {
	position, found := s.boxes[strings.ToLower(value.Scalar())]
	if !found {
		named := nameIn(value, "")
		if named.name == "" {
			return nil
		}
		if position, found = s.boxes[strings.ToLower(named.String())]; !found {
			position = s.add(value, named, graph.Box{ID: named.String()})
		}
	}
	if position == severalBoxes {
		value.LeaveOut("several resources are called %s: write it as kind:name", redact.Quote(value.Node.Value))
		return nil
	}
	return &s.Boxes[position]
}

// join adds an arrow. A relation that ccg does not know becomes its label.
func (s *diagramBuilder) join(item, from, to form.Field, relation string) {
	if !from.Filled() || !to.Filled() {
		item.LeaveOut(`it needs a "from" and a "to"`)
		return
	}
	start, end := s.boxAt(from), s.boxAt(to)
	if start == nil || end == nil {
		return
	}
	arrow := graph.Arrow{From: start.ID, To: end.ID, Label: item.Get("label").Prose()}
	for _, known := range graph.Relations() {
		if strings.EqualFold(string(known), relation) {
			arrow.Relation, relation = known, ""
		}
	}
	if relation != "" && arrow.Label != "" {
		relation += ": "
	}
	arrow.Label = graph.Text(relation) + arrow.Label
	s.Arrows = append(s.Arrows, arrow)
}

func (p *page) readDesign() {
	s, parents := p.newDiagramBuilder(), map[int]string{}
	for _, item := range p.matter.Relation("resources").Aside().Items() {
		if named := nameIn(item, ""); named.name != "" {
			parents[s.add(item, named, graph.Box{
				ID: cmp.Or(item.Get("id").Term(), named.String()), Label: item.First("label", "name").Prose(),
				Group: item.Get("group").Prose(), Note: item.First("note", "summary").Prose(),
			})] = item.Get("parent").Term()
		}
	}
	for position, parent := range parents {
		label := graph.Text(parent)
		if at, found := s.boxes[strings.ToLower(parent)]; found && at != severalBoxes {
			label = cmp.Or(s.Boxes[at].Label, label)
		}
		s.Boxes[position].Group = cmp.Or(s.Boxes[position].Group, label)
	}
	for _, item := range p.matter.Relation("relations").Aside().Items() {
		s.join(item, item.Get("from"), item.Get("to"), item.First("relation", "kind").Term())
	}
	for _, item := range append(p.matter.Get("hotspots").Items(), p.matter.Get("notes").Items()...) {
		note := joined(": ", item.Get("severity").Prose(), textIn(item, "text", "note", "title"),
			item.Get("description").Prose())
		if note == "" {
			item.LeaveOut("it must be a text: put it in quotes")
		} else if box := s.boxAt(item.Get("resource")); box != nil && box.Note == "" {
			box.Note = note
		} else if box != nil {
			box.Note += "\n" + note
		} else {
			s.Notes = append(s.Notes, note)
		}
	}
}

// joined leaves out the texts that are empty.
func joined(separator graph.Text, texts ...graph.Text) (all graph.Text) {
	for _, text := range texts {
		if all != "" && text != "" {
			all += separator
		}
		all += text
	}
	return all
}

// parseStudio reads a design that EventCatalog Studio saved, which is JSON, as if it were front matter.
func parseStudio(text []byte) (frontmatter.Page, *yamljson.Fault) {
	root, fault := yamljson.Parse(text, 1)
	if fault == nil && !yamljson.Of(root).Get("nodes").IsList() {
		fault = &yamljson.Fault{Line: 1, Message: `this design is not read, as it has no list of "nodes"`}
	}
	return frontmatter.Page{Matter: root}, fault
}

func (p *page) readStudio() {
	s := p.newDiagramBuilder()
	for _, node := range p.matter.Get("nodes").Items() {
		id, shape, data := node.ID("id"), node.Get("type").Term(), node.Get("data")
		details := data.First(shape, "message")
		if !details.IsMapping() {
			details = data
		}
		box := graph.Box{ID: id, Kind: "external", Label: details.First("name", "label", "text").Prose()}
		box.Note = details.Get("summary").Prose()
		var named name
		if kind := kindOf(shape); kind != "" && details.First("id", "name").Filled() {
			named = nameIn(details.First("id", "name"), kind)
		}
		if p.isEntity(named) {
			box.Kind = ""
		} else if shape == "actor" {
			box.Kind = shape
		}
		if box.Label = cmp.Or(box.Label, graph.Text(named.name), graph.Text(shape)); id != "" {
			s.add(node, named, box)
		}
	}
	for _, edge := range p.matter.Get("edges").Items() {
		s.join(edge, edge.Get("source"), edge.Get("target"), "")
	}
}
