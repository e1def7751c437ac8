package lint

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/load"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// CheckFiles reads the files and checks them. It sets the options that describe them.
func CheckFiles(ctx context.Context, files load.Files, options Options) (*Report, error) {
	files.AllFindings, files.ShowRemovals = true, true
	reading, err := files.Read(ctx)
	if err := withoutReported(err, reading.Findings()); err != nil {
		return nil, err
	}
	options.Paths = files.AllPaths()
	if len(reading.FromSite) < len(reading.Inputs) {
		options.Others, options.Removed = reading.FromSite, reading.Removed
	}
	return Check(ctx, memory.WithoutRevision(reading.Inputs...), options)
}

// withoutReported drops the errors of reading that only quote an invalid
// document, as a path's does when it has no other. The report has those.
func withoutReported(err error, findings []graph.Finding) error {
	if joined, isJoined := err.(interface{ Unwrap() []error }); isJoined {
		var kept []error
		for _, each := range joined.Unwrap() {
			kept = append(kept, withoutReported(each, findings))
		}
		return errors.Join(kept...)
	}
	empty, isEmpty := errors.AsType[*ingest.EmptyError](err)
	if !isEmpty || empty.Cause.Effect != graph.Lost || empty.Cause.Rule == "unreadable-file" {
		return err
	}
	reported := func(finding graph.Finding) bool {
		finding.Source = empty.Cause.Source
		return finding == empty.Cause
	}
	if slices.ContainsFunc(findings, reported) {
		return nil
	}
	return err
}

// AcceptBaseline is Accept for the baseline at a path.
func (r *Report) AcceptBaseline(path string) error {
	var baseline Baseline
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		baseline, err = readBaseline(file)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be used as a baseline: %w; --write-baseline makes one",
			path, textfile.WithoutPath(err))
	}
	r.Accept(baseline)
	return nil
}

// WriteBaseline accepts all findings, and writes them to a path.
func (r *Report) WriteBaseline(path string) error {
	baseline := r.Baseline()
	if err := os.WriteFile(path, baseline.Encode(), 0o666); err != nil {
		return fmt.Errorf("the baseline cannot be written to %s: %w", path, textfile.WithoutPath(err))
	}
	r.Accept(baseline)
	return nil
}
