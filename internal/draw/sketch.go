package draw

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/diagram"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file reads the argument design, which has the form of a design file's front matter.

// These leave an answer room for the front matter, the notes and the picture.
const (
	sketchBytes      = 16_000
	frontMatterBytes = 24_000
)

type sketch struct {
	ID        string                `json:"id" yaml:"id"`
	Name      string                `json:"name" yaml:"name"`
	Summary   string                `json:"summary" yaml:"summary,omitempty"`
	Status    string                `json:"status" yaml:"status,omitempty"`
	Owner     string                `json:"owner" yaml:"owner,omitempty"`
	About     oneOrMore[string]     `json:"about" yaml:"about,omitempty,flow"`
	Resources []sketchResource      `json:"resources" yaml:"resources"`
	Relations []sketchRelation      `json:"relations" yaml:"relations,omitempty"`
	Notes     oneOrMore[sketchNote] `json:"notes" yaml:"notes,omitempty"`

	studioSketch `yaml:"-"`
}

type sketchResource struct {
	Ref   string `json:"ref" yaml:"ref"`
	Label string `json:"label" yaml:"label,omitempty"`
	Group string `json:"group" yaml:"group,omitempty"`
	Note  string `json:"note" yaml:"note,omitempty"`

	studioResource `yaml:"-"`
}

type sketchRelation struct {
	From     string `json:"from" yaml:"from"`
	Relation string `json:"relation" yaml:"relation,omitempty"`
	To       string `json:"to" yaml:"to"`
	Label    string `json:"label" yaml:"label,omitempty"`
	// Kind is Autocatalog's key for Relation.
	Kind string `json:"kind" yaml:"-"`
}

type oneOrMore[T any] []T

func (o *oneOrMore[T]) UnmarshalJSON(encoded []byte) error {
	if encoded[0] == '"' {
		encoded = slices.Concat([]byte("["), encoded, []byte("]"))
	}
	return json.Unmarshal(encoded, (*[]T)(o))
}

// plainResource has none of the methods of a sketchResource.
type plainResource sketchResource

func (r *sketchResource) UnmarshalJSON(encoded []byte) error {
	if encoded[0] == '"' {
		return json.Unmarshal(encoded, &r.Ref)
	}
	return decodeKnownFields(encoded, (*plainResource)(r))
}

func (r sketchResource) MarshalYAML() (any, error) {
	if r == (sketchResource{Ref: r.Ref}) {
		return r.Ref, nil
	}
	return plainResource(r), nil
}

