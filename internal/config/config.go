// Package config reads a settings file as keys with texts, each with its line.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

const maxSize = 1 << 20

var tabIndent = lazy.Regexp(`(?m)^ *\t[ \t]*[^\s#]`)

// Place is where a key or one of its values stands.
type Place struct {
	File, Key string
	Line      int
}

// Errorf returns an error that starts with the place.
func (p Place) Errorf(format string, values ...any) error {
	return fmt.Errorf("%s:%d: %.60s: %s", p.File, p.Line, p.Key, fmt.Sprintf(format, values...))
}

// Setting is a key with one value, a list of them, or pairs.
type Setting struct {
	Place
	// IsMap is true when the values are pairs, which read "key=value".
	IsMap  bool
	Values []Value
}

// Value is a scalar as it was written.
type Value struct {
	Place
	Text string
}

// readSettings returns the settings in the file's order.
func readSettings(path string) ([]Setting, error) {
	text, err := textfile.ReadFile(path, maxSize)
	if err != nil {
		return nil, err
	}
	return parse(path, text)
}

func parse(path, text string) (settings []Setting, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return settings, nil
		} else if err != nil {
			cause := strings.TrimPrefix(err.Error(), "yaml: ")
			if at := tabIndent().FindStringIndex(text); at != nil {
				line := strings.Count(text[:at[0]], "\n") + 1
				return nil, fmt.Errorf("%s:%d: this line is indented with a tab: indent with spaces", path, line)
			}
			if rest, hasLine := strings.CutPrefix(cause, "line "); hasLine {
				return nil, fmt.Errorf("%s:%s", path, rest)
			}
			return nil, fmt.Errorf("%s: %s", path, cause)
		}
		if settings, err = appendSettings(settings, path, document.Content[0]); err != nil {
			return nil, err
		}
	}
}

func appendSettings(settings []Setting, path string, root *yaml.Node) ([]Setting, error) {
	if root.Kind != yaml.MappingNode && !isNull(root) {
		return nil, fmt.Errorf("%s:%d: expected settings, such as catalog: PATH", path, root.Line)
	}
	seen := map[string]bool{}
	for _, setting := range settings {
		seen[setting.Key] = true
	}
	for pair := range slices.Chunk(root.Content, 2) {
		setting := Setting{Place: Place{File: path, Key: pair[0].Value, Line: pair[0].Line}}
		if seen[setting.Key] {
			return nil, setting.Errorf("it is set twice: keep one, with a list if it takes several values")
		}
		seen[setting.Key] = true
		if err := setting.read(pair[1]); err != nil {
			return nil, err
		}
		settings = append(settings, setting)
	}
	return settings, nil
}

func (s *Setting) read(node *yaml.Node) (err error) {
	switch {
	case isNull(node):
	case node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			err = cmp.Or(err, s.add(item))
		}
	case node.Kind == yaml.MappingNode:
		s.IsMap = true
		for pair := range slices.Chunk(node.Content, 2) {
			err = cmp.Or(err, s.add(pair...))
		}
	default:
		err = s.add(node)
	}
	return err
}

// add takes in a value, or a key and its value.
func (s *Setting) add(parts ...*yaml.Node) error {
	place := Place{File: s.File, Key: s.Key, Line: parts[0].Line}
	var texts []string
	for _, part := range parts {
		if part.Kind != yaml.ScalarNode || isNull(part) || part.Value == "" {
			return place.Errorf("expected a plain value here, and no list, map, alias or blank")
		}
		texts = append(texts, part.Value)
	}
	s.Values = append(s.Values, Value{place, strings.Join(texts, "=")})
	return nil
}

func isNull(node *yaml.Node) bool {
	return node.ShortTag() == "!!null"
}
