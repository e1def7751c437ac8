package ingest

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/backstage"
	"github.com/catalog-context-graph/ccg/ingest/internal/deploys"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/incidents"
	"github.com/catalog-context-graph/ccg/ingest/internal/kubernetes"
	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph"
	"github.com/catalog-context-graph/ccg/ingest/internal/snapshots"
	"github.com/catalog-context-graph/ccg/ingest/internal/terraform"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// The flags of Inputs.Catalogs and Inputs.ServiceGraphs.
const (
	CatalogFlag = "catalog"
	CallsFlag   = "service-graph"
)

// formats lists every kind of input. Flags, settings keys, watched paths and the inputs that a push
// remembers all come from here. Where two define one entity, the earlier wins.
var formats = []Format{
	// The catalog's reader needs no marks: it has a test of its own.
	{Flag: CatalogFlag, Usage: "a Backstage, EventCatalog or Autocatalog file or folder at `PATH`", read: readCatalogs},
	onServer("backstage", "the Backstage at `URL`", "BACKSTAGE_TOKEN", readBackstage),
	{
		Flag: CallsFlag, Usage: "observed calls at `PATH`: metrics, dependencies or traces", read: readCalls,
		marks: []string{
			"# help", "# type", "service_graph_request", "istio_", "response_total", `"resulttype"`, `"callcount"`,
			`"traceid"`, `"trace_id"`, `"resourcespans"`, `"resource_spans"`, `"resourcemetrics"`, `"resourcelogs"`,
			`"client"`,
		},
		usualName: regexp.MustCompile(`(?i)trace|span|jaeger|zipkin|otlp|otel|service.?graph|telemetry|calls|\.prom$`),
	},
	// Prometheus has no reader of its own: readCalls asks it.
	onServer("prometheus", "the service graph in the Prometheus at `URL`", "PROMETHEUS_TOKEN", nil),
	{
		Flag: "incidents", Usage: "past incidents at `PATH`, in JSON or CSV", read: pathsOnly(incidents.Read),
		marks:     []string{`"affects"`, ",affects", `"incident`, "incident id", "service id", "service_id"},
		usualName: regexp.MustCompile(`(?i)incident|outage|post-?mortem|pagerduty`),
	},
	{
		Flag: "terraform", Usage: "Terraform state or show -json output at `PATH`", read: readTerraform,
		marks:     []string{`"terraform_version"`, `"format_version"`},
		usualName: regexp.MustCompile(`(?i)tfstate|terraform`),
	},
	{
		Flag: "kubernetes", Usage: "manifests or kubectl output at `PATH`", read: readKubernetes,
		marks: []string{"apiversion"},
	},
	{
		Flag: "deploys", Usage: "Argo CD Applications, GitHub deployments or CDEvents at `PATH`", read: readDeploys,
		marks: []string{
			"argoproj.io", `"destination"`, "cdevents", `"deployment"`, `"statuses_url"`, `"deployment_url"`,
		},
		usualName: regexp.MustCompile(`(?i)deploys|deployments|argo|cdevent`),
	},
	{
		Flag: "snapshot", Usage: "autotel's runtime snapshots at `PATH`", read: pathsOnly(snapshots.Read),
		marks: []string{"autotel"}, usualName: regexp.MustCompile(`(?i)autotel`),
	},
}

// Format is a kind of input: either files and folders, or a server.
type Format struct {
	// Flag names the format on the command line, in settings and in a pushed source.
	Flag string
	// Usage describes the flag, with the name of its value in backquotes.
	Usage string
	// TokenVariable is the environment variable with a server's token. It is empty for files.
	TokenVariable string

	read reader
	// marks holds, in lower case, texts of which a file's opening has one. Without marks, a Survey reads every file.
	marks []string
	// usualName is set for a reader that tries any JSON or table, so that its complaints say little about a file.
	usualName *regexp.Regexp
}

func onServer(flag, usage, variable string, read reader) Format {
	usage += ", with " + variable + " from the environment"
	return Format{Flag: flag, Usage: usage, TokenVariable: variable, read: read}
}

// FileFormats lists the formats that take paths.
func FileFormats() []Format {
	return sets.Filter(formats, func(format Format) bool { return format.TokenVariable == "" })
}

// ServerFormats lists the formats that take a URL.
func ServerFormats() []Format {
	return sets.Filter(formats, func(format Format) bool { return format.TokenVariable != "" })
}

