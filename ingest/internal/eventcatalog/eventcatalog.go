// Package eventcatalog reads the folders of EventCatalog, in which a resource
// is a Markdown page with front matter.
package eventcatalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// catalog is the state of one Read.
type catalog struct {
	*form.Reader
	// versions holds each resource's pages, the one in force first.
	versions map[graph.Ref][]*resource
	// byFolder holds the resources in force by their folders.
	byFolder map[string]*resource
	// members holds the ids that teams list, in lower case.
	members map[string]bool
	// sentTo holds the channels that senders name, by the message's id in lower case.
	sentTo map[string][]channel
}

// resource is one page.
type resource struct {
	place
	graph.Definition
	matter form.Field
	body   string
	// channel is set for a channel.
	channel channel
	// schemaFile is the attached file that was read as a message's schema.
	schemaFile   string
	isVersionOne bool
}

// Read takes the pages of EventCatalog from a listing, with the files attached to them.
func Read(ctx context.Context, listing *files.Listing) (graph.Claims, Index) {
	c := &catalog{
		Reader: form.NewReader(ctx, listing), versions: map[graph.Ref][]*resource{}, byFolder: map[string]*resource{},
		members: map[string]bool{}, sentTo: map[string][]channel{},
	}
	resources := c.currentPages(c.readPages(ctx))
	for _, r := range resources {
		for _, member := range r.matter.Get("members").Items() {
			c.members[strings.ToLower(cmp.Or(member.ScalarAt("id"), member.Scalar()))] = true
		}
	}
	// A message's channels include those that its senders name.
	for _, messages := range []bool{false, true} {
		for _, r := range resources {
			if r.Entity.Ref.IsMessage() == messages && ctx.Err() == nil {
				c.readCommon(r)
				r.read(c, r)
				c.digestSpecifications(r)
			}
		}
	}
	for _, r := range resources {
		c.placeByFolder(r)
		r.References = refs.Unique(r.References)
		doubts := r.matter.TakeDoubts(func(hint string) bool {
			return r.Entity.Ref.Is(graph.KindCommand, graph.KindQuery) ||
				c.find(graph.KindCommand, hint) != nil || c.find(graph.KindQuery, hint) != nil
		})
		r.AddDoubts(doubts...)
		// Copy it, so that the page's YAML tree can be freed.
		c.Define(new(r.Definition))
	}
	return c.Claims, Index{c}
}

// currentPages returns the pages that define entities. The one outside "versioned"
// is in force whatever its number, as it is for EventCatalog's SDK.
func (c *catalog) currentPages(pages []*resource) (resources []*resource) {
	for _, r := range pages {
		c.versions[r.Entity.Ref] = append(c.versions[r.Entity.Ref], r)
	}
	for _, versions := range c.versions {
		slices.SortStableFunc(versions, newerFirst)
	}
	for _, r := range pages {
		newest := c.versions[r.Entity.Ref][0]
		if r.read == nil || r != newest && (r.isArchived || newerFirst(r, newest) != 0) {
			continue
		}
		// Messages that are defined twice are reported with all other duplicates.
		if r != newest && !r.Entity.Ref.IsMessage() {
			const twice = "%s is defined at %s too, and the relations of both are used: remove or rename one"
			r.matter.Note("duplicate-entity", twice, r.Entity.Ref, newest.Entity.Origin)
		}
		c.byFolder[r.folder], resources = r, append(resources, r)
	}
	return resources
}

func newerFirst(a, b *resource) int {
	switch {
	case a.isArchived == b.isArchived:
		return form.CompareVersions(b.Entity.Version, a.Entity.Version)
	case b.isArchived:
		return -1
	default:
		return 1
	}
}

// find returns the resource in force, or nil.
func (c *catalog) find(kind, id string) *resource {
	if versions := c.versions[graph.NewRef(kind, "", withoutKind(kind, id))]; versions != nil {
		return versions[0]
	}
	return nil
}

func (c *catalog) readCommon(r *resource) {
	entity := &r.Entity
	entity.Type, entity.Document = r.entityType, graph.Text(redact.Text(r.body))
	entity.Title, entity.Description = r.matter.Get("name").Prose(), r.matter.Get("summary").Prose()
	entity.Tags = r.matter.Get("tags").Terms()
	// Deprecated outranks draft.
	for _, state := range []string{"draft", "deprecated"} {
		r.readState(state)
	}
	r.link(r.matter.Get("repository").Mapping().Get("url"), "Repository")
	for _, attachment := range r.matter.Get("attachments").Items() {
		r.link(attachment.Get("url").Or(attachment), attachment.Get("title").Prose())
	}
	c.readOwners(r)
	r.readKnowledge()
}

// readState reads a flag that may instead be a mapping which explains it.
func (r *resource) readState(state string) {
	value := r.matter.Get(state)
	if !value.IsMapping() {
		if value.Flag() {
			r.Entity.Lifecycle = state
		}
		return
	}
	r.Entity.Lifecycle = state
	r.annotate(state, value.Get("message").Prose())
	r.annotate(state+"-date", value.Get("date").Prose())
}

func (r *resource) annotate(key string, text graph.Text) {
	form.Annotate(&r.Entity, "eventcatalog.dev/"+key, text)
}

func (r *resource) link(url form.Field, title graph.Text) {
	r.Entity.Links = append(r.Entity.Links, url.Links(title)...)
}

// readOwners puts teams before people, as the first is the entity's owner. An
// id that the catalog lacks is taken for a team, which Backstage may define.
func (c *catalog) readOwners(r *resource) {
	var teams, unknown, users []graph.Reference
	for _, item := range r.matter.Relation("owners").Items() {
		id, kind, list := item.ID("id"), graph.KindGroup, &unknown
		switch collection := item.Get("collection").Term(); {
		case collection != "users" && c.find(graph.KindGroup, id) != nil:
			list = &teams
		case collection == "users", collection != "teams" && c.isUser(id):
			kind, list = graph.KindUser, &users
		}
		if reference, valid := item.Refer(graph.OwnedBy, kind, id); valid {
			*list = append(*list, reference)
		}
	}
	r.References = slices.Concat(r.References, teams, unknown, users)
}

func (c *catalog) readTeam(r *resource) {
	c.readContact(r)
	r.refer("members", graph.MemberOf, graph.KindUser, true)
}

func (*catalog) readContact(r *resource) {
	r.Entity.Email = r.matter.Get("email").Prose()
	r.Entity.Description = cmp.Or(r.Entity.Description, r.matter.Get("role").Prose())
	r.link(r.matter.Get("slackDirectMessageUrl"), "Slack")
	r.link(r.matter.Get("msTeamsDirectMessageUrl"), "Microsoft Teams")
}

// refer states a relation to each resource that a key lists.
func (r *resource) refer(key string, relation graph.Relation, kind string, inverse bool) {
	for _, item := range r.matter.Relation(key).Items() {
		if reference, valid := item.Refer(relation, kind, item.ID("id")); valid {
			reference.Inverse = inverse
			r.References = append(r.References, reference)
		}
	}
}
