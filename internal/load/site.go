package load

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/fetch"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Site is a published catalog.json, or its folder, unless its URL is empty.
type Site struct {
	URL, Token string
}

// Read returns the site's sources. It reads all of them or fails.
func (s Site) Read(ctx context.Context) ([]resolve.Input, error) {
	if s.URL == "" {
		return nil, nil
	}
	client, err := fetch.New(s.URL, s.Token)
	if err != nil {
		return nil, fmt.Errorf("--site: %w", err)
	}
	name, file := client.Name(), ""
	if !strings.HasSuffix(name, ".json") {
		name, file = name+"/catalog.json", "catalog.json"
	}
	body, err := client.Get(ctx, file, nil)
	if err != nil {
		return nil, err
	}
	return export.Decode(name, bytes.NewReader(body))
}

// Add puts the Remainder of a site beside the local sources. One whose name is taken gets another.
func (r *Reading) Add(rest []resolve.Input) {
	for _, source := range rest {
		name := source.Source.Name
		for indexOf(r.Inputs, name) >= 0 || name != source.Source.Name && indexOf(rest, name) >= 0 {
			// A suffix keeps the source's rank in conflicts, and the prefix that marks a writer's source.
			name += "@site"
		}
		if name != source.Source.Name {
			source = renamed(source, name)
		}
		r.Inputs, r.FromSite = append(r.Inputs, source), append(r.FromSite, name)
	}
}

func renamed(input resolve.Input, name string) resolve.Input {
	input.Source.Name, input.Findings = name, slices.Clone(input.Findings)
	for i := range input.Findings {
		input.Findings[i].Source = name
	}
	input.Records = sets.Map(input.Records, func(r *resolve.Record) *resolve.Record { return r.OfSource(name) })
	return input
}
