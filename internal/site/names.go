package site

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

const (
	indexFile   = "llms.txt"
	catalogFile = "catalog.json"
)

var (
	plainName = lazy.Regexp(`^[a-z0-9]([a-z0-9_.-]{0,58}[a-z0-9])?$`)
	// Windows has devices of these names, with any extension, and readers of catalogs take the last for pages
	// of their own.
	reservedName = lazy.Regexp(`^(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)|\.\.|^index$`)
	separators   = lazy.Regexp(`[^a-z0-9]+`)
	// ownFile matches all that an export can write, and nothing outside its folder.
	ownFile = lazy.Regexp(`^(llms\.txt|catalog\.json|pages(/[a-z0-9][a-z0-9_.~-]*){3}\.md)$`)
)

// pageOf returns where an entity's page is. It needs no escaping in a URL.
func pageOf(ref graph.Ref) string {
	return path.Join("pages", fileName(ref.Kind()), fileName(ref.Namespace()), fileName(ref.Name())+".md")
}

// addressOf returns the way from any page to an entity's.
func addressOf(ref graph.Ref) string {
	return "../.." + strings.TrimPrefix(pageOf(ref), "pages")
}

// fileName keeps a name that every file system does. Any other gets a hash, after
// a "~", which no plain name has.
func fileName(name string) string {
	if plainName().MatchString(name) && !reservedName().MatchString(name) {
		return name
	}
	readable := cmp.Or(strings.Trim(fmt.Sprintf("%.38s", separators().ReplaceAllString(name, "-")), "-"), "x")
	return fmt.Sprintf("%s~%.10x", readable, sha256.Sum256([]byte(name)))
}
