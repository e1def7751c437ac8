package files

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// This file applies a checkout's ignore rules where the git program is absent, as in the container image.

// ignoreRule is a line of an ignore file. Its glob is relative to the folder, which is "" or ends in a slash.
type ignoreRule struct {
	folder, glob         string
	negated, foldersOnly bool
}

// Git has no alternatives in braces.
var escapeBraces = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

func readIgnoreRules(file, folder string) (rules []ignoreRule, err error) {
	const largest = 8 << 20
	// Git follows no link to an ignore file.
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil //nolint:nilerr // Most folders have none.
	}
	if info.Size() > largest {
		return nil, fmt.Errorf("%s is too large", file)
	}
	text, err := os.ReadFile(file)
	for line := range strings.Lines(textfile.Decode(string(text))) {
		line = strings.TrimRight(line, "\r\n")
		glob := strings.TrimRight(line, " ")
		if strings.HasSuffix(glob, `\`) && glob != line {
			glob += " "
		}
		if glob == "" || glob[0] == '#' {
			continue
		}
		rule := ignoreRule{folder: folder}
		glob, rule.negated = strings.CutPrefix(glob, "!")
		glob, rule.foldersOnly = strings.CutSuffix(glob, "/")
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		} else if strings.HasSuffix(glob, "/**") {
			glob += "/*" // What is inside, and not the folder itself.
		}
		rule.glob = escapeBraces.Replace(strings.TrimPrefix(glob, "/"))
		rules = append(rules, rule)
	}
	return rules, err
}

// ignores lets the last rule that matches decide. A malformed one matches nothing.
func ignores(rules []ignoreRule, name string, isFolder bool) bool {
	for _, rule := range slices.Backward(rules) {
		matches, _ := doublestar.Match(rule.glob, strings.TrimPrefix(name, rule.folder))
		if matches && (isFolder || !rule.foldersOnly) {
			return !rule.negated
		}
	}
	return false
}

// trackedNames returns the files in the index, and the folders above them.
func (c *checkout) trackedNames() (map[string]bool, error) {
	file, err := os.Open(filepath.Join(c.gitDir, "index"))
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]bool{}, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var decoded index.Index
	if err := index.NewDecoder(bufio.NewReader(file)).Decode(&decoded); err != nil {
		return nil, fmt.Errorf("git is not installed, and ccg cannot read its index: %w", err)
	}
	tracked := map[string]bool{}
	for _, entry := range decoded.Entries {
		for name := entry.Name; !tracked[name]; name = path.Dir(name) {
			tracked[name] = true
		}
	}
	return tracked, nil
}

// ignoreSearch goes through a checkout as "git ls-files --others --ignored --directory" does.
type ignoreSearch struct {
	top, scope string
	tracked    map[string]bool
	// names holds what is ignored, and ruledOut the ignored folders that hold a tracked file.
	names, ruledOut []string
}

func (c *checkout) searchIgnored(ctx context.Context, scope string) (*ignoreSearch, error) {
	tracked, trackedErr := c.trackedNames()
	rules, err := readIgnoreRules(filepath.Join(c.commonDir, "info", "exclude"), "")
	search := &ignoreSearch{top: c.top, scope: scope, tracked: tracked}
	if err := errors.Join(trackedErr, err); err != nil {
		return search, err
	}
	return search, search.enter(ctx, "", rules, false)
}

func (s *ignoreSearch) enter(ctx context.Context, folder string, rules []ignoreRule, isIgnored bool) error {
	entries, _ := os.ReadDir(filepath.Join(s.top, folder)) // The walk reports what cannot be listed.
	if folder != "" && hasGit(entries) {
		return nil
	}
	own, err := readIgnoreRules(filepath.Join(s.top, folder, ignoreFile), folder)
	rules = slices.Concat(rules, own)
	for _, entry := range entries {
		name := folder + entry.Name()
		switch {
		case err != nil || ctx.Err() != nil:
			return errors.Join(err, ctx.Err())
		case folder == "" && s.scope != "." && name != s.scope, isNeverInput(entry.Name()) && name != s.scope:
			continue
		}
		ignored := isIgnored || ignores(rules, name, entry.IsDir())
		if ignored && !s.tracked[name] {
			s.names = append(s.names, name)
		} else if entry.IsDir() {
			if ignored {
				s.ruledOut = append(s.ruledOut, name)
			}
			err = s.enter(ctx, name+"/", rules, ignored)
		}
	}
	return err
}
