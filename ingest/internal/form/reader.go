package form

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/contracts"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// Reader is the state of reading one format from a listing: it opens the format's files, takes those
// attached to them so that no other reader does, and gathers the claims.
type Reader struct {
	*files.Listing
	Claims graph.Claims

	ctx       context.Context
	contracts *contracts.Reader
}

// NewReader returns a reader of the files inside the listing's roots.
func NewReader(ctx context.Context, listing *files.Listing) *Reader {
	return &Reader{Listing: listing, ctx: ctx, contracts: contracts.NewReader(listing.Roots)}
}

// File returns a file whose findings go to the claims.
func (r *Reader) File(path string) *File {
	return &File{Path: path, Name: r.Name(path), Claims: &r.Claims}
}

// Define adds a definition to the claims.
func (r *Reader) Define(definition *graph.Definition) {
	r.Claims.Definitions = append(r.Claims.Definitions, definition)
}

// AddFindings adds findings to the claims.
func (r *Reader) AddFindings(findings ...graph.Finding) {
	r.Claims.Findings = append(r.Claims.Findings, findings...)
}

// FirstBeside returns the name of the first file beside another that has the stem and one of the endings, or "".
func (r *Reader) FirstBeside(other *File, stem string, endings ...string) string {
	for _, ending := range endings {
		if _, err := r.FindFile(filepath.Join(filepath.Dir(other.Path), stem+ending)); err == nil {
			return stem + ending
		}
	}
	return ""
}

// Attach takes a file by the path that a manifest gives, and returns where it is.
func (r *Reader) Attach(from *File, written string) (string, error) {
	if strings.Contains(written, "://") {
		return "", contracts.ErrRemote
	}
	found := filepath.Join(filepath.Dir(from.Path), filepath.FromSlash(strings.ReplaceAll(written, `\`, "/")))
	r.Take(found)
	return found, nil
}

// Schema gives the message of that name the schema at a path, which is written at the value.
// If the file cannot be read, the schema has only a gap that says why.
func (r *Reader) Schema(message *graph.Message, name string, at Field, written, format string) {
	found, err := r.Attach(at.File, written)
	var payload contracts.Payload
	if err == nil {
		payload, err = r.contracts.SchemaFile(found, format)
	}
	if err != nil {
		gap := "the schema " + redact.Quote(written) + " is not read: " + err.Error()
		message.Schema = contracts.Unread(at.Origin(), gap)
		r.Digest(at.File, written).Identify(message.Schema)
		at.Report("unread-schema", contracts.EffectOf(err, graph.Noted), "%s", gap)
		return
	}
	keep(message, at, payload.Of(name))
}

// InlineSchema gives a message the schema that the value is.
func (r *Reader) InlineSchema(message *graph.Message, at Field) {
	source := &yamljson.Source{Root: at.Node, Path: at.Path, Origin: graph.Origin{File: at.Name}}
	keep(message, at, r.contracts.Schema(source.Top(), "").Of(""))
}

func keep(message *graph.Message, at Field, payload contracts.Payload) {
	message.Schema, message.Fields = payload.Schema, payload.Fields
	// Neither a format that is only kept as text nor Protobuf's import of a library is a mistake.
	readable := []string{schema.PlainText, string(schema.JSONSchema), string(schema.Avro)}
	switch {
	case payload.Lost != nil:
		at.Report("unread-schema", graph.Lost, "%v", payload.Lost)
	case len(message.Schema.Gaps) > 0 && slices.Contains(readable, message.Schema.Format):
		at.Note("unread-schema", "%s", message.Schema.Gaps[0])
	}
}

// Digest covers the file at a path that a manifest gives.
func (r *Reader) Digest(from *File, written string) *contracts.Digest {
	digest := contracts.NewDigest(r.Roots)
	digest.AddDefinitionFile(strings.ReplaceAll(written, `\`, "/"), from.Path)
	return digest
}

// ExampleFiles returns the paths, from a manifest, of the files in the examples folder beside it.
func (r *Reader) ExampleFiles(manifest *File) (paths []string) {
	const deepest = 3
	home := filepath.Dir(manifest.Path)
	folder, info, err := r.Find(filepath.Join(home, "examples"))
	if err != nil || !info.IsDir() {
		return nil
	}
	isVisible := func(path string) bool { return !strings.HasPrefix(filepath.Base(path), ".") }
	found, findings := r.Walk(r.ctx, folder, deepest, isVisible)
	for _, finding := range findings {
		manifest.Root(nil).Note("unread-example", "%s", finding)
	}
	for _, file := range found {
		relative, _ := filepath.Rel(home, file.Path) // The walk began below home.
		paths = append(paths, filepath.ToSlash(relative))
	}
	return paths
}

// Examples returns the examples at the paths, each named after its file. The
// summaries are by the path below the examples folder.
func (r *Reader) Examples(at Field, paths []string, summaries map[string]string) (examples []graph.Example) {
	named := map[string]bool{}
	for _, written := range paths {
		file := strings.ToValidUTF8(strings.TrimPrefix(path.Clean(written), "examples/"), "\uFFFD")
		name := strings.TrimSuffix(file, path.Ext(file))
		if named[name] {
			name = file
		}
		named[name] = true
		found, err := r.Attach(at.File, written)
		var example graph.Example
		if err == nil {
			example, err = r.contracts.ExampleFile(name, summaries[file], found)
		}
		if err != nil {
			at.Note("unread-example", "the example %s is not read: %v", redact.Quote(written), err)
			continue
		}
		examples = append(examples, example)
	}
	return examples
}

// Text returns a file's text in UTF-8, and findings on its encoding. It
// refuses a pipe, which a later reader could not read again.
func (r *Reader) Text(path string, limit int64) ([]byte, []graph.Finding, error) {
	if _, err := r.FindFile(path); err != nil {
		return nil, nil, err
	}
	text, err := r.ReadAll(path, limit)
	text, findings := files.ValidText(text, graph.Origin{File: r.Name(path), Line: 1})
	return text, findings, err
}
