// Package terraform reads the state of Terraform and OpenTofu.
//
// State holds secrets in plain text. Only the fields named in attributes.go, endpoints.go
// and tags.go leave this package, and no message quotes a file.
package terraform

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
)

// Options says where resources go, and how their tags are read.
type Options struct {
	Namespace string
	// OwnerKeys and EntityKeys are tags, of which the first present counts.
	OwnerKeys, EntityKeys []string
	// NoteTag, unless nil, is told of each tag that holds no secret.
	NoteTag func(key, value string)
}

// Read returns a resource for each managed instance in the states.
func Read(ctx context.Context, set *files.Set, paths []string, options Options) (graph.Claims, error) {
	var states []*state
	known := newSecrets()
	findings, err := files.Format{
		Expected:   "Terraform state, as `terraform state pull` or `terraform show -json` prints it",
		Extensions: []string{".tfstate", ".json"},
		Generated:  true,
		Read: func(file files.Whole) ([]graph.Finding, bool) {
			state, refusal := readFile(file, known)
			if state == nil {
				return refusal, false
			}
			states = append(states, state)
			return state.Findings, len(state.instances) > 0 || !state.lost
		},
	}.ReadPaths(ctx, set, paths)

	report := &files.Report{Findings: findings}
	for _, state := range states {
		state.describe(report, options)
	}
	states = dropCopies(report, states)
	assignNamespaces(report, states, options.Namespace)
	var definitions []*graph.Definition
	for _, state := range states {
		definitions = append(definitions, state.define(report)...)
		state.indexValues()
	}
	l := linker{Report: report, states: states, budget: maxDependencies, origins: map[*instance][]*state{}}
	for _, state := range states {
		l.link(state)
	}
	return graph.Claims{Definitions: definitions, Findings: report.Findings}, err
}

// define gives each managed instance its reference, in the state's namespace.
func (s *state) define(report *files.Report) (definitions []*graph.Definition) {
	uses := map[string]int{}
	for _, instance := range s.instances {
		if instance.definition == nil {
			continue
		}
		entity := &instance.definition.Entity
		// Keys may differ only in case, which references lack, or in a credential.
		name := strings.ToLower(entity.Name)
		uses[name]++
		if uses[name] > 1 {
			name = fmt.Sprintf("%s~%d", name, uses[name])
		}
		var err error
		if entity.Ref, err = refs.New(graph.KindResource, s.namespace, name); err != nil {
			report.Lose("invalid-resource", entity.Origin, errLongAddress)
			instance.definition = nil
			continue
		}
		definitions = append(definitions, instance.definition)
	}
	return definitions
}

var errLongAddress = errors.New("this resource is left out for its address: " + refs.ErrTooLong.Error())
