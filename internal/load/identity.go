package load

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/history"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// describe returns the repository, branch and ancestors of the commit that is checked out.
func (r repository) describe(ctx context.Context, commit string, job pipeline) *graph.Checkout {
	branchAt := func(ref string) string { return branchName(r.ask(ctx, "symbolic-ref", "--quiet", ref)) }
	checkout := &graph.Checkout{Branch: branchAt("HEAD")}
	checkout.Repository, checkout.Root = r.identity(ctx, maxClones)
	checkout.Pipeline = job.running || checkout.Branch == "" || r.isShallow(ctx)
	r.addHistory(ctx, checkout)

	ofThisJob := strings.HasPrefix(commit, job.commit)
	if ofThisJob {
		checkout.Repository = cmp.Or(checkout.Repository, remoteName(job.repository))
	}
	defaults := append(slices.Clone(usualDefaults), branchAt("refs/remotes/origin/HEAD"))
	if job.defaultBranch != "" && (ofThisJob || checkout.Repository == remoteName(job.repository)) {
		defaults = []string{job.defaultBranch}
	}
	switch {
	case ofThisJob && job.branch != "" && (job.commit != "" || checkout.Branch == ""):
		checkout.Branch = job.branch
	case checkout.Branch == "":
		checkout.Branch, checkout.SideBranch = r.branchOfDetached(ctx, commit, defaults)
		// A job may check out another commit than its own, such as a pull request's head in place of its merge.
		// Its branch is then only a fallback, and is never taken as proof of the default branch.
		if checkout.Branch == "" && !slices.Contains(defaults, job.branch) {
			checkout.Branch = job.branch
		}
	}
	classifyBranch(checkout, defaults, job)
	return checkout
}

// usualDefaults are taken for the default branch unless the CI service names one.
var usualDefaults = []string{"main", "master", "trunk"}

func classifyBranch(checkout *graph.Checkout, defaults []string, job pipeline) {
	if checkout.Branch != "" {
		checkout.SideBranch = !slices.Contains(defaults, checkout.Branch)
		checkout.DefaultBranch = checkout.Branch == job.defaultBranch
	}
}

// checkoutOfJob stands in for a checkout in a job that has the files without git.
func checkoutOfJob(job pipeline) *graph.Checkout {
	if remoteName(job.repository) == "" {
		return nil
	}
	checkout := &graph.Checkout{Repository: remoteName(job.repository), Branch: job.branch, Pipeline: true}
	defaults := usualDefaults
	if job.defaultBranch != "" {
		defaults = []string{job.defaultBranch}
	}
	classifyBranch(checkout, defaults, job)
	return checkout
}

func (r repository) isShallow(ctx context.Context) bool {
	return r.ask(ctx, "rev-parse", "--is-shallow-repository") == "true"
}

// addHistory reads the commit object itself, which names its parents even if a shallow clone lacks them.
func (r repository) addHistory(ctx context.Context, checkout *graph.Checkout) {
	header, _, _ := strings.Cut(r.ask(ctx, "cat-file", "commit", "HEAD"), "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		field, value, _ := strings.Cut(line, " ")
		switch words := strings.Fields(value); {
		case field == "parent":
			history.AddAncestors(checkout, value)
		case field == "committer" && len(words) >= 2:
			// The line ends in seconds and a time zone.
			if seconds, err := strconv.ParseInt(words[len(words)-2], 10, 36); err == nil {
				checkout.Committed = time.Unix(seconds, 0).UTC()
			}
		}
	}
	ancestors := r.ask(ctx, "rev-list", "--skip=1", "--max-count=20", "HEAD", "--")
	history.AddAncestors(checkout, strings.Fields(ancestors)...)
}

// fetched matches a line of FETCH_HEAD that names a branch or a pull request.
var fetched = lazy.Regexp(
	`(?m)^([0-9a-f]+)\t[a-z-]*\t(?:branch '([^']+)'|'(refs/(?:pull|merge-requests)/[^']+)') of `)

