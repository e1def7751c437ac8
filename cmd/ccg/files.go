package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/config"
	"github.com/catalog-context-graph/ccg/internal/load"
)

const filesCategory = "Inputs"

// inputEnvironment has the alias --environment, except where a tool has an argument of that name.
const inputEnvironment = "input-environment"

// inputNames holds the flags that name something to read.
var inputNames = append(namesOf(formatFlags()), "graph")

var errNoInputs = usagef("give inputs, such as --catalog PATH, or put them in %s; see --help", config.DefaultName)

// givesOwnInputs reports whether there are inputs other than exports, which bring their own sources.
func givesOwnInputs(c *cli.Context) bool {
	return slices.ContainsFunc(inputNames, func(name string) bool { return name != "graph" && c.IsSet(name) })
}

func formatFlags() (flags []cli.Flag) {
	for _, format := range ingest.FileFormats() {
		flags = append(flags, pathsFlag(format.Flag, format.Usage))
	}
	for _, format := range ingest.ServerFormats() {
		flags = append(flags, textFlag(format.Flag, format.Usage))
	}
	return flags
}

// fileFlags say what to read, and how.
func fileFlags() []cli.Flag {
	what := append(formatFlags(),
		pathsFlag("graph", "a `FILE` from ccg export, with its sources"),
		withDefaultText("CCG_CONFIG, else "+config.DefaultName+" for inputs in its own folder",
			pathFlag("config", "read further flags from `FILE`, and trust it; empty for none")),
		withDefaultText(load.DefaultSource, textFlag("source",
			"the `NAME` of the source that owns the inputs' facts; with --graph alone, the one source to use")),
	)
	how := append([]cli.Flag{
		withDefaultText("7d for Prometheus",
			durationFlag("window", "the `DURATION` to ask Prometheus about, or that saved counts cover", 0)),
		textFlag("prometheus-selector", "ask Prometheus only about series with these `LABELS`, as in cluster=\"eu\""),
		listFlag("prometheus-header", "send Prometheus a further `HEADER`, as in 'X-Scope-OrgID: shop'"),
		switchFlag("adopt-unknown", "make a service that matches no entity an undefined component"),
		textFlag("cluster", "the `NAME` of the cluster that --kubernetes reads"),
		textFlag("terraform-namespace", "the `NAMESPACE` of Terraform's resources"),
		listFlag("skip-folder", "below a given folder, pass over those whose name matches `PATTERN`, such as testdata"),
		listFlag("skip-file", "below a given folder, pass over the files that match `PATTERN`, such as *.example.yaml"),
		listFlag("alias", "give the name of a service, workload, address or loose end to an entity, as `NAME=REF`"),
		listFlag("ignore-service",
			"leave out the services, workloads and addresses that match `PATTERN`, such as otel-*"),
		listFlag("external",
			"the names that match `PATTERN` are outside the company, such as *.stripe.com, and are no loose ends"),
		&cli.StringFlag{
			Name: inputEnvironment, Aliases: []string{"environment"},
			Usage: "the `NAME` of the environment of the calls, workloads and deploys that give none",
		},
		listFlag("environment-name",
			"give the environments and namespaces that match to production, staging or another, as `PATTERN=NAME`"),
		listFlag("tier-name", "read a catalog's word for a tier as a number, as `WORD=NUMBER`, such as gold=1"),
		listFlag("owner-key", "the label, Terraform tag or catalog annotation `KEY` that holds the team"),
		listFlag("entity-key", "the Terraform tag `KEY` that holds the entity"),
	}, annotationKeyFlags()...)
	return append(inCategory(filesCategory, what...), inCategory("How inputs are read", how...)...)
}

func filesOf(c *cli.Context) (load.Files, error) {
	for _, name := range namesOf(fileFlags()) {
		for _, value := range givenValues(c, name) {
			if err := checkValue(name, value); err != nil {
				return load.Files{}, usagef("%w", err)
			}
		}
	}
	if graph.IsWritersSource(c.String("source")) && givesOwnInputs(c) {
		return load.Files{}, usagef("a source whose name begins with ~ is a writer's: " +
			"it can be removed with --remove or restored with --graph, but takes no other inputs")
	}
	site, siteErr := siteOf(c)
	aliases, err := aliasesOf(c.StringSlice("alias"))
	inputs := ingest.Inputs{
		Window: durationOf(c, "window"), TerraformNamespace: c.String("terraform-namespace"), Keys: keysOf(c),
		Cluster: c.String("cluster"), SkipFolders: c.StringSlice("skip-folder"), SkipFiles: c.StringSlice("skip-file"),
		PrometheusSelector: c.String("prometheus-selector"), PrometheusHeaders: c.StringSlice("prometheus-header"),
		Services: ingest.Services{
			Aliases: aliases, Ignored: c.StringSlice("ignore-service"), External: c.StringSlice("external"),
			AdoptUnknown: c.Bool("adopt-unknown"),
		},
		Environments: ingest.Environments{Default: c.String(inputEnvironment)},
	}
	for _, value := range c.StringSlice("environment-name") {
		name, _ := parseEnvironmentName(value) // checkValue has passed it.
		inputs.Environments.Names = append(inputs.Environments.Names, name)
	}
	for _, format := range ingest.FileFormats() {
		inputs.SetPaths(format.Flag, c.StringSlice(format.Flag))
	}
	for _, format := range ingest.ServerFormats() {
		inputs.SetServer(format.Flag, ingest.Server{URL: c.String(format.Flag), Token: os.Getenv(format.TokenVariable)})
	}
	files := load.Files{Inputs: inputs, Exports: c.StringSlice("graph"), Site: site, Source: c.String("source")}
	return files, cmp.Or(err, siteErr)
}

// annotationKey is a flag that says how to read a catalog's documents, from a file or from a writer.
type annotationKey struct {
	flag, meaning string
	field         *string
}

// annotationKeys is the one list of those flags, each with its field in keys.
func annotationKeys(keys *ingest.Keys) []annotationKey {
	return []annotationKey{
		{"tier-key", "the tier", &keys.Tier},
		{"runbook-key", "the runbook", &keys.Runbook},
		{"pagerduty-key", "the PagerDuty service", &keys.PagerDuty},
		{"service-name-key", "the name in telemetry", &keys.ServiceName},
		{"soft-key", "the soft dependencies", &keys.Soft},
		{"soft-for-all-key", "whether all can do without the entity", &keys.SoftForAll},
		{"addresses-key", "the entity's hosts", &keys.Addresses},
	}
}

func annotationKeyFlags() (flags []cli.Flag) {
	for _, key := range annotationKeys(new(ingest.DefaultKeys())) {
		usage := "the annotation `KEY` that holds " + key.meaning
		flags = append(flags, withDefaultText(*key.field, textFlag(key.flag, usage)))
	}
	return flags
}

func keysOf(c *cli.Context) ingest.Keys {
	keys := ingest.Keys{
		Owner: c.StringSlice("owner-key"), Entity: c.StringSlice("entity-key"), TierNames: c.StringSlice("tier-name"),
	}
	for _, key := range annotationKeys(&keys) {
		*key.field = c.String(key.flag)
	}
	return keys
}
