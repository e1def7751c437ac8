package asyncapi

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/contracts"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const unreadSchema = "unread-schema"

var errOnlyHeaders = errors.New("it has headers but no payload")

// layers holds a message and its traits, the strongest first. They are not
// merged into one tree, as each resolves a $ref against its own file.
type layers []yamljson.Value

func (s *specification) layersOf(message yamljson.Value) layers {
	var traits layers
	for _, written := range slices.Backward(itemsOf(message.Get("traits"))) {
		if s.mentions++; s.isOverLimit() {
			break
		}
		if trait, err := s.reader.Follow(written); err != nil {
			s.report(trait.Origin(), unreadSchema, contracts.EffectOf(err, graph.Noted), "a trait is left out: %v", err)
		} else {
			traits = append(traits, trait)
		}
	}
	// A trait overrides its message in version 2, and yields to it in version 3.
	if s.isThree {
		return slices.Insert(traits, 0, message)
	}
	return append(traits, message)
}

func (l layers) child(key string) (found yamljson.Value) {
	for _, layer := range l {
		if found = layer.Get(key); found.Exists() {
			break
		}
	}
	return found
}

func (l layers) text(key string) string {
	return strings.TrimSpace(l.child(key).Scalar())
}

// describe returns a message's entity, without its name and reference.
func (s *specification) describe(l layers, name string, origin graph.Origin) graph.Entity {
	prose := func(key string) graph.Text { return graph.Text(redact.Text(l.text(key))) }
	entity := graph.Entity{
		Defined: true, Origin: origin, Version: redact.Name(s.root.Get("info").ScalarAt("version")),
		Title: prose("title"), Description: cmp.Or(prose("summary"), prose("description")),
		Message: &graph.Message{Headers: s.headersOf(l), Examples: s.examplesOf(l)},
	}
	if l.text("summary") != "" {
		entity.Document = prose("description")
	}
	s.content += len(entity.Version) + len(entity.Title) + len(entity.Description) + len(entity.Document)
	for _, written := range itemsOf(l.child("tags")) {
		if s.mentions++; s.isOverLimit() {
			break
		}
		tag, _ := s.reader.Follow(written) // One that fails has no name.
		if name := cmp.Or(tag.ScalarAt("name"), tag.Scalar()); name != "" && len(name) <= graph.MaxRefLength {
			entity.Tags = withTerm(entity.Tags, name)
		} else {
			s.report(written.Origin(), "invalid-field", graph.Noted,
				"a tag is left out: it needs a name of at most %d bytes", graph.MaxRefLength)
		}
	}
	if written := l.child("payload"); written.Present() {
		payload := s.schemaOf(written, l.text("schemaFormat"), name)
		entity.Message.Schema, entity.Message.Fields = payload.Schema, payload.Fields
		s.reportGaps(payload, "a payload is not read in full")
	}
	return entity
}

// schemaOf opens the wrapper in which version 3 gives a schema's format.
func (s *specification) schemaOf(node yamljson.Value, format, name string) contracts.Payload {
	// A $ref that fails is no wrapper, and becomes the schema's gap.
	if wrapper, _ := s.reader.Follow(node); wrapper.Get("schema").Present() {
		if stated := wrapper.ScalarAt("schemaFormat"); stated != "" || len(wrapper.Node.Content) == 2 {
			node, format = wrapper.Get("schema"), cmp.Or(stated, format)
		}
	}
	payload := s.reader.Schema(node, format).Of(name)
	s.content += len(payload.Schema.Text)
	if payload.Schema.Text == "" && payload.Schema.Gaps != nil && payload.Lost == nil {
		s.content += maxContent / 4 // Finding that it is too large took long.
	}
	for _, field := range payload.Fields {
		s.content += len(field.Path) + fieldCost
	}
	return payload
}

func (s *specification) reportGaps(payload contracts.Payload, lead string) {
	if payload.Lost != nil {
		s.report(payload.Schema.Origin, unreadSchema, graph.Lost, "%s: %v", lead, payload.Lost)
	}
	for _, gap := range payload.Schema.Gaps {
		if payload.Lost == nil || gap != payload.Lost.Error() {
			s.report(payload.Schema.Origin, unreadSchema, graph.Noted, "%s: %s", lead, gap)
		}
	}
}

// headersOf merges the layers' headers path by path.
func (s *specification) headersOf(l layers) []graph.Field {
	byPath := map[string]graph.Field{}
	for _, layer := range slices.Backward(l) {
		if headers := layer.Get("headers"); headers.Present() && !s.isOverLimit() {
			read := s.schemaOf(headers, "", "")
			s.reportGaps(read, "headers are not read in full")
			for _, field := range read.Fields {
				weaker := byPath[field.Path]
				if field.Required = field.Required || weaker.Required; len(field.Types) == 0 {
					field.Types = weaker.Types
				}
				byPath[field.Path] = field
			}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b graph.Field) int { return cmp.Compare(a.Path, b.Path) })
}

func (s *specification) examplesOf(l layers) (examples []graph.Example) {
	for i, written := range itemsOf(l.child("examples")) {
		if s.mentions++; s.isOverLimit() {
			break
		}
		example, err := s.exampleOf(written, fmt.Sprintf("example-%d", i+1))
		if err != nil {
			s.report(written.Origin(), "unread-example", graph.Noted, "an example is left out: %v", err)
			continue
		}
		examples, s.content = append(examples, example), s.content+len(example.Payload)+len(example.Summary)
	}
	return examples
}

func (s *specification) exampleOf(written yamljson.Value, name string) (graph.Example, error) {
	example, err := s.reader.Follow(written)
	if err != nil {
		return graph.Example{}, err
	}
	payload := example.Get("payload")
	switch {
	case !payload.Exists() && example.Get("headers").Exists():
		return graph.Example{}, errOnlyHeaders
	case !payload.Exists():
		// Version 2.0 let an example be the payload itself.
		return contracts.Example(name, "", example)
	}
	if payload, err = s.reader.Follow(payload); err != nil {
		return graph.Example{}, err
	}
	return contracts.Example(cmp.Or(example.ScalarAt("name"), name), example.ScalarAt("summary"), payload)
}
