package push

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Files answers the guards' questions about the files that a push has read.
type Files interface {
	// Emptied reports whether a file that an earlier push read is blank now.
	Emptied(file string) bool
	// Exists reports whether the path of one of an earlier push's Source.Inputs is still there.
	Exists(input string) bool
	// Text returns what a file holds, and nothing if it cannot be read.
	Text(file string) string
	// Vacant returns the error for catalog paths that hold no entity, if there are any.
	Vacant() error
}

const (
	// A push is refused if it removes more than a quarter of a source and more than
	// manyRemoved, or more than three quarters of its catalog and more than fewRemoved.
	manyRemoved = 20
	fewRemoved  = 5

	catalogEntities = "catalog entities"
)

// removals adds up what a push removes from a source, to refuse it if that looks like an accident.
type removals struct {
	held  graph.Source
	next  resolve.Input
	files Files

	// components is the part of entities that has this kind.
	entities, components, edges int
	// removed and added count records by their inputKindOf.
	removed, added map[string]int
	// emptied holds the files that are blank now, and whose records would go.
	emptied map[string]bool
}

// newRemovals starts with nothing removed. Files may be nil.
func newRemovals(held graph.Source, next resolve.Input, files Files) *removals {
	return &removals{
		held: held, next: next, files: files,
		removed: map[string]int{}, added: map[string]int{}, emptied: map[string]bool{},
	}
}

// add counts one change of a record. Either side may be nil.
func (r *removals) add(old, next *resolve.Record) {
	if cmp.Or(old, next).IsPlace() {
		return
	}
	if old == nil {
		r.added[inputKindOf(next)]++
		return
	}
	if old.Deploys != nil {
		return // Only retention removes deploys.
	}
	// Pods and Jobs without a controller come and go.
	lasting := old.Workload == nil || old.Workload.Kind != "Pod" && old.Workload.Kind != "Job"
	if lasting {
		r.edges += old.EdgesMissingFrom(next)
	}
	if next == nil || inputKindOf(next) != inputKindOf(old) {
		r.removed[inputKindOf(old)]++
	}
	if next == nil && lasting && (old.Definition != nil || old.Workload != nil) {
		r.entities++
	}
	if next == nil && old.Definition != nil && old.Definition.Entity.Ref.Kind() == graph.KindComponent {
		r.components++
	}
	for _, file := range old.Files() {
		if r.files != nil && r.files.Emptied(file) {
			r.emptied[file] = true
		}
	}
}

// inputKindOf names the kind of input that a record comes from. It is empty for a
// contract's claims to send and receive, which come and go with the catalog's entities.
func inputKindOf(record *resolve.Record) string {
	besides := record.BesidesCatalog()
	switch {
	case besides == nil && record.Definition != nil:
		return catalogEntities
	case besides == nil, record.IsPlace():
		return ""
	case record.Workload != nil:
		return "workloads"
	case record.Deploys != nil:
		return "deploys"
	case len(record.Calls) > 0:
		return "calls"
	case len(record.Exchanges) > 0:
		return "runtime snapshots"
	case record.Definition.Entity.Ref.Kind() == graph.KindIncident:
		return "incidents"
	default:
		return "Terraform resources"
	}
}

// check refuses removals that look like an accident. A push that takes a source over
// from another repository may have other inputs, and may replace a small catalog.
func (r *removals) check(takeOver bool) error {
	pushed := map[string]int{}
	for _, record := range r.next.Records {
		pushed[inputKindOf(record)]++
	}
	moved := takeOver && !sameRepository(r.held, r.next.Source)
	reason := cmp.Or(r.emptiedFilesReason(), r.largeShareReason(), r.wholeKindReason(pushed))
	if !moved {
		reason = cmp.Or(reason, r.forgottenInputsReason(), r.catalogReason(pushed))
	}
	if reason == "" {
		return r.checkVacant()
	}
	return refusef("this push would remove %s; check the inputs and --source, or give --allow-mass-delete", reason)
}

// checkVacant refuses a catalog without entities, unless the same repository gives the same paths as before.
func (r *removals) checkVacant() error {
	if r.files == nil || sameRepository(r.held, r.next.Source) && len(r.dropped()) == 0 && r.addsNoInput() {
		return nil
	}
	return r.files.Vacant()
}

