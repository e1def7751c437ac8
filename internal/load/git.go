package load

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// checkoutOf returns the commit of the git checkout that holds the first path,
// and whether any of the paths in it differs from that commit. Without git or a
// checkout there is no commit.
func checkoutOf(ctx context.Context, paths []string) (commit string, dirty bool) {
	folder := realPath(paths[0])
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		folder = filepath.Dir(folder)
	}
	head, err := git(ctx, folder, "rev-parse", "HEAD", "--show-toplevel")
	if err != nil {
		return "", false
	}
	commit, top, _ := strings.Cut(head, "\n")
	var inputs []string
	for _, path := range paths {
		if inside, err := filepath.Rel(top, realPath(path)); err == nil && filepath.IsLocal(inside) {
			inputs = append(inputs, inside)
		}
	}
	changes, err := git(ctx, top, append([]string{"status", "--porcelain", "--untracked-files=normal", "--"}, inputs...)...)
	if err != nil || changes != "" {
		return commit, true
	}
	// The status is silent about an input that git ignores, which no commit holds.
	_, err = git(ctx, top, append([]string{"ls-files", "--error-unmatch", "--"}, inputs...)...)
	return commit, err != nil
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

// git leaves the checkout as it is: it takes no lock and starts no monitor.
func git(ctx context.Context, folder string, arguments ...string) (string, error) {
	quietly := []string{"-C", folder, "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"}
	output, err := exec.CommandContext(ctx, "git", slices.Concat(quietly, arguments)...).Output()
	return strings.TrimSuffix(string(output), "\n"), err
}