// branchOfDetached returns a branch that contains the commit, and prefers the default one. If
// there is none, a full clone still proves that the commit is not on the default branch.
func (r repository) branchOfDetached(ctx context.Context, commit string, defaults []string) (branch string, side bool) {
	branches := func(options ...string) (names []string) {
		command := append([]string{"for-each-ref", "--format=%(refname)"}, options...)
		for ref := range strings.FieldsSeq(r.ask(ctx, append(command, "refs/heads", "refs/remotes")...)) {
			if name := branchName(ref); name != "HEAD" {
				names = append(names, name)
			}
		}
		return names
	}
	holders := branches("--contains=HEAD")
	lastFetch, _ := os.ReadFile(r.ask(ctx, "rev-parse", "--path-format=absolute", "--git-path", "FETCH_HEAD"))
	for _, line := range fetched().FindAllStringSubmatch(string(lastFetch), -1) {
		if line[1] == commit {
			holders = append(holders, line[2]+line[3])
		}
	}
	isDefault := func(name string) bool { return slices.Contains(defaults, name) }
	if at := slices.IndexFunc(holders, isDefault); at >= 0 {
		return holders[at], false
	}
	if len(holders) > 0 {
		return holders[0], true
	}
	return "", !r.isShallow(ctx) && slices.ContainsFunc(branches(), isDefault)
}

// maxClones bounds a chain of clones of clones on one machine.
const maxClones = 4

// identity returns the name of the remote and the first commit. Either may be unknown.
// A clone of a folder has the identity of what is in that folder.
func (r repository) identity(ctx context.Context, clones int) (name, root string) {
	if !r.isShallow(ctx) {
		root = r.ask(ctx, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")
	}
	remotes := strings.Fields(r.ask(ctx, "remote"))
	if len(remotes) == 0 {
		return "", root
	}
	if slices.Contains(remotes, "origin") {
		remotes[0] = "origin"
	}
	address := r.ask(ctx, "config", "--get", "remote."+remotes[0]+".url")
	if name = remoteName(address); name != "" || address == "" {
		return name, root
	}
	folder := strings.TrimPrefix(address, "file://")
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(string(r), folder)
	}
	origin := repository(strings.TrimSuffix(realPath(folder), string(filepath.Separator)+".git"))
	if clones > 0 {
		name, first := origin.identity(ctx, clones-1)
		root = cmp.Or(root, first)
		if name != "" && origin.ask(ctx, "rev-parse", "--is-bare-repository") == "false" {
			return name, root
		}
	}
	// The path itself is not stored, as it may name a person.
	sum := sha256.Sum256([]byte(origin))
	return fmt.Sprintf("%s (local, %x)", filepath.Base(string(origin)), sum[:4]), root
}

// scpLike matches git's short form of an SSH address.
var scpLike = lazy.Regexp(`^(?:[^/]*@)?([^/:]{2,}):(.*)$`)

// remoteName gives a repository one name over HTTPS and SSH, without credentials. It is empty for a folder.
func remoteName(address string) string {
	var host, path string
	if strings.Contains(address, "://") {
		parsed, err := url.Parse(address)
		if err != nil || parsed.Scheme == "file" {
			return ""
		}
		host, path = parsed.Hostname(), parsed.Path
	} else if parts := scpLike().FindStringSubmatch(address); parts != nil {
		host, path = parts[1], parts[2]
	} else {
		return ""
	}
	path = strings.TrimSuffix(strings.Trim(strings.ToLower(path), "/"), ".git")
	host, isSSHHost := strings.CutPrefix(strings.ToLower(host), "ssh.")
	// Azure DevOps and Bitbucket Data Center have another path for each protocol.
	if isSSHHost {
		path = strings.TrimPrefix(path, "v3/")
	}
	return host + "/" + strings.Replace(strings.TrimPrefix(path, "scm/"), "/_git/", "/", 1)
}
