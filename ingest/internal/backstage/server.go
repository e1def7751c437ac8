package backstage

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/fetch"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const (
	queryPath = "/api/catalog/entities/by-query"
	pageSize  = "500"
	// definitionsInPage is small, as each may be megabytes long.
	definitionsInPage = "20"
	// maxPagesWithoutProgress is how many pages in a row may bring no new entity.
	maxPagesWithoutProgress = 10
)

// keptFields leaves out spec.definition, which can be huge, and the uid and
// etag, which change when nothing else does.
var keptFields = func() string {
	kept := []string{
		"kind", "metadata.name", "metadata.namespace", "metadata.title", "metadata.description",
		"metadata.tags", "metadata.labels", "metadata.annotations", "metadata.links", "relations", "status",
		"spec.type", "spec.lifecycle", "spec.profile.displayName", "spec.profile.email", "spec.skills", "spec.plugins",
	}
	for _, name := range fieldNames {
		kept = append(kept, "spec."+name)
	}
	return strings.Join(kept, ",")
}()

// typedEnding matches as much of queryPath as people add to a server's URL.
var typedEnding = lazy.Regexp(`(?:/api(?:/catalog(?:/entities(?:/by-query)?)?)?)?/*$`)

// Server is a running Backstage, unless its URL is empty.
type Server struct {
	URL, Token string
}

// Read returns the server's definitions, by reference, except of the entities
// that local defines. It returns all of them or, with an error, none.
func (s Server) Read(ctx context.Context, keys Keys, local []*graph.Definition) (Claims, error) {
	if s.URL == "" {
		return Claims{}, nil
	}
	client, filtered, err := s.connect()
	if err != nil {
		return Claims{}, fmt.Errorf("cannot ask Backstage: %w", err)
	}
	listing := listing{catalog: newCatalog(keys, nil), client: client, outcomes: map[string]outcome{}}
	if err := listing.readPages(ctx, url.Values{"limit": {pageSize}, "fields": {keptFields}}); err != nil {
		return Claims{}, fmt.Errorf("cannot read Backstage's catalog: %w", err)
	}
	if err := listing.readDefinitions(ctx); err != nil {
		return Claims{}, fmt.Errorf("cannot read the definitions of Backstage's APIs: %w", err)
	}
	claims, err := listing.claims(local)
	if filtered && err == nil {
		claims.Findings = append(claims.Findings, files.Noted("unused-filter", graph.Origin{File: client.Name()},
			"the whole catalog was read, without the filter in the URL: remove it"))
	}
	return claims, err
}

// connect drops the query of a pasted URL, which would narrow or shift the pages.
func (s Server) connect() (client *fetch.Client, filtered bool, err error) {
	// An invalid URL is not trimmed: it could then parse, with its password taken for a port.
	if _, err := fetch.New(s.URL, s.Token); err != nil {
		return nil, false, err
	}
	address, _, _ := strings.Cut(strings.TrimSpace(s.URL), "#")
	address, query, _ := strings.Cut(address, "?")
	scheme, rest, _ := strings.Cut(address, "://")
	client, err = fetch.New(scheme+"://"+typedEnding().ReplaceAllString(rest, ""), s.Token)
	return client, strings.Contains(strings.ToLower(query), "filter"), err
}

// listing is the state of reading one server.
type listing struct {
	*catalog
	client *fetch.Client
	// outcomes is by identity, as an entity that changes may be on two pages.
	outcomes map[string]outcome
	total    int
}

// readDefinitions asks again for the APIs of each type whose definitions are read.
func (l *listing) readDefinitions(ctx context.Context) error {
	types := map[string]bool{}
	for _, known := range l.outcomes {
		if known.definition == nil || !known.definition.Entity.Ref.Is(graph.KindAPI) {
			continue
		}
		if api := &known.definition.Entity; api.IsAsyncAPI() || contract.FormatOf(api.Type) != nil {
			types[strings.ToLower(api.Type)] = true
		}
	}
	for _, apiType := range slices.Sorted(maps.Keys(types)) {
		apis := listing{catalog: l.catalog, client: l.client, outcomes: map[string]outcome{}}
		err := apis.readPages(ctx, url.Values{
			"limit": {definitionsInPage}, "fields": {keptFields + ",spec.definition"},
			"filter": {"kind=api,spec.type=" + apiType},
		})
		if err != nil {
			return err
		}
		maps.Copy(l.outcomes, apis.outcomes)
	}
	return nil
}

