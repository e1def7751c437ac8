package eventcatalog

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file reads teams and users as Autocatalog writes them: with no id, and named in several ways.

var directoryKeys = sets.OfWords(
	"name summary role email members avatarUrl slackDirectMessageUrl msTeamsDirectMessageUrl")

// idOfFile returns the file's name for a team or a user that has no id, and else "". Other sites have
// pages of people too, so one with further keys must list members, or give a team's address.
func idOfFile(at place, matter form.Field) string {
	if !at.isFlat || matter.Get("id").Exists() || !matter.Get("name").Filled() {
		return ""
	}
	isTeam := at.kind == graph.KindGroup && matter.First("members", "email").Filled()
	for key := range matter.Members() {
		if !directoryKeys[key] && !isTeam {
			return ""
		}
	}
	return form.NameFromPath(strings.TrimSuffix(filepath.Base(at.folder), filepath.Ext(at.folder)))
}

// PlaceOwners points an owner at the page of a team or a user, where it is written by that page's title, or
// as in CODEOWNERS: @company/team.
func (i Index) PlaceOwners(definitions []*graph.Definition) {
	pages := map[string][]graph.Ref{}
	for ref, versions := range i.catalog.versions {
		if versions[0].isFlat {
			title := strings.ToLower(string(versions[0].Entity.Title))
			for _, name := range slices.Compact([]string{ref.Name(), title}) {
				pages[name] = append(pages[name], ref)
			}
		}
	}
	meant := func(group graph.Ref) graph.Ref {
		name := group.Name()
		if strings.HasPrefix(name, "@") {
			name = name[max(1, strings.LastIndex(name, "/")+1):]
		}
		isUndefined := group.Is(graph.KindGroup) && i.catalog.versions[group] == nil
		if scope := group.Namespace(); !isUndefined || len(pages[name]) != 1 || scope != "default" && scope[0] != '@' {
			return group
		}
		return pages[name][0]
	}
	if len(pages) == 0 {
		return
	}
	for _, definition := range definitions {
		definition.Entity.Ref = meant(definition.Entity.Ref)
		for at, reference := range definition.References {
			if owner := meant(reference.Target); reference.Relation == graph.OwnedBy && owner != reference.Target {
				definition.References[at].Target, definition.References[at].Name = owner, ""
			}
		}
	}
}
