package kubernetes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/dates"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// revisionKeys holds the annotations that number the rollouts of a Deployment and of an Argo Rollout.
var revisionKeys = []string{"deployment.kubernetes.io/revision", "rollout.argoproj.io/revision"}

// statusByReason reads a Progressing condition. Other reasons, such as a pause, do not date a rollout.
var statusByReason = map[string]graph.DeployStatus{
	"NewReplicaSetAvailable":   graph.DeploySucceeded,
	"NewReplicaSetCreated":     graph.DeployRunning,
	"FoundNewReplicaSet":       graph.DeployRunning,
	"ReplicaSetUpdated":        graph.DeployRunning,
	"ProgressDeadlineExceeded": graph.DeployFailed,
	"ReplicaSetCreateError":    graph.DeployFailed,
	"RolloutAborted":           graph.DeployFailed,
}

// rollout is what one object says of its images and of when they were rolled out.
type rollout struct {
	images []containerImage
	// A rollback gives an old ReplicaSet a new revision, so its first one may be lower. Both are zero if unknown.
	revision, firstRevision int
	created                 time.Time
	// progressed and status are zero without a Progressing condition.
	progressed time.Time
	status     graph.DeployStatus
}

type containerImage struct {
	container, image string
}

// rolloutOf takes lenient mappings, as a custom kind may give these fields other shapes.
func rolloutOf(object, podSpec fields) (r rollout) {
	for _, field := range []string{"containers", "initContainers"} {
		for container := range podSpec.each(field) {
			if image := container.text("image"); refs.IsImage(image) {
				r.images = append(r.images, containerImage{container.text("name"), image})
			}
		}
	}
	metadata, status := object.in("metadata"), object.in("status")
	r.created, _ = dates.Parse(metadata.text("creationTimestamp"), time.UTC)
	annotations := metadata.in("annotations")
	for _, key := range revisionKeys {
		if revision, err := strconv.Atoi(annotations.text(key)); err == nil {
			first, _, _ := strings.Cut(annotations.text(key+"-history"), ",")
			earlier, _ := strconv.Atoi(first)
			r.revision, r.firstRevision = revision, cmp.Or(earlier, revision)
		}
	}
	// Until the controller has seen the latest spec, the condition is about the one before.
	observed := status.text("observedGeneration")
	if observed != "" && observed != cmp.Or(metadata.text("generation"), observed) {
		return r
	}
	for condition := range status.each("conditions") {
		at, err := dates.Parse(condition.text("lastUpdateTime"), time.UTC)
		known := statusByReason[condition.text("reason")]
		if err == nil && known != "" && condition.text("type") == "Progressing" {
			r.progressed, r.status = at, known
		}
	}
	return r
}

// imagesOf returns the distinct images of some sources. A later one's container wins, as a patch does over its base.
func imagesOf(sources ...*podSource) (images []string) {
	var all []containerImage
	for _, source := range sources {
		for _, next := range source.rollout.images {
			at := slices.IndexFunc(all, func(known containerImage) bool { return known.container == next.container })
			if at >= 0 {
				all[at] = next
			} else {
				all = append(all, next)
			}
		}
	}
	for _, each := range all {
		if !slices.Contains(images, each.image) {
			images = append(images, each.image)
		}
	}
	return images
}

// images returns the controller's or, where that is absent, those of the newest that it controls.
// A pod counts last, since injected sidecars are no part of a deploy.
func (w *workload) images() []string {
	if images := imagesOf(w.own...); len(images) > 0 || len(w.folded) == 0 {
		return images
	}
	sources := sets.Filter(w.folded, func(source *podSource) bool { return source.kind != "Pod" })
	if len(sources) == 0 {
		sources = w.folded
	}
	return imagesOf(slices.MaxFunc(sources, func(a, b *podSource) int {
		return cmp.Or(a.rollout.revision-b.rollout.revision, a.rollout.created.Compare(b.rollout.created))
	}))
}

// replicaSetsAmong returns the numbered ReplicaSets, retired ones too, in the order of their creation.
func replicaSetsAmong(sources []*podSource) []*podSource {
	found := sets.Filter(sources, func(source *podSource) bool {
		return source.kind == "ReplicaSet" && source.rollout.revision != 0 && !source.rollout.created.IsZero()
	})
	slices.SortStableFunc(found, func(a, b *podSource) int { return a.rollout.firstRevision - b.rollout.firstRevision })
	return found
}

// deploys dates each revision by its ReplicaSet's creation, and the latest by the controller's condition.
func (w *workload) deploys() []graph.Deploy {
	var reports []graph.Deploy
	for _, set := range w.replicaSets {
		reports = append(reports, w.deployOf(set, set.rollout.firstRevision, set.rollout.created, imagesOf(set)))
	}
	for _, own := range w.own {
		r := own.rollout
		if r.status == "" {
			continue
		}
		deploy := w.deployOf(own, r.revision, r.progressed, w.images())
		reused := func(set *podSource) bool {
			return set.rollout.revision == r.revision && set.rollout.firstRevision != r.revision
		}
		deploy.Status = r.status
		if r.status == graph.DeploySucceeded && slices.ContainsFunc(w.replicaSets, reused) {
			deploy.Status = graph.DeployRolledBack
		}
		reports = append(reports, deploy)
	}
	merged, _ := graph.MergeDeploys(reports)
	return merged
}

func (w *workload) deployOf(source *podSource, revision int, at time.Time, images []string) graph.Deploy {
	deploy := graph.Deploy{ID: "revision " + strconv.Itoa(revision), Time: at, Origin: source.origin}
	if revision == 0 {
		deploy.ID = at.Format(time.RFC3339)
	}
	var before []string
	for _, set := range w.replicaSets {
		if set.rollout.revision == revision-1 || set.rollout.firstRevision == revision-1 {
			before = imagesOf(set)
		}
	}
	return deploy.WithImages(images, before)
}
