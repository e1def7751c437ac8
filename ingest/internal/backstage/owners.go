package backstage

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/codeowners"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// addCodeOwners gives each entity that names no owner the owners of its file.
func (c *catalog) addCodeOwners() []graph.Finding {
	finder := codeowners.NewFinder(c.roots)
	var handles map[string]graph.Ref
	for _, identity := range slices.Sorted(maps.Keys(c.sources)) {
		source := c.sources[identity]
		for outcome := range source.outcomes {
			if outcome.served != nil || !lacksOwner(outcome.definition) {
				continue
			}
			owners, file := finder.Owners(source.path)
			if len(owners) == 0 {
				break
			}
			if handles == nil {
				handles = c.peopleByHandle()
			}
			outcome.addOwners(ownerReferences(owners, file, handles))
		}
	}
	return finder.Findings
}

// readOwnerKeys gives an entity that names no owner the team in the first such annotation or label that it has.
func (d *document) readOwnerKeys(line int, namespace string) {
	if d.keys.Owner == "" || !lacksOwner(d.definition) {
		return
	}
	entity := &d.definition.Entity
	for key := range strings.SplitSeq(d.keys.Owner, ",") {
		team := strings.TrimSpace(cmp.Or(string(entity.Annotations[key]), entity.Labels[key]))
		if team == "" || refs.IsNoTeam(team) {
			continue
		}
		reference, err := parseReference(team, graph.KindGroup, namespace)
		if err != nil {
			d.ignore(line, "invalid-reference", "%s names no owner: %v", redact.Quote(key), err)
			continue
		}
		reference.Relation, reference.Line = graph.OwnedBy, int32(d.origin(line).Line)
		d.definition.References = append(d.definition.References, reference)
		return
	}
}

func lacksOwner(definition *graph.Definition) bool {
	if definition == nil || definition.Entity.Ref.Is(graph.KindGroup, graph.KindUser, graph.KindLocation) {
		return false
	}
	isOwner := func(reference graph.Reference) bool { return reference.Relation == graph.OwnedBy }
	return !slices.ContainsFunc(definition.References, isOwner)
}

// addOwners also reaches the events that an API sends, which have its owner.
func (o *outcome) addOwners(owners []graph.Reference) {
	o.definition = o.definition.Clone()
	o.definition.References = append(o.definition.References, owners...)
	if o.specified == nil {
		return
	}
	for _, message := range o.specified.Definitions {
		if message.Joins == graph.JoinsAsSender && message.Entity.Ref.IsEvent() {
			message.References = append(message.References, owners...)
		}
	}
}

// peopleByHandle returns the groups and users by their GitHub or GitLab handles. An annotation
// outranks a name, and a group a user, as GitLab writes both alike.
func (c *catalog) peopleByHandle() map[string]graph.Ref {
	var people []*graph.Entity
	for _, source := range c.sources {
		for outcome := range source.outcomes {
			if outcome.definition != nil && outcome.definition.Entity.Ref.Is(graph.KindGroup, graph.KindUser) {
				people = append(people, &outcome.definition.Entity)
			}
		}
	}
	slices.SortFunc(people, func(a, b *graph.Entity) int { return cmp.Compare(a.Ref, b.Ref) })
	handles := map[string]graph.Ref{}
	for _, entity := range people {
		for _, key := range []string{"github.com/team-slug", "github.com/user-login"} {
			if handle := strings.ToLower(string(entity.Annotations[key])); handle != "" {
				handles[handle] = cmp.Or(handles[handle], entity.Ref)
			}
		}
	}
	for _, entity := range people {
		// Within a kind, the default namespace wins.
		kind, name := entity.Ref.Kind(), entity.Ref.Name()
		if handles[name] == "" || handles[name].Is(kind) && entity.Ref == graph.NewRef(kind, "", name) {
			handles[name] = entity.Ref
		}
	}
	return handles
}

// ownerReferences puts teams first, as the first is the entity's owner.
func ownerReferences(owners []codeowners.Owner, file string, handles map[string]graph.Ref) []graph.Reference {
	var teams, others []graph.Reference
	for _, owner := range owners {
		if len(owner.Name) > graph.MaxRefLength/2 || redact.Name(owner.Name) != owner.Name {
			continue
		}
		reference := graph.Reference{Relation: graph.OwnedBy, Evidence: graph.Inferred}
		reference.File, reference.Line = &file, int32(owner.Line)
		if handle, isHandle := strings.CutPrefix(strings.ToLower(owner.Name), "@"); isHandle {
			reference.Target = refOfHandle(handle, handles)
		} else {
			reference.Name, reference.Match = owner.Name, graph.MatchEmail
		}
		if reference.Target.Is(graph.KindGroup) {
			teams = append(teams, reference)
		} else {
			others = append(others, reference)
		}
	}
	return refs.Unique(append(teams, others...))
}

func refOfHandle(handle string, handles map[string]graph.Ref) graph.Ref {
	name := handle[strings.LastIndex(handle, "/")+1:]
	switch {
	case handles[handle] != "":
		return handles[handle]
	case name == handle:
		return graph.NewRef(graph.KindUser, "", name)
	case handles[name].Is(graph.KindGroup):
		return handles[name]
	default:
		return graph.NewRef(graph.KindGroup, "", name)
	}
}
