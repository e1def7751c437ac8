package lint

import (
	"cmp"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// rulesWithinEntities holds the rules whose findings lie inside a definition.
var rulesWithinEntities = []string{
	"invalid-reference", "misspelt-field", "misplaced-field", "invalid-field", "unresolved-placeholder",
	"remote-placeholder", "backstage-rejects", "missing-field", "merge-key", "unknown-kind", "invalid-tier",
	"missing-target", "outside-target", "remote-target",
}

// rulesAboutNames holds the rules whose findings are about one entity or name, wherever it is used.
var rulesAboutNames = []string{
	"duplicate-entity", "conflict", "adopted-service", "unknown-service", "ambiguous-service",
	"unknown-entity", "ambiguous-entity", "unknown-workload", "ambiguous-workload",
	"unknown-deploy", "ambiguous-deploy",
}

// readingFindings returns the store's own findings: those of reading the inputs
// and of matching their names.
func (c *catalog) readingFindings(paths []string) (findings []Finding) {
	documents, roots, calls := c.documents(), rootsOf(paths), c.callsOfUndefined()
	for _, read := range c.findings {
		// The store reports this once for each entity. The rule dangling reports each place instead.
		if read.Rule == "dangling-reference" {
			continue
		}
		identity := identify(read, documents, roots)
		finding := newFinding(read.Rule, cmp.Or(read.Origin, calls[identity.Entity]), "%s", read.Message)
		finding.Severity, finding.Entity = severityOf(read), identity.Entity
		// What was not kept may be new, so no baseline accepts it.
		if read.Rule != tooManyFindings {
			finding.faults = []fault{identity}
		}
		findings = append(findings, finding)
	}
	return findings
}

// identify returns the baseline entry of a finding.
func identify(read graph.Finding, documents documents, roots roots) fault {
	found := fault{Rule: read.Rule}
	if slices.Contains(rulesAboutNames, read.Rule) {
		// A stored finding may lack a subject. Its message then starts with the entity.
		first, _, _ := strings.Cut(read.Message, " ")
		if subject := cmp.Or(read.Subject, first); strings.HasPrefix(subject, `"`) {
			found.Detail = subject
		} else {
			found.Entity = graph.Ref(subject)
		}
		return found
	}
	message, subject := read.Message, read.Subject
	if entity := documents.at(read.Origin); entity != "" && slices.Contains(rulesWithinEntities, read.Rule) {
		found.Entity = entity
	} else {
		found.File = roots.relative(read.File)
		// The message may name other files of the same input.
		if folder, isBelow := strings.CutSuffix(read.File, found.File); isBelow {
			message, subject = strings.ReplaceAll(message, folder, ""), strings.ReplaceAll(subject, folder, "")
		}
	}
	found.Detail, found.Subject = stablePart(message), stablePart(subject)
	// Where the reader named no subject, it is what the message quotes, or else the file of a note without a line.
	if found.Subject == "" {
		found.Subject = quotations(found.Detail)
	}
	if found.Subject == "" && read.Line == 0 && read.Effect == graph.Noted {
		found.Subject = found.File
	}
	return found
}

// callsOfUndefined gives a place to the entities that only telemetry knows.
func (c *catalog) callsOfUndefined() map[graph.Ref]graph.Origin {
	origins := map[graph.Ref]graph.Origin{}
	for _, stated := range c.statements {
		for _, end := range []*entity{stated.from, stated.to} {
			if stated.relation == graph.Calls && !end.defined() {
				origins[end.Ref] = cmp.Or(origins[end.Ref], stated.origin)
			}
		}
	}
	return origins
}

var (
	quoted = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)
	// Quotations are matched only so that the numbers in them are not.
	quotedOrPlace = lazy.Regexp(quoted().String() + `|\S+:\d+\b|\b\d+\b`)
	suggestion    = lazy.Regexp(`[:;] did you mean .*`)
)

func quotations(text string) string {
	return strings.Join(quoted().FindAllString(text, -1), " ")
}

// stablePart returns a message without what changes while its fault stays: places,
// counts and suggestions.
func stablePart(message string) string {
	return quotedOrPlace().ReplaceAllStringFunc(suggestion().ReplaceAllString(message, ""), func(match string) string {
		if match[0] == '"' {
			return match
		}
		return "#"
	})
}

// documents holds where each file's definitions start, by line.
type documents map[graph.Origin][]document

type document struct {
	line int
	// ref is empty for a definition that is not in force.
	ref graph.Ref
}

func fileOf(origin graph.Origin) graph.Origin {
	origin.Line = 0
	return origin
}

func (c *catalog) documents() documents {
	all := documents{}
	for _, finding := range c.findings {
		all[fileOf(finding.Origin)] = nil
	}
	add := func(origin graph.Origin, ref graph.Ref) {
		if starts, wanted := all[fileOf(origin)]; wanted {
			all[fileOf(origin)] = append(starts, document{origin.Line, ref})
		}
	}
	for _, entity := range c.entities {
		if entity.defined() {
			add(entity.Claimed.Origin, entity.Ref)
		}
		for _, origin := range entity.Shadowed {
			add(origin, entity.Ref)
		}
	}
	for _, finding := range c.findings {
		if finding.Rule == "duplicate-entity" {
			add(finding.Origin, "")
		}
	}
	for _, starts := range all {
		slices.SortFunc(starts, func(a, b document) int { return cmp.Compare(a.line, b.line) })
	}
	return all
}

// at returns the entity whose definition holds a line, or "" unless exactly one does.
func (d documents) at(origin graph.Origin) graph.Ref {
	starts := d[fileOf(origin)]
	after := sort.Search(len(starts), func(i int) bool { return starts[i].line > origin.Line })
	if origin.Line == 0 || after == 0 || after > 1 && starts[after-2].line == starts[after-1].line {
		return ""
	}
	return starts[after-1].ref
}

// roots holds absolute paths of inputs.
type roots []string

func rootsOf(paths []string) (all roots) {
	for _, path := range paths {
		if absolute, err := filepath.Abs(path); err == nil {
			all = append(all, absolute)
		}
	}
	return all
}

// relative names a file from the first input that holds it. An input that is a
// file stands for its folder, where its Locations lead.
func (r roots) relative(file string) string {
	absolute, err := filepath.Abs(file)
	if err != nil || file == "" || strings.Contains(file, "://") {
		return file
	}
	for _, folderOf := range []func(string) string{filepath.Clean, filepath.Dir} {
		for _, root := range r {
			inside, err := filepath.Rel(folderOf(root), absolute)
			if err == nil && inside != "." && filepath.IsLocal(inside) {
				return filepath.ToSlash(inside)
			}
		}
	}
	return file
}