func decodeKnownFields(encoded []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// DrawSketch draws a design given as JSON, and adds the text of its file.
func (m *Map) DrawSketch(encoded json.RawMessage) error {
	design, err := parseSketch(encoded)
	if err != nil {
		return words.Usagef("show_map: argument design: %w", err)
	}
	// Two spellings may name one entity, and a relation may name what the resources do not.
	resources := design.Resources
	for _, relation := range design.Relations {
		resources = append(resources, sketchResource{Ref: relation.From}, sketchResource{Ref: relation.To})
	}
	var written []graph.Box
	for _, resource := range resources {
		if !slices.ContainsFunc(written, func(box graph.Box) bool { return box.ID == resource.Ref }) {
			names, _ := graph.RefFromPath(resource.Ref)
			written = append(written, graph.Box{
				ID: resource.Ref, Names: names, Label: graph.Text(resource.Label), Group: graph.Text(resource.Group),
				Note: graph.Text(resource.Note),
			})
		}
	}
	if len(written) > mostBoxes {
		return words.Usagef("show_map: argument design: it names %d resources, and the most is %d",
			len(written), mostBoxes)
	}
	refs, err := m.RefsOfBoxes(written)
	if err != nil {
		return err
	}
	file := design.dedupe(written, refs)
	text, err := textfile.YAML(design)
	if err != nil {
		return err
	}
	// The caller wrote these texts, so no level of sharing withholds them.
	frontMatter := answer.SharedValue("---\n" + text + "---\n")
	if frontMatter.Size() > frontMatterBytes {
		return words.Usagef("show_map: argument design: its front matter takes %d bytes, and the most is %d",
			frontMatter.Size(), frontMatterBytes)
	}
	m.Set("file", answer.Name("designs/"+design.ID+".md"))
	m.SetLast("front_matter", frontMatter)
	m.Extras.About = diagram.About{
		Status: oneLine(design.Status, labelRunes), Owner: oneLine(design.Owner, labelRunes),
		Summary: oneLine(design.Summary, noteRunes),
	}
	return m.drawDiagram("design", design.Name, file)
}

// dedupe leaves the design with one resource and one spelling for each entity, and returns its diagram.
func (s *sketch) dedupe(written []graph.Box, refs []graph.Ref) (file graph.Diagram) {
	spellings := map[string]string{}
	s.Resources = nil
	for i, box := range written {
		first := slices.Index(refs, refs[i])
		if spellings[box.ID] = written[first].ID; first < i {
			continue
		}
		s.Resources = append(s.Resources, sketchResource{
			Ref: box.ID, Label: string(box.Label), Group: string(box.Group), Note: string(box.Note),
		})
		box.Names = string(refs[i])
		file.Boxes = append(file.Boxes, box)
	}
	for i, relation := range s.Relations {
		relation.From, relation.To = spellings[relation.From], spellings[relation.To]
		s.Relations[i] = relation
		file.Arrows = append(file.Arrows, graph.Arrow{
			From: relation.From, To: relation.To, Relation: graph.Relation(relation.Relation),
			Label: graph.Text(relation.Label),
		})
	}
	for _, note := range s.Notes {
		file.Notes = append(file.Notes, graph.Text(note.Text))
	}
	return file
}

var notInID = lazy.Regexp(`[^a-z0-9]+`)

func parseSketch(encoded json.RawMessage) (design sketch, err error) {
	if len(encoded) > sketchBytes {
		return design, fmt.Errorf("it has %d bytes, and the most is %d", len(encoded), sketchBytes)
	}
	if err := decodeKnownFields(encoded, &design); err != nil {
		if wrong, isType := errors.AsType[*json.UnmarshalTypeError](err); isType {
			err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "it"), wrong.Value)
		}
		return design, fmt.Errorf("%s; write {id, name, summary, status, owner, about: [ref], resources: "+
			"[ref or {ref, label, group, note}], relations: [{from, relation, to, label}], notes: [text]}",
			strings.TrimPrefix(err.Error(), "json: "))
	}
	if len(design.Resources)+len(design.Relations) == 0 {
		return design, errors.New("it has no resources, such as service/refund-service")
	}
	if err := design.fromStudio(); err != nil {
		return design, err
	}
	design.Name = cmp.Or(strings.TrimSpace(design.Name), design.ID, "Sketch")
	design.ID = cmp.Or(strings.Trim(fmt.Sprintf("%.63s",
		notInID().ReplaceAllString(strings.ToLower(cmp.Or(design.ID, design.Name)), "-")), "-"), "sketch")
	check := func(where string, position int, text *string) {
		if *text = strings.TrimSpace(*text); err == nil && analysis.CheckRef(*text) != nil {
			err = fmt.Errorf("%s %d: %w", where, position+1, analysis.CheckRef(*text))
		}
	}
	for i := range design.About {
		check("about", i, &design.About[i])
	}
	for i := range design.Resources {
		check("resource", i, &design.Resources[i].Ref)
	}
	var known []string
	for _, relation := range graph.Relations() {
		known = append(known, string(relation))
	}
	for i, relation := range design.Relations {
		check("from of relation", i, &design.Relations[i].From)
		check("to of relation", i, &design.Relations[i].To)
		at := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, relation.Relation) })
		if at >= 0 {
			design.Relations[i].Relation = known[at]
		} else if relation.Relation != "" && err == nil {
			err = fmt.Errorf("relation %d: other words go in label, as %.60q is no relation%s", i+1, relation.Relation,
				words.Choices(relation.Relation, known))
		}
	}
	return design, err
}
