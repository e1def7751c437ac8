package refs

import (
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

var image = lazy.Regexp(`^(?:[\w.-]+(?::\d+)?/)?\w[\w./-]*(?::\w[\w.-]*)?(?:@sha\d+:[0-9a-f]+)?$`)

// IsImage reports whether a text is a container image's reference, and so no template and no URL with a password.
// A lone word does not count: it names no version, and could be anything.
func IsImage(text string) bool {
	return len(text) <= graph.MaxRefLength && strings.ContainsAny(text, "/:") &&
		image().MatchString(text) && redact.Shapes(text) == text
}
