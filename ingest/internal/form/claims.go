package form

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// Refer returns a relation, written at the value, to an entity in the default namespace.
func (v Field) Refer(relation graph.Relation, kind, name string) (reference graph.Reference, valid bool) {
	reference, err := refs.To(kind, "", name)
	if err != nil {
		v.LeaveOut("%v", err)
	}
	reference.Relation, reference.Line = relation, int32(v.Line())
	return reference, err == nil && name != ""
}

// Exchange claims an exchange, written at the value, of the message with that kind, domain and id.
func (v Field) Exchange(exchange graph.Exchange, kind, domain, id string) {
	if id == "" || exchange.Service == "" {
		return // Reading the name reported why.
	}
	var err error
	if exchange.Message, err = refs.Message(kind, domain, id); err != nil {
		v.LeaveOut("%v", err)
		return
	}
	exchange.Origin = v.Origin()
	v.Claims.Exchanges = append(v.Claims.Exchanges, exchange)
}

// Pin returns the version or range that the value names, and "" for the latest.
func (v Field) Pin() string {
	if version := v.Term(); !strings.EqualFold(version, "latest") {
		return version
	}
	return ""
}

// Lost returns the finding for a file that gives nothing.
func (f *File) Lost(line int, format string, arguments ...any) graph.Finding {
	return files.Lost("invalid-document", graph.Origin{File: f.Name, Line: line}, fmt.Errorf(format, arguments...))
}

// CompareVersions orders as semantic versions do, and puts other labels first.
func CompareVersions(a, b string) int {
	if order := semver.Compare("v"+strings.TrimLeft(a, "vV"), "v"+strings.TrimLeft(b, "vV")); order != 0 {
		return order
	}
	return strings.Compare(a, b)
}

// Versions returns the distinct versions, oldest first.
func Versions(all []string) []string {
	slices.SortFunc(all, CompareVersions)
	return slices.DeleteFunc(slices.Compact(all), func(version string) bool { return version == "" })
}

// Annotate gives an entity an annotation, unless the text is empty.
func Annotate(entity *graph.Entity, key string, text graph.Text) {
	if text == "" {
		return
	}
	if entity.Annotations == nil {
		entity.Annotations = map[string]graph.Text{}
	}
	entity.Annotations[key] = text
}

// Links returns the link that the value is, if it is filled.
func (v Field) Links(title graph.Text) []graph.Link {
	if url := v.Prose(); url != "" {
		return []graph.Link{{URL: string(url), Title: title}}
	}
	return nil
}

// NameFromPath returns the name of a file or a folder as that of an entity.
func NameFromPath(name string) string {
	return redact.Name(strings.ToValidUTF8(name, "\uFFFD"))
}