// Paths returns the paths of the format with that flag.
func (in Inputs) Paths(flag string) []string {
	if field := in.pathsField(flag); field != nil {
		return *field
	}
	return in.paths[flag]
}

// SetPaths replaces the paths of the format with that flag. Copies of the Inputs keep theirs.
func (in *Inputs) SetPaths(flag string, paths []string) {
	if field := in.pathsField(flag); field != nil {
		*field = paths
	} else {
		in.paths = copyWith(in.paths, flag, paths)
	}
}

// AllPaths returns the paths of every format.
func (in Inputs) AllPaths() (paths []string) {
	for _, format := range formats {
		paths = append(paths, in.Paths(format.Flag)...)
	}
	return paths
}

// Server returns the server of the format with that flag.
func (in Inputs) Server(flag string) Server {
	if field := in.serverField(flag); field != nil {
		return *field
	}
	return in.servers[flag]
}

// SetServer replaces the server of the format with that flag. Copies of the Inputs keep theirs.
func (in *Inputs) SetServer(flag string, server Server) {
	if field := in.serverField(flag); field != nil {
		*field = server
	} else {
		in.servers = copyWith(in.servers, flag, server)
	}
}

// HasServer reports whether a server is among the inputs.
func (in Inputs) HasServer() bool {
	return slices.ContainsFunc(formats, func(format Format) bool { return in.Server(format.Flag).URL != "" })
}

// pathsField returns nil for a format without a field of its own, which none needs.
func (in *Inputs) pathsField(flag string) *[]string {
	return map[string]*[]string{
		CatalogFlag: &in.Catalogs, CallsFlag: &in.ServiceGraphs, "incidents": &in.Incidents,
		"terraform": &in.Terraform, "kubernetes": &in.Kubernetes, "snapshot": &in.Snapshots,
	}[flag]
}

func (in *Inputs) serverField(flag string) *Server {
	return map[string]*Server{"backstage": &in.Backstage, "prometheus": &in.Prometheus}[flag]
}

func copyWith[V any](old map[string]V, key string, value V) map[string]V {
	changed := map[string]V{}
	maps.Copy(changed, old)
	changed[key] = value
	return changed
}

// request is what a format's reader is given.
type request struct {
	Inputs
	set *files.Set
	// given holds the format's own paths.
	given []string
	// defined holds the definitions of the formats before it.
	defined []*graph.Definition
}

// reader returns Backstage's kind of claims, in which an API's messages wait until duplicates are dropped.
type reader func(context.Context, request) (backstage.Claims, error)

// pathsOnly adapts the Read of a format that has no options.
func pathsOnly(read func(context.Context, *files.Set, []string) (graph.Claims, error)) reader {
	return func(ctx context.Context, r request) (backstage.Claims, error) {
		return asReaderResult(read(ctx, r.set, r.given))
	}
}

func asReaderResult(claims graph.Claims, err error) (backstage.Claims, error) {
	return backstage.Claims{Claims: claims}, err
}

func readBackstage(ctx context.Context, r request) (backstage.Claims, error) {
	return backstage.Server(r.Backstage).Read(ctx, r.Keys.forCatalogs(), r.defined)
}

func readCalls(ctx context.Context, r request) (backstage.Claims, error) {
	server := servicegraph.Prometheus{
		URL: r.Prometheus.URL, Token: r.Prometheus.Token, Selector: r.PrometheusSelector, Headers: r.PrometheusHeaders,
	}
	return asReaderResult(servicegraph.Read(ctx, r.set, servicegraph.Inputs{
		Paths: r.given, Prometheus: server, Window: r.Window, Environments: r.Environments.Names,
	}))
}

func readTerraform(ctx context.Context, r request) (backstage.Claims, error) {
	return asReaderResult(terraform.Read(ctx, r.set, r.given, terraform.Options{
		Namespace: r.TerraformNamespace, OwnerKeys: r.Keys.owner(), EntityKeys: r.Keys.entity(), NoteTag: r.noteTag,
	}))
}

func readDeploys(ctx context.Context, r request) (backstage.Claims, error) {
	return asReaderResult(deploys.Read(ctx, r.set, r.given, r.Environments.Names))
}

func readKubernetes(ctx context.Context, r request) (backstage.Claims, error) {
	return asReaderResult(kubernetes.Read(ctx, r.set, r.given, r.Keys.owner(), r.Environments.Names, r.Cluster))
}