// readPages repeats the query with each cursor, which carries neither the limit nor the fields.
func (l *listing) readPages(ctx context.Context, query url.Values) error {
	server, followed := l.client.Name(), map[string]bool{}
	for number, lastFruitful := 1, 0; ; number++ {
		known := len(l.outcomes)
		cursor, err := l.readPage(ctx, query)
		if len(l.outcomes) > known {
			lastFruitful = number
		}
		switch {
		case err != nil && number > 1:
			return fmt.Errorf("page %d: %w", number, err)
		case err != nil || cursor == "":
			return err
		case followed[cursor]:
			return fmt.Errorf("%s: page %d repeats an earlier cursor, so the pages would never end", server, number)
		case number-lastFruitful >= maxPagesWithoutProgress:
			return fmt.Errorf("%s: %d pages in a row brought no new entity, so the pages may never end",
				server, maxPagesWithoutProgress)
		}
		followed[cursor] = true
		query.Set("cursor", cursor)
		query.Del("filter") // The cursor does carry this.
	}
}

func (l *listing) readPage(ctx context.Context, query url.Values) (nextCursor string, err error) {
	body, err := l.client.Get(ctx, queryPath, query)
	if err != nil {
		return "", err
	}
	values, faults := yamljson.ReadJSON("", body)
	noPage := l.client.Name() + queryPath + ": the answer is no page of a catalog"
	if len(faults) > 0 || len(values) != 1 {
		return "", fmt.Errorf("%s: it is not JSON, or is cut short", noPage)
	}
	page, list := asPage(values[0])
	if page == nil || !page.counted {
		return "", fmt.Errorf(`%s, with "items" and "pageInfo": give the URL of Backstage's backend`, noPage)
	}
	server := &source{name: l.client.Name(), remote: true}
	for _, outcome := range l.readItems(ctx, server, appendPage(nil, page, list)) {
		l.outcomes[outcome.served.identity] = outcome
	}
	l.total = page.total
	return page.nextCursor, ctx.Err()
}

func (l *listing) claims(local []*graph.Definition) (claims Claims, err error) {
	outcomes := make([]outcome, 0, len(l.outcomes))
	for _, identity := range slices.Sorted(maps.Keys(l.outcomes)) {
		outcomes = append(outcomes, l.outcomes[identity])
	}
	dropMirroredRelations(outcomes)
	outcomes, overridden := withoutLocal(outcomes, local)
	for _, outcome := range outcomes {
		claims.add(&outcome)
	}
	if len(claims.Definitions)+len(overridden) == 0 {
		const expected = "a catalog with entities that this token may read, besides Locations and Templates"
		return Claims{}, files.NothingIn(l.client.Name(), expected, claims.Findings)
	}

	claims.Findings = append(claims.Findings, summarize(outcomes)...)
	if len(overridden) > 0 {
		claims.Findings = append(claims.Findings,
			noteOn(overridden, "overridden-entity", "local files are used in place of the server's"))
	}
	if len(l.outcomes) < l.total {
		claims.Findings = append(claims.Findings, files.Lost("missing-pages", graph.Origin{File: l.client.Name()},
			fmt.Errorf("the server counted %d entities but gave %d: "+
				"the catalog may have changed meanwhile, so read it again", l.total, len(l.outcomes))))
	}
	return claims, nil
}

func withoutLocal(outcomes []outcome, local []*graph.Definition) (kept []outcome, overridden []*graph.Entity) {
	isLocal := make(map[graph.Ref]bool, len(local))
	for _, definition := range local {
		isLocal[definition.Entity.Ref] = isLocal[definition.Entity.Ref] || definition.Joins == 0
	}
	for _, outcome := range outcomes {
		if outcome.definition != nil && isLocal[outcome.definition.Entity.Ref] {
			overridden = append(overridden, &outcome.definition.Entity)
		} else {
			kept = append(kept, outcome)
		}
	}
	return kept, overridden
}
