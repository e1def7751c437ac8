// Package load turns the files that a command names into sources' inputs, and
// keeps a memory store equal to them.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// DefaultSource is the source of files for which none is named.
const DefaultSource = graph.DefaultSource

// Files names what to read.
type Files struct {
	ingest.Inputs
	// Exports holds files from ccg export, which bring their own sources.
	Exports []string
	// Site is read too, and all the other inputs override it.
	Site Site
	// Source names the source of Inputs. Without Inputs, it picks one source of
	// the Exports.
	Source string
	// AllFindings keeps every finding of Inputs, however many there are.
	AllFindings bool
	// Identify records in the source which repository, branch and flags it comes from.
	Identify bool
	// ShowRemovals is for ccg check. The catalogs then also replace their earlier copy in an export, and
	// need weaker evidence for that, so that the copy cannot hide what they no longer define.
	ShowRemovals bool
}

// Empty reports whether no path is named.
func (f Files) Empty() bool {
	return !f.hasOwnSource() && len(f.Exports) == 0 && f.Site.URL == ""
}

// Own returns the files without exports and a site.
func (f Files) Own() Files {
	f.Exports, f.Site = nil, Site{}
	return f
}

// Published returns the sources of the exports, and then those of the site.
func (f Files) Published(ctx context.Context) ([]resolve.Input, error) {
	restored, restoreErr := f.restore()
	site, siteErr := f.Site.Read(ctx)
	both := Reading{Inputs: restored}
	both.Add(site)
	return both.Inputs, errors.Join(restoreErr, siteErr)
}

// Live reports whether a server is among the inputs.
func (f Files) Live() bool {
	return f.HasServer() || f.Site.URL != ""
}

func (f Files) hasOwnSource() bool {
	return len(f.AllPaths()) > 0 || f.HasServer()
}

// Reading is the result of reading files once.
type Reading struct {
	// Inputs has distinct source names. After a failure it holds what was read.
	Inputs []resolve.Input
	// FromSite names those of them that are the site's.
	FromSite []string
	// Replaced names the published sources that had an earlier copy of the catalogs,
	// and Removed the entities that only such a copy defined.
	Replaced []string
	Removed  []graph.Ref

	ingested *ingest.Result
	exports  map[string]textfile.Stamp
	files    Files
	// unsettled, unless empty, says why this may be a mix of two states of the files.
	unsettled string
	// top is the checkout that holds the files, if any.
	top repository
}

// Read reads all the files. The Reading is never nil.
func (f Files) Read(ctx context.Context) (*Reading, error) {
	reading, err := f.readLocal(ctx)
	site, siteErr := f.Site.Read(ctx)
	if len(site) > 0 {
		reading.Add(reading.Remainder(ctx, site))
	}
	return reading, errors.Join(err, siteErr)
}

func (f Files) readLocal(ctx context.Context) (*Reading, error) {
	reading := &Reading{ingested: &ingest.Result{}, exports: map[string]textfile.Stamp{}, files: f}
	for _, path := range f.Exports {
		reading.exports[path] = textfile.StampAt(path)
	}
	restored, restoreErr := f.restore()
	reading.Inputs = restored
	if !f.hasOwnSource() {
		return reading, restoreErr
	}

	source := graph.Source{Name: cmp.Or(f.Source, DefaultSource), Time: time.Now().UTC()}
	reading.top, source.Commit, source.Dirty = checkoutOf(ctx, f.AllPaths())
	var err error
	reading.ingested, err = ingest.Read(ctx, f.Inputs)
	newInput := resolve.NewInput
	if f.AllFindings {
		newInput = resolve.NewUncutInput
	}
	local := newInput(source, reading.ingested.Claims)
	reading.ingested.Claims = graph.Claims{}
	if f.Identify {
		reading.identify(ctx, &local)
	}
	reading.Inputs = reading.overlayExports(ctx, restored, local)
	return reading, errors.Join(restoreErr, err)
}

func (f Files) restore() (all []resolve.Input, err error) {
	var names []string
	for _, path := range f.Exports {
		inputs, err := export.Read(path)
		if err != nil {
			return nil, err
		}
		for _, input := range inputs {
			name := input.Source.Name
			if slices.Contains(names, name) {
				return nil, fmt.Errorf("%s: source %s is in an earlier export too; give only one of them", path, name)
			}
			all, names = append(all, input), append(names, name)
		}
	}
	if f.Source == "" || f.hasOwnSource() || len(f.Exports) == 0 {
		return all, nil
	}
	at := indexOf(all, f.Source)
	if at < 0 {
		return nil, fmt.Errorf("the export has no source %s; leave out --source to use all that it has: %.400s",
			f.Source, strings.Join(names, ", "))
	}
	return all[at : at+1], nil
}

func indexOf(inputs []resolve.Input, source string) int {
	return slices.IndexFunc(inputs, func(input resolve.Input) bool { return input.Source.Name == source })
}

// Changed reports whether reading the files again may give something else.
func (r *Reading) Changed() bool {
	for path, stamp := range r.exports {
		if textfile.StampAt(path) != stamp {
			return true
		}
	}
	return r.ingested.Changed()
}

// WorkingTree returns the files' present git commit, whether they differ from it, and Changed.
func (r *Reading) WorkingTree(ctx context.Context) (commit string, dirty, changed bool) {
	_, commit, dirty = checkoutOf(ctx, r.files.AllPaths())
	return commit, dirty, r.Changed()
}

// Findings returns the faults met in reading, worst first within each source. A site's
// were met by whoever exported it.
func (r *Reading) Findings() (findings []graph.Finding) {
	for _, input := range r.Inputs {
		if !slices.Contains(r.FromSite, input.Source.Name) {
			findings = append(findings, input.Findings...)
		}
	}
	return findings
}
