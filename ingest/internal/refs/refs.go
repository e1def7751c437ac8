// Package refs reads references as people write them in files.
package refs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// ErrTooLong refuses a name or reference beyond graph.MaxRefLength.
var ErrTooLong = fmt.Errorf("it is longer than the limit of %d bytes", graph.MaxRefLength)

// Split reads "[kind:][namespace/]name" as Backstage does: a colon after the
// first slash belongs to the name, and nothing is trimmed.
func Split(text string) (kind, namespace, name string, err error) {
	name = text
	emptyPart := false
	if i := strings.IndexAny(name, ":/"); i >= 0 && name[i] == ':' {
		kind, name, emptyPart = name[:i], name[i+1:], i == 0
	}
	if before, after, found := strings.Cut(name, "/"); found {
		namespace, name, emptyPart = before, after, emptyPart || before == ""
	}
	if emptyPart || name == "" {
		return "", "", "", errors.New("it has an empty part: write [kind:][namespace/]name")
	}
	return kind, namespace, name, nil
}

// New is graph.NewRef with the limit on length.
func New(kind, namespace, name string) (graph.Ref, error) {
	ref := graph.NewRef(kind, namespace, name)
	if len(ref) > graph.MaxRefLength {
		return "", ErrTooLong
	}
	return ref, nil
}

// To returns a reference to a target, which keeps the name's spelling only
// where the Ref loses it.
func To(kind, namespace, name string) (graph.Reference, error) {
	target, err := New(kind, namespace, name)
	if name == strings.ToLower(name) {
		name = ""
	}
	return graph.Reference{Target: target, Name: name}, err
}

// Unique returns a new slice of exact size with the first statement of each
// relation. It overwrites its argument.
func Unique(references []graph.Reference) []graph.Reference {
	type statement struct {
		relation graph.Relation
		inverse  bool
		target   string
	}
	stated := map[statement]bool{}
	references = slices.DeleteFunc(references, func(r graph.Reference) bool {
		key := statement{r.Relation, r.Inverse, string(r.Target)}
		if r.Target == "" {
			key.target = "/" + strings.ToLower(r.Name)
		}
		repeated := stated[key]
		stated[key] = true
		return repeated
	})
	return append([]graph.Reference(nil), references...)
}
