package autocatalog

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strconv"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/contracts"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/ingest/internal/frontmatter"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// pageNames are those of the page that people write beside a manifest.
var pageNames = []string{"index.mdx", "index.md"}

// define gives each message one definition: the newest outside "versioned". The
// producers and consumers of all that are outside count.
func (c *catalog) define(ctx context.Context, entries []*entry) {
	groups := map[graph.Ref][]*entry{}
	for _, e := range entries {
		groups[e.ref] = append(groups[e.ref], e)
	}
	for _, first := range entries {
		group := groups[first.ref]
		if delete(groups, first.ref); group == nil || ctx.Err() != nil {
			continue
		}
		var versions []string
		for _, e := range group {
			versions = append(versions, e.version)
		}
		slices.SortStableFunc(group, func(a, b *entry) int { return form.CompareVersions(b.version, a.version) })
		if current := sets.Filter(group, func(e *entry) bool { return !e.isArchived }); len(current) > 0 {
			group = current
		} else {
			group = group[:1]
		}
		definition := c.definitionOf(group[0])
		definition.Entity.Message.Versions = form.Versions(versions)
		c.Define(definition)
		c.messages[first.ref] = true
		for _, e := range group {
			c.readParties(e, e.version != group[0].version)
			definition.AddDoubts(e.takeDoubts()...)
			c.checkDuplicate(e, group[0], definition.Entity.Message)
		}
	}
}

// checkDuplicate reports a second description that hides another schema, as when a
// folder was not written again after its source changed.
func (c *catalog) checkDuplicate(duplicate, used *entry, message *graph.Message) {
	if duplicate == used || duplicate.version != used.version && duplicate.version != "" {
		return
	}
	var other graph.Message
	c.readSchema(duplicate, &other)
	if duplicate.isManifest == used.isManifest || !reflect.DeepEqual(other.Fields, message.Fields) {
		const twice = "%s is defined here and at %s, whose schema is used: remove one, or make them agree"
		duplicate.root.Note("duplicate-entity", twice, used.ref, used.root.Origin())
	}
}

func (c *catalog) readSchema(e *entry, message *graph.Message) {
	at := e.root
	if e.isManifest && at.Get("schema").Filled() {
		at = at.Get("schema")
	}
	c.Schema(message, e.id, at, e.schemaPath, "")
}

func (c *catalog) definitionOf(e *entry) *graph.Definition {
	message := &graph.Message{
		Examples: c.examples(e), Channels: channelsIn(e.get("transport")),
		Classification: e.get("classification").Term(), Provenance: e.provenanceOf("schema"),
		Confidence: confidence(e.get("confidence")), NeedsReview: e.get("needsReview").Flag() || e.isGuessed,
	}
	c.readSchema(e, message)
	for key, value := range e.get("delivery").Entries {
		if message.Delivery == nil {
			message.Delivery = map[string]string{}
		}
		message.Delivery[key.Term()] = value.Term()
	}
	entity := graph.Entity{
		Ref: e.ref, Name: e.id, Defined: true, Version: e.version, Message: message, Origin: e.root.Origin(),
		Lifecycle: e.get("status").OneOf("active", "deprecated", "draft"), Tags: e.get("tags").Terms(),
		Title: e.get("name").Prose(), Description: e.get("summary").Prose(),
	}
	if !e.get("status").Filled() {
		entity.Lifecycle = "active"
	}
	if e.isManifest {
		entity.Document = c.page(e.root)
	}
	c.readOutcome(e, &entity)
	entity.Title = cmp.Or(entity.Title, e.schema.Get("title").Prose())
	entity.Description = cmp.Or(entity.Description, e.schema.Get("description").Prose())
	if deprecation := e.get("deprecation").Mapping(); deprecation.Filled() {
		entity.Lifecycle, message.ReplacedBy = "deprecated", deprecation.Get("replacedBy").ID("id")
		form.Annotate(&entity, "autocatalog/deprecated", deprecation.Get("notes").Prose())
		form.Annotate(&entity, "autocatalog/deprecated-since", deprecation.Get("since").Prose())
	}
	source := e.get("source").Mapping()
	for _, key := range []string{"repo", "ref", "file", "line", "symbol"} {
		form.Annotate(&entity, "autocatalog/source-"+key, source.Get(key).Prose())
	}
	owners := c.owner(e.relation("owner"), evidenceOf[e.provenanceOf("owner")])
	return &graph.Definition{Entity: entity, Evidence: evidenceOf[message.Provenance], References: owners}
}

