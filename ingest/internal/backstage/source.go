package backstage

import (
	"path/filepath"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

// source is one file and what its documents gave.
type source struct {
	path, name string
	// nesting counts the checkouts that hold the file.
	nesting int
	// named is true when an argument or a Location names this very file.
	named bool
	// remote is true for a server, whose lines would mean nothing.
	remote bool
	// parts has an entry for each batch, which that batch's worker fills.
	parts   []*[]outcome
	targets []*source
	links   []link

	// supplied marks the text of a caller who is not trusted with files.
	supplied bool
	// isDefinition is true when an API has this file for its definition.
	isDefinition   bool
	added, yielded bool
}

// outcome is what one document gave.
type outcome struct {
	definition *graph.Definition
	findings   []graph.Finding
	targets    []target
	// specified is what an API's definition claims, and definitionFile the identity of the file that holds it.
	specified      *graph.Claims
	definitionFile string
	// served is nil for a descriptor.
	served *served
	// needs is the certainty that its file must reach for the outcome to count.
	needs certainty
	// isAsyncAPI is true for an AsyncAPI document, as opposed to an API entity.
	isAsyncAPI bool
}

// certainty is how sure it is that a file is a catalog. It is
// known only once every file is read, as any Location may name the file.
type certainty uint8

const (
	anyFile certainty = iota
	// catalogFile is called catalog-info, or holds a definite entity.
	catalogFile
	namedFile
	// noFile marks outcomes that serve only to explain an empty result.
	noFile
)

func (s *source) add(result outcome) {
	s.parts = append(s.parts, &[]outcome{result})
}

func (s *source) outcomes(yield func(*outcome) bool) {
	for _, part := range s.parts {
		for i := range *part {
			if !yield(&(*part)[i]) {
				return
			}
		}
	}
}

func (s *source) certainty() certainty {
	if s.named {
		return namedFile
	}
	for outcome := range s.outcomes {
		if outcome.definition != nil && outcome.needs == anyFile {
			return catalogFile
		}
	}
	if s.isCalledCatalog() {
		return catalogFile
	}
	return anyFile
}

func (s *source) isCalledCatalog() bool {
	return strings.Contains(strings.ToLower(filepath.Base(s.path)), "catalog-info")
}

// addTo adds the outcomes that count, unless an earlier call did. It returns
// those that came from the catalog API.
func (s *source) addTo(claims *Claims) (saved []outcome) {
	if s.added {
		return nil
	}
	s.added = true
	certainty := s.certainty()
	empty := certainty >= catalogFile
	for outcome := range s.outcomes {
		empty = false
		if outcome.needs > certainty || outcome.isAsyncAPI && s.isDefinition {
			continue
		}
		claims.add(outcome)
		if outcome.served != nil {
			saved = append(saved, *outcome)
		}
		s.yielded = s.yielded || outcome.definition != nil
	}
	if empty {
		claims.Findings = append(claims.Findings, files.Noted("empty-file", graph.Origin{File: s.name},
			"the file holds no document, so it defines nothing"))
	}
	return saved
}
