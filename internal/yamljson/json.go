package yamljson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// ReadJSON returns the values of a file, which has several if it is JSON Lines or
// pages saved one after another. A syntax error ends it with a finding.
func ReadJSON(file string, text []byte) ([]Value, []graph.Finding) {
	return ReadJSONFrom(file, text, 1)
}

// ReadJSONFrom is ReadJSON for a part of a file that begins on the given line.
func ReadJSONFrom(file string, text []byte, line int) (values []Value, findings []graph.Finding) {
	at := &cursor{text: text, line: line, in: &Source{Origin: graph.Origin{File: file}, json: text}}
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		start := len(text) - len(bytes.TrimLeft(text[at.offset:], " \t\r\n"))
		if start == len(text) && len(values) > 0 {
			return values, nil
		}
		if err := decoder.Decode(new(unused)); err != nil {
			offset, cause := checkSyntax(text[start:])
			at.moveTo(start + offset)
			lost := graph.Finding{Rule: "invalid-document", Effect: graph.Lost, Message: cmp.Or(cause, err).Error()}
			lost.Origin = graph.Origin{File: file, Line: at.line}
			return values, []graph.Finding{lost}
		}
		at.moveTo(start)
		values = append(values, at.take(int(decoder.InputOffset())))
	}
}

// unused has a value checked without keeping a copy.
type unused struct{}

func (*unused) UnmarshalJSON([]byte) error {
	return nil
}

// Decode is json.Unmarshal for a value from ReadJSON, with json.Number for numbers in fields of type any.
func (v Value) Decode(into any) error {
	decoder := json.NewDecoder(bytes.NewReader(v.Raw()))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// DecodedText is Value.Text for what Decode put into a field of type any.
func DecodedText(value any) string {
	switch value := value.(type) {
	case string:
		return strings.TrimSpace(value)
	case json.Number:
		return value.String()
	default:
		return ""
	}
}
