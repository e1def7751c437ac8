package main

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// This file has the flags of the service that answers tool calls.

func serviceFlags() []cli.Flag {
	paging := analysis.DefaultPagePolicy()
	return append([]cli.Flag{
		durationFlag("timeout", "the deadline of one tool call, as a `DURATION`", tools.DefaultTimeout),
		durationFlag("stale-after", "name a source as stale when its last push is older than `DURATION`",
			tools.DefaultStaleAfter),
		numberFlag("budget", "the most entities that one walk visits, as a `NUMBER`", tools.DefaultBudget),
		withDefaultText("metadata over HTTP, else full",
			textFlag("data-sharing", "the `LEVEL` of answers: metadata, or full with free text and contact details")),
		softFlag(),
		numberFlag("page-tier", "the least critical `TIER` that pages its owner", paging.Tier),
		textFlagOr("page-untiered", "`WHICH` dependents without a tier page their owners: direct, all or none",
			paging.Untiered),
		withDefaultText(strings.Join(paging.Never, ", "), listFlag("never-page",
			"a type or lifecycle, as a `WORD`, that pages only if seen serving production traffic")),
	}, outsideFlags()...)
}

func serviceOf(c *cli.Context) (*tools.Service, error) {
	if c.Int("budget") < 1 {
		return nil, usagef("--budget is at least 1")
	}
	sharing, err := sharingOf(c)
	if err != nil {
		return nil, err
	}
	paging, pagingErr := pagePolicyOf(c)
	soft, softErr := softOf(c)
	if err := cmp.Or(pagingErr, softErr); err != nil {
		return nil, err
	}
	service := &tools.Service{
		Paging: &paging, Soft: soft,
		Timeout: durationOf(c, "timeout"), StaleAfter: durationOf(c, "stale-after"), Budget: c.Int("budget"),
		Sharing: sharing,
	}
	return service, connectOutside(c, service)
}

// withService is withStore with the tools on that graph.
func withService(c *cli.Context, work func(*tools.Service, export.Store) error) error {
	service, err := serviceOf(c)
	if err != nil {
		return err
	}
	return withStore(c, func(opened export.Store) error {
		service.Reader = func() graph.Reader { return opened }
		return work(service, opened)
	})
}

func sharingOf(c *cli.Context) (answer.Sharing, error) {
	if c.IsSet("data-sharing") {
		return answer.ParseSharing(c.String("data-sharing"))
	}
	return defaultSharing(c), nil
}

// defaultSharing shares only metadata where the output reaches other people: over HTTP, and in a site.
func defaultSharing(c *cli.Context) answer.Sharing {
	if c.String("http") != "" || exportsSite(c) {
		return answer.ShareMetadata
	}
	return answer.ShareFull
}

func softFlag() cli.Flag {
	return listFlag("soft", "the `REF` of an entity that all its dependents can do without")
}

func pagePolicyOf(c *cli.Context) (analysis.PagePolicy, error) {
	policy := analysis.DefaultPagePolicy()
	for _, flag := range []string{"page-tier", "page-untiered"} {
		if err := checkPaging(flag, c.String(flag)); err != nil {
			return policy, usagef("--%s: %w", flag, err)
		}
	}
	policy.Tier, policy.Untiered = c.Int("page-tier"), c.String("page-untiered")
	if c.IsSet("never-page") {
		policy.Never = sets.Without(splitAtCommas(c.StringSlice("never-page")...), []string{""})
	}
	return policy, nil
}

func softOf(c *cli.Context) (refs []graph.Ref, err error) {
	for _, text := range c.StringSlice("soft") {
		ref, err := analysis.ParseSoft(text)
		if err != nil {
			return nil, usagef("--soft: %w", err)
		}
		refs = append(refs, ref)
	}
	return refs, nil
}
