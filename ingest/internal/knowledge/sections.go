package knowledge

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// section is a folder whose pages are of one kind.
type section struct {
	kind string
	// markerKeys are the keys, besides "about", that tell such a page from another tool's.
	markerKeys string
	read       func(*page)
}

var (
	glossary = section{graph.KindTerm,
		"term terms dictionary definition name aliases synonyms summary domain domains owner owners", (*page).readTerm}
	decisions = section{graph.KindDecision,
		"appliesTo status supersedes summary domain owner owners", (*page).readDecision}
	entities = section{graph.KindDomainEntity,
		"properties identifier aggregateRoot schema domains services", (*page).readEntity}
	runbooks = section{graph.KindRunbook, "summary domain owner owners", (*page).readRunbook}
	designs  = section{graph.KindDesign, "resources relations", (*page).readDesign}

	sections = map[string]section{
		"glossary": glossary, "decisions": decisions, "adrs": decisions, "adr": decisions, "designs": designs,
		"runbooks": runbooks, "entities": entities,
		"flows":         {graph.KindFlow, "steps", (*page).readFlow},
		"data-products": {graph.KindDataProduct, "inputs outputs", (*page).readDataProduct},
	}
)

// place is what its path says of a page.
type place struct {
	section
	// folder is absolute, and stem is the id that the path gives.
	folder, stem string
	// isIndex marks a folder's own README or index.
	isIndex bool
	// depth counts the folders between the section's and the page.
	depth int
}

// Wants reports whether a file stands where knowledge would.
func Wants(path string) bool {
	return placeOf(path).kind != ""
}

func isStudioFile(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".ecstudio")
}

func placeOf(path string) place {
	extension := filepath.Ext(path)
	if !slices.Contains([]string{".md", ".mdx", ".markdown", ".ecstudio"}, strings.ToLower(extension)) {
		return place{}
	}
	// The section's folder may be above the one that was given.
	path, _ = filepath.Abs(path)
	at := place{folder: filepath.Dir(path)}
	at.stem = strings.ToValidUTF8(strings.TrimSuffix(filepath.Base(path), extension), "\uFFFD")
	folders := strings.Split(filepath.ToSlash(at.folder), "/")
	stem, last := strings.ToLower(at.stem), len(folders)-1
	switch {
	// These hold the site generator's copy of an EventCatalog, and earlier versions.
	case slices.Contains(folders, ".eventcatalog-core"), last > 0 && folders[last-1] == "versioned":
		return place{}
	case isStudioFile(path):
		at.section = designs
		return at
	case stem == "ubiquitous-language" || stem == "glossary":
		at.section, at.isIndex = glossary, true
		return at
	}
	for depth, folder := range slices.Backward(folders) {
		if found, known := sections[strings.ToLower(folder)]; known {
			at.section, at.depth = found, last-depth
			break
		}
	}
	if at.kind == "" && slices.Contains(folders, "docs") {
		at.section = docs
	}
	if stem == "index" || stem == "_index" || stem == "readme" {
		at.stem, at.isIndex = strings.ToValidUTF8(folders[last], "\uFFFD"), at.depth == 0
	}
	return at
}

// accepts reports whether front matter is meant for a catalog.
func (p place) accepts(matter yamljson.Value) bool {
	if p.kind == docs.kind {
		return isAboutEntities(matter)
	}
	// EventCatalog requires no other keys of a resource.
	if !p.isIndex && matter.ScalarAt("id") != "" && matter.ScalarAt("name") != "" {
		return true
	}
	for key, value := range matter.Members() {
		if p.isMarkerKey(key) && !value.IsEmpty() && !isOtherTools(key, value) {
			return true
		}
	}
	return false
}

func (p place) isMarkerKey(key string) bool {
	if p.isIndex {
		return key == "about" && p.kind != glossary.kind || key == "terms" || key == "dictionary"
	}
	return strings.EqualFold(strings.TrimSuffix(key, "s"), "about") ||
		slices.Contains(strings.Fields(p.markerKeys), key)
}

// isOtherTools knows Hugo's aliases and resources, which are paths, a type of schema.org, and a template's status.
func isOtherTools(key string, value yamljson.Value) bool {
	first := value
	if value.IsList() {
		first = yamljson.Of(value.Node.Content[0])
	}
	return key == "aliases" && strings.HasPrefix(first.Scalar(), "/") ||
		key == "resources" && first.Get("src").Exists() ||
		key == "schema" && !strings.HasSuffix(value.Scalar(), ".json") ||
		key == "status" && (value.IsMapping() || strings.ContainsAny(value.Scalar(), "{|"))
}

var keyLine = lazy.Regexp(`(?m)^[ \t]*(\w+)[ \t]*:`)

// aboutLine finds an "about" that is a list or a reference, and no sentence.
var aboutLine = lazy.Regexp(`(?m)^about:[ \t]*(?:\[.*|\S*)\s*$`)

// wouldAccept judges by its lines a page whose front matter does not parse.
func (p place) wouldAccept(text []byte) bool {
	const opening = 1 << 16
	if p.kind == docs.kind && !aboutLine().Match(text[:min(len(text), opening)]) {
		return false
	}
	matter, _, _ := strings.Cut(strings.TrimLeft(string(text[:min(len(text), opening)]), "- \t\r\n"), "\n---")
	isMarker := func(match []string) bool { return p.isMarkerKey(match[1]) }
	return slices.ContainsFunc(keyLine().FindAllStringSubmatch(matter, -1), isMarker)
}
