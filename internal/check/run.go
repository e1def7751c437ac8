package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/config"
	"github.com/catalog-context-graph/ccg/internal/load"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/site"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

// Request says what to compare. The old side is Bases, or else Database, or else the site and exports in Files.
type Request struct {
	// Files names the new side.
	Files load.Files
	// Bases holds a git revision, or paths.
	Bases []string
	// Database, unless nil, returns the sources of a database.
	Database func() ([]resolve.Input, error)
	Strict   bool
	// Acceptances were read from AcceptFile, which may be empty.
	Acceptances []Acceptance
	AcceptFile  string

	// Settings is the settings file, which the change under review may have edited.
	Settings config.File
	// Typed says what the command line gave, as opposed to Settings.
	Typed struct{ Source, Catalog, AnyInput bool }
	// FilesWith returns what Files would be with other Settings.
	FilesWith func(config.File) (load.Files, error)
	// OnRead is called once the new side was read, even if that failed.
	OnRead func(*load.Reading)
}

// loader holds the two states to compare.
type loader struct {
	request       Request
	before, after []resolve.Input
	options       Options
	gaps          []string
	// unread is true when a file or document of the new catalog was lost.
	unread bool
	// used holds the acceptances that the old side already has.
	used []Acceptance
}

// Run reads both sides and compares them.
func Run(ctx context.Context, request Request) (*Report, error) {
	l := &loader{request: request, options: Options{Strict: request.Strict, Stored: len(request.Bases) == 0}}
	read := l.againstPublished
	if len(request.Bases) > 0 {
		read = l.againstBase
	} else if request.Database != nil {
		read = l.againstDatabase
	}
	if err := read(ctx, request.Files); err != nil {
		return nil, err
	}
	var before *memory.Store
	var resolving sync.WaitGroup
	resolving.Go(func() { before = memory.WithoutRevision(l.before...) })
	after := memory.WithoutRevision(l.after...)
	resolving.Wait()
	report, err := Compare(ctx, before, after, l.options)
	if err != nil {
		return nil, err
	}
	report.Gaps, report.unread = append(l.gaps, report.Gaps...), l.unread
	report.Accept(request.Acceptances, l.used)
	return report, nil
}

// sourceIsUntrusted is true when the change may have chosen the source, and so could be compared with nothing.
func (r Request) sourceIsUntrusted() bool {
	if r.Files.Source != "" {
		return !r.Settings.IsNamed() && !r.Typed.Source
	}
	return !r.Settings.IsNamed() && !r.Typed.Catalog
}

// readNew reads the new side without sites and exports, whose copies would hide a removal.
func (l *loader) readNew(ctx context.Context, files load.Files) (*load.Reading, error) {
	reading, err := files.Own().Read(ctx)
	if l.request.OnRead(reading); err != nil {
		return nil, err
	}
	l.unread, l.options.Source = len(lostFiles(reading.Findings())) > 0, reading.Inputs[0].Source.Name
	return reading, nil
}

func lostFiles(findings []graph.Finding) (files []string) {
	for _, finding := range findings {
		if finding.Effect == graph.Lost {
			files = append(files, finding.File)
		}
	}
	return files
}

// hasUnreadChange reports whether the new side lost anything, except for a schema file that both sides lack.
func hasUnreadChange(old, next []graph.Finding) bool {
	lacking := map[string]int{}
	for _, finding := range old {
		if finding.Effect == graph.Lost && finding.Rule == "unread-schema" {
			lacking[finding.Message]++
		}
	}
	for _, finding := range next {
		if finding.Effect != graph.Lost {
			continue
		}
		lacking[finding.Message]--
		if lacking[finding.Message] < 0 {
			return true
		}
	}
	return false
}

