package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// ignoreList is what git ignores in a checkout, or in one of its top folders. Paths are identities.
type ignoreList struct {
	// ignored holds files, and folders that are ignored as a whole.
	ignored map[string]bool
	// holders holds the folders above those.
	holders map[string]bool
	// ruledOut holds, where git is absent, the ignored folders that have a tracked file.
	ruledOut map[string]bool
	// err says why git gave no list.
	err error
}

// ignoresFor returns the list that covers a folder of a checkout. Git is asked once for all
// the walks below one top folder, and never searches the others.
func (s *Set) ignoresFor(ctx context.Context, c *checkout, folder string) ignoreList {
	relative, _ := filepath.Rel(c.top, folder) // The checkout holds the folder.
	scope, _, _ := strings.Cut(filepath.ToSlash(relative), "/")
	key := filepath.Join(c.top, scope)

	s.mu.Lock()
	list := s.ignoreLists[c.top]
	if list == nil {
		list = s.ignoreLists[key]
	}
	if list == nil {
		list = sync.OnceValue(func() ignoreList { return s.askIgnores(ctx, c, scope) })
		s.ignoreLists[key] = list
	}
	s.mu.Unlock()
	return list()
}

func (s *Set) askIgnores(ctx context.Context, c *checkout, scope string) ignoreList {
	_, _ = s.Stat(filepath.Join(c.commonDir, "info", "exclude"))
	// The index says what is tracked, but every "git status" may write it again.
	index := stateOf(filepath.Join(c.gitDir, "index"))
	output, ruledOut, err := c.listIgnored(ctx, scope)
	s.watch(index, maphash.String(digestSeed, output), func() uint64 {
		output, _, _ := c.listIgnored(context.WithoutCancel(ctx), scope)
		return maphash.String(digestSeed, output)
	})
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		cause, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		err = fmt.Errorf("git says %.200q", cause)
	}

	list := ignoreList{ignored: map[string]bool{}, holders: map[string]bool{}, ruledOut: ruledOut, err: err}
	for name := range strings.FieldsFuncSeq(output, func(r rune) bool { return r == 0 }) {
		path := filepath.Join(c.top, filepath.FromSlash(name))
		list.ignored[path] = true
		for folder := range UpFrom(filepath.Dir(path)) {
			list.holders[folder] = true
		}
	}
	// Git also lists a folder that only happens to hold nothing but ignored files.
	for folder := range list.holders {
		delete(list.ignored, folder)
	}
	return list
}

// listIgnored returns names as git prints them, and the ruledOut of an ignoreList.
func (c *checkout) listIgnored(ctx context.Context, scope string) (names string, ruledOut map[string]bool, err error) {
	names, err = c.git(ctx, "--literal-pathspecs", "ls-files", "-z",
		"--others", "--ignored", "--exclude-standard", "--directory", "--", scope)
	if !errors.Is(err, exec.ErrNotFound) {
		return names, nil, err
	}
	search, err := c.searchIgnored(ctx, scope)
	ruledOut = map[string]bool{}
	for _, name := range search.ruledOut {
		ruledOut[filepath.Join(c.top, name)] = true
	}
	return strings.Join(search.names, "\x00"), ruledOut, err
}

// covers reports whether a rule ignores the folder itself, or one above it.
func (l ignoreList) covers(ctx context.Context, c *checkout, folder string) bool {
	for above := range UpFrom(folder) {
		if l.ignored[above] || l.ruledOut[above] {
			return true
		}
	}
	if folder == c.top || !l.holders[folder] {
		return false
	}
	// The list goes into an ignored folder that has a tracked file, such as .gitkeep.
	relative, _ := filepath.Rel(c.top, folder)
	_, err := c.git(ctx, "check-ignore", "--no-index", "--quiet", "--", "./"+filepath.ToSlash(relative))
	return err == nil
}
