package draw

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file takes a design in the words of EventCatalog Studio, which Autocatalog's users write.

type studioSketch struct {
	Title    string `json:"title"`
	Hotspots []struct {
		Title       string `json:"title"`
		Severity    string `json:"severity"`
		Description string `json:"description"`
		Resource    string `json:"resource"`
	} `json:"hotspots"`
	// Layout holds places on a canvas. A map lays itself out.
	Layout json.RawMessage `json:"layout"`
}

type studioResource struct {
	ID      string `json:"id"`
	Type    string `json:"type"`
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Parent  string `json:"parent"`
}

// sketchNote is a text, or an object that may pin it to a resource.
type sketchNote struct {
	Text     string `json:"text"`
	Resource string `json:"resource"`
}

func (n *sketchNote) UnmarshalJSON(encoded []byte) error {
	if encoded[0] == '"' {
		return json.Unmarshal(encoded, &n.Text)
	}
	type plain sketchNote
	return decodeKnownFields(encoded, (*plain)(n))
}

func (n sketchNote) MarshalYAML() (any, error) {
	return n.Text, nil
}

// ref returns a path such as service/cart. An actor or a channel is no kind of entity, and has only its id.
func (r studioResource) ref() string {
	id := r.ID
	if id != "" && analysis.CheckRef(id) != nil {
		_, id, _ = strings.Cut(string(graph.NewRef(graph.KindComponent, "", id)), ":")
	}
	if id == "" || graph.KindMeantBy(r.Type) == "" {
		return id
	}
	return r.Type + "/" + id
}

// fromStudio moves what Studio's keys say to the sketch's own.
func (s *sketch) fromStudio() error {
	s.Name = cmp.Or(s.Name, s.Title)
	for i := range s.Resources {
		r := &s.Resources[i]
		r.Ref, r.Label, r.Note = cmp.Or(r.Ref, r.ref()), cmp.Or(r.Label, r.Name), cmp.Or(r.Note, r.Summary)
		if r.Ref == "" {
			return fmt.Errorf("resource %d needs a ref, or an id and a type", i+1)
		}
	}
	for i := range s.Resources {
		r := &s.Resources[i]
		if parent := s.resourceCalled(r.Parent); parent != nil {
			r.Parent = cmp.Or(parent.Label, r.Parent)
		}
		r.Group = cmp.Or(r.Group, r.Parent)
	}
	for i := range s.Relations {
		r := &s.Relations[i]
		for _, end := range []*string{&r.From, &r.To} {
			if resource := s.resourceCalled(*end); resource != nil {
				*end = resource.Ref
			}
		}
		if graph.Relation(r.Kind).Code() >= 0 {
			r.Relation = cmp.Or(r.Relation, r.Kind)
		} else {
			r.Label = joined(": ", r.Kind, r.Label)
		}
	}
	notes := s.Notes
	for _, spot := range s.Hotspots {
		notes = append(notes, sketchNote{joined(": ", spot.Severity, spot.Title, spot.Description), spot.Resource})
	}
	s.Notes = nil
	for i, note := range notes {
		switch resource := s.resourceCalled(note.Resource); {
		case resource != nil:
			resource.Note = joined("\n", resource.Note, note.Text)
		case note.Resource != "":
			return fmt.Errorf("note %d: %.60q is not the id of one of the resources", i+1, note.Resource)
		default:
			s.Notes = append(s.Notes, note)
		}
	}
	return nil
}

// resourceCalled returns the resource with that id or reference, else the only one whose path ends in it, else nil.
func (s *sketch) resourceCalled(id string) (found *sketchResource) {
	endings := 0
	for i, r := range s.Resources {
		switch {
		case id == "":
		case r.ID == id || r.Ref == id:
			return &s.Resources[i]
		case strings.HasSuffix(r.Ref, "/"+id):
			found, endings = &s.Resources[i], endings+1
		}
	}
	if endings > 1 {
		return nil
	}
	return found
}

func joined(separator string, texts ...string) string {
	return strings.Join(sets.Without(texts, []string{""}), separator)
}
