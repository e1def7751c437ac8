package resolve

import (
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file carries deploys over from a source's earlier input, since most inputs hold only the latest.

const deploysKey, workloadKey = "deploys ", "workload "

// MayHoldDeploys reports whether KeepingDeploys needs the earlier record with a key.
func MayHoldDeploys(key string) bool {
	return strings.HasPrefix(key, deploysKey) || strings.HasPrefix(key, workloadKey)
}

func (r *Record) deploys() []graph.Deploy {
	switch {
	case r.Deploys != nil:
		return r.Deploys.Deploys
	case r.Workload != nil:
		return r.Workload.Deploys
	default:
		return nil
	}
}

func (r *Record) withDeploys(deploys []graph.Deploy) *Record {
	changed := *r
	if r.Workload != nil {
		changed.Workload = new(*r.Workload)
		changed.Workload.Deploys = deploys
	} else {
		changed.Deploys = &graph.DeployLog{Target: r.Deploys.Target, Deploys: deploys}
	}
	return &changed
}

// KeepingDeploys returns the input with the recent deploys of its source's earlier records, and with a deploy for
// each workload whose images have changed. It changes no record, and leaves a restored input as it is.
func (i Input) KeepingDeploys(earlier []*Record, now time.Time) (kept Input, changed bool) {
	held := map[string]*Record{}
	for _, record := range earlier {
		if record.Deploys != nil || record.Workload != nil {
			held[record.Key()] = record
		}
	}
	if len(held) == 0 || i.Source.Restored {
		return i, false
	}
	rule := i.retentionAt(now)
	i.Records = slices.Clone(i.Records)
	for at, record := range i.Records {
		old := held[record.Key()]
		if old == nil {
			continue
		}
		delete(held, record.Key())
		if deploys := rule.carry(old, record); !slices.Equal(deploys, record.deploys()) {
			i.Records[at], changed = record.withDeploys(deploys), true
		}
	}
	for _, old := range earlier {
		if old.Deploys == nil || held[old.Key()] == nil {
			continue
		}
		if deploys := rule.carry(old, &Record{}); len(deploys) > 0 {
			i.Records, changed = append(i.Records, old.withDeploys(deploys)), true
		}
	}
	i.Recount()
	return i, changed
}

// retention decides which deploys outlive their input.
type retention struct {
	// latest is the time of the input's newest deploy, so that a replayed history is kept as a live one is.
	// It is now if there is none, and never later.
	now, latest time.Time
}

func (i Input) retentionAt(now time.Time) retention {
	rule := retention{now: now.UTC().Truncate(time.Millisecond)}
	for _, record := range i.Records {
		if deploys := record.deploys(); len(deploys) > 0 && deploys[0].Time.After(rule.latest) {
			rule.latest = deploys[0].Time
		}
	}
	if rule.latest.IsZero() || rule.latest.After(rule.now) {
		rule.latest = rule.now
	}
	return rule
}

func (r retention) hasExpired(deploy graph.Deploy) bool {
	if deploy.Noticed {
		r.latest = r.now
	}
	return deploy.Time.Before(r.latest.AddDate(0, 0, -graph.DeployDays))
}

// carry returns the deploys of the next record, and those of the old one that have not expired.
func (r retention) carry(old, next *Record) []graph.Deploy {
	given := next.deploys()
	if next.Workload != nil {
		given = r.withChangedImages(old.Workload, next.Workload)
	}
	var reports []graph.Deploy
	for _, deploy := range old.deploys() {
		at := slices.IndexFunc(given, func(other graph.Deploy) bool {
			return other.ID == deploy.ID && other.Environment == deploy.Environment
		})
		// The same report under another environment means that a setting has changed.
		relabelled := slices.ContainsFunc(given, func(other graph.Deploy) bool {
			return other.ID == deploy.ID && other.Time.Equal(deploy.Time)
		})
		overtaken := slices.ContainsFunc(given, func(other graph.Deploy) bool {
			return other.Environment == deploy.Environment && other.Time.After(deploy.Time)
		})
		switch {
		case at >= 0:
			deploy.Origin = given[at].Origin
		case relabelled || r.hasExpired(deploy):
			continue
		case overtaken && deploy.Status == graph.DeployRunning:
			deploy.Status = "" // No input will say how it ended.
		}
		reports = append(reports, deploy)
	}
	merged, _ := graph.MergeDeploys(append(reports, given...))
	return merged
}

// withChangedImages returns a workload's deploys, of which one stands for any change of its images.
func (r retention) withChangedImages(old, next *graph.Workload) []graph.Deploy {
	changed := sets.Without(next.Images, old.Images)
	if len(old.Images) == 0 || len(changed) == 0 {
		return next.Deploys
	}
	deploys := slices.Clone(next.Deploys)
	if len(deploys) > 0 && strings.Contains(deploys[0].Artifact, changed[0]) &&
		!slices.ContainsFunc(old.Deploys, func(held graph.Deploy) bool { return held.ID == deploys[0].ID }) {
		if deploys[0].Previous == "" {
			deploys[0] = deploys[0].WithImages(next.Images, old.Images)
		}
		return deploys
	}
	origin := graph.Origin{File: next.Origin.File, Line: next.Origin.Line}
	noticed := graph.Deploy{Time: r.now, Noticed: true, Origin: origin}.WithImages(next.Images, old.Images)
	noticed.ID = r.now.Format(time.RFC3339Nano) + " " + noticed.Version
	return append(deploys, noticed)
}
