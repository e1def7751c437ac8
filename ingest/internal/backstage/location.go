package backstage

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// target is a file to read.
type target struct {
	files.File
	// named is false for a file that a pattern or a folder brought along.
	named bool
	// line is that of the Location's target that names the file.
	line int
}

var errNoMatch = errors.New("no file matches it")

func (d *document) readLocation(ctx context.Context, spec yamljson.Value) {
	var written []yamljson.Value
	if node := spec.Get("target"); !node.IsEmpty() {
		written = append(written, node)
	}
	written = append(written, d.list(spec.Get("targets"), "spec.targets", graph.Ignored)...)
	if !spec.Get("target").Exists() && !spec.Get("targets").Exists() {
		d.note(d.definition.Entity.Origin.Line, "missing-field",
			"this Location names no file: add spec.target or spec.targets")
	}
	optional := spec.ScalarAt("presence") == "optional"
	// A relative target of type url is a file of the same checkout.
	locationType := d.definition.Entity.Type
	local := locationType == "" || locationType == "file" || locationType == "url"

	for _, node := range written {
		if node = d.resolve(node, graph.Ignored); !node.Exists() {
			continue
		}
		err := errRemote
		if text := node.Scalar(); local || strings.HasPrefix(text, ".") {
			err = d.addTargets(ctx, text, node.Line())
		}
		rule, effect := "missing-target", graph.Lost
		switch {
		case err == nil, optional && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNoMatch)):
			continue
		case errors.Is(err, errNoMatch):
			rule, effect = "empty-pattern", graph.Noted
		case errors.Is(err, errRemote):
			rule, effect = "remote-target", graph.Ignored
		case errors.Is(err, files.ErrOutside):
			rule = "outside-target"
		}
		d.report(node.Line(), rule, effect, "target %s is not read: %v", redact.Quote(node.Scalar()), err)
	}
}

func (d *document) addTargets(ctx context.Context, text string, line int) error {
	file, err := d.findFile(text)
	if err == nil {
		d.targets = append(d.targets, target{File: file, named: true, line: line})
		return nil
	}
	if errors.Is(err, errRemote) || !strings.ContainsAny(text, "*?[{") {
		return err
	}

	base, pattern := doublestar.SplitPattern(path.Clean(text))
	if !doublestar.ValidatePattern(pattern) {
		return doublestar.ErrBadPattern
	}
	folder, _, err := d.roots.Find(d.pathTo(base))
	// Git keeps no empty folder.
	if errors.Is(err, fs.ErrNotExist) {
		return errNoMatch
	}
	if err != nil {
		return err
	}
	depth := strings.Count(pattern, "/") + 1
	if strings.Contains(pattern, "**") {
		depth = files.AnyDepth
	}
	found, findings := d.roots.Walk(ctx, folder, depth, func(candidate string) bool {
		relative, err := filepath.Rel(folder.Path, candidate)
		return err == nil && doublestar.MatchUnvalidated(pattern, filepath.ToSlash(relative))
	})
	d.findings = append(d.findings, findings...)
	for _, file := range found {
		d.targets = append(d.targets, target{File: file})
	}
	if len(found) == 0 {
		return errNoMatch
	}
	return nil
}
