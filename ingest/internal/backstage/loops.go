package backstage

import (
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

// link is a Location's target that names one file. A pattern makes none, as
// one that also matches its own file is usual.
type link struct {
	to     *source
	origin graph.Origin
}

// locationLoops reports, by a depth-first search, the links that lead back to a file on the way to them.
func locationLoops(arguments []argument) (findings []graph.Finding) {
	// onPath has every file visited, and is false for those that the search has left.
	onPath := map[*source]bool{}
	var visit func(file *source)
	visit = func(file *source) {
		if _, visited := onPath[file]; visited || len(file.links) == 0 {
			return
		}
		onPath[file] = true
		for _, link := range file.links {
			if onPath[link.to] {
				findings = append(findings, files.Noted("location-loop", link.origin, fmt.Sprintf(
					"this target leads in a loop back to %s, which is not read again: remove the target",
					link.to.name)))
			}
			visit(link.to)
		}
		onPath[file] = false
	}
	for _, argument := range arguments {
		// The files given come first, so that the fault is the target that leads back to them.
		for _, file := range slices.Concat(argument.sources, withTargets(argument.sources)) {
			visit(file)
		}
	}
	return findings
}
