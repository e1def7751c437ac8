package files

import (
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/words"
)

const leftOutRule = "git-ignored"

// The causes for which a walk leaves out what it would have read.
const (
	ignoredByGit = "git ignores it"
	copyOfRepo   = "it is another checkout of the same repository"
)

// MergeLeftOut makes one finding of those for the paths that walks left out,
// less the paths that something named, and that were read after all.
func (s *Set) MergeLeftOut(findings []graph.Finding) []graph.Finding {
	isLeftOut := func(finding graph.Finding) bool { return finding.Rule == leftOutRule }
	if !slices.ContainsFunc(findings, isLeftOut) {
		return findings
	}
	met := s.namesMet()
	var merged []graph.Finding
	var others []string
	first := -1
	for _, finding := range findings {
		switch {
		case !isLeftOut(finding):
			merged = append(merged, finding)
			continue
		case met[finding.File]:
		case first < 0:
			first, merged = len(merged), append(merged, finding)
		default:
			others = append(others, finding.File)
		}
		met[finding.File] = true
	}
	if len(others) > 0 {
		merged[first].Message += "; also left out: " + words.Some(others)
	}
	return merged
}

func (s *Set) namesMet() map[string]bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	names := make(map[string]bool, len(s.stamps))
	for path := range s.stamps {
		names[s.Name(path)] = true
	}
	return names
}
