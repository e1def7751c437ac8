package files

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// checkout is a git working tree. Its paths are absolute, with links resolved.
type checkout struct {
	top, gitDir string
	// commonDir is the repository, which differs from gitDir in a linked worktree.
	commonDir string
}

// checkoutAt returns the checkout whose top is a folder, or nil.
func (s *Set) checkoutAt(top string) *checkout {
	gitDir := filepath.Join(top, ".git")
	if target, isPointer := strings.CutPrefix(shortText(gitDir), "gitdir: "); isPointer {
		gitDir = pathFrom(top, target)
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil {
		return nil
	}
	commonDir := pathFrom(gitDir, shortText(filepath.Join(gitDir, "commondir")))
	return &checkout{top: top, gitDir: s.Identity(gitDir), commonDir: s.Identity(commonDir)}
}

// remember notes a checkout, if there is one, from which files are read.
func (s *Set) remember(c *checkout) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c != nil {
		s.checkouts[c.top] = c
	}
}

// checkoutAround returns the nearest checkout that holds a file or folder, or nil.
func (s *Set) checkoutAround(identity string) *checkout {
	for folder := range UpFrom(identity) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return s.checkoutAt(folder)
		}
	}
	return nil
}

// Nesting counts the checkouts, of those read so far, that hold a file.
func (s *Set) Nesting(identity string) (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for folder := range UpFrom(identity) {
		if s.checkouts[folder] != nil {
			count++
		}
	}
	return count
}

// gitOperationFiles are what git keeps in its folder while it rewrites a working tree, or has stopped halfway.
var gitOperationFiles = []string{
	"index.lock", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply", "sequencer",
}

// GitOperation names a file which shows that git is at work in a checkout that was read, or is empty.
func (s *Set) GitOperation() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.checkouts {
		for _, mark := range gitOperationFiles {
			if _, err := os.Lstat(filepath.Join(c.gitDir, mark)); err == nil {
				return s.Name(filepath.Join(c.gitDir, mark))
			}
		}
	}
	return ""
}

func (c *checkout) isLinkedWorktree() bool {
	return c.gitDir != c.commonDir
}

// isCloneOf recognises a clone of the outer repository by its origin or its commit. A submodule is not one.
func (c *checkout) isCloneOf(ctx context.Context, outer *checkout) bool {
	if outer == nil || c.gitDir != filepath.Join(c.top, ".git") {
		return false
	}
	// If git fails, the checkout does not count as a clone.
	ask := func(in *checkout, arguments ...string) string {
		output, _ := in.git(ctx, arguments...)
		return strings.TrimSpace(output)
	}
	originOf := func(in *checkout) string { return ask(in, "config", "--get", "remote.origin.url") }
	if origin := originOf(c); origin != "" && (pathFrom(c.top, origin) == outer.top || origin == originOf(outer)) {
		return true
	}
	head := ask(c, "rev-parse", "--verify", "HEAD")
	return head != "" && ask(outer, "rev-parse", "--verify", head+"^{commit}") != ""
}

// git runs a command that only reads. The checkout's configuration may name programs,
// so no monitor is started, and no transport by which a partial clone would fetch.
func (c *checkout) git(ctx context.Context, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", "--git-dir", c.gitDir, "--work-tree", c.top,
		"--no-optional-locks", "-c", "core.fsmonitor=false")
	command.Args = append(command.Args, arguments...)
	command.Dir = c.top
	// A hook's environment points git at the hook's own repository and index.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG_")
	})
	command.Env = append(command.Env, "GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1")
	output, err := command.Output()
	return string(output), err
}

// shortText returns the line in one of git's pointer files, or "" if there is no such file.
func shortText(path string) string {
	const longest = 4096
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	text, _ := io.ReadAll(io.LimitReader(file, longest))
	return strings.TrimSpace(string(text))
}

func pathFrom(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}
