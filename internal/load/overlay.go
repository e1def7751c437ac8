package load

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file lays the local inputs over published sources, which come from a site or an export.

// overlay is what the local inputs claim, which overrides what is published.
type overlay struct {
	copyHints
	roots       []root
	records     map[string]*resolve.Record
	definitions map[string]*graph.Definition
	exchanges   map[exchangeKey]bool
}

// exchangeKey identifies one exchange or, with a file's base name, all the exchanges of a service in that file.
type exchangeKey struct {
	service, message, file string
	relation               graph.Relation
	observed               bool
}

func keysOf(exchange graph.Exchange) (one, ofFile exchangeKey) {
	one = exchangeKey{service: exchange.Service, observed: exchange.Evidence&(graph.Observed|graph.Reported) != 0}
	ofFile = one
	one.message, one.relation, ofFile.file = exchange.Message, exchange.Relation, filepath.Base(exchange.Origin.File)
	return one, ofFile
}

func (f Files) newOverlay(ctx context.Context, local, published []resolve.Input) overlay {
	o := overlay{records: map[string]*resolve.Record{}, definitions: map[string]*graph.Definition{}}
	o.exchanges = map[exchangeKey]bool{}
	o.roots = sets.Map(f.Catalogs, func(catalog string) root { return root(absolute(catalog)) })
	for _, input := range local {
		for _, record := range input.Records {
			o.records[record.Key()] = record
			if record.Definition != nil {
				o.definitions[record.Key()] = record.Definition
			}
			for _, exchange := range record.Exchanges {
				one, ofFile := keysOf(exchange)
				o.exchanges[one], o.exchanges[ofFile] = true, true
			}
		}
	}
	o.copyHints = f.copyHintsIn(ctx, published, o)
	return o
}

// Remainder returns what a site has besides the local claims and their earlier copies.
// It leaves the site as it is, and adds a finding if entities are gone.
func (r *Reading) Remainder(ctx context.Context, site []resolve.Input) (rest []resolve.Input) {
	local := r.files.newOverlay(ctx, r.Inputs, site)
	var removed []graph.Ref
	for _, source := range site {
		earlier := local.earlierCopies(source)
		if len(earlier) > 0 {
			r.Replaced = append(r.Replaced, source.Source.Name)
		}
		kept, gone := local.subtractFrom(source, earlier)
		rest, removed = append(rest, kept), append(removed, gone...)
	}
	if len(r.Inputs) > 0 {
		r.noteRemoved(&r.Inputs[len(r.Inputs)-1], removed)
	}
	return rest
}

// overlayExports adds the local input to the exports' sources. These keep their claims, as the resolver ranks
// sources. The exceptions are the source of the same name and, with ShowRemovals, the catalogs' earlier copy.
func (r *Reading) overlayExports(ctx context.Context, exported []resolve.Input, own resolve.Input) []resolve.Input {
	if len(exported) == 0 {
		return []resolve.Input{own}
	}
	local := r.files.newOverlay(ctx, []resolve.Input{own}, exported)
	for i := 0; r.files.ShowRemovals && len(r.files.Catalogs) > 0 && i < len(exported); i++ {
		if earlier := local.earlierCopies(exported[i]); len(earlier) > 0 {
			var gone []graph.Ref
			exported[i], gone = local.subtractFrom(exported[i], earlier)
			r.noteRemoved(&own, gone)
		}
	}
	at := indexOf(exported, own.Source.Name)
	if at < 0 {
		return append(exported, own)
	}
	exported[at] = local.merge(exported[at], own)
	return exported
}

func (r *Reading) noteRemoved(own *resolve.Input, gone []graph.Ref) {
	if len(gone) == 0 {
		return
	}
	r.Removed = append(r.Removed, gone...)
	own.Source.Noted++
	own.Findings = append(own.Findings, graph.Finding{
		Rule: "removed-locally", Effect: graph.Noted, Origin: graph.Origin{Source: own.Source.Name},
		Message: fmt.Sprintf("left out, as only the published earlier copy of these files defines them "+
			"(%d in all): %.300s", len(gone), words.Listed(gone, len(gone), len(gone))),
	})
}

func (o overlay) claims(record *resolve.Record) bool {
	return o.records[record.Key()] != nil
}

// merge joins two inputs of one source. A source has one record for each key, so a local record
// replaces the published one whole. The local findings of a file replace its published ones too.
func (o overlay) merge(published, own resolve.Input) resolve.Input {
	readAgain := o.filesReadAgain(published, own)
	own.Records = append(own.Records, slices.DeleteFunc(published.Records, o.claims)...)
	own.Recount()
	own.Source.Withheld = published.Source.Withheld
	own.AddFindingsOf(published, func(finding graph.Finding) bool { return readAgain[finding.File] })
	return own
}

// filesReadAgain returns the published files of which a version was read locally. Paths prove little: they depend on
// the working directory, and many repositories have a catalog-info.yaml. So two files are the same if they share their
// base name and a record's key. Only a file that gave no record is matched by its path.
func (o overlay) filesReadAgain(published, own resolve.Input) map[string]bool {
	readAgain := filesOf(own.Records)
	for _, finding := range own.Findings {
		readAgain[finding.File] = true
	}
	for file := range filesOf(published.Records) {
		readAgain[file] = false
	}
	for _, record := range published.Records {
		for _, file := range record.Files() {
			sameName := func(other string) bool { return filepath.Base(other) == filepath.Base(file) }
			readAgain[file] = readAgain[file] || slices.ContainsFunc(o.records[record.Key()].Files(), sameName)
		}
	}
	delete(readAgain, "")
	return readAgain
}

