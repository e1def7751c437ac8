package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

const replacement = string(utf8.RuneError)

// Text is an open file that reads as UTF-8, whatever its byte-order mark.
type Text struct {
	// Size is that of the file on disk, or zero for a pipe.
	Size int64

	file    *os.File
	decoded io.Reader
	limit   int64
	read    int64
	// blank is true while all that was read is white space.
	blank     bool
	noteEmpty func()
}

// Open opens a file of at most limit bytes. The caller closes it.
func (s *Set) Open(path string, limit int64) (*Text, error) {
	info, err := s.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder, not a file")
	case info.Size() > limit:
		return nil, tooLarge(limit)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, textfile.WithoutPath(err)
	}
	var decoded io.Reader = file
	// The decoder's buffers are larger than most files, and a byte-order mark is not ASCII.
	if !info.Mode().IsRegular() || !beginsInASCII(file) {
		decoded = textfile.NewReader(file)
	}
	noteEmpty := func() { s.noteEmpty(path) }
	return &Text{Size: info.Size(), file: file, decoded: decoded, limit: limit, blank: true, noteEmpty: noteEmpty}, nil
}

func beginsInASCII(file *os.File) bool {
	var first [1]byte
	_, err := file.ReadAt(first[:], 0)
	return err == nil && first[0] < utf8.RuneSelf
}

// Read fails once the text passes the limit, as a pipe's may.
func (t *Text) Read(buffer []byte) (int, error) {
	n, err := t.decoded.Read(buffer)
	t.read += int64(n)
	if t.read > t.limit {
		return n, tooLarge(t.limit)
	}
	t.blank = t.blank && IsBlank(buffer[:n])
	if t.blank && errors.Is(err, io.EOF) {
		t.noteEmpty()
	}
	return n, textfile.WithoutPath(err)
}

// Close closes the file. Nothing was written, so nothing can go wrong.
func (t *Text) Close() {
	// A reader may give up before the end, which alone shows that a file is empty.
	for err := error(nil); t.blank && err == nil; {
		_, err = t.Read(make([]byte, bytes.MinRead))
	}
	_ = t.file.Close()
}

// IsBlank reports whether a text has nothing but white space and byte-order marks.
func IsBlank(text []byte) bool {
	return len(bytes.TrimLeft(text, " \t\r\n\v\f\u00A0\uFEFF")) == 0
}

// ReadAll returns the text of a file of at most limit bytes.
func (s *Set) ReadAll(path string, limit int64) ([]byte, error) {
	text, err := s.Open(path, limit)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	if text.Size == 0 {
		return io.ReadAll(text)
	}
	// A buffer of the right size needs under half the memory of one that grows.
	whole := bytes.NewBuffer(make([]byte, 0, text.Size+bytes.MinRead))
	_, err = whole.ReadFrom(text)
	return whole.Bytes(), err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
}

// ValidText replaces the bytes of text that are not UTF-8, and returns a
// finding if there were any. The text begins at start.
func ValidText(text []byte, start graph.Origin) ([]byte, []graph.Finding) {
	if utf8.Valid(text) {
		return text, nil
	}
	for line := range bytes.Lines(text) {
		if !utf8.Valid(line) {
			break
		}
		start.Line++
	}
	return bytes.ToValidUTF8(text, []byte(replacement)), []graph.Finding{Noted("invalid-encoding", start,
		"this line is not UTF-8, so some characters were replaced: save the file as UTF-8")}
}

// NothingIn returns the error for a path that gave nothing. It gives the
// first cause that lost something, else the first of all.
func NothingIn(path, expected string, causes []graph.Finding) error {
	err := &graph.EmptyError{Path: path, Expected: expected}
	if len(causes) > 0 {
		firstLost := slices.IndexFunc(causes, func(cause graph.Finding) bool { return cause.Effect == graph.Lost })
		err.Cause = causes[max(firstLost, 0)]
	}
	return err
}

// Unreadable returns the finding for a file or folder that cannot be read.
func Unreadable(name string, err error) graph.Finding {
	return Lost("unreadable-file", graph.Origin{File: name}, fmt.Errorf("cannot be read: %w", err))
}
