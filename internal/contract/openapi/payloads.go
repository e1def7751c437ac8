package openapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/contract/schema"
)

// This file compares each pair of schemas once, however many operations share it, and then finds those operations.

type pairKey struct {
	was, is  *node
	toClient bool
}

// pair is a schema on both sides of a change.
type pair struct {
	pairKey
	// users holds the parts whose schema it is, and holders the pairs that have it as a field.
	users    []*part
	holders  []link
	findings []located
}

type link struct {
	holder *pair
	path   string
}

type located struct {
	schema.Finding
	was, is *node
}

// maxPlaces bounds the paths under which one change is reported. Other operations get its path within its own schema.
const maxPlaces = 8

// maxProofs bounds the changed pairs, each of which takes a millisecond or two.
const maxProofs = 2000

// maxTraced bounds the search for operations. Later findings name none, and so concern every client.
const maxTraced = 3_000_000

func (c *comparison) pairOf(was, is *node, toClient bool) *pair {
	key := pairKey{c.before.skipAliases(was), c.after.skipAliases(is), toClient}
	if c.pairs[key] == nil {
		c.pairs[key] = &pair{pairKey: key}
		c.queue = append(c.queue, c.pairs[key])
	}
	return c.pairs[key]
}

func (c *comparison) comparePayload(was, is *part) {
	if was.schema == nil && is.schema == nil {
		return
	}
	old, now := cmp.Or(was.schema, was.node.newObject()), cmp.Or(is.schema, is.node.newObject())
	const anyText = `{"type":"string"}`
	if was.role == parameterRole && !was.toClient && c.before.isScalar(old) && c.after.canonical(now) == anyText {
		// A parameter is text on the wire, so any text takes what a number did.
		if c.before.canonical(old) != anyText && c.before.follow(old).get("default") == nil {
			message := "in " + was.describe() + ", any text is now allowed"
			c.report(was, schema.Additive, "type-widened", was.name, message, nil, now)
			return
		}
	}
	p := c.pairOf(old, now, was.toClient)
	p.users = append(p.users, was)
}

func (d *document) isScalar(n *node) bool {
	return slices.Contains([]string{"integer", "number", "boolean"}, d.follow(n).get("type").String())
}

func (c *comparison) comparePayloads() {
	for i := 0; i < len(c.queue) && c.err() == nil; i++ {
		c.comparePair(c.queue[i])
	}
	changed := slices.DeleteFunc(c.queue, func(p *pair) bool { return len(p.findings) == 0 })
	byClass := func(a, b located) int { return a.Class.Rank() - b.Class.Rank() }
	worst := func(p *pair) int { return slices.MinFunc(p.findings, byClass).Class.Rank() }
	slices.SortStableFunc(changed, func(a, b *pair) int { return worst(a) - worst(b) })
	for _, p := range changed {
		if c.err() == nil {
			c.reportByOperation(p)
		}
	}
}

func (c *comparison) comparePair(p *pair) {
	t := translate(c, p)
	// What a translation holds always encodes.
	before, _ := json.Marshal(t.sides[0].root)
	after, _ := json.Marshal(t.sides[1].root)
	if c.err() != nil || bytes.Equal(before, after) {
		return
	}
	if c.proofs++; c.proofs == maxProofs+1 {
		const message = "too many schemas changed to compare them all"
		c.add(schema.Finding{Class: c.tolerated(), Rule: "comparison-cut", Message: message}, nil, p.is, nil)
		c.reasons = append(c.reasons, message)
	}
	if c.proofs > maxProofs {
		return
	}
	options := schema.Options{Direction: schema.Request, Strict: c.Strict}
	if p.toClient {
		options.Direction = schema.Event
	}
	result, err := schema.Compare(schema.JSONSchema, before, after, options)
	if err != nil {
		t.note(schema.Suspicious, notUnderstood, "", "a schema changed, and is too large or too deep to compare")
	}
	for _, finding := range result.Findings {
		// A payload would show the stand-ins.
		finding.Payload = nil
		finding.Message = strings.TrimSuffix(finding.Message, "; replayed old events may fail the new schema")
		if isBreak(finding, result, p.toClient) {
			finding.Class = schema.Breaking
		}
		if path, _, isStandIn := strings.Cut(finding.Path, standIn); isStandIn {
			finding.Path = strings.TrimSuffix(path, ".")
			finding.Rule, finding.Message = "type-changed", "it refers to another schema"
		}
		isUnproved := result.Compatible == schema.Unknown || finding.Rule == "comparison-cut"
		if finding.Rule == unresolvedRef {
			finding.Message = unresolvedMessage
		} else if finding.Class == schema.Suspicious && isUnproved {
			c.reasons = append(c.reasons, "a change of a schema could be proved neither safe nor breaking")
		}
		t.add(finding)
	}
}

// isBreak is true of the findings that are only suspicious for a message, but break an API:
// servers enforce their schemas, and clients parse by format.
func isBreak(finding schema.Finding, result schema.Result, toClient bool) bool {
	switch {
	case finding.Rule == "format-changed":
		return true
	case finding.Class != schema.Suspicious || result.Compatible == schema.Yes:
		return false
	case toClient:
		return finding.Rule == "format-loosened"
	}
	return finding.Rule == "pattern-changed" || finding.Rule == "logic-changed" ||
		finding.Rule == "payload-refused" && len(result.Findings) == 1
}

// reportByOperation reports a pair's findings for each operation that reaches it, by the shortest path.
func (c *comparison) reportByOperation(changed *pair) {
	type place struct{ where, path string }
	var places []place
	operations := map[place][]string{}
	below := map[*pair]link{changed: {}}
	queue := []*pair{changed}
	if c.traced > maxTraced {
		queue, places = nil, []place{{where: "one of too many changed schemas to find each one's operations"}}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		c.traced += len(p.holders) + len(p.users)*len(changed.findings)
		for _, up := range p.holders {
			if _, isSeen := below[up.holder]; !isSeen {
				below[up.holder], queue = link{p, up.path}, append(queue, up.holder)
			}
		}
		for _, user := range p.users {
			at := place{where: "a schema that many operations share"}
			if len(places) < maxPlaces || p == changed {
				at = place{user.describe(), user.field()}
				if user.operation() != user.nearestOperation() {
					at.where += " of a callback"
				}
				for step := below[p]; step.holder != nil; step = below[step.holder] {
					at.path = joinPath(at.path, step.path)
				}
			}
			if operations[at] == nil {
				places = append(places, at)
			}
			operations[at] = append(operations[at], user.operation().name)
		}
	}
	for _, at := range places {
		for _, found := range changed.findings {
			finding := found.Finding
			finding.Path, finding.Message = joinPath(at.path, finding.Path), "in "+at.where+", "+finding.Message
			if finding.From != "" {
				finding.From = joinPath(at.path, finding.From)
			}
			if c.after.spend(found.is, len(finding.Path)+len(operations[at])) {
				c.add(finding, found.was, found.is, operations[at])
			}
		}
	}
}

func joinPath(parent, rest string) string {
	if parent == "" || rest == "" || strings.HasPrefix(rest, "[]") {
		return parent + rest
	}
	return parent + "." + rest
}
