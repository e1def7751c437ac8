package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

const (
	// DeployDays is how long a deploy is kept after its input has dropped it.
	DeployDays = 30
	// MostDeploys bounds one target's deploys to production, and again those to all other environments.
	MostDeploys = 50
)

// Deploy is one attempt to put a version of an entity into an environment.
type Deploy struct {
	// ID is the same for all reports of one deploy of a target in an environment.
	ID string `json:"id,omitempty" share:"metadata"`
	// Version is an image's tag, a release or a commit. It is empty when the input gives none.
	Version string `json:"version,omitempty" share:"metadata"`
	// Previous is the Version that a changed image replaced.
	Previous string `json:"previous,omitempty" share:"metadata"`
	// Artifact, unless empty, holds the images or the commit behind the Version.
	Artifact string `json:"artifact,omitempty" share:"metadata"`
	// Time is when the deploy ended or, if it has not, when it began.
	Time time.Time `json:"time,omitzero"`
	// Noticed is true when Time is only that of the push or reload which found a changed image.
	Noticed bool `json:"noticed,omitempty"`
	// Environment is empty when unknown, and otherwise as EnvironmentNamed gives it.
	Environment string       `json:"environment,omitempty" share:"metadata"`
	Status      DeployStatus `json:"status,omitempty" share:"metadata"`
	// Via names what was deployed, such as "application shop", which may hold other entities too.
	// The resolver fills in this and Origin.Source.
	Via    string `json:"via,omitempty" share:"metadata"`
	Origin Origin `json:"origin"`
}

// DeployStatus says how a deploy went. It is empty when the input does not say.
type DeployStatus string

// The statuses, which are stored.
const (
	DeploySucceeded DeployStatus = "succeeded"
	DeployFailed    DeployStatus = "failed"
	DeployRunning   DeployStatus = "running"
	// DeployRolledBack marks a return to an earlier version, which Version names.
	DeployRolledBack DeployStatus = "rolled_back"
)

// progress orders the statuses as one deploy passes through them.
func (s DeployStatus) progress() int {
	switch s {
	case "":
		return 0
	case DeployRunning:
		return 1
	default:
		return 2
	}
}

// DeployLog is what one source knows of the deploys of one target, newest first.
type DeployLog struct {
	Target  DeployTarget `json:"target"`
	Deploys []Deploy     `json:"deploys"`
}

// DeployTarget is what a deploy system deploys, and all that decides which entities that means.
type DeployTarget struct {
	Kind TargetKind `json:"kind" share:"metadata"`
	Name string     `json:"name" share:"metadata"`
	// Namespace is the one that an application deploys to.
	Namespace string `json:"namespace,omitempty" share:"metadata"`
	// Service, unless empty, may name the one service of a repository that is meant.
	Service string `json:"service,omitempty" share:"metadata"`
	// Workloads holds an application's, each as "namespace/name".
	Workloads []string `json:"workloads,omitempty" share:"metadata"`
	// Names holds the names that the entity may have, likeliest first. They count when nothing else matches.
	Names []string `json:"names,omitempty" share:"metadata"`
	// Entity, unless empty, is the entity that the configuration gives the target to.
	Entity Ref `json:"entity,omitempty"`
	// External is true when the configuration says that it need match no entity.
	External bool `json:"external,omitempty"`
}

// TargetKind says which system a DeployTarget is from.
type TargetKind string

// The kinds, which are stored: Argo CD's, GitHub's and that of CDEvents.
const (
	TargetApplication TargetKind = "application"
	TargetRepository  TargetKind = "repository"
	TargetService     TargetKind = "service"
)

// Key identifies the target from one read of its input to the next.
func (t DeployTarget) Key() string {
	return strings.ToLower(strings.Join([]string{string(t.Kind), t.Name, t.Namespace, t.Service}, " "))
}

// Deploys returns the entity's latest deploys in all environments, newest first.
func (e Entity) Deploys() []Deploy {
	return e.others().Deploys
}

// CompareDeploys puts the newest first.
func CompareDeploys(a, b Deploy) int {
	return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.Via, b.Via), cmp.Compare(a.Environment, b.Environment),
		cmp.Compare(b.ID, a.ID))
}

// MergeDeploys merges the reports of each deploy, and returns the newest deploys, up to MostDeploys.
// The latest report wins. In a tie, the first does.
func MergeDeploys(reports []Deploy) (merged []Deploy, dropped int) {
	positions := map[[2]string]int{}
	for _, report := range reports {
		key := [2]string{report.ID, report.Environment}
		at, seen := positions[key]
		if !seen {
			positions[key], merged = len(merged), append(merged, report)
			continue
		}
		latest, other := merged[at], report
		if cmp.Or(other.Time.Compare(latest.Time), other.Status.progress()-latest.Status.progress()) > 0 {
			latest, other = other, latest
		}
		if latest.Version == "" || latest.Previous == "" && other.Previous != "" {
			latest.Version, latest.Previous, latest.Artifact = other.Version, other.Previous, other.Artifact
		}
		merged[at] = latest
	}
	slices.SortFunc(merged, CompareDeploys)
	counts := map[bool]int{}
	merged = slices.DeleteFunc(merged, func(deploy Deploy) bool {
		inProduction := Environments{Production}.Has(deploy.Environment)
		counts[inProduction]++
		return counts[inProduction] > MostDeploys
	})
	return merged, len(positions) - len(merged)
}

const monthOnly, yearOnly = "2006-01", "2006"

// Periods returns the day, month and year under which a deploy is indexed.
func (d Deploy) Periods() []string {
	return []string{d.Time.Format(time.DateOnly), d.Time.Format(monthOnly), d.Time.Format(yearOnly)}
}

// PeriodsSince returns the value of DeployedAttribute that finds the deploys from the day of since
// to the end of the year after now: the rest of that month's days, of its year's months, and then years.
func PeriodsSince(since, now time.Time) string {
	year, month, day := since.UTC().Date()
	if year < 1970 {
		year, month, day = 1970, time.January, 1
	}
	at := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	var periods []string
	for ; at.Month() == month; at = at.AddDate(0, 0, 1) {
		periods = append(periods, at.Format(time.DateOnly))
	}
	for ; at.Year() == year; at = at.AddDate(0, 1, 0) {
		periods = append(periods, at.Format(monthOnly))
	}
	for ; at.Year() <= now.Year()+1; at = at.AddDate(1, 0, 0) {
		periods = append(periods, at.Format(yearOnly))
	}
	return strings.Join(periods, " ")
}

// SplitImage returns the last part of an image's name, and its tag or else its digest.
func SplitImage(image string) (name, version string) {
	tagged, digest, _ := strings.Cut(image, "@")
	name, tag, _ := strings.Cut(path.Base(tagged), ":")
	return name, cmp.Or(tag, digest, "latest")
}

// WithImages returns the deploy with the version of the first image that is not among those before.
// If no image is new, as after a restart, it takes them all.
func (d Deploy) WithImages(images, before []string) Deploy {
	changed := sets.Without(images, before)
	if len(changed) == 0 {
		changed, before = images, nil
	}
	if len(changed) == 0 {
		return d
	}
	name, version := SplitImage(changed[0])
	d.Version, d.Previous, d.Artifact = version, "", strings.Join(changed, ", ")
	for _, image := range sets.Without(before, images) {
		if oldName, oldVersion := SplitImage(image); oldName == name {
			d.Previous = oldVersion
		}
	}
	return d
}
