// Package deploys reads Argo CD Applications, GitHub deployments and CDEvents into deploys.
//
// These files hold repositories' URLs, parameters, payloads and people. Only names, versions and times are kept.
package deploys

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/dates"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// Read returns the deploys in files and folders.
func Read(ctx context.Context, set *files.Set, paths []string, own graph.OwnEnvironments) (graph.Claims, error) {
	all := &collection{environments: own, logs: map[string]*graph.DeployLog{}, deployments: map[string]*deployment{}}
	findings, err := files.Format{
		Expected:   "Argo CD Applications, GitHub deployments or CDEvents, in JSON or YAML",
		Extensions: []string{".json", ".jsonl", ".ndjson", ".yaml", ".yml"},
		Read:       all.readFile,
	}.ReadPaths(ctx, set, paths)
	all.addDeployments()

	report, logs := files.Report{Findings: findings}, []*graph.DeployLog(nil)
	for _, key := range slices.Sorted(maps.Keys(all.logs)) {
		log := all.logs[key]
		var dropped int
		if log.Deploys, dropped = graph.MergeDeploys(log.Deploys); dropped > 0 {
			report.Notef("too-many-deploys", log.Deploys[0].Origin, "the %d oldest deploys of the %s %q are left out: "+
				"%d are kept of production, and as many of other environments",
				dropped, log.Target.Kind, log.Target.Name, graph.MostDeploys)
		}
		logs = append(logs, log)
	}
	return graph.Claims{Deploys: logs, Findings: report.Findings}, err
}

// collection is what all files hold.
type collection struct {
	environments graph.OwnEnvironments
	logs         map[string]*graph.DeployLog
	// deployments holds GitHub's by repository and ID, since their statuses may be in other files.
	deployments map[string]*deployment
}

func (c *collection) add(target graph.DeployTarget, deploys ...graph.Deploy) {
	if len(deploys) == 0 {
		return
	}
	log := c.logs[target.Key()]
	if log == nil {
		log = &graph.DeployLog{Target: target}
		c.logs[target.Key()] = log
	}
	log.Target.Workloads = distinct(log.Target.Workloads, target.Workloads)
	log.Target.Names = distinct(log.Target.Names, target.Names)
	log.Deploys = append(log.Deploys, deploys...)
}

// distinct keeps the order, and drops empty texts.
func distinct(lists ...[]string) (texts []string) {
	seen := map[string]bool{"": true}
	for _, text := range slices.Concat(lists...) {
		if !seen[text] {
			seen[text], texts = true, append(texts, text)
		}
	}
	return texts
}

func (c *collection) environmentNamed(written string) string {
	written = safeName(written)
	return cmp.Or(c.environments.Of(written), graph.EnvironmentNamed(written))
}

// nameShape admits no user and password, no query and no e-mail address.
var nameShape = lazy.Regexp(`^[\pL\pN_/][\pL\pN\pM_ ./:+~()–-]*$`)

// longestName is not part of the pattern, which would then compile to megabytes.
const longestName = 200

// safeName returns a name or a version if it may be kept, and otherwise "".
func safeName(text string) string {
	if utf8.RuneCountInString(text) > longestName || !nameShape().MatchString(text) ||
		strings.Contains(text, "://") || redact.Name(text) != text {
		return ""
	}
	return text
}

func nameAt(object yamljson.Value, key string) string {
	return safeName(object.Get(key).Text())
}

// fault is why an object cannot be read. Its message quotes no input.
type fault struct {
	line    int
	message string
}

func (f *fault) Error() string {
	return f.message
}

// timeAt reads the first of some fields that is present.
func timeAt(object yamljson.Value, names ...string) (time.Time, error) {
	for _, name := range names {
		if value := object.Get(name); !value.IsEmpty() {
			at, err := dates.Parse(value.Text(), time.UTC)
			if err != nil {
				return at, &fault{value.Line(), name + " " + err.Error()}
			}
			return at, nil
		}
	}
	return time.Time{}, &fault{object.Line(), "this deploy has no time: " + strings.Join(names, " or ") + " is missing"}
}
