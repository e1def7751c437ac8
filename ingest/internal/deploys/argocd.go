package deploys

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const (
	argoGroup = "argoproj.io/"
	// mostImages is the most images that still say what one sync brought.
	mostImages = 3
)

var (
	workloadKinds = []string{"Deployment", "StatefulSet", "DaemonSet", "CronJob", "Rollout", "DeploymentConfig"}
	statusByPhase = map[string]graph.DeployStatus{
		"Succeeded": graph.DeploySucceeded, "Failed": graph.DeployFailed, "Error": graph.DeployFailed,
		"Running": graph.DeployRunning, "Terminating": graph.DeployRunning,
	}
)

// isApplication also knows one without a kind, as Argo CD's own API and command write it.
func isApplication(object yamljson.Value) bool {
	if kind := object.ScalarAt("kind"); kind != "" {
		return kind == "Application" && strings.HasPrefix(cmp.Or(object.ScalarAt("apiVersion"), argoGroup), argoGroup)
	}
	return object.Get("metadata").IsMapping() &&
		(object.Member("spec", "destination").Present() || object.Member("status", "history").Present() ||
			object.Member("status", "operationState").Present())
}

func (r *fileReader) readApplication(app yamljson.Value) error {
	name, status := safeName(app.Member("metadata", "name").Text()), app.Get("status")
	if name == "" {
		return errors.New("the Application's metadata.name is missing, or is no name")
	}
	if !status.Present() && len(r.Findings) == 0 {
		r.Notef("not-a-deploy", r.origin(app.Line()), `this Application has no status, so it shows no deploy: `+
			`save it from the cluster, with "kubectl get applications -A -o json"`)
	}
	namespace := safeName(app.Member("spec", "destination", "namespace").Text())
	target := graph.DeployTarget{Kind: graph.TargetApplication, Name: name, Namespace: namespace}
	target.Workloads = workloadsOf(status, namespace)
	for _, bare := range distinct([]string{name, refs.WithoutEnvironment(name)}) {
		target.Names = append(target.Names, path.Join(namespace, bare))
	}
	deploys, err := r.history(status.Get("history"))
	if err == nil {
		deploys, err = r.withOperation(deploys, status.Get("operationState"))
	}
	if err != nil {
		return err
	}
	environment := r.environmentOf(app, target)
	for i := range deploys {
		deploys[i].Environment = environment
	}
	live := []graph.DeployStatus{graph.DeploySucceeded, graph.DeployRolledBack}
	if last := len(deploys) - 1; last >= 0 && slices.Contains(live, deploys[last].Status) {
		deploys[last].Artifact = imagesOf(status)
	}
	r.add(target, deploys...)
	return nil
}

func workloadsOf(status yamljson.Value, namespace string) (workloads []string) {
	resources := status.Get("resources")
	if resources.IsEmpty() {
		resources = status.Member("operationState", "syncResult", "resources")
	}
	for resource := range resources.Items() {
		if name := nameAt(resource, "name"); name != "" && slices.Contains(workloadKinds, resource.ScalarAt("kind")) {
			workloads = append(workloads, cmp.Or(nameAt(resource, "namespace"), namespace, "default")+"/"+name)
		}
	}
	return sets.Sorted(workloads)
}

func imagesOf(status yamljson.Value) string {
	var images []string
	for image := range status.Member("summary", "images").Items() {
		if refs.IsImage(image.Text()) {
			images = append(images, image.Text())
		}
	}
	if len(images) > mostImages {
		return ""
	}
	return strings.Join(images, ", ")
}

// history returns the whole syncs that succeeded, oldest first.
func (r *fileReader) history(list yamljson.Value) (deploys []graph.Deploy, err error) {
	if list.Present() && !list.IsList() {
		return nil, &fault{list.Line(), "status.history must be a list, not " + string(list.Shape())}
	}
	for entry := range list.Items() {
		ended, endErr := timeAt(entry, "deployedAt", "deployStartedAt")
		// A sync's start is the same here and in operationState.
		started, startErr := timeAt(entry, "deployStartedAt", "deployedAt")
		if err := cmp.Or(endErr, startErr); err != nil {
			return nil, err
		}
		deploys = append(deploys, graph.Deploy{
			ID: started.Format(time.RFC3339), Version: revisionOf(entry), Time: ended,
			Status: graph.DeploySucceeded, Origin: r.origin(entry.Line()),
		})
	}
	slices.SortStableFunc(deploys, func(a, b graph.Deploy) int { return a.Time.Compare(b.Time) })
	for i := 1; i < len(deploys); i++ {
		same := func(other graph.Deploy) bool { return other.Version != "" && other.Version == deploys[i].Version }
		if !same(deploys[i-1]) && slices.ContainsFunc(deploys[:i], same) {
			deploys[i].Status = graph.DeployRolledBack
		}
	}
	return deploys, nil
}

// withOperation adds the latest sync, which the history lacks if it is running, failed or was partial.
func (r *fileReader) withOperation(deploys []graph.Deploy, state yamljson.Value) ([]graph.Deploy, error) {
	asked := state.Member("operation", "sync")
	if state.IsEmpty() || asked.ScalarAt("dryRun") == "true" {
		return deploys, nil
	}
	started, err := timeAt(state, "startedAt", "finishedAt")
	if err != nil {
		return nil, err
	}
	deploy := graph.Deploy{
		ID: started.Format(time.RFC3339), Version: cmp.Or(revisionOf(state.Get("syncResult")), revisionOf(asked)),
		Status: statusByPhase[state.ScalarAt("phase")], Origin: r.origin(state.Line()),
	}
	last := len(deploys) - 1
	if last >= 0 && deploy.Status == graph.DeploySucceeded && !deploys[last].Time.Before(started) {
		return deploys, nil
	}
	deploy.Time, err = timeAt(state, "finishedAt", "startedAt")
	return append(deploys, deploy), err
}

// revisionOf reads the commit or chart version of each of an application's sources.
func revisionOf(sync yamljson.Value) string {
	revisions := []string{nameAt(sync, "revision")}
	for revision := range sync.Get("revisions").Items() {
		revisions = append(revisions, safeName(revision.Text()))
	}
	return strings.Join(distinct(revisions), ", ")
}

// environmentOf reads a label, else the destination, else other names.
func (r *fileReader) environmentOf(app yamljson.Value, target graph.DeployTarget) string {
	labels := map[string]string{}
	for key, value := range app.Member("metadata", "labels").Members() {
		labels[key] = value.Text()
	}
	for _, value := range refs.LabelValues(labels, "environment", "env") {
		if named := r.environmentNamed(value); named != "" {
			return named
		}
	}
	spec := app.Get("spec")
	cluster, project := spec.Member("destination", "name").Text(), spec.Get("project").Text()
	environment := r.environments.Of("", target.Namespace, cluster, target.Name, project)
	server, folder := spec.Member("destination", "server").Text(), spec.Member("source", "path").Text()
	for _, names := range []string{target.Namespace + " " + cluster, target.Name, server, project, folder} {
		// The service dev-portal does not run in development.
		for _, workload := range target.Workloads {
			service := path.Base(workload)
			if strings.Contains(service, "-") && refs.WithoutEnvironment(service) != "" &&
				graph.EnvironmentIn(service[strings.LastIndex(service, "-"):]) == "" {
				names = strings.ReplaceAll(names, service, " ")
			}
		}
		environment = cmp.Or(environment, graph.EnvironmentIn(names))
	}
	return environment
}
