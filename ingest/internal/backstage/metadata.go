package backstage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	selectors "k8s.io/apimachinery/pkg/labels"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const (
	selectorKey    = "backstage.io/kubernetes-label-selector"
	integrationKey = "pagerduty.com/integration-key"
)

func (d *document) readMetadata(entity *graph.Entity, metadata yamljson.Value) {
	entity.Title = d.freeText(metadata.Get("title"), "metadata.title")
	entity.Description = d.freeText(metadata.Get("description"), "metadata.description")
	entity.Tags = d.readTags(metadata.Get("tags"))
	entity.Links, entity.Runbook = d.readLinks(metadata.Get("links"))

	annotations := d.resolve(metadata.Get("annotations"), graph.Noted)
	labels := d.resolve(metadata.Get("labels"), graph.Noted)
	entity.Annotations = d.internAnnotations(readPairs[graph.Text](d, annotations, "annotation"))
	entity.Labels = readPairs[string](d, labels, "label")
	for key, value := range labels.Members() {
		if kept := entity.Labels[key]; kept != "" && !isName(kept) {
			d.noteRejection(value, "label %s must be "+nameRule, redact.Quote(key))
		}
	}

	entity.HasPagerKey = strings.TrimSpace(annotations.Get(integrationKey).Scalar()) != ""
	d.readAddresses(entity, annotations)
	d.checkSelector(string(entity.Annotations[selectorKey]), annotations)

	// These values come from the filtered maps, so a dropped credential cannot return under a configured key.
	d.readOperations(entity, func(key string) (string, yamljson.Value) {
		if value := strings.TrimSpace(string(entity.Annotations[key])); value != "" {
			return value, annotations.Get(key)
		}
		return strings.TrimSpace(entity.Labels[key]), labels.Get(key)
	})
}

// checkSelector reports a selector that will be passed over when workloads are joined.
func (d *document) checkSelector(selector string, annotations yamljson.Value) {
	if selector == "" {
		return
	}
	if _, err := selectors.Parse(strings.TrimSpace(selector)); err != nil {
		d.note(annotations.Get(selectorKey).Line(), "invalid-selector",
			"the label selector %s is not valid, so it selects no workload: "+
				`write it as for kubectl, as in "app=shop,tier in (web,api)"`, redact.Quote(selector))
	}
}

// readOperations reads the values that have configurable keys.
func (d *document) readOperations(entity *graph.Entity, lookUp func(key string) (string, yamljson.Value)) {
	if value, node := lookUp(d.keys.Tier); value != "" {
		if entity.Tier = d.keys.tierOf(value); entity.Tier == nil {
			d.note(node.Line(), "invalid-tier",
				`tier %s is not understood: write a number, as in "1" or "tier-1", or give it one with --tier-name`,
				redact.Quote(value))
		}
	}
	if value, _ := lookUp(d.keys.Runbook); value != "" {
		entity.Runbook = value
	}
	if value, node := lookUp(d.keys.PagerDuty); value != "" {
		entity.PagerDuty = d.bounded(node, "the PagerDuty service", value)
	}
	if value, node := lookUp(d.keys.SoftForAll); value != "" {
		if isSoft, err := strconv.ParseBool(value); err == nil {
			entity.SoftForAll = &isSoft
		} else {
			d.leaveOut(node, `%s is left out: write "true" or "false"`, redact.Quote(d.keys.SoftForAll))
		}
	}
	names, node := lookUp(d.keys.ServiceName)
	for name := range strings.SplitSeq(names, ",") {
		if name = d.bounded(node, "the service name", strings.TrimSpace(name)); name != "" {
			entity.Aliases = append(entity.Aliases, name)
		}
	}
	slices.Sort(entity.Aliases)
	entity.Aliases = slices.Compact(entity.Aliases)
}

// tierOf is graph.ParseTier with the words of TierNames. If a word is there twice, the last wins.
func (k Keys) tierOf(text string) *int {
	number := text
	for pair := range strings.SplitSeq(k.TierNames, "\n") {
		if word, named, _ := strings.Cut(pair, "="); strings.EqualFold(strings.TrimSpace(word), text) {
			number = named
		}
	}
	return graph.ParseTier(number)
}

// readPairs reads labels or annotations, and drops those that are credentials.
func readPairs[V ~string](d *document, mapping yamljson.Value, noun string) map[string]V {
	if mapping.IsEmpty() {
		return nil
	}
	if !mapping.IsMapping() {
		d.leaveOut(mapping, `%ss must be a mapping of "key: value", so they are left out`, noun)
		return nil
	}
	pairs := make(map[string]V, mapping.Len())
	for key, node := range mapping.Entries() {
		value := node.Written()
		if key.Written() == d.keys.Addresses && noun == "annotation" {
			continue // readAddresses keeps the hosts alone.
		}
		if node.IsList() && key.Written() == d.keys.Soft && noun == "annotation" {
			// readSoft takes the list's items.
			d.noteRejection(node, "annotation %s must be a string: write its references on one line, with commas",
				redact.Quote(key.Written()))
			continue
		}
		if !node.IsScalar() || node.Node.Tag != "!!str" {
			if value = d.string(node, noun+" "+redact.Quote(key.Written())); value == "" {
				continue
			}
		}
		if redact.Pair(key.Written(), value) {
			continue
		}
		name := d.bounded(key, "a key", redact.Name(key.Written()))
		if value = redact.Text(value); name != "" && value != redact.Mark {
			pairs[name] = V(d.intern(value))
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	return pairs
}

func (d *document) readTags(node yamljson.Value) []string {
	items := d.list(node, "metadata.tags", graph.Noted)
	tags := slices.Grow([]string(nil), len(items))
	for _, item := range items {
		tag := d.term(item, "a tag")
		if tag == "" || tag == redact.Mark {
			continue
		}
		if !isTag(tag) {
			d.noteRejection(item, "tag %s must be "+tagRule, redact.Quote(tag))
		}
		tags = append(tags, tag)
	}
	return tags
}

// runbookTitle matches "Runbook" and "On-call runbook", but not "Runbook template" or "How to write a runbook".
var runbookTitle = lazy.Regexp(`(?i)^\s*(\S+ ){0,2}run[- ]?books?\s*$`)

// readLinks also returns the first link of the type runbook, or else the first that is so titled.
func (d *document) readLinks(node yamljson.Value) (links []graph.Link, runbook string) {
	items := d.list(node, "metadata.links", graph.Noted)
	links = slices.Grow(links, len(items))
	titled := ""
	for _, item := range items {
		if item = d.resolve(item, graph.Noted); !item.Exists() {
			continue
		}
		url := string(d.freeText(item.Get("url"), "a link's url"))
		if url == "" {
			d.leaveOut(item, `this link has no "url", so it is left out`)
			continue
		}
		if !strings.Contains(url, ":") {
			d.noteRejection(item, "link %s must be a full URL", redact.Quote(url))
		}
		title := d.intern(string(d.freeText(item.Get("title"), "a link's title")))
		links = append(links, graph.Link{URL: url, Title: graph.Text(title)})
		isRunbook := strings.EqualFold(strings.TrimSpace(item.Get("type").Scalar()), "runbook")
		if isRunbook && runbook == "" && url != redact.Mark {
			runbook = url
		}
		if titled == "" && url != redact.Mark && runbookTitle().MatchString(title) {
			titled = url
		}
	}
	return links, cmp.Or(runbook, titled)
}
