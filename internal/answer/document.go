package answer

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file holds what an answer gives whole or in parts, and never cuts: schemas, payloads and long texts.

// PartBytes leaves a large answer room for its other fields and its gaps.
const PartBytes = LargeBytes - 5_000

// uncut is a field's value, or a row, in which no text may be shortened.
type uncut interface{ Uncut() }

// Document is a JSON value that is given as it is.
type Document struct {
	encoded []byte
	// IsStructure is true if it holds no free text.
	IsStructure bool
}

// Uncut keeps the texts of a document whole.
func (Document) Uncut() {}

// MarshalJSON returns the value.
func (d Document) MarshalJSON() ([]byte, error) {
	return d.encoded, nil
}

// Size returns the bytes that the document takes in an answer.
func (d Document) Size() int {
	return sizeOf(d.encoded)
}

// TextOf returns a text as a JSON string.
func TextOf(text string) Document {
	encoded, _ := json.Marshal(text) // A string always has a JSON form.
	return Document{encoded: encoded}
}

// ValueOf returns the value of a text that is JSON, and else the text.
func ValueOf(text string) Document {
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(strings.ToValidUTF8(text, "\uFFFD"))) != nil {
		return TextOf(text)
	}
	// The SDK escapes these two, and so must whoever counts bytes.
	separators := strings.NewReplacer("\u2028", `\u2028`, "\u2029", `\u2029`)
	return Document{encoded: []byte(separators.Replace(compact.String()))}
}

// text returns the string that the document is, or else its JSON.
func (d Document) text() (text string) {
	if d.encoded[0] != '"' || json.Unmarshal(d.encoded, &text) != nil {
		return string(d.encoded)
	}
	return text
}

// parts splits the document's text so that each piece, as a JSON string, fits a large answer.
func (d Document) parts() (parts []string) {
	text, start, room := d.text(), 0, PartBytes
	for at, r := range text {
		size := utf8.RuneLen(r)
		switch {
		case strings.ContainsRune("\"\\\n\r\t", r):
			size = len(`\n`)
		case r < ' ' || strings.ContainsRune("<>&\u2028\u2029", r):
			size = len(`\u0000`)
		}
		if room -= size; room < 0 {
			parts, start, room = append(parts, text[start:at]), at, PartBytes-size
		}
	}
	return append(parts, text[start:])
}

// FitsOneAnswer also refuses a later part of what has only one.
func (a *Answer) FitsOneAnswer(d Document) (bool, error) {
	a.MayGrow = true
	if d.Size() <= PartBytes && a.Part > 1 {
		return false, words.Usagef("there is no part %d: it fits one answer", a.Part)
	}
	return d.Size() <= PartBytes, nil
}

// SetPart answers with the requested part of a document, as text.
func (a *Answer) SetPart(name string, d Document) error {
	parts := d.parts()
	if err := a.SetPartNumbers(len(parts)); err != nil {
		return err
	}
	if len(parts) > 1 {
		a.notes.Gapf("This is part %d of %d. Join the %s of all parts, from one revision.", a.Part, len(parts), name)
	}
	piece := TextOf(parts[a.Part-1])
	piece.IsStructure = d.IsStructure
	a.SetLast(name, piece)
	return nil
}

// SetPartNumbers says which of so many parts the answer is, and refuses one beyond the last.
func (a *Answer) SetPartNumbers(total int) error {
	if a.Part > total {
		return words.Usagef("there is no part %d: the last is %d", a.Part, total)
	}
	a.MayGrow = true
	a.Set("part", a.Part)
	a.Set("parts_total", total)
	if a.Part < total {
		a.Set("next_part", a.Part+1)
	}
	return nil
}

// SharedValue marks a value as one to give whole, at any level of sharing.
func SharedValue(value any) Document {
	encoded, _ := json.Marshal(value) // Pictures and texts always have a JSON form.
	return Document{encoded: encoded, IsStructure: true}
}
