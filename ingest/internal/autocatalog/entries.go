package autocatalog

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

var kindOfFolder = map[string]string{
	"events": graph.KindEvent, "commands": graph.KindCommand, "queries": graph.KindQuery,
}

// entry is one description of a message.
type entry struct {
	document
	// layers holds the mappings that describe it. The first that has a key counts.
	layers []form.Field
	// schemaPath is from the document's folder, and schema is absent unless it was parsed here.
	schemaPath string
	schema     form.Field

	kind, domain, id, version string
	ref                       graph.Ref
	// isGuessed is true of an id that comes from a file's name.
	isManifest, isArchived, isGuessed bool
}

// holder returns the layer that has the key, or else the first.
func (e *entry) holder(key string) form.Field {
	return e.layers[max(0, slices.IndexFunc(e.layers, func(layer form.Field) bool { return layer.Get(key).Exists() }))]
}

func (e *entry) get(key string) form.Field {
	return e.holder(key).Get(key)
}

func (e *entry) relation(key string) form.Field {
	return e.holder(key).Relation(key)
}

func (e *entry) takeDoubts() (doubts []graph.Doubt) {
	for _, layer := range e.layers {
		doubts = append(doubts, layer.TakeDoubts(func(string) bool { return !e.ref.IsEvent() })...)
	}
	return doubts
}

// entries returns the manifests first. A schema that one of them describes is no entry.
func (c *catalog) entries(manifests, sidecars, schemas []document) (entries []*entry) {
	blocks := map[string]form.Field{}
	for _, d := range schemas {
		blocks[d.file.Identity] = d.root
	}
	for _, d := range manifests {
		entries = append(entries, c.ofManifest(d))
	}
	for _, d := range sidecars {
		entries = append(entries, c.ofSidecar(d, blocks))
	}
	for _, d := range schemas {
		if !c.described[d.file.Identity] {
			layers, name := []form.Field{d.root.Get(blockKey).Mapping()}, filepath.Base(d.file.Path)
			entries = append(entries, &entry{document: d, layers: layers, schemaPath: name, schema: d.root})
		}
	}
	// domains holds the domains that manifests give each id.
	domains := map[string][]string{}
	return slices.DeleteFunc(entries, func(e *entry) bool { return e == nil || !c.identify(e, domains) })
}

func (c *catalog) ofManifest(d document) *entry {
	e := &entry{document: d, layers: []form.Field{d.root}, isManifest: true}
	e.schemaPath = cmp.Or(d.root.Get("schema").Term(), "schema.json")
	absolute, _ := filepath.Abs(d.file.Path)
	folders := strings.Split(filepath.ToSlash(filepath.Dir(absolute)), "/")
	if last := len(folders) - 1; last > 0 && folders[last-1] == "versioned" {
		e.isArchived, folders = true, folders[:last-1]
	}
	// The folder is events/<domain>/<Name>, or commands/<Name>.
	slices.Reverse(folders)
	for up := 1; up < min(3, len(folders)); up++ {
		if kind := kindOfFolder[folders[up]]; kind != "" {
			if e.kind = kind; up == 2 {
				e.domain = form.NameFromPath(folders[1])
			}
		}
	}
	if e.kind == "" && !d.root.First("id", "spec").Filled() {
		return nil // Some other file of that name.
	}
	c.markDescribed(d, e.schemaPath)
	for _, name := range pageNames {
		_, _ = c.Attach(d.root.File, name) // The path is local.
	}
	return e
}

func (c *catalog) markDescribed(d document, schemaPath string) (identity string) {
	if found, err := c.Attach(d.root.File, schemaPath); err == nil {
		identity = c.Identity(found)
		c.described[identity] = true
	}
	return identity
}

func (c *catalog) ofSidecar(d document, blocks map[string]form.Field) *entry {
	stem := filepath.Base(d.file.Path[:len(d.file.Path)-len(sidecarEnding)])
	found := c.FirstBeside(d.root.File, stem, ".json", ".schema.json", ".avsc", ".avro", ".proto")
	e := &entry{document: d, layers: []form.Field{d.root}, schemaPath: cmp.Or(found, stem+".json")}
	if schema, found := blocks[c.markDescribed(d, e.schemaPath)]; found {
		e.schema, e.layers = schema, append(e.layers, schema.Get(blockKey).Mapping())
	}
	return e
}

// identify gives an entry its reference, or loses its file.
func (c *catalog) identify(e *entry, domains map[string][]string) bool {
	lose := func(format string, arguments ...any) bool {
		c.Lose(e.file, e.root.Lost(e.root.Node.Line, format, arguments...))
		return false
	}
	e.kind = cmp.Or(strings.ToLower(e.get("kind").Term()), e.kind, graph.KindEvent)
	e.domain, e.id, e.version = cmp.Or(e.get("domain").Term(), e.domain), e.get("id").Term(), e.get("version").Term()
	if e.isGuessed = !e.isManifest && !e.get("id").Filled(); e.isGuessed {
		e.id = idOfFile(cmp.Or(e.schema.ScalarAt("$id"), e.schemaPath))
	}
	// Autocatalog writes a folder for each schema that it finds, and both are one message.
	switch id := strings.ToLower(e.id); {
	case e.isManifest && !slices.Contains(domains[id], e.domain):
		domains[id] = append(domains[id], e.domain)
	case !e.isManifest && e.domain == "" && len(domains[id]) == 1:
		e.domain = domains[id][0]
	}
	var err error
	switch e.ref, err = refs.New(e.kind, e.domain, e.id); {
	case e.id == "":
		return lose(`this message has no id: add "id"`)
	case err != nil:
		return lose("the reference to %s cannot be used: %v", redact.Quote(e.id), err)
	case !e.ref.IsMessage():
		return lose("kind %s is not read: write event, command or query", redact.Quote(e.kind))
	}
	c.Take(e.file.Path)
	return true
}

var (
	schemaEnding = lazy.Regexp(`(?i)(\.schema)?\.(json|avsc|avro|proto)#?$`)
	wordBreak    = lazy.Regexp(`([a-z0-9])([A-Z])|[-_]+`)
)

// idOfFile spells PaymentTaken.json as payment.taken, as Autocatalog does.
func idOfFile(name string) string {
	name = schemaEnding().ReplaceAllString(path.Base(strings.ToValidUTF8(name, "\uFFFD")), "")
	if !strings.Contains(name, ".") {
		name = wordBreak().ReplaceAllString(name, "$1.$2")
	}
	return redact.Name(strings.ToLower(name))
}
