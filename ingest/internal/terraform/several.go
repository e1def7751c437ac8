package terraform

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// dropCopies keeps the latest of the files that hold one state.
func dropCopies(report *files.Report, states []*state) (kept []*state) {
	for _, other := range states {
		place := slices.IndexFunc(kept, other.isCopyOf)
		if place < 0 {
			kept = append(kept, other)
			continue
		}
		if other.serial > kept[place].serial {
			kept[place], other = other, kept[place]
		}
		report.Notef("repeated-state", other.origin,
			"passed over: %s holds the same state, or a later version of it", kept[place].origin.File)
	}
	return kept
}

// isCopyOf does not go by lineage alone: show -json has none, and a state that
// began as a copy of another keeps it.
func (s *state) isCopyOf(other *state) bool {
	switch {
	case len(s.objects) == 0:
		return false
	case s.lineage == "" || other.lineage == "", s.lineage == other.lineage && s.serial == other.serial:
		return maps.Equal(s.objects, other.objects)
	case s.lineage != other.lineage:
		return false
	}
	same, replaced := 0, 0
	for address, identity := range s.objects {
		if others, shared := other.objects[address]; others == identity {
			same++
		} else if shared {
			replaced++
		}
	}
	return same > 0 && same >= replaced
}

// assignNamespaces keeps apart the states that share an address, as those of
// one configuration's environments do.
func assignNamespaces(report *files.Report, states []*state, namespace string) {
	holders, rivals := map[string]*state{}, map[*state]bool{}
	for _, state := range states {
		state.namespace = namespace
		for address := range state.objects {
			if holder := holders[address]; holder != nil {
				rivals[holder], rivals[state] = true, true
			}
			holders[address] = state
		}
	}
	clashing := sets.Filter(states, func(s *state) bool { return rivals[s] })
	folder, taken := commonFolder(clashing), map[string]bool{}
	for _, state := range clashing {
		place := slug(usualNames().ReplaceAllString(strings.TrimPrefix(state.origin.File, folder), ""))
		base := slug(namespace + "/" + cmp.Or(place, "terraform"))
		state.namespace = base
		for n := 2; taken[state.namespace]; n++ {
			state.namespace = fmt.Sprintf("%s-%d", base, n)
		}
		taken[state.namespace] = true
		report.Notef("shared-address", state.origin, "another state has some of the same addresses, "+
			"so the resources of this one are in the namespace %q", state.namespace)
	}
}

// commonFolder returns the start that the states' paths share, up to a slash.
func commonFolder(states []*state) (folder string) {
	for i, state := range states {
		if i == 0 {
			folder, _ = path.Split(state.origin.File)
		}
		for !strings.HasPrefix(state.origin.File, folder) {
			folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
		}
	}
	return folder
}

var (
	// usualNames are the parts of a path that every state has.
	usualNames = lazy.Regexp(
		`(?i)terraform\.tfstate\.d/|(?:(?:^|/)(?:terraform|state|default))?(?:\.tfstate|\.json)+$`)
	betweenWords = lazy.Regexp(`[^\pL\pN]+`)
)

func slug(text string) string {
	return strings.Trim(betweenWords().ReplaceAllString(strings.ToLower(text), "-"), "-")
}
