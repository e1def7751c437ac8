package fix

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// Apply makes the additions to their files. It returns, for each, nil or why it was not made.
func Apply(additions []Addition) []error {
	failures, byFile := make([]error, len(additions)), map[string][]int{}
	for i, added := range additions {
		byFile[added.Origin.File] = append(byFile[added.Origin.File], i)
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		var own []Addition
		for _, i := range byFile[file] {
			own = append(own, additions[i])
		}
		content, err := os.ReadFile(file)
		edited, refusals := edit(string(content), own)
		if err == nil && edited != string(content) {
			err = replace(file, edited)
		}
		for at, i := range byFile[file] {
			failures[i] = cmp.Or(err, refusals[at])
		}
	}
	return failures
}

var documentMark = lazy.Regexp(`^(---|\.\.\.)(\s|$)`)

// edit works from the last document to the first, so that lines keep their numbers.
func edit(content string, additions []Addition) (edited string, refusals []error) {
	if !utf8.ValidString(content) || strings.Contains(content, "\x00") {
		return content, slices.Repeat([]error{errors.New("the file is not UTF-8")}, len(additions))
	}
	refusals, byLine := make([]error, len(additions)), map[int][]int{}
	for i, added := range additions {
		byLine[added.Origin.Line] = append(byLine[added.Origin.Line], i)
	}
	text := textfile.Decode(content) // It is UTF-8, so this only drops a byte-order mark, which is put back below.
	lines := slices.Collect(strings.Lines(text))
	for _, number := range slices.Backward(slices.Sorted(maps.Keys(byLine))) {
		start := min(max(number-1, 0), len(lines))
		end := min(start+1, len(lines))
		for end < len(lines) && !documentMark().MatchString(lines[end]) {
			end++
		}
		current := document{lines[start:end], "\n"}
		if start < end && strings.HasSuffix(lines[start], "\r\n") {
			current.newline = "\r\n"
		}
		for _, i := range byLine[number] {
			current, refusals[i] = current.with(additions[i])
		}
		if start < end {
			whole := current.text()
			clear(lines[start:end])
			lines[start] = whole
		}
	}
	return content[:len(content)-len(text)] + strings.Join(lines, ""), refusals
}

// replace leaves either the old file or the new one, with the old one's permissions.
func replace(file, content string) error {
	file, err := filepath.EvalSymlinks(file)
	if err != nil {
		return err
	}
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	if info.Mode().Perm()&0o200 == 0 {
		return errors.New("the file is read-only")
	}
	draft, err := os.CreateTemp(filepath.Dir(file), ".#ccg-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(content)
	if err := cmp.Or(err, draft.Chmod(info.Mode().Perm()), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}