func filesOf(records []*resolve.Record) map[string]bool {
	files := map[string]bool{}
	for _, record := range records {
		for _, file := range record.Files() {
			files[file] = true
		}
	}
	return files
}

// subtraction is the state of taking the local part out of one published source.
type subtraction struct {
	overlay
	earlier []place
	// stillDefines holds each file that defines something, and whether any of that is left.
	stillDefines map[string]bool
}

// subtractFrom removes the local claims and their earlier copies from a source.
// It also returns the entities that only those copies defined.
func (o overlay) subtractFrom(source resolve.Input, earlier []place) (kept resolve.Input, gone []graph.Ref) {
	s := subtraction{o, earlier, map[string]bool{}}
	kept.Source = source.Source
	// Definitions come first, as they tell which files' exchanges are replaced.
	for _, record := range source.Records {
		if record.Definition == nil {
			continue
		}
		if left := s.remainingDefinition(record); left != nil {
			kept.Records = append(kept.Records, left)
		} else if !o.claims(record) {
			gone = append(gone, record.Definition.Entity.Ref)
		}
	}
	for _, record := range source.Records {
		switch {
		case len(record.Exchanges) > 0:
			if left := slices.DeleteFunc(slices.Clone(record.Exchanges), s.replaces); len(left) > 0 {
				kept.Records = append(kept.Records, &resolve.Record{Source: record.Source, Exchanges: left})
			}
		case record.Definition == nil && !o.claims(record):
			kept.Records = append(kept.Records, record)
		}
	}
	used := filesOf(kept.Records)
	kept.Recount()
	kept.Source.Lost, kept.Source.Ignored, kept.Source.Noted = 0, 0, 0
	kept.AddFindingsOf(source, func(finding graph.Finding) bool {
		// A finding of lost content stays unless the file is an earlier copy, as it may have defined anything.
		left, defines := s.stillDefines[finding.File]
		return !used[finding.File] && (s.isEarlier(finding.File) || defines && !left && finding.Effect != graph.Lost)
	})
	return kept, gone
}

func (s subtraction) isEarlier(file string) bool {
	return slices.ContainsFunc(s.earlier, func(each place) bool { return each.holds(file) })
}

// behindLocal ranks a site's definition after every local one, so that it only fills in.
const behindLocal = 1000

// remainingDefinition returns the part of a published definition that no local file replaces, or nil.
// A definition can be joined from files in several formats, of which the first is its head.
func (s subtraction) remainingDefinition(record *resolve.Record) *resolve.Record {
	theirs, ours := record.Definition, s.definitions[record.Key()]
	head := theirs.Entity.Origin
	var left []graph.Origin
	for i, origin := range originsOf(theirs) {
		replaced := s.isEarlier(origin.File) && record.BesidesCatalog() == nil
		if ours != nil && i == 0 {
			replaced = replaced || ours.Joins == theirs.Joins || graph.IsWritersSource(record.Source)
		} else if ours != nil {
			sameName := func(own graph.Origin) bool { return filepath.Base(own.File) == filepath.Base(origin.File) }
			replaced = replaced || slices.ContainsFunc(originsOf(ours), sameName)
		}
		s.stillDefines[origin.File] = s.stillDefines[origin.File] || !replaced
		if !replaced {
			left = append(left, origin)
		}
	}
	switch {
	case len(left) == 0:
		return nil
	case ours == nil && len(left) > len(theirs.Entity.Joined()):
		return record
	}
	rest := *theirs
	if left[0] != head {
		rest.Entity = graph.Entity{Ref: theirs.Entity.Ref, Name: theirs.Entity.Name, Origin: left[0]}
	}
	rest.Entity.Others, rest.Joins = &graph.Others{Joined: left[1:]}, behindLocal+theirs.Joins
	rest.References = slices.DeleteFunc(slices.Clone(theirs.References), func(reference graph.Reference) bool {
		// A reference is the head's unless a joined file states it.
		from := func(origin graph.Origin) bool { return reference.File != nil && origin.File == *reference.File }
		stays := left[0] == head
		if slices.ContainsFunc(theirs.Entity.Joined(), from) {
			stays = slices.ContainsFunc(left, from)
		}
		return !stays || ours != nil && overrules(ours.Entity, reference)
	})
	kept := &resolve.Record{Source: record.Source, Definition: &rest}
	kept.Complete()
	return kept
}

// overrules reports whether a published reference would give the local entity a second owner or system.
func overrules(ours graph.Entity, theirs graph.Reference) bool {
	return !theirs.Inverse && (theirs.Relation == graph.OwnedBy && ours.Owner != "" ||
		theirs.Relation == graph.PartOf && theirs.Target.Kind() == graph.KindSystem && ours.System != "")
}

// replaces reports whether the checkout has a site's exchange, or the file or API that stated it.
func (s subtraction) replaces(exchange graph.Exchange) bool {
	one, ofFile := keysOf(exchange)
	left, defines := s.stillDefines[exchange.Origin.File]
	switch {
	case s.exchanges[one] || one.observed:
		return s.exchanges[one]
	case exchange.Use.API != "":
		return s.isEarlier(exchange.Origin.File) || s.definitions[string(exchange.Use.API)] != nil
	case defines:
		return !left
	default:
		return s.isEarlier(exchange.Origin.File) || s.exchanges[ofFile]
	}
}
