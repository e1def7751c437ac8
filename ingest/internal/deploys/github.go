package deploys

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

var (
	// apiPath finds the repository and the deployment in a URL of GitHub's API.
	apiPath = lazy.Regexp(`/repos/([\w.-]+/[\w.-]+)(?:/deployments/(\d+))?`)
	// release tells a tag from a branch, whose name is no version and may be a person's.
	release = lazy.Regexp(`^(?:[\w-]+[-/])?v?\d+\.\d+[\w.+-]*$|^v\d+$`)
	// statusByState lacks inactive, whose time is that of a later deploy.
	statusByState = map[string]graph.DeployStatus{
		"success": graph.DeploySucceeded, "failure": graph.DeployFailed, "error": graph.DeployFailed,
		"queued": graph.DeployRunning, "pending": graph.DeployRunning, "waiting": graph.DeployRunning,
		"in_progress": graph.DeployRunning,
	}
)

// deployment is a request to deploy, with its statuses. Either may be absent.
type deployment struct {
	repository, service, environment string
	reports                          []graph.Deploy
}

// isDeployment also knows a status alone, and a webhook's body.
func isDeployment(object yamljson.Value) bool {
	return object.Get("deployment").IsMapping() || object.Get("deployment_url").Present() ||
		object.Get("sha").Present() && (object.Get("environment").Present() || object.Get("statuses_url").Present())
}

func (r *fileReader) readDeployment(object yamljson.Value) error {
	request := object
	if object.Get("deployment").IsMapping() {
		request = object.Get("deployment")
	}
	repository, id := identityOf(object, request)
	if repository == "" {
		return errors.New("this GitHub deployment names no repository: keep its repository_url or url")
	}
	statuses := slices.Concat(statusesIn(object), statusesIn(object.Get("deployment")))
	read := deployment{repository: repository}
	if object.Get("deployment_url").Present() {
		statuses = []yamljson.Value{object}
	} else {
		created, err := timeAt(request, "created_at", "updated_at")
		if err != nil {
			return err
		}
		deploy := graph.Deploy{Time: created, Version: nameAt(request, "sha"), Origin: r.origin(request.Line())}
		if ref := safeName(strings.TrimPrefix(request.Get("ref").Text(), "refs/tags/")); release().MatchString(ref) {
			deploy.Version, deploy.Artifact = ref, deploy.Version
		}
		id, read.reports = cmp.Or(id, created.String()), []graph.Deploy{deploy}
	}
	for _, status := range statuses {
		at, err := timeAt(status, "created_at", "updated_at")
		if err != nil {
			return err
		}
		if known := statusByState[strings.ToLower(status.Get("state").Text())]; known != "" {
			read.reports = append(read.reports, graph.Deploy{Time: at, Status: known, Origin: r.origin(status.Line())})
		}
	}
	read.service, read.environment = serviceOf(request), r.environmentOfDeployment(request)
	for i := range read.reports {
		read.reports[i].ID = id
	}
	key := strings.ToLower(repository) + " " + id
	if known := r.deployments[key]; known != nil {
		read.reports = slices.Concat(known.reports, read.reports)
		// A status says less of these than its deployment does.
		if object.Get("deployment_url").Present() {
			read.service, read.environment = known.service, known.environment
		}
	}
	r.deployments[key] = &read
	return nil
}

func identityOf(object, request yamljson.Value) (repository, id string) {
	for _, field := range []string{"deployment_url", "url", "statuses_url", "repository_url"} {
		if parts := apiPath().FindStringSubmatch(request.Get(field).Text()); parts != nil {
			repository, id = cmp.Or(repository, parts[1]), cmp.Or(id, parts[2])
		}
	}
	if !object.Get("deployment_url").Present() {
		id = cmp.Or(request.Get("id").Text(), id)
	}
	repository = cmp.Or(repository, object.Member("repository", "full_name").Text(), object.Get("repository").Text())
	return safeName(repository), safeName(id)
}

func statusesIn(object yamljson.Value) (statuses []yamljson.Value) {
	for _, field := range []string{"deployment_status", "status", "latest_status"} {
		if status := object.Get(field); status.IsMapping() {
			statuses = append(statuses, status)
		}
	}
	return slices.AppendSeq(statuses, object.Get("statuses").Items())
}

// serviceOf finds the service of a monorepo, in the places where pipelines write it.
func serviceOf(request yamljson.Value) string {
	_, task, _ := strings.Cut(request.Get("task").Text(), ":")
	service := cmp.Or(request.Member("payload", "service").Text(), task)
	if environment := nameAt(request, "environment"); service == "" && graph.EnvironmentIn(environment) != "" {
		service = refs.WithoutEnvironment(environment)
	}
	return safeName(service)
}

func (r *fileReader) environmentOfDeployment(request yamljson.Value) string {
	written := request.Get("environment").Text()
	named := r.environmentNamed(written)
	switch {
	case r.environments.Of(written) != "" || graph.EnvironmentIn(named) != "":
		return named
	case request.ScalarAt("production_environment") == "true":
		return graph.Production
	case request.ScalarAt("transient_environment") == "true":
		return "preview"
	default:
		return named
	}
}

func (c *collection) addDeployments() {
	for _, key := range slices.Sorted(maps.Keys(c.deployments)) {
		d := c.deployments[key]
		for i := range d.reports {
			d.reports[i].Environment = d.environment
		}
		target := graph.DeployTarget{Kind: graph.TargetRepository, Name: d.repository, Service: d.service}
		target.Names = []string{d.service, path.Base(d.repository)}
		c.add(target, d.reports...)
	}
}
