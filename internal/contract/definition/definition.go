// Package definition holds what the formats of API definitions share. Each format is a package that
// fulfils Format. None opens a file or a URL.
package definition

import (
	"context"
	"fmt"
	"net/url"

	"github.com/catalog-context-graph/ccg/internal/contract/schema"
)

// The limits of one definition. Callers refuse a larger one before a Format sees it.
const (
	MaxBytes = 8 << 20
	MaxFiles = 1000
)

// ErrTooLarge refuses a definition past those limits.
var ErrTooLarge = fmt.Errorf("with its files, it passes the limit of %d MiB or of %d files", MaxBytes>>20, MaxFiles)

// Format reads one language of definitions. Its methods are safe for concurrent use, give the same
// answer for the same input, and stop when the context ends. An error names file, line and cause.
// No error, gap, reason or message quotes a description, example, default or server address.
type Format interface {
	// References lists the other documents that one file's text names. It runs for each file on each
	// load, so it is cheap. What is built in, such as google/protobuf/empty.proto, is left out.
	References(file, text string) []Reference
	// Operations lists the operations by name. Gaps are sentences on what was left out of them.
	Operations(ctx context.Context, source Source) (operations []Operation, gaps []string, err error)
	// Excerpt returns a text in the same language with one operation and the types that it needs.
	// The name is an Operation's Name.
	Excerpt(ctx context.Context, source Source, operation string) (string, error)
	// Compare says what the change does to clients of the old definition. It returns an error if
	// a side cannot be read.
	Compare(ctx context.Context, before, after Source, options Options) (Result, error)
}

// Source is a definition with the local files that it refers to, at any depth.
type Source struct {
	// Main is the key in Files of the definition itself. Its extension says nothing of the format: an
	// inline definition has the name of its catalog file. It may differ between two sides of a comparison.
	Main string
	// Files holds UTF-8 texts by clean, slash-separated path from the catalog's root. A file that
	// is remote, missing or outside the root is absent.
	Files map[string]string
}

// Size returns the bytes of all the files.
func (s Source) Size() (size int) {
	for _, text := range s.Files {
		size += len(text)
	}
	return size
}

// IsTooLarge reports whether the source passes MaxBytes or MaxFiles.
func (s Source) IsTooLarge() bool { return s.Size() > MaxBytes || len(s.Files) > MaxFiles }

// Reference is a $ref to another document, or an import.
type Reference struct {
	// Name is as written, without a fragment.
	Name string
	// Paths holds where the file may be, as keys of Source.Files. The first that exists is taken.
	// It is empty for a URL. A path that leaves the root starts with "../" or "/".
	Paths []string
}

// Unescape decodes the percent signs of a $ref. It returns a text as it is if one of them escapes nothing.
func Unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// Operation is one thing that a client can call.
type Operation struct {
	// Name is like "GET /orders/{id}", "shop.Orders/Get" or "Query.order".
	Name string
	// Aliases holds its other names, such as an operationId.
	Aliases []string
	// Summary is free text of one line.
	Summary    string
	Deprecated bool
	// File is a key of Source.Files. Line counts from 1, and is 0 if unknown.
	File string
	Line int
	// Request holds the parameters or arguments and the body's fields, and Response what a success
	// returns. Both are sorted by path, with the format's own type names.
	Request, Response []schema.Field
}

// Options says how to judge a change.
type Options struct {
	// Strict makes breaking what is incompatible but often tolerated, such as a new enum value in a response.
	Strict bool
}

// Finding is one change. Its Path is the field, and is empty for a whole operation or definition.
type Finding struct {
	schema.Finding
	// Operations holds, sorted, the names of the operations that it affects, as the old side has them
	// unless they are new. Without any it is taken to affect every client.
	Operations []string
	// File and Line are in the new Source or, if Old is set, in the old one, as for what was removed.
	File string
	Line int
	Old  bool
}

// Result is what Compare found.
type Result struct {
	// Compatible is Yes only if everything was compared and no client of the old definition breaks.
	Compatible schema.Verdict
	// Reasons are sentences on what could not be compared.
	Reasons []string
	// Findings may be in any order. A change of descriptions, order or formatting gives Info at most.
	Findings []Finding
}
