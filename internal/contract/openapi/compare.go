package openapi

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// The rules whose findings leave the verdict unknown.
const (
	notUnderstood = "change-not-understood"
	unresolvedRef = "unresolved-ref"
)

const (
	unresolvedMessage = "a $ref that is not in the definition's files, and is never fetched, " +
		"was added, changed or removed"
	// hasNoRule ends the message of a notUnderstood.
	hasNoRule = " changed, and no rule says what that does"
)

type comparison struct {
	definition.Options
	before, after *document
	// hasXML is true when the keyword xml may matter.
	hasXML bool
	// hasSecurity is true when an old operation says what it demands.
	hasSecurity bool
	// traced counts the steps from changed schemas to their operations.
	traced int
	proofs int
	// changes holds the parts that came, went, or changed in being required.
	changes []change
	pairs   map[pairKey]*pair
	queue   []*pair

	findings []definition.Finding
	index    map[findingKey]int
	reasons  []string
}

type findingKey struct {
	rule, path, message string
	class               schema.Class
	at                  *node
}

// Compare says what a change does to the clients of the old definition.
func (Format) Compare(ctx context.Context, before, after definition.Source, options definition.Options,
) (_ definition.Result, err error) {
	c := &comparison{Options: options, pairs: map[pairKey]*pair{}, index: map[findingKey]int{}}
	readSide := func(source definition.Source) (*document, error) { return read(ctx, source) }
	if c.before, c.after, err = schema.ReadBoth("%s definition", readSide, before, after); err != nil {
		return definition.Result{}, err
	}
	c.hasXML = c.before.mentions("/xml", "+xml")
	c.compareParts(c.before.parts(), c.after.parts())
	c.compareUnusedSchemes()
	if err := c.judgeChanges(); err != nil {
		return definition.Result{}, err
	}
	c.comparePayloads()
	if err := c.err(); err != nil {
		return definition.Result{}, err
	}
	return c.result(), nil
}

func (c *comparison) err() error {
	if c.before.err != nil {
		return fmt.Errorf("old definition: %w", c.before.err)
	}
	if c.after.err != nil {
		return fmt.Errorf("new definition: %w", c.after.err)
	}
	return nil
}

func (c *comparison) result() definition.Result {
	if unread := c.after.unresolved; len(unread) > 0 && len(c.reasons) == 0 {
		c.add(schema.Finding{Class: schema.Info, Rule: unresolvedRef, Message: "what a $ref points at is not in the " +
			"definition's files, and is taken to be as it was"}, nil, unread[0], nil)
	}
	result := definition.Result{Compatible: schema.Yes, Reasons: sets.Sorted(c.reasons), Findings: c.findings}
	for i, finding := range result.Findings {
		result.Findings[i].Operations = sets.Sorted(finding.Operations)
		if finding.Class.IsUnsafe() && finding.Rule != "default-changed" {
			result.Compatible = schema.No
		}
	}
	isBreaking := func(finding definition.Finding) bool { return finding.Class == schema.Breaking }
	if len(c.reasons) > 0 && !slices.ContainsFunc(c.findings, isBreaking) {
		result.Compatible = schema.Unknown
	}
	return result
}

// add merges the findings that differ only in their operations. Their place is the new node, or else the old.
func (c *comparison) add(finding schema.Finding, was, is *node, operations []string) {
	at := cmp.Or(is, was)
	key := findingKey{finding.Rule, finding.Path, finding.Message, finding.Class, at}
	i, isKnown := c.index[key]
	if !isKnown {
		i, c.index[key] = len(c.findings), len(c.findings)
		placed := definition.Finding{Finding: finding, File: at.file, Line: at.line, Old: is == nil}
		c.findings = append(c.findings, placed)
	}
	c.findings[i].Operations = append(c.findings[i].Operations, operations...)
	if finding.Class == schema.Suspicious && (finding.Rule == notUnderstood || finding.Rule == unresolvedRef) {
		c.reasons = append(c.reasons, finding.Message)
	}
}

func (c *comparison) report(p *part, class schema.Class, rule, field, message string, was, is *node) {
	if p.operation() != p.nearestOperation() {
		message = "in a callback, " + message
	}
	var operations []string
	if p.role != definitionRole {
		operations = []string{p.operation().name}
	}
	c.add(schema.Finding{Class: class, Rule: rule, Path: field, Message: message}, was, is, operations)
}

func (c *comparison) tolerated() schema.Class { return schema.Tolerated.Class(c.Strict) }

func quote(text string) string { return fmt.Sprintf("%.80q", text) }

// nearestOperation returns the operation or callback that a part is or is in, or nil.
func (p *part) nearestOperation() *part {
	for p != nil && p.role != operationRole {
		p = p.parent
	}
	return p
}

// operation returns the operation or webhook that a part belongs to, even through callbacks.
func (p *part) operation() *part {
	for p != nil && p.parent != nil && p.parent.role != definitionRole {
		p = p.parent
	}
	return p.nearestOperation()
}

// field is the path of a finding about the part itself.
func (p *part) field() string {
	if p.role == parameterRole || p.role == headerRole {
		return p.name
	}
	return ""
}

