// Package knowledge reads what explains a catalog: glossaries, domain entities,
// decisions, runbooks, flows, designs, data products and other documents. EventCatalog's pages,
// Autocatalog's and plain Markdown differ only in their keys, so it takes them all.
package knowledge

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/eventcatalog"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/ingest/internal/frontmatter"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// reader is the state of one Read.
type reader struct {
	*form.Reader
	eventCatalog eventcatalog.Index
	pages        []*page
	// idsByPath holds the ids of the pages whose paths suggest another, which no page has.
	idsByPath map[graph.Ref]string
}

// Read takes the pages of knowledge from a listing.
func Read(ctx context.Context, listing *files.Listing, eventCatalog eventcatalog.Index) graph.Claims {
	r := &reader{Reader: form.NewReader(ctx, listing), eventCatalog: eventCatalog}
	for file := range r.Files {
		if at := placeOf(file.Path); at.kind != "" && ctx.Err() == nil {
			r.readFile(file, at)
		}
	}
	r.separateSameNames()
	r.notePaths()
	for _, p := range r.pages {
		p.readCommon()
		p.read(p)
	}
	r.noteSuccessors()
	for _, p := range r.pages {
		p.finish()
		// Copy it, so that the page's YAML tree can be freed.
		r.Define(new(p.Definition))
	}
	return r.Claims
}

func (r *reader) readFile(listed files.File, at place) {
	file := r.File(listed.Path)
	text, encoding, err := r.Text(file.Path, frontmatter.MaxSize)
	if err != nil {
		// Most of what is under docs/ is no input, so its loss is only noted.
		if unreadable := files.Unreadable(file.Name, err); at.kind == docs.kind {
			unreadable.Effect = graph.Noted
			r.AddFindings(unreadable)
		} else {
			r.Lose(listed, unreadable)
		}
		return
	}
	parse := frontmatter.Parse
	if isStudioFile(file.Path) {
		parse, at.read = parseStudio, (*page).readStudio
	}
	parsed, fault := parse(text)
	switch {
	case fault != nil && (isStudioFile(file.Path) || at.wouldAccept(text)):
		r.Lose(listed, file.Lost(fault.Line, "%s", fault.Message))
		return
	case !isStudioFile(file.Path) && !at.accepts(yamljson.Of(parsed.Matter)):
		return
	}
	r.AddFindings(encoding...)
	r.Take(file.Path)
	whole := &page{place: at, reader: r, matter: file.Root(parsed.Matter), body: parsed.Body}
	if audience := whole.matter.Get("audience"); at.kind == docs.kind && audience.Filled() {
		audience.Note("invalid-document",
			"this page is not read, as it has an audience, and every reader of the graph would see it")
		return
	}
	if at.kind == docs.kind {
		whole.section = sectionOfDocument(at.stem, whole.matter)
	}
	for _, p := range whole.entries() {
		if p.identify() {
			r.pages = append(r.pages, p)
		}
	}
}

// separateSameNames gives a namespace to each of the files that only share a name,
// as the runbooks/restart.md of two services do: the folders in which they differ.
func (r *reader) separateSameNames() {
	byRef := map[graph.Ref][]*page{}
	for _, p := range r.pages {
		if p.namedByPath && p.Entity.Ref.Namespace() == "default" {
			byRef[p.Entity.Ref] = append(byRef[p.Entity.Ref], p)
		}
	}
	for _, pages := range byRef {
		uses := map[string]int{}
		for _, p := range pages {
			for _, folder := range sets.Sorted(p.folders()) {
				uses[folder]++
			}
		}
		for _, p := range pages {
			own := slices.DeleteFunc(p.folders(), func(folder string) bool { return uses[folder] == len(pages) })
			if ref, err := refs.New(p.kind, strings.Join(own, "-"), p.Entity.Name); err == nil {
				p.Entity.Ref = ref
			}
		}
	}
}

func (p place) folders() []string {
	return strings.Split(p.folder, string(filepath.Separator))
}

func (r *reader) notePaths() {
	r.idsByPath = map[graph.Ref]string{}
	for _, p := range slices.Backward(r.pages) {
		if p.stem != "" {
			r.idsByPath[graph.NewRef(p.kind, "", p.stem)] = p.Entity.Name
		}
	}
	for _, p := range r.pages {
		delete(r.idsByPath, graph.NewRef(p.kind, "", p.Entity.Name))
	}
}

// byID lets a page be named after its file or folder, as EventCatalog's own example names flows.
func (r *reader) byID(n name) name {
	if id := r.idsByPath[graph.NewRef(n.kind, n.namespace, n.name)]; id != "" {
		n.name = id
	}
	return n
}
