package refs

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// WithoutEnvironment gives "shop" for shop-prod or "Production – shop".
func WithoutEnvironment(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" -–_/:()", r) })
	return strings.Join(sets.Filter(parts, func(word string) bool { return graph.EnvironmentIn(word) == "" }), "-")
}

// LabelValues returns the values of the Kubernetes labels with some keys, in the keys' order.
// A label may have any case, and a prefix as in acme.com/env.
func LabelValues(labels map[string]string, keys ...string) (values []string) {
	sorted := slices.Sorted(maps.Keys(labels))
	for _, key := range keys {
		for _, label := range sorted {
			if strings.EqualFold(path.Base(label), key) {
				values = append(values, labels[label])
			}
		}
	}
	return values
}
