package terraform

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// State does not say which resource an output comes from, nor who uses it. So
// this file follows remote state by values, which it holds only as digests.

var (
	remoteState = lazy.Regexp(`(?:^|\.)data\.(?:terraform_remote_state|tfe_outputs)\.`)
	// valueInText matches an ID, an ARN or a host inside a longer text, such as a policy or a URL.
	valueInText = lazy.Regexp(`arn:[\w:/.-]*\w|[\w.-]{6,}`)
)

type digests map[digest]bool

// addAll takes every string in a value and, with inside, each ID, ARN or host inside one.
func (d digests) addAll(value any, inside bool) {
	eachLeaf(value, func(leaf any) {
		text, _ := leaf.(string)
		if text != "" {
			d[sha256.Sum256([]byte(text))] = true
		}
		if inside {
			for _, part := range valueInText().FindAllString(text, -1) {
				d[sha256.Sum256([]byte(part))] = true
			}
		}
	})
}

// noteValues keeps what following remote state needs of an instance.
func (i *instance) noteValues(a attributes) {
	switch {
	case remoteState().MatchString(i.address.resource):
		i.imports = digests{}
		for _, name := range []string{"outputs", "values", "nonsensitive_values"} {
			outputs := a.values[name]
			// Raw state has them with their type.
			if typed, _ := outputs.(map[string]any); typed["value"] != nil && typed["type"] != nil {
				outputs = typed["value"]
			}
			i.imports.addAll(outputs, false)
		}
	case i.draft != nil:
		i.ids, i.name = digests{}, sha256.Sum256([]byte(a.name()))
		for _, path := range append([]string{"id", "arn", "self_link"}, endpointPaths[a.kind]...) {
			for _, text := range textsAt(a.values, path) {
				i.ids.addAll(text, false)
			}
		}
		if slices.ContainsFunc(i.needs, remoteState().MatchString) {
			i.uses = digests{}
			i.uses.addAll(a.values, true)
		}
	}
}

// indexValues lets other states find this one's resources by the values that they import.
func (s *state) indexValues() {
	s.byValue = map[digest][]*instance{}
	for _, resource := range s.instances {
		if resource.definition == nil {
			continue
		}
		maps.Copy(s.exports, resource.ids)
		for _, value := range append(slices.Collect(maps.Keys(resource.ids)), resource.name) {
			s.byValue[value] = append(s.byValue[value], resource)
		}
	}
}

// originsOf returns the other states that have the most of a remote state's values, as outputs or as IDs.
func (l *linker) originsOf(remote *instance) []*state {
	origins, known := l.origins[remote]
	if known {
		return origins
	}
	most := 1
	for _, s := range l.states {
		shared := 0
		for value := range remote.imports {
			if s != l.state && s.exports[value] {
				shared++
			}
		}
		if shared > most {
			origins, most = nil, shared
		}
		// Two states may have a region or a name in common by chance.
		if shared == most && 2*shared >= len(remote.imports) {
			origins = append(origins, s)
		}
	}
	l.origins[remote] = origins
	return origins
}

// behind returns the resources that a remote state's values name, of those values that are wanted.
func (l *linker) behind(remote *instance, wanted digests) (found []*instance) {
	for _, s := range l.originsOf(remote) {
		for value := range remote.imports {
			if wanted[value] {
				found = append(found, s.byValue[value]...)
			}
		}
	}
	slices.SortFunc(found, func(a, b *instance) int {
		return cmp.Compare(a.definition.Entity.Ref, b.definition.Entity.Ref)
	})
	return slices.Compact(found)
}

// throughRemote returns what an instance needs of another state. It notes a doubt if that cannot be told.
func (l *linker) throughRemote(from, remote *instance) []*instance {
	if used := l.behind(remote, from.uses); len(used) > 0 {
		return used
	}
	if l.inherits(from, remote) {
		return nil
	}
	name := redact.Name(remote.address.configured())
	doubt := graph.Doubt{
		Name: name, Why: "it reads a remote state that is not in the input", Origin: from.origin,
		Fix: fmt.Sprintf("give that state with --terraform too, or --external %s", name),
	}
	if len(l.originsOf(remote)) > 0 {
		doubt.Why = "it reads a remote state, and holds no value that names a resource there"
		doubt.Fix = fmt.Sprintf("--alias %s=REF, or --external %[1]s", from.definition.Entity.Ref.Name()+"/"+name)
		for _, candidate := range l.behind(remote, remote.imports) {
			doubt.Hints = append(doubt.Hints, candidate.definition.Entity.Ref.Name())
		}
		l.budget -= len(doubt.Hints)
	}
	if !slices.ContainsFunc(from.definition.Doubts(), func(other graph.Doubt) bool { return other.Name == name }) {
		from.definition.AddDoubts(doubt)
	}
	return nil
}

// inherits reports whether an instance may list a remote state only because something that it needs does.
func (l *linker) inherits(from, remote *instance) bool {
	for value := range remote.imports {
		if from.uses[value] {
			return false
		}
	}
	return slices.ContainsFunc(from.needs, func(need string) bool {
		targets := l.targets(from, need)
		return len(targets) > 0 && targets[0].definition != nil &&
			slices.Contains(targets[0].needs, remote.address.configured())
	})
}
