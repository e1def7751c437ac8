// Package textfile turns a file's bytes into text, and tells when a file has changed.
package textfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader drops a byte-order mark, and turns the UTF-16 that one announces into UTF-8.
// It passes other bytes on as they are, so that the caller can report the line of an invalid one.
func NewReader(from io.Reader) io.Reader {
	return transform.NewReader(from, decoder())
}

// Decode is NewReader for bytes in memory.
func Decode[T ~string | ~[]byte](raw T) T {
	text, _, _ := transform.Bytes(decoder(), []byte(raw)) // The decoder replaces what it cannot read.
	return T(text)
}

func decoder() transform.Transformer {
	return unicode.BOMOverride(transform.Nop)
}

// ReadFile returns a file's text, decoded as by NewReader. It refuses one of more bytes than the limit.
func ReadFile(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(NewReader(file), int64(limit)+1))
	if len(text) > limit {
		return "", fmt.Errorf("%s: it is larger than the limit of %d MiB", path, limit>>20)
	}
	return string(text), err
}

// Opening returns as much of text as it takes to tell what it is. A pattern
// would spend many seconds on the whole of a large file.
func Opening(text []byte) []byte {
	return text[:min(len(text), 1<<20)]
}
