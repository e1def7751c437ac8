package push

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/history"
)

// onMain returns a source that a pipeline pushed from the default branch, after some changes.
func onMain(commit string, changes ...func(*graph.Checkout)) graph.Source {
	checkout := &graph.Checkout{Repository: "git.example/shop", Root: "root", Branch: "main", Pipeline: true}
	for _, change := range changes {
		change(checkout)
	}
	return graph.Source{Name: "shop", Commit: commit, Checkout: checkout}
}

func after(commits ...string) func(*graph.Checkout) {
	return func(c *graph.Checkout) { history.AddAncestors(c, commits...) }
}

func committedIn(hours int) func(*graph.Checkout) {
	return func(c *graph.Checkout) { c.Committed = time.Now().Add(time.Duration(hours) * time.Hour) }
}

func forked(c *graph.Checkout)         { c.Repository = "git.example/fork" }
func withoutRemote(c *graph.Checkout)  { c.Repository = "" }
func onSideBranch(c *graph.Checkout)   { c.Branch, c.SideBranch = "idea", true }
func editedOnLaptop(c *graph.Checkout) { c.Edited, c.Pipeline = true, false }

// wantRefusal takes an empty reason for no error.
func wantRefusal(t *testing.T, err error, reason string) {
	t.Helper()
	if reason == "" && err != nil || reason != "" && (!errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), reason)) {
		t.Errorf("got %v, want the refusal %q", err, reason)
	}
}

func TestCheckCheckout(t *testing.T) {
	renamed := func(c *graph.Checkout) { c.Branch, c.DefaultBranch = "stable", true }
	otherRoot := func(c *graph.Checkout) { c.Root = "other" }
	for name, test := range map[string]struct {
		held, next graph.Source
		refusal    string
		skipped    bool
	}{
		"the next commit":             {held: onMain("a"), next: onMain("b", after("a"))},
		"the same commit":             {held: onMain("a"), next: onMain("a")},
		"the first checkout":          {held: graph.Source{Name: "shop"}, next: onMain("a", onSideBranch)},
		"a restored export":           {held: onMain("a"), next: graph.Source{Restored: true}},
		"a renamed default branch":    {held: onMain("a"), next: onMain("b", renamed)},
		"main over a side branch":     {held: onMain("a", onSideBranch), next: onMain("b")},
		"a trial without a remote":    {held: onMain("a", withoutRemote), next: onMain("b", withoutRemote, onSideBranch)},
		"a fork":                      {held: onMain("a"), next: onMain("b", forked, after("a")), refusal: "belongs to the repository git.example/shop"},
		"another first commit":        {held: onMain("a"), next: onMain("b", withoutRemote, otherRoot), refusal: "without a remote"},
		"files outside git":           {held: onMain("a"), refusal: "no git repository"},
		"a side branch":               {held: onMain("a"), next: onMain("b", onSideBranch), refusal: "the branch idea"},
		"uncommitted changes":         {held: onMain("a"), next: onMain("a", editedOnLaptop), refusal: "uncommitted changes"},
		"an ancestor":                 {held: onMain("b", after("a")), next: onMain("a"), skipped: true},
		"an earlier time":             {held: onMain("b", committedIn(-1)), next: onMain("a", committedIn(-2)), skipped: true},
		"a child that is dated early": {held: onMain("a", committedIn(-1)), next: onMain("b", committedIn(-2), after("a"))},
		"after a wrong clock":         {held: onMain("a", committedIn(1000)), next: onMain("b", committedIn(-1))},
	} {
		t.Run(name, func(t *testing.T) {
			skip, err := checkCheckout(test.held, test.next)
			wantRefusal(t, err, test.refusal)
			if (skip != "") != test.skipped {
				t.Errorf("the reason to skip is %q, want skipped to be %t", skip, test.skipped)
			}
		})
	}
}

func TestShallowCheckoutKeepsWhatEarlierPushesKnew(t *testing.T) {
	shallow := func(c *graph.Checkout) { c.Root, c.Branch = "", "" }
	got := checkoutAfter(onMain("b", after("a")), onMain("c", shallow))
	if diff := cmp.Diff(onMain("c", after("b", "a")).Checkout, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
