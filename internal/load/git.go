package load

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// repository is a folder in a git checkout.
type repository string

// checkoutOf returns the top and the commit of the first git checkout that holds one of the paths, and
// whether any of the paths in it differs from that commit. Without git or a checkout there is no commit.
func checkoutOf(ctx context.Context, paths []string) (top repository, commit string, dirty bool) {
	asked := map[string]bool{}
	for _, path := range paths {
		if folder := folderOf(path); !asked[folder] {
			asked[folder] = true
			head := repository(folder).ask(ctx, "rev-parse", "HEAD", "--show-toplevel")
			if commit, top, found := strings.Cut(head, "\n"); found {
				return repository(top), commit, repository(top).isDirty(ctx, paths)
			}
		}
	}
	return "", "", false
}

func (r repository) isDirty(ctx context.Context, paths []string) bool {
	inputs := []string{"--"}
	for _, path := range paths {
		if relative, inside := pathInside(string(r), path); inside {
			inputs = append(inputs, relative)
		}
	}
	changes, err := r.git(ctx, append([]string{"status", "--porcelain", "--untracked-files=normal"}, inputs...)...)
	if err != nil || changes != "" {
		return true
	}
	// The status does not list an input that git ignores, though no commit holds it.
	_, err = r.git(ctx, append([]string{"ls-files", "--error-unmatch"}, inputs...)...)
	return err != nil
}

// objectID returns the id of what a name such as "main^{tree}" stands for, or "".
func (r repository) objectID(ctx context.Context, name string) string {
	return r.ask(ctx, "rev-parse", "--verify", "--end-of-options", name)
}

// folderOf returns a folder itself, or the one that holds a file.
func folderOf(path string) string {
	path = realPath(path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return filepath.Dir(path)
	}
	return path
}

func pathInside(top, path string) (relative string, inside bool) {
	relative, err := filepath.Rel(top, realPath(path))
	return relative, err == nil && filepath.IsLocal(relative)
}

func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}

// ask is git for a question. The answer is empty if git fails.
func (r repository) ask(ctx context.Context, arguments ...string) string {
	output, err := r.git(ctx, arguments...)
	if err != nil {
		return ""
	}
	return output
}

func (r repository) git(ctx context.Context, arguments ...string) (string, error) {
	output, err := r.command(ctx, arguments...).Output()
	return strings.TrimSuffix(string(output), "\n"), err
}

// command leaves the checkout as it is: it takes no lock and starts no monitor.
func (r repository) command(ctx context.Context, arguments ...string) *exec.Cmd {
	options := []string{"-C", string(r), "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"}
	command := exec.CommandContext(ctx, "git", slices.Concat(options, arguments)...)
	if os.Getenv("GIT_WORK_TREE") == "" {
		// With a hook's variables, git would take the folder for the top of the hook's checkout.
		command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
			return strings.HasPrefix(variable, "GIT_DIR=") || strings.HasPrefix(variable, "GIT_INDEX_FILE=")
		})
	}
	return command
}