func (l *loader) againstBase(ctx context.Context, files load.Files) error {
	base, err := openBase(ctx, l.request.Bases, files.Catalogs)
	if err != nil {
		return err
	}
	defer base.close()
	oldFiles, err := base.files(ctx, l.request)
	if err != nil {
		return err
	}
	// The source decides what is dropped from sites and exports, so the change does not choose it.
	files.Source, files.Exports, l.gaps = oldFiles.Source, oldFiles.Exports, base.gaps
	// Most files are the same on both sides.
	files.Memo = &ingest.Memo{}
	oldFiles.Memo = files.Memo
	published, err := files.Published(ctx)
	if err != nil {
		return err
	}
	next, err := l.readNew(ctx, files)
	if err != nil {
		return err
	}
	old, err := oldFiles.Own().Read(ctx)
	if err == nil && addAliasesOfRemoved(oldFiles.Services.Aliases, files.Services.Aliases, old, next) {
		old, err = oldFiles.Own().Read(ctx)
	}
	if err != nil {
		return fmt.Errorf("the old catalog cannot be read: %w", err)
	}
	l.options.Lost, l.unread = lostFiles(old.Findings()), hasUnreadChange(old.Findings(), next.Findings())
	if published != nil {
		rest := old.Remainder(ctx, next.Remainder(ctx, published))
		old.Add(rest)
		next.Add(rest)
	}
	l.before, l.after = old.Inputs, next.Inputs
	if anyWithheld(published) {
		l.gaps = append(l.gaps, "The site shares only metadata, so its text was withheld there.")
	}
	if l.request.AcceptFile != "" {
		l.used, err = base.acceptances(ctx, l.request.AcceptFile)
	}
	return err
}

var errWhichSource = errors.New("ccg cannot tell which stored entities were this catalog's, " +
	"so it could miss a removal: give --source NAME on the command line (a new name for a new catalog), or --base")

// againstPublished takes sites and exports for the old catalog. What they withhold would seem new, so it is
// not compared.
func (l *loader) againstPublished(ctx context.Context, files load.Files) error {
	published, err := files.Published(ctx)
	if err != nil {
		return err
	}
	files.ShowRemovals = true
	next, err := l.readNew(ctx, files)
	if err != nil {
		return err
	}
	likely := likelySource(published, next.Inputs[0])
	next.Add(next.Remainder(ctx, published))
	isNew := likely == "" && files.Source != ""
	if len(next.Replaced) == 0 && !isNew || l.request.sourceIsUntrusted() && !slices.Contains(next.Replaced, likely) {
		return errWhichSource
	}
	l.before, l.after = published, next.Inputs
	l.noteLostIn(next.Replaced...)
	if anyWithheld(published) {
		l.before, l.after = site.MetadataOf(l.before), site.MetadataOf(l.after)
		l.gaps = append(l.gaps, "The site shares only metadata, so its text was withheld there. "+
			"Schemas' descriptions and defaults were not compared; give --base for those.")
	}
	return nil
}

// noteLostIn notes what some sources of the old side lost.
func (l *loader) noteLostIn(sources ...string) {
	for _, input := range l.before {
		if slices.Contains(sources, input.Source.Name) {
			l.options.Lost = append(l.options.Lost, lostFiles(input.Findings)...)
		}
	}
}

func anyWithheld(inputs []resolve.Input) bool {
	return slices.ContainsFunc(inputs, func(input resolve.Input) bool { return input.Source.Withheld })
}

func (l *loader) againstDatabase(ctx context.Context, files load.Files) error {
	next, err := l.readNew(ctx, files)
	if err != nil {
		return err
	}
	if l.before, err = l.request.Database(); err != nil {
		return err
	}
	likely := likelySource(l.before, next.Inputs[0])
	if l.request.sourceIsUntrusted() && (likely == "" || likely != cmp.Or(files.Source, likely)) {
		return errWhichSource
	}
	if files.Source == "" && cmp.Or(likely, load.DefaultSource) != load.DefaultSource {
		l.gaps = append(l.gaps, fmt.Sprintf(
			"No --source was given, so the catalog was taken to replace source %s, which defines most of it.", likely))
		files.Source, l.options.Source = likely, likely
		if next, err = files.Read(ctx); err != nil {
			return err
		}
	}
	isReplaced := func(stored resolve.Input) bool { return stored.Source.Name == l.options.Source }
	if files.Source == "" && len(l.before) > 0 && !slices.ContainsFunc(l.before, isReplaced) {
		return errWhichSource
	}
	l.noteLostIn(l.options.Source)
	l.before = withoutOtherDefinitions(l.before, next.Inputs[0])
	l.after, err = withSourceReplaced(l.before, next.Inputs[0])
	return err
}
