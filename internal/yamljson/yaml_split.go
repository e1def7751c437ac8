package yamljson

import (
	"bufio"
	"bytes"
	"errors"
	"hash/maphash"
	"io"
)

const (
	// MaxDocumentSize bounds the text of one document.
	MaxDocumentSize = 32 << 20
	// batchSize is enough text to pay for starting a parser, and little
	// enough for its nodes to stay in the processor's cache.
	batchSize = 16 << 10
)

// Batch is a run of whole documents. Each but the first begins with "---".
type Batch struct {
	text  []byte
	spans []span
}

// Len returns the number of documents.
func (b Batch) Len() int {
	return len(b.spans)
}

var fingerprintSeed = maphash.MakeSeed()

// Fingerprint identifies a document and its line, within one process. No input can aim at one.
func (b Batch) Fingerprint(document int) uint64 {
	at := b.spans[document]
	text := maphash.Bytes(fingerprintSeed, b.text[at.start:at.end])
	return text ^ maphash.Comparable(fingerprintSeed, span{line: at.line, oversize: at.oversize})
}

// Only returns a batch of the documents at some ascending positions.
func (b Batch) Only(documents []int) (some Batch) {
	if len(documents) == len(b.spans) {
		return b
	}
	for _, document := range documents {
		at, start := b.spans[document], len(some.text)
		some.text = append(some.text, b.text[at.start:at.end]...)
		some.spans = append(some.spans, span{start, len(some.text), at.line, at.oversize})
	}
	return some
}

// span is one document of a batch.
type span struct {
	start, end int
	// line is the line of the file on which the document begins.
	line int
	// oversize is true when the document's end was left out.
	oversize bool
}

// Split cuts a YAML stream of about the given size into batches, until emit
// returns false. It needs no parser, because YAML allows a line that begins
// with "---" or "..." nowhere but between documents.
func Split(stream io.Reader, size int64, emit func(documents Batch, last bool) bool) error {
	const shortest, slack, lineBuffer = 256, 2 << 10, 4 << 10
	capacity := int(min(max(size, shortest), batchSize+slack))
	lines := bufio.NewReaderSize(stream, min(capacity, lineBuffer))
	current := Batch{text: make([]byte, 0, capacity)}
	document := span{line: 1}
	endDocument := func(nextLine int) {
		if document.end = len(current.text); document.end > document.start {
			current.spans = append(current.spans, document)
		}
		document = span{start: len(current.text), line: nextLine}
	}

	for line, atLineStart := 1, true; ; {
		piece, err := lines.ReadSlice('\n')
		if atLineStart {
			// YAML's grammar lets each document of a stream begin with this character, and yaml.v3 only the first.
			piece = bytes.TrimPrefix(piece, []byte("\uFEFF"))
			// yaml.v3 refuses the directive "%YAML 1.2", so none reaches it.
			dropped := hasMarker(piece, "...") || hasMarker(piece, "%YAML")
			if dropped {
				endDocument(line + 1)
				piece = nil
			} else if hasMarker(piece, "---") {
				endDocument(line)
			}
			if len(current.spans) > 0 && (dropped || document.start >= batchSize) {
				if !emit(current, false) {
					return nil
				}
				current, document.start = Batch{text: make([]byte, 0, capacity)}, 0
			}
		}
		document.oversize = document.oversize || len(current.text)-document.start+len(piece) > MaxDocumentSize
		if !document.oversize {
			current.text = append(current.text, piece...)
		}

		switch atLineStart = err == nil; {
		case atLineStart:
			line++
		case errors.Is(err, io.EOF):
			endDocument(line)
			emit(current, true)
			return nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return err
		}
	}
}

func hasMarker(line []byte, marker string) bool {
	rest, found := bytes.CutPrefix(line, []byte(marker))
	return found && (len(rest) == 0 || rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r' || rest[0] == '\n')
}