// readOutcome keeps what a command gives its senders. A reply's schema is not compared, so its digest shows a change.
func (c *catalog) readOutcome(e *entry, entity *graph.Entity) {
	outcome := e.get("outcome").Mapping()
	for _, key := range []string{"type", "event", "replyTo"} {
		form.Annotate(entity, "autocatalog/outcome-"+key, outcome.Get(key).Prose())
	}
	if written := outcome.Get("schema").Term(); written != "" {
		_, _ = c.Attach(outcome.File, written) // The digest has a gap for a remote file.
		entity.Specification = &graph.Specification{}
		entity.Specification.AddPart("the schema of its reply", c.Digest(outcome.File, written).Specification())
	}
}

func confidence(value form.Field) *float64 {
	text := value.Term()
	if number, err := strconv.ParseFloat(text, 64); err == nil && number >= 0 && number <= 1 {
		return &number
	}
	if text != "" {
		value.LeaveOut("it must be a number from 0 to 1")
	}
	return nil
}

func channelsIn(transport form.Field) (channels []string) {
	for _, item := range transport.Items() {
		if address := item.Mapping().Get("address").Term(); address != "" {
			channels = append(channels, address)
		}
	}
	return sets.Sorted(channels)
}

// owner also defines a team that is described, to fill in what other catalogs lack.
func (c *catalog) owner(owner form.Field, evidence graph.Evidence) []graph.Reference {
	team := owner.ID("team")
	reference, valid := owner.Refer(graph.OwnedBy, graph.KindGroup, team)
	if !valid {
		return nil
	}
	reference.File, reference.Evidence = new(owner.Name), evidence
	name, links := owner.Get("name").Prose(), owner.Get("contact").Links("Contact")
	if (name != "" || links != nil) && !c.teams[reference.Target] {
		group := graph.Entity{
			Ref: reference.Target, Name: team, Defined: true, Type: "team", Title: name, Links: links,
			Origin: owner.Origin(),
		}
		c.teams[group.Ref] = true
		c.Define(&graph.Definition{Entity: group, Evidence: evidence, Joins: graph.JoinsAsSender})
	}
	return []graph.Reference{reference}
}

func (c *catalog) examples(e *entry) []graph.Example {
	if e.isManifest {
		paths := c.ExampleFiles(e.root.File)
		for _, listed := range e.get("examples").Terms() {
			paths = append(paths, path.Clean(listed))
		}
		return c.Examples(e.root, sets.Sorted(paths), nil)
	}
	if payload := e.get("example"); payload.Filled() {
		example, err := contracts.Example("default", "", payload.Value)
		if err == nil {
			return []graph.Example{example}
		}
		payload.Note("unread-example", "the example is not read: %v", err)
	}
	return nil
}

// page returns the text beside a manifest. Its front matter says nothing that the manifest lacks.
func (c *catalog) page(manifest form.Field) graph.Text {
	for _, name := range pageNames {
		found, _ := c.Attach(manifest.File, name) // The path is local.
		text, encoding, err := c.Text(found, frontmatter.MaxSize)
		if err == nil {
			page, _ := frontmatter.Parse(text)
			c.AddFindings(encoding...)
			return graph.Text(redact.Text(page.Body))
		}
		if !errors.Is(err, fs.ErrNotExist) {
			manifest.Note("invalid-field", "%s is left out: %v", name, err)
		}
	}
	return ""
}
