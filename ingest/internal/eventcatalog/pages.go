package eventcatalog

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/ingest/internal/frontmatter"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// markerKeys are keys that, with an id, tell a resource from another site's page.
var markerKeys = []string{"name", "version", "sends", "receives", "schemaPath"}

// markerLine finds the keys in a page that cannot be read.
var markerLine = lazy.Regexp(`(?m)^(?:id|version|sends|receives|schemaPath|producers|consumers)\s*:`)

var teamLine = lazy.Regexp(`(?m)^(?:name|members)\s*:`)

// rejectedPage is a page that did not read as a resource. It may belong to another tool.
type rejectedPage struct {
	file             files.File
	collectionFolder string
	// meant is true when the page itself shows that it should be a resource.
	meant bool
	cause graph.Finding
}

// readPages returns every version of every resource, with only its identity read.
func (c *catalog) readPages(ctx context.Context) (pages []*resource) {
	var rejected []rejectedPage
	hasResources := map[string]bool{}
	for file := range c.Files {
		at := placeOf(file.Path)
		if at.kind == "" || ctx.Err() != nil {
			continue
		}
		text, encoding, err := c.Text(file.Path, frontmatter.MaxSize)
		if err != nil {
			cause := files.Unreadable(c.Name(file.Path), err)
			rejected = append(rejected, rejectedPage{file, at.collectionFolder, false, cause})
			continue
		}
		r, cause := c.identify(c.File(file.Path), at, text)
		if r == nil {
			isTeam := at.kind == graph.KindGroup && len(teamLine().FindAll(text, 2)) == 2
			meant := isTeam || len(markerLine().FindAll(text, 2)) == 2
			rejected = append(rejected, rejectedPage{file, at.collectionFolder, meant, cause})
			continue
		}
		c.AddFindings(encoding...)
		c.Take(file.Path)
		c.takeSpecifications(r)
		pages, hasResources[at.collectionFolder] = append(pages, r), true
	}
	for _, page := range rejected {
		if page.meant || hasResources[page.collectionFolder] {
			c.Lose(page.file, page.cause)
		}
	}
	return pages
}

// isVersionOne knows a page of EventCatalog 1, which has a name in place of an id. Other sites'
// pages have names too, so it must list parties, or lie in a catalog and be named as its folder is.
func (c *catalog) isVersionOne(at place, matter form.Field) bool {
	switch has := func(key string) bool { return matter.Get(key).Exists() }; {
	case at.isFlat || has("id") || has("sends") || has("receives"):
		return false
	case has("producers") || has("consumers"):
		return matter.Get("name").Filled()
	case !strings.EqualFold(matter.ScalarAt("name"), filepath.Base(at.folder)):
		return false
	}
	for folder := range files.UpFrom(filepath.Dir(at.collectionFolder)) {
		if _, err := c.FindFile(filepath.Join(folder, "eventcatalog.config.js")); err == nil {
			return true
		}
	}
	return false
}

// identify returns the resource, or else why the page is none.
func (c *catalog) identify(file *form.File, at place, text []byte) (*resource, graph.Finding) {
	page, fault := frontmatter.Parse(text)
	matter := file.Root(page.Matter)
	idKey := "id"
	if c.isVersionOne(at, matter) {
		idKey = "name"
	}
	named := idOfFile(at, matter)
	switch {
	case fault != nil:
		return nil, file.Lost(fault.Line, "%s", fault.Message)
	case page.Matter == nil:
		return nil, file.Lost(1,
			`this page has no front matter: start it with its id, name and version, between two lines of "---"`)
	case !matter.Get(idKey).Filled() && named == "":
		return nil, file.Lost(page.Matter.Line, `this page has no id: add "id" to its front matter`)
	case !matter.First(markerKeys...).Filled():
		return nil, file.Lost(page.Matter.Line, `this page has no name: add "name" to its front matter`)
	}
	id := withoutKind(at.kind, cmp.Or(named, matter.Get(idKey).Term()))
	ref, err := refs.New(at.kind, "", id)
	if err != nil || id == "" {
		return nil, file.Lost(cmp.Or(matter.Get(idKey).Line(), 1),
			"the id must be a single value, in a reference of at most %d bytes", graph.MaxRefLength)
	}
	r := &resource{place: at, matter: matter, body: page.Body, isVersionOne: idKey == "name"}
	r.Entity = graph.Entity{Ref: ref, Name: id, Defined: true, Origin: matter.Origin()}
	r.Evidence, r.Entity.Version = graph.Declared, matter.Get("version").Term()
	if !ref.IsMessage() {
		r.Joins = graph.JoinsAsPage
	}
	if at.kind == channelKind {
		r.channel = channel{matter.Get("address").Term(), matter.Get("deliveryGuarantee").Term()}
	}
	if !at.isFlat && !r.isVersionOne && !matter.Get("version").Filled() {
		matter.Note("missing-field", "EventCatalog rejects this page: add version")
	}
	return r, graph.Finding{}
}
