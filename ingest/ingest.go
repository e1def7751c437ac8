// Package ingest reads catalogs, service graphs and incident lists into claims.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/backstage"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/kubernetes"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Inputs names the files and folders to read. Where two files define one
// entity, the earlier path wins.
type Inputs struct {
	Catalogs, ServiceGraphs, Incidents, Kubernetes, Terraform, Snapshots []string
	Backstage, Prometheus                                                Server
	// PrometheusSelector narrows the series that Prometheus is asked about, as in cluster="eu".
	PrometheusSelector string
	// PrometheusHeaders holds further headers for Prometheus, each as "Name: value".
	PrometheusHeaders []string
	// Window is the time that Prometheus is asked about, and that counts in
	// service graphs cover when their file does not say. Zero means seven days
	// for the first and unknown for the second.
	Window time.Duration
	// SkipFolders and SkipFiles hold patterns for the names of what to pass over below a given folder.
	SkipFolders, SkipFiles []string
	// TerraformNamespace is the namespace of Terraform's resources.
	TerraformNamespace string
	// Cluster, unless empty, names the cluster that the Kubernetes inputs are of.
	Cluster      string
	Services     Services
	Environments Environments
	Keys         Keys
	// Memo, unless nil, spares reading again what it has seen.
	Memo *Memo

	// paths and servers hold, by flag, the inputs of the formats that have no field above.
	paths   map[string][]string
	servers map[string]Server
	// noteTag, unless nil, is told of Terraform's tags.
	noteTag func(key, value string)
}

// Server is a running server, unless its URL is empty.
type Server struct {
	URL, Token string
}

type (
	// Backstage is a Server with Backstage's catalog API.
	Backstage = Server
	// Prometheus is a Server with Prometheus's query API.
	Prometheus = Server
)

// Keys holds the annotation keys to read. An empty key means the default.
type Keys struct {
	Tier, Runbook, PagerDuty, ServiceName, Soft, SoftForAll, Addresses string
	// Owner holds the Kubernetes labels and Terraform tags that name a team, and
	// Entity the tags that name an entity. The first that is present counts.
	// An Owner that is given also counts for a catalog's entity that names none.
	Owner, Entity []string
	// TierNames gives a number to each word that stands for a tier, as in gold=1. See CheckTierName.
	TierNames []string
}

// DefaultKeys returns the keys that are read when none is given.
func DefaultKeys() Keys {
	return Keys{
		Tier: "cloudandsre.com/tier", Runbook: "cloudandsre.com/runbook", PagerDuty: "pagerduty.com/service-id",
		ServiceName: "opentelemetry.io/service-name", Addresses: "cloudandsre.com/addresses",
		Soft: "cloudandsre.com/soft-dependencies", SoftForAll: "cloudandsre.com/soft-for-all",
		Owner:  strings.Fields("backstage.io/owner backstage-owner owner team squad owner-team owning-team"),
		Entity: strings.Fields("backstage.io/entity backstage-entity service service-name app application component"),
	}
}

// forCatalogs has no default for Owner, which counts in a catalog only if it is given.
func (k Keys) forCatalogs() backstage.Keys {
	usual := DefaultKeys()
	return backstage.Keys{
		Tier:        cmp.Or(k.Tier, usual.Tier),
		Runbook:     cmp.Or(k.Runbook, usual.Runbook),
		PagerDuty:   cmp.Or(k.PagerDuty, usual.PagerDuty),
		ServiceName: cmp.Or(k.ServiceName, usual.ServiceName),
		Soft:        cmp.Or(k.Soft, usual.Soft),
		SoftForAll:  cmp.Or(k.SoftForAll, usual.SoftForAll),
		Addresses:   cmp.Or(k.Addresses, usual.Addresses),
		Owner:       strings.Join(k.Owner, ","),
		TierNames:   strings.Join(k.TierNames, "\n"),
	}
}

// CheckTierName returns an error unless a text can be among Keys.TierNames.
func CheckTierName(text string) error {
	word, number, _ := strings.Cut(text, "=")
	if strings.TrimSpace(word) == "" || strings.Contains(text, "\n") || graph.ParseTier(number) == nil {
		return fmt.Errorf("%.60q names no tier: write WORD=NUMBER, as in gold=1", text)
	}
	return nil
}

func (k Keys) owner() []string {
	if len(k.Owner) > 0 {
		return k.Owner
	}
	return DefaultKeys().Owner
}