func (c *comparison) compareParts(was, is *part) {
	if c.err() != nil {
		return
	}
	if was.role == operationRole {
		c.compareOperations(was, is)
	}
	if was.required != is.required {
		c.changes = append(c.changes, change{was.parent, was, is})
	}
	if is.node.get("deprecated").isTrue() && !was.node.get("deprecated").isTrue() {
		c.report(was, schema.Info, "deprecated", was.field(), "it is now deprecated", nil, is.node)
	}
	c.compareFacts(was, is)
	c.comparePayload(was, is)
	partners, taken := c.pairParts(was, is), map[*part]bool{}
	for _, old := range was.children() {
		if partner := partners[old]; partner != nil {
			taken[partner] = true
			c.compareParts(old, partner)
			continue
		}
		cover := is.covering(old)
		if cover == nil || old.role != mediaRole || old.toClient {
			c.changes = append(c.changes, change{was, old, nil})
		}
		c.compareCovered(old, cover)
	}
	for _, added := range is.children() {
		if !taken[added] {
			c.changes = append(c.changes, change{was, nil, added})
			c.compareCovered(was.covering(added), added)
		}
	}
}

// pairParts pairs by key, and then operations by the address that clients call.
func (c *comparison) pairParts(was, is *part) map[*part]*part {
	partners := map[*part]*part{}
	for key, old := range was.parts {
		partners[old] = is.parts[key]
	}
	if was.role != definitionRole {
		return partners
	}
	taken := map[*part]bool{}
	for _, partner := range partners {
		taken[partner] = true
	}
	for _, addressOf := range []func(*document, *part) string{
		func(_ *document, op *part) string { return op.in + pathPattern(op.path) },
		func(d *document, op *part) string { return op.in + d.servers(op)[0].base + pathPattern(op.path) },
	} {
		free := map[string]*part{}
		for _, op := range is.children() {
			if !taken[op] && op.path != "" {
				free[addressOf(c.after, op)] = op
			}
		}
		for _, old := range was.children() {
			if partners[old] == nil && old.path != "" {
				partners[old] = free[addressOf(c.before, old)]
				taken[partners[old]] = true
			}
		}
	}
	return partners
}

// covering returns the range or default that stands for a status or media type which the part lacks, or nil.
func (p *part) covering(other *part) *part {
	switch family, _, _ := strings.Cut(mediaKey(other.name), "/"); {
	case other.role == mediaRole:
		return cmp.Or(p.child(mediaRole, family+"/*"), p.child(mediaRole, "*/*"))
	case other.isSuccess():
		return p.child(statusRole, "2XX")
	case other.role == statusRole && other.name != "":
		return cmp.Or(p.child(statusRole, other.name[:1]+"XX"), p.child(statusRole, "DEFAULT"))
	}
	return nil
}

func (c *comparison) compareCovered(was, is *part) {
	if was == nil || is == nil {
		return
	}
	c.comparePayload(was, is)
	for _, old := range was.children() {
		c.compareCovered(old, is.parts[old.key])
	}
}

func (c *comparison) compareOperations(was, is *part) {
	if was.path != "" {
		c.compareServers(was, is)
	}
	c.compareSecurity(was, is)
	if old := was.node.get("operationId").String(); old != "" && old != is.node.get("operationId").String() {
		c.report(was, schema.Info, "operation-id-changed", "", "the operationId is no longer "+quote(old)+
			", which renames it in clients that are generated anew", nil, is.node)
	}
}

func (c *comparison) compareFacts(was, is *part) {
	all := slices.AppendSeq(slices.Collect(maps.Keys(was.facts)), maps.Keys(is.facts))
	slices.SortFunc(all, func(a, b fact) int {
		return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.field, b.field))
	})
	for _, f := range slices.Compact(all) {
		old, now := was.facts[f], is.facts[f]
		if old == now {
			continue
		}
		class, rule, field := schema.Breaking, "serialization-changed", cmp.Or(f.field, was.field())
		var message string
		switch f.key {
		case unresolvedKey:
			class, rule, field, message = schema.Suspicious, unresolvedRef, was.field(), unresolvedMessage
		case "style":
			old, now = cmp.Or(old, "default"), cmp.Or(now, "default")
			message = "the way it is written changed from " + quote(old) + " to " + quote(now)
		case "allowReserved", "allowEmptyValue":
			if message = f.key + " changed"; (old == "") != was.toClient {
				class = schema.Additive
			}
		case "encoding":
			message = "its encoding changed"
		default:
			class, rule, message = schema.Suspicious, notUnderstood, quote(f.key)+hasNoRule
		}
		// The payload's rules judge a field of a form that came or went.
		isOfField := f.field != "" && f.key != unresolvedKey
		if !isOfField || !c.before.lacks(was.schema, f.field) && !c.after.lacks(is.schema, f.field) {
			c.report(was, class, rule, field, message, nil, cmp.Or(is.node.get(f.key), is.node))
		}
	}
}

// lacks reports whether a schema lists all its fields, and not this one.
func (d *document) lacks(schema *node, field string) bool {
	n := d.follow(schema)
	isCombined := cmp.Or(n.get("allOf"), n.get("anyOf"), n.get("oneOf")) != nil
	return n.get("properties") != nil && n.get("properties").get(field) == nil && !isCombined
}
