package check

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file judges the definitions of which the graph keeps only digests.

const (
	contractUnread = "contract-unread"

	storedWithoutDigest = "was stored without a digest, so a change cannot be seen: " +
		"push or export the old catalog again with this release, or give it with --base"
)

// isContract is true for what others build on, whether or not they are known.
func isContract(entity *graph.Entity) bool {
	return entity.Ref.IsMessage() || entity.Ref.Kind() == graph.KindAPI || len(specificationOf(entity).Parts) > 0
}

func specificationOf(entity *graph.Entity) *graph.Specification {
	if entity == nil || entity.Specification == nil {
		return &graph.Specification{}
	}
	return entity.Specification
}

func (c comparison) isUnderReview(entity *graph.Entity) bool {
	isOurs := func(origin graph.Origin) bool { return origin.Source == c.options.Source }
	return isOurs(entity.Origin) || slices.ContainsFunc(entity.Joined(), isOurs)
}

// compareDefinitions runs after the messages were compared.
func (c comparison) compareDefinitions() {
	compared := map[string]bool{}
	for _, finding := range c.Findings {
		compared[finding.Ref.Name()] = compared[finding.Ref.Name()] || finding.Ref.IsMessage() && finding.Unsafe
	}
	for _, verdict := range c.Messages {
		compared[verdict.Ref.Name()] = true
	}
	for _, ref := range c.after.refs {
		before, after := c.before.entity(ref), c.after.entity(ref)
		if after == nil {
			continue
		}
		judged := c.compareAPI(before, after)
		if why := c.uncomparedChange(before, after, compared, judged); why != "" {
			c.addContractChange(Finding{
				Class: schema.Suspicious, Rule: contract.DefinitionNotCompared, Ref: ref, Message: why,
				Consumers: sets.Sorted(c.after.consumers[ref]),
			})
		}
		if before != nil && c.isUnderReview(after) {
			c.reportUnread(after)
		}
	}
}

// uncomparedChange says what changed, or may have, without being compared. Compared holds the names of changed
// messages, and judged says that an API's definition was compared.
func (c comparison) uncomparedChange(before, after *graph.Entity, compared map[string]bool, judged bool) string {
	was, is := specificationOf(before), specificationOf(after)
	switch {
	case before == nil:
		sameName := func(file string) bool { return filepath.Base(file) == filepath.Base(after.Origin.File) }
		if isContract(after) && slices.ContainsFunc(c.options.Lost, sameName) {
			return "it may have been in the part of the old catalog that cannot be read, so it is not compared"
		}
		return ""
	case before.Specification == nil && c.options.Stored && c.isUnderReview(after):
		return c.changeWithoutDigest(after)
	case len(sets.Without(is.Duplicates, was.Duplicates)) > 0:
		return "it is defined more than once, and a copy that is not used is new or changed: remove or rename one"
	case was.Digest != "" && is.Digest == "":
		return "its definition was dropped"
	case was.Digest != "" && !strings.EqualFold(before.Type, after.Type):
		return fmt.Sprintf("its type changed from %.80q to %.80q, and the two are not compared",
			before.Type, after.Type)
	case was.Digest != "" && was.Digest != is.Digest && (!was.Compared || !is.Compared) && !judged:
		why := "its definition, or a file that it refers to, changed, and is not compared"
		if was.NotKept != "" && is.NotKept == "" {
			return why + ", as the old one was not kept: " + was.NotKept
		}
		return strings.TrimSuffix(why+": "+is.NotKept, ": ")
	}
	if changed := changedParts(was, is, compared); len(changed) > 0 {
		return "changed or gone, and not compared: " + listed(changed, plain)
	}
	return ""
}

// changeWithoutDigest judges an entity whose old state an earlier release stored.
func (c comparison) changeWithoutDigest(after *graph.Entity) string {
	switch is := specificationOf(after); {
	case is.Digest == "" && len(is.Parts) == 0:
		return ""
	case is.Compared || after.Ref.IsMessage():
		c.Complete = false
		c.gapf("Only the messages' current contracts were compared for %s. The rest %s.",
			after.Ref, storedWithoutDigest)
		return ""
	default:
		return "its old definition " + storedWithoutDigest
	}
}

func changedParts(was, is *graph.Specification, compared map[string]bool) (changed []string) {
	// A part that only has another name is the same.
	renamed := map[string]bool{}
	for name, digest := range is.Parts {
		renamed[digest] = renamed[digest] || was.Parts[name] == ""
	}
	for name, digest := range was.Parts {
		if cmp.Or(is.Parts[name], is.Settings[name]) != digest && (is.Parts[name] != "" || !renamed[digest]) {
			changed = append(changed, name)
		}
	}
	for name, digest := range was.Settings {
		if cmp.Or(is.Settings[name], digest) != digest {
			changed = append(changed, name)
		}
	}
	for name, digest := range was.Payloads {
		if is.Payloads[name] != digest && !compared[name] {
			changed = append(changed, "its own payload of "+name)
		}
	}
	slices.Sort(changed)
	return changed
}

// reportUnread fails a contract with a local file that could change unseen, and names what is elsewhere.
func (c comparison) reportUnread(entity *graph.Entity) {
	specification, payload := specificationOf(entity), schemaOf(entity)
	gaps := specification.Gaps
	if payload.Unread {
		gaps = slices.Concat(payload.Gaps, gaps)
	}
	causes := cmp.Or(listed(gaps, plain), "a file that it names is not read")
	switch {
	case specification.Unread || payload.Unread:
		c.Complete = false
		c.addContractChange(Finding{
			Class: schema.Suspicious, Rule: contractUnread, Ref: entity.Ref,
			Message: "a change to it cannot be seen: " + causes,
		})
	case len(gaps) > 0:
		c.Complete = false
		c.gapf("Part of the definition of %s is not in these files, and was not compared: %s.", entity.Ref, causes)
	}
}