func (k Keys) entity() []string {
	if len(k.Entity) > 0 {
		return k.Entity
	}
	return DefaultKeys().Entity
}

// Result is what one Read found.
type Result struct {
	// Claims may share a map between entities, and with a Memo whole definitions: copy one before changing it.
	Claims graph.Claims
	// Empty holds the files, of any format, with nothing but white space in
	// them. They are sorted, and named as in an Origin.
	Empty []string
	// Vacant is Read's error, if all that it says is that catalog paths hold no entity.
	Vacant error
	seen   *files.Set
}

// EmptyError is the part of Read's error for a path that yields nothing.
// Its field Cause holds the finding that says why, if any does.
type EmptyError = graph.EmptyError

// Read reads all inputs. Equal inputs give equal claims, in the same order.
//
// A fault in a file is a finding. The error names each path that is missing
// or yields nothing; the Result is never nil, and holds what the others gave.
func Read(ctx context.Context, inputs Inputs) (*Result, error) {
	result := &Result{seen: files.NewSet()}
	result.seen.SkipFolders, result.seen.SkipFiles = inputs.SkipFolders, inputs.SkipFiles
	all := &result.Claims
	var parts []backstage.Claims
	var failures []error
	onlyCatalogsFail := true
	read := func(format Format) (backstage.Claims, error) {
		return inputs.Memo.read(ctx, format, request{inputs, result.seen, inputs.Paths(format.Flag), all.Definitions})
	}
	// Reading calls takes several times the memory that they keep, so it comes while little else is held.
	isCalls := func(format Format) bool { return format.Flag == CallsFlag }
	calls, callsErr := read(formats[slices.IndexFunc(formats, isCalls)])
	for _, format := range formats {
		if format.read == nil {
			continue
		}
		part, err := calls, callsErr
		if !isCalls(format) {
			part, err = read(format)
		}
		parts, failures = append(parts, part), append(failures, err)
		onlyCatalogsFail = onlyCatalogsFail && (err == nil || format.Flag == CatalogFlag)
		all.Definitions = append(all.Definitions, part.Definitions...)
		all.Calls = append(all.Calls, part.Calls...)
		all.Deploys = append(all.Deploys, part.Deploys...)
		all.Workloads = append(all.Workloads, part.Workloads...)
	}
	for _, part := range parts {
		all.Findings = append(all.Findings, result.seen.MergeLeftOut(part.Findings)...)
	}
	definitions, duplicates, dropped := dropDuplicates(all.Definitions)
	all.Definitions, all.Findings = definitions, append(all.Findings, duplicates...)
	for _, part := range parts {
		all.Exchanges = append(all.Exchanges, part.Exchanges...)
		part.AddMessages(all)
	}
	dropped.noteOnWinners(all.Definitions)
	matchOwnersByEmail(all.Definitions)
	matchOwnersByTitle(all.Definitions)
	noteLikelyTypos(all.Definitions)
	inputs.Environments.label(all)
	inputs.Services.adjust(all)
	all.Findings = append(all.Findings, kubernetes.HiddenAddresses(all.Workloads)...)
	result.Empty = result.seen.Empty()
	if err := ctx.Err(); err != nil {
		return result, err
	}
	err := errors.Join(failures...)
	if onlyCatalogsFail && onlySaysEmpty(err) {
		result.Vacant = err
	}
	return result, err
}

// onlySaysEmpty reports whether an error only says that paths yield nothing, though nothing in them was lost.
func onlySaysEmpty(err error) bool {
	if joined, isJoined := err.(interface{ Unwrap() []error }); isJoined {
		return sets.All(joined.Unwrap(), onlySaysEmpty)
	}
	empty, isEmpty := errors.AsType[*EmptyError](err)
	return isEmpty && empty.Cause.Effect != graph.Lost
}

// Changed reports whether any file or folder that Read looked at, or found
// missing, has changed since. It costs about one stat call for each,
// and does not use Claims, which the caller may clear.
func (r *Result) Changed() bool {
	return r.seen != nil && r.seen.Changed()
}

// Modified returns the latest modification time among what Read looked at.
func (r *Result) Modified() time.Time {
	if r.seen == nil {
		return time.Time{}
	}
	return r.seen.Modified()
}

// GitOperation names a file, such as .git/index.lock, which shows that git is
// at work in a checkout that holds an input. It is empty when there is none.
func (r *Result) GitOperation() string {
	if r.seen == nil {
		return ""
	}
	return r.seen.GitOperation()
}
