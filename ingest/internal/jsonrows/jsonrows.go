// Package jsonrows reads JSON files that hold one list of objects, with the
// line of each.
package jsonrows

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

const maxFileSize = 512 << 20

// Format describes one kind of file. A row is decoded into a T, whose fields
// should be of type any so that Add can judge their values.
type Format[T any] struct {
	// Expected describes the format to someone who gave another.
	Expected string
	// Key is the member of the top object that holds the list. It is empty
	// when the file is the list.
	Key string
	// Rule names the finding for a row that is lost.
	Rule string
	// Add takes in a row and returns its findings, or why the row is lost.
	Add func(row T, origin graph.Origin) ([]graph.Finding, error)
}

// Read passes the rows of each file to Add, once however often the file is
// named. A file that is neither an empty list nor has a good row is an error.
func (f Format[T]) Read(ctx context.Context, set *files.Set, paths []string) ([]graph.Finding, error) {
	var all []graph.Finding
	var failures []error
	done := map[string]bool{}
	for _, path := range paths {
		_, _ = set.Stat(path) // A repeated path may come to lead elsewhere.
		identity := set.Identity(path)
		if done[identity] || ctx.Err() != nil {
			continue
		}
		done[identity] = true

		name := set.Name(path)
		var findings []graph.Finding
		var yielded bool
		if text, err := set.ReadAll(path, maxFileSize); err != nil {
			findings = append(findings, files.Unreadable(name, err))
		} else {
			findings, yielded = f.readText(ctx, name, text)
		}
		if !yielded {
			failures = append(failures, files.NothingIn(name, f.Expected, findings))
		}
		all = append(all, findings...)
	}
	return all, errors.Join(failures...)
}

func (f Format[T]) readText(ctx context.Context, name string, text []byte) (findings []graph.Finding, yielded bool) {
	text, findings = files.ValidText(text, graph.Origin{File: name, Line: 1})
	lines := lineCounter{text: text}
	lose := func(rule string, line int, cause error) {
		origin := graph.Origin{File: name, Line: line}
		findings = append(findings, graph.Finding{Rule: rule, Effect: graph.Lost, Origin: origin, Message: cause.Error()})
	}

	if offset, err := checkSyntax(text); err != nil {
		lose("invalid-document", lines.at(offset), err)
		return findings, false
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := enterList(decoder, f.Key); err != nil {
		lose("invalid-document", 1, err)
		return findings, false
	}

	yielded = !decoder.More()
	for decoder.More() && ctx.Err() == nil {
		rest := bytes.TrimLeft(text[decoder.InputOffset():], ", \t\r\n")
		origin := graph.Origin{File: name, Line: lines.at(len(text) - len(rest))}
		var row T
		if err := decoder.Decode(&row); err != nil || rest[0] != '{' {
			lose(f.Rule, origin.Line, errors.New("this row is not an object"))
		} else if noted, err := f.Add(row, origin); err != nil {
			lose(f.Rule, origin.Line, err)
		} else {
			findings, yielded = append(findings, noted...), true
		}
	}
	return findings, yielded
}

// enterList moves a decoder of valid JSON to the first row.
func enterList(decoder *json.Decoder, key string) error {
	next := func() json.Token {
		token, _ := decoder.Token()
		return token
	}
	if key == "" {
		if next() != json.Delim('[') {
			return errors.New("the file is not a list")
		}
		return nil
	}
	if next() != json.Delim('{') {
		return errors.New("the file is not an object")
	}
	for decoder.More() {
		if name, _ := next().(string); strings.EqualFold(name, key) {
			if next() != json.Delim('[') {
				return fmt.Errorf("%q is not a list", key)
			}
			return nil
		}
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return err
		}
	}
	return fmt.Errorf("the file has no %q", key)
}

// lineCounter gives the lines of offsets that never decrease.
type lineCounter struct {
	text             []byte
	offset, newlines int
}

func (c *lineCounter) at(offset int) int {
	c.newlines += bytes.Count(c.text[c.offset:offset], []byte("\n"))
	c.offset = offset
	return c.newlines + 1
}

// Text returns a string or a number as written, without surrounding space,
// and "" for any other value.
func Text(value any) string {
	switch value := value.(type) {
	case string:
		return strings.TrimSpace(value)
	case json.Number:
		return value.String()
	default:
		return ""
	}
}
