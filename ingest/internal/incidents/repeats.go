package incidents

import (
	"cmp"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
)

func (i *incident) ref() graph.Ref {
	return i.definition.Entity.Ref
}

// latestCopies keeps, of each of PagerDuty's incidents, the copy updated last.
func latestCopies(incidents []*incident) (kept []*incident) {
	places := map[graph.Ref]int{}
	for _, other := range incidents {
		place, seen := places[other.ref()]
		if !seen || !other.fromPagerDuty {
			if other.fromPagerDuty {
				places[other.ref()] = len(kept)
			}
			kept = append(kept, other)
			continue
		}
		if other.updated.After(kept[place].updated) {
			kept[place], other = other, kept[place]
		}
		// A merge is final, and only the REST API tells of it.
		latest := kept[place]
		latest.merged, latest.mergedInto = latest.merged || other.merged, cmp.Or(latest.mergedInto, other.mergedInto)
	}
	return kept
}

// foldMerged makes one incident of those that PagerDuty merged, which affects
// the services of them all. If the one that they were merged into is not
// given, the first of them stands for it.
func foldMerged(report *files.Report, incidents []*incident) []*incident {
	into, survivors := map[graph.Ref]graph.Ref{}, map[graph.Ref]*incident{}
	for _, incident := range incidents {
		if incident.merged {
			into[incident.ref()] = incident.mergedInto
		} else {
			survivors[incident.ref()] = cmp.Or(survivors[incident.ref()], incident)
		}
	}
	var folded []graph.Origin
	kept := slices.DeleteFunc(incidents, func(duplicate *incident) bool {
		if !duplicate.merged {
			return false
		}
		if target := lastTarget(into, duplicate.ref()); target != "" {
			if survivors[target] == nil {
				survivors[target] = duplicate
				return false
			}
			survivor := survivors[target].definition
			for _, reference := range duplicate.definition.References {
				reference.Line = int32(survivor.Entity.Origin.Line)
				survivor.References = append(survivor.References, reference)
			}
			if survivor.PagerNames() == nil {
				survivor.Amend().PagerNames = map[string]string{}
			}
			maps.Copy(survivor.PagerNames(), duplicate.definition.PagerNames())
		}
		folded = append(folded, duplicate.definition.Entity.Origin)
		return true
	})
	if len(folded) == 0 {
		return kept
	}
	for _, survivor := range survivors {
		survivor.definition.References = refs.Unique(survivor.definition.References)
	}
	report.Notef("merged-incident", folded[0],
		"PagerDuty merged this incident into another, so it is not counted apart (%d in all)", len(folded))
	return kept
}

// lastTarget follows merges to their end. It compresses the path, as union-find
// does, and breaks a cycle where it enters it.
func lastTarget(into map[graph.Ref]graph.Ref, ref graph.Ref) graph.Ref {
	var passed []graph.Ref
	for next, merged := into[ref]; merged; next, merged = into[ref] {
		delete(into, ref)
		passed, ref = append(passed, ref), next
	}
	for _, earlier := range passed {
		if earlier != ref {
			into[earlier] = ref
		}
	}
	return ref
}
