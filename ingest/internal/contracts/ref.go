package contracts

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// maxHops bounds the $refs that are passed on the way to one value.
const maxHops = 64

// ErrRemote refuses a $ref that is a URL.
var ErrRemote = errors.New("it is remote, and nothing is fetched over the network")

// Follow returns what a chain of $refs leads to, or the node if it is no $ref.
// With an error, it returns the $ref that could not be followed.
func (r *Reader) Follow(node yamljson.Value) (yamljson.Value, error) {
	for hops := 0; node.Ref() != ""; {
		next, err := r.step(node, &hops)
		if err != nil {
			return node, notRead(node, err)
		}
		node = next
	}
	return node, nil
}

// Step returns what a $ref names, which may be another $ref.
func (r *Reader) Step(from yamljson.Value) (yamljson.Value, error) {
	found, err := r.step(from, new(0))
	if err != nil {
		return yamljson.Value{}, notRead(from, err)
	}
	return found, nil
}

func notRead(ref yamljson.Value, err error) error {
	return fmt.Errorf("$ref %s is not read: %w", redact.Quote(ref.Ref()), err)
}

func (r *Reader) step(from yamljson.Value, hops *int) (yamljson.Value, error) {
	if *hops++; *hops > maxHops {
		return yamljson.Value{}, fmt.Errorf("it leads back to itself, or through more than %d others", maxHops)
	}
	target, pointer, _ := strings.Cut(from.Ref(), "#")
	document, err := r.documentAt(from.In, target)
	if err != nil {
		return yamljson.Value{}, err
	}
	node := document.Top()
	for _, token := range stepsOf(pointer) {
		// A pointer may pass through a $ref.
		for !childAt(node, token).Exists() && node.Ref() != "" {
			if node, err = r.step(node, hops); err != nil {
				return yamljson.Value{}, err
			}
		}
		if node = childAt(node, token); !node.Exists() {
			return yamljson.Value{}, fmt.Errorf("there is no %s", redact.Quote(token))
		}
	}
	return node, nil
}

func (r *Reader) documentAt(from *yamljson.Source, target string) (*yamljson.Source, error) {
	switch {
	case target == "" || target == strings.TrimSuffix(from.Top().ScalarAt("$id"), "#"):
		return from, nil
	case isRemote(target):
		return nil, ErrRemote
	case from.Path == "":
		return nil, errors.New("a definition from Backstage's API cannot name a file")
	}
	opened, err := r.open(pathFrom(from, target))
	switch extension := filepath.Ext(target); {
	case err != nil && extension == "":
		// "/schemas/address" is how one schema names another by its $id, so no file need be missing.
		return nil, errors.Unwrap(err)
	case err != nil:
		return nil, err
	case files.IsBlank(opened.text):
		return nil, unreadableFile{opened.errEmpty()}
	case opened.fault != nil && isReadable(formatOf(extension)):
		return nil, unreadableFile{opened.fault}
	}
	return &opened.Source, opened.fault
}

func isRemote(target string) bool {
	return strings.Contains(target, "://") || strings.HasPrefix(target, "//") || strings.HasPrefix(target, "urn:")
}

func pathFrom(document *yamljson.Source, target string) string {
	return below(filepath.Dir(document.Path), definition.Unescape(target))
}

func childAt(node yamljson.Value, token string) yamljson.Value {
	if at, err := strconv.Atoi(token); err == nil && node.IsList() && at >= 0 && at < len(node.Node.Content) {
		return yamljson.Value{Node: node.Node.Content[at], In: node.In}
	}
	return node.Get(token)
}

// stepsOf returns the keys that the fragment of a $ref names. Each is unescaped alone, so that %2F stays in its key.
func stepsOf(fragment string) (steps []string) {
	if fragment = strings.TrimPrefix(fragment, "/"); fragment == "" {
		return nil
	}
	for step := range strings.SplitSeq(fragment, "/") {
		steps = append(steps, schema.PointerEscapes.Replace(definition.Unescape(step)))
	}
	return steps
}
