package catalog

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// files holds the lines of each file that was read, and none for one that
// cannot be read a second time, such as a pipe.
type files map[string][]string

var documentMarker = lazy.Regexp(`^\x{FEFF}?(---|\.\.\.)(\s|$)`)

// documentOf returns an entity's YAML as written, or nothing if it is not fit to use.
func (f files) documentOf(entity graph.Entity) string {
	lines, start := f.linesOf(entity.Origin.File), entity.Origin.Line-1
	if start < 0 || start >= len(lines) {
		return ""
	}
	lines = lines[start:]
	if end := slices.IndexFunc(lines[1:], documentMarker().MatchString); end >= 0 {
		lines = lines[:end+1]
	}
	text := strings.TrimSpace(documentMarker().ReplaceAllString(strings.Join(lines, "\n"), "")) + "\n"
	if !isAsRead(text, entity) {
		return ""
	}
	return text
}

func (f files) linesOf(path string) []string {
	if _, known := f[path]; !known {
		f[path] = nil
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil
		}
		content, err := os.ReadFile(path)
		if err == nil {
			text := strings.ToValidUTF8(textfile.Decode(string(content)), "\uFFFD")
			f[path] = strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
		}
	}
	return f[path]
}

// isAsRead reports whether a document defines the entity and holds no credential, as it is sent to a model.
func isAsRead(text string, entity graph.Entity) bool {
	var document struct {
		Metadata struct {
			Name                string
			Annotations, Labels map[string]yaml.Node
		}
	}
	if yaml.Unmarshal([]byte(text), &document) != nil || !strings.EqualFold(document.Metadata.Name, entity.Name) {
		return false
	}
	kept, err := json.Marshal(entity)
	return err == nil && !strings.Contains(string(kept), "[redacted]") &&
		hasKeys(entity.Annotations, document.Metadata.Annotations) && hasKeys(entity.Labels, document.Metadata.Labels)
}

func hasKeys[V any](kept map[string]V, written map[string]yaml.Node) bool {
	for key := range written {
		if _, has := kept[key]; !has {
			return false
		}
	}
	return true
}
