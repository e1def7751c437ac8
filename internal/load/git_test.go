package load

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// Git sets GIT_DIR for the hooks of a linked worktree.
func TestACleanCheckoutIsCleanInAHook(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	top := t.TempDir()
	catalog := filepath.Join(top, "catalog", "teams.yaml")
	write(t, catalog, groups("shop"))
	for _, command := range [][]string{
		{"init"}, {"add", "."}, {"-c", "user.name=ci", "-c", "user.email=ci@example.com", "commit", "--no-gpg-sign", "-m", "Add teams"},
	} {
		_, err := repository(top).git(t.Context(), command...)
		check(t, err)
	}
	t.Setenv("GIT_DIR", filepath.Join(top, ".git"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(top, ".git", "index"))
	if _, commit, dirty := checkoutOf(t.Context(), []string{catalog}); commit == "" || dirty {
		t.Errorf("the commit is %q, and dirty is %t", commit, dirty)
	}
}
