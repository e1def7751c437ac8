package push

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/history"
)

// ErrRefused marks a push that a guard stopped before it wrote anything.
var ErrRefused = errors.New("refused")

func refusef(format string, values ...any) error {
	return fmt.Errorf("%w: %s", ErrRefused, fmt.Sprintf(format, values...))
}

// checkCheckout decides whether next may replace what a source holds. It refuses a push from another repository,
// and a side branch or uncommitted edits in place of the default branch. For an older commit it returns a reason
// to skip the push.
func checkCheckout(held, next graph.Source) (skip string, err error) {
	const advice = "push it to a --source of its own, or give --take-over to replace the source on purpose"
	switch was, now := held.Checkout, next.Checkout; {
	case was == nil, next.Restored && (now == nil || sameRepository(held, next)):
	case !sameRepository(held, next):
		return "", refusef("source %s belongs to %s, and this push comes from %s; give it a --source of its own or, "+
			"if the repository was renamed or the source has moved, --take-over",
			held.Name, repositoryOf(held), repositoryOf(next))
	// Another branch is fine if the CI service says that it is the default now.
	case isProtected(held) && !now.DefaultBranch && !onOneBranch(was, now):
		return "", refusef("source %s holds %s, and this checkout is of %s; %s",
			held.Name, branchOf(was), branchOf(now), advice)
	case isProtected(held) && now.Edited && (!was.Edited || was.Pipeline && !now.Pipeline):
		return "", refusef("source %s holds %s at commit %.12s, and the catalog here has uncommitted changes "+
			"(it is dirty); commit them, %s", held.Name, branchOf(was), held.Commit, advice)
	case onOneBranch(was, now) && (was.Pipeline && now.Pipeline || !was.Edited && !now.Edited) && isLater(held, next):
		return fmt.Sprintf("skipped: commit %.12s is older than %.12s, which source %s already holds; "+
			"give --take-over to go back to it", next.Commit, held.Commit, held.Name), nil
	}
	return "", nil
}

// checkoutAfter returns the checkout to store once next has replaced held. A shallow or
// detached checkout lacks some facts, so those of earlier pushes fill it in.
func checkoutAfter(held, next graph.Source) *graph.Checkout {
	was, now := held.Checkout, next.Checkout
	if was == nil || now == nil || !sameRepository(held, next) {
		return cmp.Or(now, was)
	}
	after := *now
	after.Repository, after.Root = cmp.Or(now.Repository, was.Repository), cmp.Or(now.Root, was.Root)
	if onOneBranch(was, now) && !isLater(held, next) {
		after.Branch = cmp.Or(now.Branch, was.Branch)
		if held.Commit != next.Commit {
			history.AddAncestors(&after, held.Commit)
		}
		history.AddAncestors(&after, was.Ancestors...)
	}
	return &after
}

// sameRepository compares the remotes if both are known. Commits are only a fallback, as a
// fork or a copy of a template shares them with its original.
func sameRepository(a, b graph.Source) bool {
	switch one, other := a.Checkout, b.Checkout; {
	case one == nil || other == nil:
		return false
	case one.Repository != "" && other.Repository != "":
		return one.Repository == other.Repository
	case one.Root != "" && other.Root != "":
		return one.Root == other.Root
	default:
		return a.Commit == b.Commit || history.IsAncestor(one, b.Commit) || history.IsAncestor(other, a.Commit)
	}
}

// isProtected reports whether a source holds the default branch of a shared repository. Someone who is trying ccg
// out is not hindered: a repository without a remote is not protected, nor is a person's push to the default source.
func isProtected(held graph.Source) bool {
	was := held.Checkout
	return !was.SideBranch && was.Repository != "" && (was.Pipeline || held.Name != graph.DefaultSource && !was.Edited)
}

func onOneBranch(was, now *graph.Checkout) bool {
	if was.Branch != "" && now.Branch != "" {
		return was.Branch == now.Branch
	}
	return !was.SideBranch && !now.SideBranch
}

// isLater reports whether a's commit comes after b's. It compares their ancestors
// or, if a shallow checkout hides those, their times.
func isLater(a, b graph.Source) bool {
	switch one, other := a.Checkout, b.Checkout; {
	case a.Commit == b.Commit || history.IsAncestor(other, a.Commit):
		return false
	case history.IsAncestor(one, b.Commit):
		return true
	case one.Committed.IsZero() || other.Committed.IsZero():
		return false
	default:
		// A commit that is dated in the future counts as the older one, or it would block all later pushes.
		soon := time.Now().Add(24 * time.Hour)
		return one.Committed.After(other.Committed) != (one.Committed.After(soon) != other.Committed.After(soon))
	}
}

func repositoryOf(source graph.Source) string {
	switch checkout := source.Checkout; {
	case checkout == nil:
		return "no git repository"
	case checkout.Repository != "":
		return "the repository " + checkout.Repository
	default:
		return fmt.Sprintf("a repository without a remote (commit %.12s)", source.Commit)
	}
}

func branchOf(checkout *graph.Checkout) string {
	switch {
	case checkout.Branch != "":
		return fmt.Sprintf("the branch %.200s", checkout.Branch)
	case checkout.SideBranch:
		return "a commit that the default branch lacks"
	default:
		return "the default branch"
	}
}
