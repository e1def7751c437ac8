package terraform

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// draft is what may be kept of a managed instance. It waits until every state
// is read, since a later resource may mark one of its values as sensitive.
type draft struct {
	kind     string
	identity digest
	labels   map[string]string
	tags     tags
	// addresses are its own hosts, and targets those that a DNS record leads to.
	addresses, targets []string
	// own are the secrets of this instance.
	own secrets
}

func newDraft(a attributes) *draft {
	return &draft{
		kind: a.kind, identity: a.identity(), labels: a.labels(), tags: a.tags(), own: a.secrets,
		addresses: a.addresses(), targets: a.hostsAt(targetPaths),
	}
}

// describe turns the drafts into definitions that hold no secret.
func (s *state) describe(report *files.Report, options Options) {
	reported := map[string]bool{}
	var censored []graph.Origin
	for _, instance := range s.instances {
		draft := instance.draft
		if draft == nil {
			continue
		}
		withheld := false
		isSecret := func(value string) bool {
			found := s.secrets.occurIn(value)
			withheld = withheld || found
			return found
		}
		maps.DeleteFunc(draft.labels, func(_, value string) bool { return isSecret(value) })
		name := redact.Name(withoutSecretKeys(instance.address.String(), isSecret))
		definition := &graph.Definition{Evidence: graph.InCode}
		definition.Amend().Sort = graph.SortOfType(draft.kind)
		definition.Entity = graph.Entity{
			Name: name, Defined: true, Type: redact.Name(draft.kind), Labels: draft.labels, Origin: instance.origin,
			Addresses: slices.DeleteFunc(draft.addresses, isSecret),
		}
		instance.draft, instance.definition = nil, definition
		// A DNS record depends on whatever has its targets' addresses, in any source.
		for _, target := range slices.DeleteFunc(draft.targets, isSecret) {
			const match = graph.MatchAddress | graph.MatchOptional
			refer(definition, graph.Reference{Relation: graph.DependsOn, Name: target, Match: match})
		}
		s.objects[strings.ToLower(name)] = draft.identity

		allow := func(value string) bool { return draft.own.allow(value) && !isSecret(value) }
		for _, fault := range draft.tags.apply(definition, options, allow) {
			// A provider's default tags would repeat the finding for every resource.
			if !reported[fault] {
				reported[fault] = true
				report.Ignoref("invalid-reference", instance.origin, "%s", fault)
			}
		}
		definition.AddDoubts(twinDoubts(definition)...)
		if len(draft.labels) == 0 {
			definition.Entity.Labels = nil
		}
		if withheld {
			censored = append(censored, instance.origin)
		}
	}
	if len(censored) > 0 {
		report.Notef("sensitive-value", censored[0], "a name, tag, key or other field that repeats a sensitive value "+
			"is left out, in %d of this state's resources, of which this is the first", len(censored))
	}
}

// refer adds a reference, on the definition's own line.
func refer(definition *graph.Definition, reference graph.Reference) {
	reference.Line = int32(definition.Entity.Origin.Line)
	definition.References = append(definition.References, reference)
}

// withoutSecretKeys replaces keys of for_each. The rest of an address is written in the configuration.
func withoutSecretKeys(address string, isSecret func(string) bool) string {
	return index().ReplaceAllStringFunc(address, func(bracketed string) string {
		quoted := templateUnescapes.Replace(bracketed[1 : len(bracketed)-1])
		if key, err := strconv.Unquote(quoted); err == nil && isSecret(key) {
			return "[" + strconv.Quote(redact.Mark) + "]"
		}
		return bracketed
	})
}
