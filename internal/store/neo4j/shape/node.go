package shape

import (
	"cmp"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/terms"
)

// Properties that start with "ccg" are the ones that ccg reads.
// The others are copies for people in Browser and Bloom.

// NodeProperties returns every property that ccg writes on an entity, with nil
// for those that this one lacks.
func NodeProperties(node *resolve.Node) cypher.Parameters {
	entity := node.Entity()
	properties := cypher.Parameters{
		"ref": string(node.Ref), "name": entity.Name, "kind": node.Ref.Kind(), "defined": entity.Defined,
		"type": OrNil(entity.Type), "lifecycle": OrNil(entity.Lifecycle), "owner": OrNil(string(entity.Owner)),
		"title": OrNil(string(entity.Title)), "description": OrNil(string(entity.Description)),
		"pagerduty": OrNil(entity.PagerDuty), "runbook": OrNil(entity.Runbook), "source": OrNil(entity.Origin.Source),
		"tier": valueOrNil(entity.Tier), "tags": nil, "date": OrNil(entity.Date()),

		"ccgEntity": nil, "ccgNotes": nil, "ccgFault": nil, "ccgSoft": nil, "ccgReadsFrom": nil,
		"ccgStep":       encodeStep(node.Step()),
		"ccgNames":      terms.Names(&entity),
		"ccgText":       OrNil(terms.Text(&entity)),
		"ccgKeys":       keysOf(&entity, node.KeyedHandles()),
		"ccgTraced":     OrNil(node.TracedAs > 0),
		"ccgAsyncAPI":   OrNil(entity.IsAsyncAPI()),
		"ccgSoftForAll": OrNil(entity.IsSoftForAll()),
		"ccgChannel":    OrNil(graph.IsChannel(node.Ref, entity.Type)),
		"ccgConsumer":   OrNil(entity.IsConsumer()),
		"ccgCallable":   OrNil(node.Callable()),
	}
	if len(entity.Tags) > 0 {
		properties["tags"] = entity.Tags
	}
	others := cmp.Or(entity.Others, &graph.Others{})
	if soft := slices.Concat(entity.Soft, others.ExportsTo); len(soft) > 0 {
		properties["ccgSoft"] = Distinct(soft)
	}
	if len(others.ReadsFrom) > 0 {
		properties["ccgReadsFrom"] = Distinct(others.ReadsFrom)
	}
	if node.Claimed != nil {
		properties["ccgEntity"] = Encode(node.Claimed)
	} else {
		properties["ccgFault"] = "undefined"
	}
	if len(node.Shadowed) > 0 {
		properties["ccgFault"] = "conflict"
	}
	if !reflect.ValueOf(node.Notes).IsZero() {
		properties["ccgNotes"] = Encode(node.Notes)
	}
	return properties
}

// ChangedProperties returns the properties that differ for a node which exists both before and after.
func ChangedProperties(diff resolve.Diff[resolve.Node]) cypher.Parameters {
	before, after := NodeProperties(diff.Before), NodeProperties(diff.After)
	maps.DeleteFunc(after, func(name string, value any) bool { return reflect.DeepEqual(value, before[name]) })
	return after
}

// DecodeNode reads [ref, ccgEntity, ccgNotes].
func DecodeNode(value any) (node *resolve.Node, err error) {
	fields := List(value)
	node = &resolve.Node{Ref: graph.Ref(Text(fields[0]))}
	if fields[1] != nil {
		err = Decode(fields[1], &node.Claimed)
	}
	if fields[2] != nil && err == nil {
		err = Decode(fields[2], &node.Notes)
	}
	return node, err
}

// DecodeEntity reads the same list as DecodeNode.
func DecodeEntity(value any) (graph.Entity, error) {
	node, err := DecodeNode(value)
	if err != nil {
		return graph.Entity{}, err
	}
	return node.Entity(), nil
}

// flagsOf lists a step's flags. Their positions are stored.
func flagsOf(step *graph.Step) [12]*bool {
	return [...]*bool{
		&step.Defined, &step.MarksSoft, &step.IsAsyncAPI, &step.Traced, &step.Deployed,
		&step.HasLooseNeeds, &step.HasLooseDependents, &step.HasUnknownCallers, &step.HasUnknownCallees,
		&step.SoftForAll, &step.Exports, &step.HasPagerKey,
	}
}

// encodeStep packs all that a walk needs of an entity into one property, as a
// property read is most of a walk's cost. Steps sort as their references do.
func encodeStep(step graph.Step) string {
	flags, tier := 0, ""
	for bit, flag := range flagsOf(&step) {
		if *flag {
			flags |= 1 << bit
		}
	}
	if step.Tier != nil {
		tier = strconv.Itoa(*step.Tier)
	}
	fields := []string{
		string(step.Ref), strconv.Itoa(flags), tier, string(step.Owner), string(step.System),
		url.QueryEscape(step.Type), url.QueryEscape(step.Lifecycle), step.PagerDuty,
	}
	return strings.Join(fields, " ")
}

// DecodeStep unpacks an entity's ccgStep property into a step.
func DecodeStep(packed string) (step graph.Step) {
	next := func() (field string) {
		field, packed, _ = strings.Cut(packed, " ")
		return field
	}
	// encodeStep wrote the numbers and the escapes.
	step.Ref = graph.Ref(next())
	flags, _ := strconv.Atoi(next())
	for bit, flag := range flagsOf(&step) {
		*flag = flags&(1<<bit) != 0
	}
	if tier := next(); tier != "" {
		level, _ := strconv.Atoi(tier)
		step.Tier = &level
	}
	step.Owner, step.System = graph.Ref(next()), graph.Ref(next())
	step.Type, _ = url.QueryUnescape(next())
	step.Lifecycle, _ = url.QueryUnescape(next())
	step.PagerDuty = packed
	return step
}
