package yamljson

import (
	"bytes"
	"encoding/json"
	"strings"
)

// cursor cuts valid JSON into values, and counts the lines on the way. A decoder
// would check the text again at each level, which is most of the cost of traces.
type cursor struct {
	text   []byte
	offset int
	line   int
	in     *Source
}

func (v Value) enter() *cursor {
	return &cursor{text: v.In.json[:v.raw.end-1], offset: int(v.raw.start) + 1, line: v.Line(), in: v.In}
}

func (c *cursor) moveTo(offset int) {
	c.line += bytes.Count(c.text[c.offset:offset], []byte("\n"))
	c.offset = offset
}

func (c *cursor) take(end int) Value {
	value := Value{In: c.in, raw: rawJSON{uint32(c.offset), uint32(end), uint32(c.line)}}
	c.moveTo(end)
	return value
}

const (
	between    = ",: \t\r\n"
	afterValue = between + "]}"
)

// more moves to the next value, if there is one.
func (c *cursor) more() bool {
	c.moveTo(len(c.text) - len(bytes.TrimLeft(c.text[c.offset:], between)))
	return c.offset < len(c.text)
}

func (c *cursor) next() Value {
	c.more()
	end := c.offset
	for depth := 0; end < len(c.text) && (depth > 0 || strings.IndexByte(afterValue, c.text[end]) < 0); end++ {
		switch c.text[end] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			for end++; c.text[end] != '"'; end++ {
				if c.text[end] == '\\' {
					end++
				}
			}
		}
	}
	return c.take(end)
}

// unquote returns the content of a valid string.
func unquote(raw []byte) (text string) {
	if bytes.IndexByte(raw, '\\') < 0 {
		return string(raw[1 : len(raw)-1])
	}
	_ = json.Unmarshal(raw, &text)
	return text
}
