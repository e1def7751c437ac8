package terraform

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// tagAttributes hold tags, the resource's own before the provider's defaults.
var tagAttributes = []string{"tags", "labels", "user_labels", "resource_labels", "tag", "tags_all", "effective_labels"}

// tagBlocks hold tags one level down: those of Cloud SQL, and of Kubernetes.
var tagBlocks = [][2]string{{"settings", "user_labels"}, {"metadata", "labels"}}

// tags maps each key, as tagKey spells it, to a value that may be a secret.
type tags map[string]string

var keySpelling = strings.NewReplacer("_", "-", " ", "-")

func tagKey(key string) string {
	return keySpelling.Replace(strings.ToLower(strings.TrimSpace(key)))
}

func (a attributes) tags() tags {
	found := tags{}
	for _, name := range tagAttributes {
		found.addAll(a.values[name])
	}
	for _, path := range tagBlocks {
		block, _ := child(a.values[path[0]], "0")
		inner, _ := child(block, path[1])
		found.addAll(inner)
	}
	return found
}

// addAll takes a map, or a list of keys and values.
func (t tags) addAll(value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			t.add(key, value[key])
		}
	case []any:
		for _, item := range value {
			if pair, ok := item.(map[string]any); ok {
				t.add(yamljson.DecodedText(pair["key"]), pair["value"])
			}
		}
	}
}

func (t tags) add(key string, value any) {
	key = tagKey(key)
	text, _ := value.(string)
	t[key] = cmp.Or(t[key], strings.TrimSpace(text))
}

func (t tags) first(keys ...string) (key, value string) {
	for _, key := range keys {
		if value := t[tagKey(key)]; value != "" {
			return key, value
		}
	}
	return "", ""
}

var errWithheld = errors.New("its value is sensitive, looks like a credential or is too long")

// apply adds to a definition the tags that are kept, and the relations that
// they and the resource's name state. It returns a message for each tag that makes no edge.
func (t tags) apply(definition *graph.Definition, options Options, allow func(string) bool) (faults []string) {
	for key, value := range t {
		if options.NoteTag != nil && value != "" && allow(key) && allow(value) {
			options.NoteTag(key, value)
		}
	}
	entity := &definition.Entity
	for _, rule := range []struct {
		keys  []string
		parse func(value string) (graph.Reference, error)
	}{{t.bestOwnerKeys(options.OwnerKeys), ownedBy}, {[]string{"system"}, partOf}, {options.EntityKeys, neededBy}} {
		key, value := t.first(rule.keys...)
		if value == "" {
			continue
		}
		reference, err := rule.parse(value)
		if !allow(value) {
			err = errWithheld
		}
		if err != nil {
			faults = append(faults,
				fmt.Sprintf("the tag %q makes no edge, here and wherever this state repeats the fault: %v", key, err))
			continue
		}
		if reference.Match&graph.MatchEmail == 0 {
			entity.Labels[key] = value
		}
		refer(definition, reference)
	}
	if _, value := t.first("environment", "env"); value != "" && allow(value) {
		entity.Labels["environment"] = value
	}

	name, tagged := entity.Labels["name"], t["name"]
	if !allow(tagged) {
		tagged = ""
	}
	entity.Title = graph.Text(cmp.Or(tagged, name))
	for _, name := range slices.CompactFunc([]string{tagged, name}, strings.EqualFold) {
		if _, err := refs.New(graph.KindResource, "", name); name != "" && err == nil {
			const match = graph.MatchIfResource
			refer(definition, graph.Reference{Relation: graph.DependsOn, Inverse: true, Name: name, Match: match})
		}
	}
	return faults
}

// bestOwnerKeys puts the tags that name a team before what may be a person, and that before values such as Terraform.
func (t tags) bestOwnerKeys(keys []string) []string {
	weakness := func(key string) int {
		switch value := t[tagKey(key)]; {
		case refs.IsNoTeam(value):
			return 2
		case emailIn(value) != "", tagKey(key) == "owner" && strings.Contains(value, " "):
			return 1
		default:
			return 0
		}
	}
	return slices.SortedStableFunc(slices.Values(keys), func(a, b string) int { return weakness(a) - weakness(b) })
}

var email = lazy.Regexp(`[\pL\pN_.+%'-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)+`)

func emailIn(value string) string {
	return strings.ToLower(email().FindString(value))
}

func ownedBy(value string) (graph.Reference, error) {
	if address := emailIn(value); address != "" {
		return graph.Reference{Relation: graph.OwnedBy, Name: address, Match: graph.MatchEmail}, nil
	}
	if refs.IsNoTeam(value) {
		// It counts only if a group has that name.
		group := graph.KindGroup + ":" + strings.ToLower(value)
		return graph.Reference{Relation: graph.OwnedBy, Name: group, Match: graph.MatchRef | graph.MatchOptional}, nil
	}
	return relate(graph.OwnedBy, value, graph.KindGroup, graph.KindUser)
}

func partOf(value string) (graph.Reference, error) {
	return relate(graph.PartOf, value, graph.KindSystem)
}

// neededBy leaves a bare name to the resolver, which knows the catalog.
func neededBy(value string) (graph.Reference, error) {
	reference, err := relate(graph.DependsOn, value,
		graph.KindComponent, graph.KindResource, graph.KindAPI, graph.KindSystem, graph.KindDomain)
	reference.Inverse = true
	if !strings.ContainsAny(value, ":/") {
		reference.Target, reference.Name = "", value
	}
	return reference, err
}

// relate reads a reference to one of some kinds, by default the first. Its
// default namespace is the catalog's and not the resource's.
func relate(relation graph.Relation, value string, kinds ...string) (graph.Reference, error) {
	kind, namespace, name, err := refs.Split(value)
	if err != nil {
		return graph.Reference{}, err
	}
	if kind = cmp.Or(strings.ToLower(strings.TrimSpace(kind)), kinds[0]); !slices.Contains(kinds, kind) {
		return graph.Reference{}, errors.New("what stands before its colon is not the kind " +
			strings.Join(kinds, " or "))
	}
	reference, err := refs.To(kind, strings.TrimSpace(namespace), strings.TrimSpace(name))
	reference.Relation = relation
	return reference, err
}