func (r *removals) emptiedFilesReason() string {
	if len(r.emptied) == 0 {
		return ""
	}
	return fmt.Sprintf("what source %s has from %.400s, which is empty now (delete a file to retire what it defined)",
		r.held.Name, strings.Join(slices.Sorted(maps.Keys(r.emptied)), ", "))
}

// emptiedAsLost returns a finding for each emptied file, so that a push with --skip-invalid treats it as lost.
func (r *removals) emptiedAsLost() resolve.Input {
	var claims graph.Claims
	for file := range r.emptied {
		claims.Findings = append(claims.Findings, graph.Finding{
			Rule: "unreadable-file", Effect: graph.Lost, Origin: graph.Origin{File: file},
			Message: "this file is empty now, so what it defined was kept: restore it, or delete it",
		})
	}
	return resolve.NewInput(graph.Source{Name: r.next.Source.Name}, claims)
}

func (r *removals) largeShareReason() string {
	entities, edges := r.held.Entities+r.held.Workloads, r.held.Relations+r.held.Calls
	isMuch := func(removed, of int) bool { return removed > manyRemoved && 4*removed > of }
	if !isMuch(r.entities, entities) && !isMuch(r.edges, edges) {
		return ""
	}
	return fmt.Sprintf("%d of the %d entities and %d of the %d edges of source %s, which is more than a quarter",
		r.entities, entities, r.edges, edges, r.held.Name)
}

// wholeKindReason objects if a kind of input vanishes. New incidents or calls may replace all the old ones.
func (r *removals) wholeKindReason(pushed map[string]int) string {
	gone := sets.Filter(slices.Sorted(maps.Keys(r.removed)), func(kind string) bool {
		return pushed[kind] == 0 && kind != "" && kind != catalogEntities
	})
	if len(gone) == 0 {
		return ""
	}
	return fmt.Sprintf("all %s of source %s, as when a flag is forgotten", strings.Join(gone, " and all "), r.held.Name)
}

// forgottenInputsReason objects if a flag or a path of the last push is missing, and none takes its place.
func (r *removals) forgottenInputsReason() string {
	before, now := flagsOf(r.held.Inputs), flagsOf(r.next.Source.Inputs)
	var forgotten []string
	if len(sets.Without(now, before)) == 0 {
		forgotten = sets.Without(before, now)
	}
	if len(forgotten) == 0 && r.addsNoInput() {
		forgotten = r.dropped()
	}
	if len(forgotten) == 0 || r.entities+r.edges == 0 || r.next.Source.Restored {
		return ""
	}
	return fmt.Sprintf("%d entities and %d edges of source %s, and lacks --%.200s, which the last push had",
		r.entities, r.edges, r.held.Name, forgotten[0])
}

// catalogReason objects if most of a catalog goes. A repository may still rename or retire its only service.
func (r *removals) catalogReason(pushed map[string]int) string {
	removed := r.removed[catalogEntities]
	held := removed + pushed[catalogEntities] - r.added[catalogEntities]
	isMost := removed > 0 && removed == held || removed > fewRemoved && 4*removed > 3*held
	isOneService := removed == 1 || r.components == 1 && removed < manyRemoved
	if !isMost || isOneService && r.isNextStateOfRepository() {
		return ""
	}
	return fmt.Sprintf("%d of the %d entities in the catalog of source %s", removed, held, r.held.Name)
}

// isNextStateOfRepository reports whether the push has the same paths of the same repository, after a change.
func (r *removals) isNextStateOfRepository() bool {
	next := r.next.Source
	changed := next.Commit != r.held.Commit || next.Dirty || r.held.Dirty
	return changed && sameRepository(r.held, next) && len(r.dropped()) == 0
}

// dropped returns the last push's inputs that are still there, but were not given.
func (r *removals) dropped() []string {
	exists := func(input string) bool { return r.files != nil && r.files.Exists(input) }
	return sets.Filter(sets.Without(r.held.Inputs, r.next.Source.Inputs), exists)
}

func (r *removals) addsNoInput() bool {
	return len(sets.Without(r.next.Source.Inputs, r.held.Inputs)) == 0
}

func flagsOf(inputs []string) (flags []string) {
	for _, input := range inputs {
		flag, _, _ := strings.Cut(input, " ")
		flags = append(flags, flag)
	}
	return flags
}
