package load

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file finds the earlier copy of the local catalogs among published sources. A shared entity alone
// is no proof, as many repositories have a catalog-info.yaml, and one source may hold a whole company.

// place is a file, or with a final slash a folder, as a site spells it. The empty one is a whole source.
type place string

func (p place) holds(file string) bool {
	file = filepath.ToSlash(file)
	return p == "" || file == string(p) || strings.HasSuffix(string(p), "/") && strings.HasPrefix(file, string(p))
}

// copyHints helps to tell the earlier copy from other repositories' files.
type copyHints struct {
	// replaced, unless empty, names a source that the local files replace whole.
	replaced string
	// mayBeOurs is true when a published path without a folder may be a local file's.
	mayBeOurs bool
	// likeliest names the source that defines most of the local entities. It is set only with ShowRemovals.
	likeliest string
}

func (f Files) copyHintsIn(ctx context.Context, published []resolve.Input, local overlay) (hints copyHints) {
	if len(f.Catalogs) == 0 || len(published) == 0 {
		return hints
	}
	// A single source may be a whole company, unless it was read from this very repository.
	hasSeveral, commit := len(published) > 1, published[0].Source.Commit
	hints.mayBeOurs = hasSeveral ||
		commit != "" && repository(folderOf(f.Catalogs[0])).objectID(ctx, commit+"^{commit}") != ""
	if hasSeveral || f.ShowRemovals {
		hints.replaced = f.Source
	}
	// With several sources, a --source that is none of them names a new one.
	if f.ShowRemovals && indexOf(published, f.Source) < 0 && (!hasSeveral || f.Source == "") {
		hints.likeliest = SourceSharingMost(published, func(key string) bool { return local.definitions[key] != nil })
	}
	return hints
}

// SourceSharingMost names the source that has most of the local records' keys, or "" if none has any.
func SourceSharingMost(published []resolve.Input, isLocal func(key string) bool) (name string) {
	most := 0
	for _, source := range published {
		shared := len(sets.Filter(source.Records, func(record *resolve.Record) bool { return isLocal(record.Key()) }))
		if shared > most {
			name, most = source.Source.Name, shared
		}
	}
	return name
}

// earlierCopies returns the places of a site's source that are earlier copies of local catalogs.
func (o overlay) earlierCopies(source resolve.Input) []place {
	if source.Source.Name == o.replaced {
		return []place{""}
	}
	// The value is true when the candidate's folder also has the local catalog's name.
	candidates := map[place]bool{}
	for _, record := range source.Records {
		if record.Definition == nil || o.definitions[record.Key()] == nil {
			continue
		}
		for _, theirs := range originsOf(record.Definition) {
			for _, ours := range originsOf(o.definitions[record.Key()]) {
				for _, root := range o.roots {
					if found, matches, fits := root.placeOf(ours.File, theirs.File, o.mayBeOurs); matches {
						candidates[found] = candidates[found] || fits
					}
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(candidates)), func(candidate place) bool {
		// ccg check must not miss a large deletion, nor one in a renamed folder, so either sign is enough for it.
		if source.Source.Name == o.likeliest {
			return !candidates[candidate] && !o.definesHalfOf(source, candidate)
		}
		return !candidates[candidate] || !o.definesHalfOf(source, candidate)
	})
}

// definesHalfOf reports whether the local files define at least half of the entities in a published place.
func (o overlay) definesHalfOf(source resolve.Input, candidate place) bool {
	lead, isInside := 0, func(origin graph.Origin) bool { return candidate.holds(origin.File) }
	for _, record := range source.Records {
		switch {
		case record.Definition == nil || record.BesidesCatalog() != nil:
		case !slices.ContainsFunc(originsOf(record.Definition), isInside):
		case o.definitions[record.Key()] != nil:
			lead++
		default:
			lead--
		}
	}
	return lead >= 0
}

// root is the absolute path of a local catalog, with slashes.
type root string

func absolute(file string) string {
	whole, _ := filepath.Abs(file) // Without a working directory, nothing matches.
	return filepath.ToSlash(whole)
}

// placeOf returns where a site has this catalog. It matches if the published path ends in the local file's path below
// the catalog. It also fits if the folder above that has the catalog's name, or if there is none and mayBeOurs is true.
func (r root) placeOf(ours, theirs string, mayBeOurs bool) (found place, matches, fits bool) {
	ours, theirs = absolute(ours), filepath.ToSlash(theirs)
	folder := string(r)
	if ours == folder {
		folder = path.Dir(folder)
	}
	below, inside := strings.CutPrefix(ours, folder+"/")
	above, ends := strings.CutSuffix(theirs, below)
	if !inside || !ends || !strings.HasSuffix("/"+above, "/") {
		return "", false, false
	}
	fits = strings.HasSuffix("/"+above, "/"+path.Base(folder)+"/") || above == "" && mayBeOurs
	if ours == string(r) {
		return place(theirs), true, fits
	}
	return place(above), true, fits
}

func originsOf(definition *graph.Definition) []graph.Origin {
	return append([]graph.Origin{definition.Entity.Origin}, definition.Entity.Joined()...)
}
