package ingest

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

// Survey is what one format's reader found in a folder that may hold anything.
type Survey struct {
	Format
	// Files holds those that have the format. They are sorted, and named as in an Origin.
	Files []string
	// Claims has the findings on all files, of whatever format.
	Claims graph.Claims
	// Tags holds the values of each of Terraform's tags, without secrets.
	Tags map[string][]string
	// Unread holds the large files that were not read, as their openings have no mark of the format.
	Unread []string
}

// TriesAnyFile reports whether the format's reader tries any JSON or table.
func (f Format) TriesAnyFile() bool {
	return f.usualName != nil
}

// MayBeMeantFor reports whether a file that the format's reader fails on was likely meant to have the format.
func (f Format) MayBeMeantFor(file string) bool {
	return !f.TriesAnyFile() || f.usualName.MatchString(file)
}

func (f Format) mayHold(file string, opening []byte) bool {
	opening = bytes.ToLower(opening)
	return f.marks == nil || f.TriesAnyFile() && f.MayBeMeantFor(file) ||
		slices.ContainsFunc(f.marks, func(mark string) bool { return bytes.Contains(opening, []byte(mark)) })
}

// Survey reads the working folder as the format, to learn which of its files have it.
func (f Format) Survey(ctx context.Context, skipFolders, skipFiles []string) Survey {
	survey := Survey{Format: f, Tags: map[string][]string{}}
	recognised, set := map[string]bool{}, files.NewSet()
	set.SkipFolders, set.SkipFiles = skipFolders, skipFiles
	set.Admits = func(name string, opening []byte) bool {
		admitted := f.mayHold(name, opening)
		if !admitted {
			survey.Unread = append(survey.Unread, name)
		}
		return admitted
	}
	set.Recognised = func(file files.Whole) {
		// An empty list has several formats.
		if len(bytes.Trim(file.Text, "[] \t\r\n")) > 0 {
			recognised[file.Name] = true
		}
	}
	inputs := Inputs{noteTag: func(key, value string) { survey.Tags[key] = append(survey.Tags[key], value) }}
	// The error says that a path yields nothing, as Files does.
	claims, _ := f.read(ctx, request{Inputs: inputs, set: set, given: []string{"."}})
	survey.Claims = claims.Claims
	for _, definition := range claims.Definitions {
		recognised[definition.Entity.Origin.File] = true
	}
	// Services and ConfigMaps without a workload, say, make no graph.
	if len(claims.Definitions)+len(claims.Calls)+len(claims.Workloads)+len(claims.Deploys)+len(claims.Exchanges) > 0 {
		survey.Files = slices.Sorted(maps.Keys(recognised))
	}
	return survey
}
