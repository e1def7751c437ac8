package ingest

import (
	"context"
	"reflect"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/backstage"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

// Memo lets a Read reuse what unchanged files gave the Read before it, whose claims then share
// definitions with its own. The zero Memo is empty. It serves one Read at a time.
//
// The resolver fills in fields of the shared definitions, so nothing here may depend on those.
// Backstage's YAML is reused document by document, and every other format of files as a whole.
type Memo struct {
	catalogs backstage.Memo
	// formats is by flag.
	formats map[string]rememberedFormat
}

type rememberedFormat struct {
	settings Inputs
	seen     *files.Set
	claims   backstage.Claims
}

func (m *Memo) ofCatalogs() *backstage.Memo {
	if m == nil {
		return nil
	}
	return &m.catalogs
}

// read calls the format's reader, or returns its last claims if files and settings are unchanged. The memo may be nil.
func (m *Memo) read(ctx context.Context, format Format, r request) (claims backstage.Claims, err error) {
	asksServer := format.Flag == CallsFlag && r.Prometheus.URL != ""
	if m == nil || format.Flag == CatalogFlag || len(r.given) == 0 || asksServer {
		return format.read(ctx, r)
	}
	settings := r.Inputs
	settings.Catalogs, settings.Services, settings.Memo = nil, Services{}, nil
	known, all := m.formats[format.Flag], r.set
	if known.seen == nil || !reflect.DeepEqual(known.settings, settings) || known.seen.Changed() {
		delete(m.formats, format.Flag)
		r.set = all.Apart()
		known = rememberedFormat{settings: settings, seen: r.set}
		if known.claims, err = format.read(ctx, r); err == nil && ctx.Err() == nil {
			m.formats = copyWith(m.formats, format.Flag, known)
		}
	}
	all.Absorb(known.seen)
	return cloneMutableClaims(known.claims), err
}

// cloneMutableClaims copies what is changed in place later. Read itself copies calls, exchanges and findings.
func cloneMutableClaims(claims backstage.Claims) backstage.Claims {
	claims.Workloads, claims.Deploys = slices.Clone(claims.Workloads), slices.Clone(claims.Deploys)
	for i, shared := range claims.Workloads {
		workload := *shared
		workload.Needs, workload.Doubts = slices.Clone(shared.Needs), slices.Clone(shared.Doubts)
		claims.Workloads[i] = &workload
	}
	for i, shared := range claims.Deploys {
		log := *shared
		log.Deploys = slices.Clone(shared.Deploys)
		claims.Deploys[i] = &log
	}
	return claims
}

// editable returns the definition at an index for changing. It clones it first, once, as a memo may share it.
func editable(definitions []*graph.Definition, at int, shared *graph.Definition) *graph.Definition {
	if definitions[at] == shared {
		definitions[at] = shared.Clone()
	}
	return definitions[at]
}
