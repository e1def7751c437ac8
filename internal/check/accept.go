package check

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// Acceptance is a line of the file of intended changes: "FINGERPRINT REF # REASON".
type Acceptance struct {
	Fingerprint string
	Ref         graph.Ref
	Reason      string
}

var acceptanceLine = lazy.Regexp(`^([0-9a-f]{24})\s+(\S.*?)\s+#\s*(\S.*)$`)

// ReadAcceptances returns none for a missing file. Its errors quote nothing, as the file may be a stranger's link.
func ReadAcceptances(path string) (all []Acceptance, err error) {
	const maxSize = 1 << 20
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxSize:
		return nil, fmt.Errorf("%s: it must be a file of at most %d MiB", path, maxSize>>20)
	}
	text, err := os.ReadFile(path)
	for i, line := range strings.Split(textfile.Decode(string(text)), "\n") {
		line = strings.TrimSpace(line)
		if parts := acceptanceLine().FindStringSubmatch(line); parts != nil {
			all = append(all, Acceptance{parts[1], graph.Ref(parts[2]), parts[3]})
		} else if line != "" && line[0] != '#' {
			return nil, fmt.Errorf("%s:%d: write the fingerprint and the entity that ccg check prints, "+
				"then # and a reason", path, i+1)
		}
	}
	return all, err
}

// Accept marks the findings of the listed changes as accepted. Used holds the lines that the old side already had:
// they were for an earlier change, and must not accept the same change again.
func (r *Report) Accept(acceptances, used []Acceptance) {
	for _, acceptance := range acceptances {
		matches, isSpent := false, slices.Contains(used, acceptance)
		for i, finding := range r.Findings {
			if finding.Fingerprint != acceptance.Fingerprint || finding.Ref != acceptance.Ref {
				continue
			}
			matches = true
			if !isSpent && finding.Accepted == "" {
				r.Findings[i].Accepted, r.Unsafe, r.Accepted = acceptance.Reason, r.Unsafe-1, r.Accepted+1
			}
		}
		switch {
		case matches && isSpent:
			r.gapf("The old side already has the acceptance %s, so it is spent; give it a new reason.",
				acceptance.Fingerprint)
		case !matches && !isSpent:
			r.gapf("The acceptance %s matches no change; remove its line.", acceptance.Fingerprint)
		}
	}
}

// Unaccepted returns, for each unsafe change, the line that accepts it once a reason follows.
func (r *Report) Unaccepted() (lines []string) {
	for _, finding := range r.Findings {
		if finding.Fingerprint != "" && finding.Accepted == "" {
			lines = append(lines, fmt.Sprintf("%s %s #", finding.Fingerprint, finding.Ref))
		}
	}
	return sets.Sorted(lines)
}

// addFingerprints ties an entity's unsafe findings to both of its contracts, and to no path or line.
func (c comparison) addFingerprints() {
	// Accepting what is unread would pass every later change to it.
	canBeAccepted := func(finding Finding) bool { return finding.Unsafe && finding.Rule != contractUnread }
	changes := map[graph.Ref][]string{}
	for _, finding := range c.Findings {
		if canBeAccepted(finding) {
			change := finding.Rule + " " + strings.Join(finding.Operations, " ") + finding.Path
			changes[finding.Ref] = append(changes[finding.Ref], change)
		}
	}
	origins := map[graph.Ref]graph.Ref{}
	for ref := range c.before.nodes {
		origins[c.newRefOf(ref)] = ref
	}
	fingerprints := map[graph.Ref]string{}
	for ref, rules := range changes {
		slices.Sort(rules)
		was, is := c.before.stateOf(cmp.Or(origins[ref], ref)), c.after.stateOf(ref)
		fingerprints[ref] = fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", ref, rules, was, is)))
	}
	for i, finding := range c.Findings {
		if canBeAccepted(finding) {
			c.Findings[i].Fingerprint = fingerprints[finding.Ref]
		}
	}
}

// stateOf spells out an entity's contract.
func (s side) stateOf(ref graph.Ref) string {
	entity := s.entity(ref)
	if entity == nil {
		return ""
	}
	message, specification, payload := contractOf(entity), specificationOf(entity), schemaOf(entity)
	return fmt.Sprintf("%q %v", []any{
		ref, entity.Type, specification.Digest, specification.Parts, specification.Duplicates,
		payload.Format, payload.Text, payload.Digest, message.Channels, s.supplierChannels(ref), message.Delivery,
	}, message.Headers)
}
