// Package contracts turns schemas and example payloads, in JSON or YAML, into
// the form that the graph keeps. It follows a $ref only inside the given
// folders, and never over the network.
package contracts

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// MaxSize bounds a schema with all that it takes in, an example, and a file that a $ref names.
const MaxSize = 8 << 20

// Reader reads each file once. It is not safe for concurrent use.
type Reader struct {
	roots *files.Roots
	// read holds the files by identity.
	read map[string]*file
}

type file struct {
	yamljson.Source
	text  []byte
	fault error
	// references is as in schema.Registered.
	references string
}

func (f *file) errEmpty() error {
	return fmt.Errorf("%s is empty", f.Origin.File)
}

// NewReader returns a Reader of the files inside roots.
func NewReader(roots *files.Roots) *Reader {
	return &Reader{roots: roots, read: map[string]*file{}}
}

// open returns a file even if it is neither JSON nor YAML.
func (r *Reader) open(path string) (*file, error) {
	found, err := r.roots.FindFile(path)
	if err != nil {
		return nil, unreadableFile{err}
	}
	if known := r.read[found.Identity]; known != nil {
		return known, nil
	}
	text, err := r.roots.ReadAll(path, MaxSize)
	if err != nil {
		return nil, unreadableFile{err}
	}
	opened := parseFile(text, path, graph.Origin{File: r.roots.Name(path)})
	r.read[found.Identity] = opened
	return opened, nil
}

func parseFile(text []byte, path string, origin graph.Origin) *file {
	parsed := &file{Source: yamljson.Source{Path: path, Origin: origin}}
	parsed.text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
	var fault *yamljson.Fault
	if parsed.Root, fault = yamljson.Parse(parsed.text, 1); fault != nil {
		origin.Line = cmp.Or(origin.Line, fault.Line)
		parsed.fault = fmt.Errorf("%s: %s", origin, fault.Quoting())
	}
	return parsed
}

// unreadableFile is the error for a file that is absent, outside the roots, too large, empty or malformed.
type unreadableFile struct{ error }

func (u unreadableFile) Unwrap() error { return u.error }

// isLoss reports whether an error comes from a file that cannot be read. A URL,
// a format that is kept as text and a pointer to nothing are no loss of input.
func isLoss(err error) bool {
	_, found := errors.AsType[unreadableFile](err)
	return found
}

// EffectOf returns Lost for a loss, and otherwise the given effect.
func EffectOf(err error, otherwise graph.Effect) graph.Effect {
	if isLoss(err) {
		return graph.Lost
	}
	return otherwise
}
