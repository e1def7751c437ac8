package codeowners

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// Owner is a team's, user's or group's handle with its "@", or an e-mail address.
type Owner struct {
	Name string
	Line int
}

// rule is one line of the file.
type rule struct {
	globs []string
	// section is in lower case, and empty before the first one.
	section  string
	owners   []Owner
	excludes bool
}

var (
	// sectionLine is GitLab's: ^[Name][approvals] @default-owner.
	sectionLine = lazy.Regexp(`^\^?\[([^\]]+)\](?:\[\d*\])?(\s.*)?$`)
	ruleLine    = lazy.Regexp(`^((?:\\.|\S)+)(.*)$`)
	// GitLab's @@role names no one, and so is none.
	ownerWord = lazy.Regexp(`^(?:@[\w.-]+(?:/[\w.-]+)*|[\w.+'-]+@[\w.-]+)$`)
	// The library would take braces for alternatives.
	braces = strings.NewReplacer("{", `\{`, "}", `\}`)
)

// parse passes over what it cannot read, as both forges do. A file with a section is GitLab's wherever it lies.
func parse(text string, isGitLab bool) (rules []rule) {
	lines := strings.Split(text, "\n")
	isSection := func(line string) bool { return sectionLine().MatchString(strings.TrimSpace(line)) }
	isGitLab = isGitLab || slices.ContainsFunc(lines, isSection)
	var section string
	var defaults []Owner
	for at, line := range lines {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if parts := sectionLine().FindStringSubmatch(line); parts != nil {
			section, defaults = strings.ToLower(parts[1]), ownersIn(parts[2], at+1)
		} else if parts := ruleLine().FindStringSubmatch(line); parts != nil {
			pattern, excludes := strings.CutPrefix(parts[1], "!")
			owners := ownersIn(parts[2], at+1)
			if owners == nil {
				owners = defaults
			}
			if isGitLab || !excludes {
				rules = append(rules, rule{globsOf(pattern, isGitLab), section, owners, excludes})
			}
		}
	}
	return rules
}

func ownersIn(text string, line int) (owners []Owner) {
	text, _, _ = strings.Cut(text, "#")
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		if ownerWord().MatchString(word) {
			owners = append(owners, Owner{word, line})
		}
	}
	return owners
}

// globsOf anchors a pattern that starts with a slash. GitHub also anchors one with a slash inside.
func globsOf(pattern string, isGitLab bool) []string {
	glob := braces.Replace(strings.Trim(pattern, "/"))
	if glob == "" {
		return []string{"**"}
	}
	if !strings.HasPrefix(pattern, "/") && (isGitLab || !strings.Contains(glob, "/")) {
		glob = "**/" + glob
	}
	switch {
	case strings.HasSuffix(pattern, "/"):
		return []string{glob + "/**/*"}
	case strings.HasSuffix(pattern, "/*"):
		return []string{glob}
	default:
		return []string{glob, glob + "/**/*"}
	}
}

// ownersOf returns the owners of the last matching rule of each section.
func ownersOf(rules []rule, path string) (owners []Owner) {
	var sections []string
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) }
	last := map[string]rule{}
	for _, rule := range rules {
		earlier, met := last[rule.section]
		if earlier.excludes || !slices.ContainsFunc(rule.globs, matches) {
			continue
		}
		last[rule.section] = rule
		if !met {
			sections = append(sections, rule.section)
		}
	}
	for _, section := range sections {
		if !last[section].excludes {
			owners = append(owners, last[section].owners...)
		}
	}
	return owners
}
