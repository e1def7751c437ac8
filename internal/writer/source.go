package writer

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// The quota. It also keeps every change within one transaction.
const (
	mostSources   = 10
	mostEntities  = 500
	mostRelations = 5000
	mostBytes     = 2 << 20
)

// prefixOf hashes the identity, which may hold any character or an email address.
func prefixOf(caller string) string {
	sum := sha256.Sum256([]byte(caller))
	return fmt.Sprintf("~%x/", sum[:8])
}

var shortName = lazy.Regexp(`^[A-Za-z0-9][A-Za-z0-9_./-]{0,62}$`)

// sourceOf returns the full name of a caller's source, given that or its end.
func sourceOf(caller, name string) (string, error) {
	prefix := prefixOf(caller)
	switch short := strings.TrimPrefix(name, prefix); {
	case graph.IsWritersSource(short):
		return "", refusef("the source %.100q is not yours: yours begin with %s", name, prefix)
	case !shortName().MatchString(short):
		return "", refusef("%.100q is not a name for a source: use up to 63 letters, digits and _./- as in drafts",
			name)
	default:
		return prefix + short, nil
	}
}

func ownSources(caller string, all []graph.Source) (names []string) {
	prefix := prefixOf(caller)
	for _, source := range all {
		if strings.HasPrefix(source.Name, prefix) {
			names = append(names, source.Name)
		}
	}
	return names
}

// checkSource refuses to remove a source that is not there, or to pass the quota.
func checkSource(next resolve.Input, own []string) error {
	name, size := next.Source.Name, 0
	for _, record := range next.Records {
		size += len(record.Encode())
	}
	switch exists := slices.Contains(own, name); {
	case !exists && len(next.Records) == 0:
		return refusef("you have no source %s, and can delete only your own: [%s]", name, strings.Join(own, ", "))
	case !exists && len(own) >= mostSources:
		return refusef("a writer has at most %d sources; use or delete one of yours: %s",
			mostSources, strings.Join(own, ", "))
	case next.Source.Entities > mostEntities || next.Source.Relations > mostRelations || size > mostBytes:
		return refusef("source %s would hold %d entities, %d relations and %d bytes, and the most is %d, %d and %d; "+
			"a larger catalog belongs in a pipeline's ccg neo4j-push",
			name, next.Source.Entities, next.Source.Relations, size, mostEntities, mostRelations, mostBytes)
	default:
		return nil
	}
}
