package eventcatalog

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/contracts"
	"github.com/catalog-context-graph/ccg/ingest/internal/form"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

func (c *catalog) readMessage(r *resource) {
	var versions []string
	for _, version := range c.versions[r.Entity.Ref] {
		versions = append(versions, version.Entity.Version)
	}
	channels := append(c.channels(r.matter.Get("channels")), c.sentTo[strings.ToLower(r.Entity.Name)]...)
	r.Entity.Message = &graph.Message{
		Versions: form.Versions(versions), Examples: c.examples(r),
		Channels: addresses(channels), Delivery: delivery(channels),
	}
	c.readSchema(r)
	r.readParties("producers", graph.Sends)
	r.readParties("consumers", graph.Receives)
}

func (r *resource) readParties(key string, relation graph.Relation) {
	for _, item := range r.matter.Relation(key).Items() {
		exchange := graph.Exchange{Service: item.ID("id"), Relation: relation, Evidence: graph.Declared}
		item.Exchange(exchange, r.kind, "", r.Entity.Name)
	}
}

// readSchema reads the default one of schemas, else schemaPath, else the first of schemas.
func (c *catalog) readSchema(r *resource) {
	listed, written, format := r.matter.Get("schemas").Items(), r.matter.Get("schemaPath"), ""
	chosen := slices.IndexFunc(listed, func(item form.Field) bool { return item.Get("default").Flag() })
	if chosen >= 0 || len(listed) > 0 && !written.Filled() {
		item := listed[max(chosen, 0)]
		written, format = item.First("file", "path", "ref", "id").Or(item), item.Get("format").Term()
	}
	at := written
	r.schemaFile = written.Term()
	if r.schemaFile == "" && r.isVersionOne {
		// Version 1 finds the schema by its file's name.
		at, format = r.matter, ""
		r.schemaFile = c.FirstBeside(r.matter.File, "schema", ".json", ".avsc", ".avro", ".proto", ".yaml", ".yml")
	}
	if r.schemaFile != "" {
		c.Schema(r.Entity.Message, r.Entity.Name, at, r.schemaFile, format)
	}
	if len(listed) > 1 {
		written.Note("other-schemas",
			`of the message's %d schemas only this one is read: choose it with "default: true"`, len(listed))
	}
}

func (c *catalog) examples(r *resource) []graph.Example {
	var paths []string
	summaries := map[string]string{}
	for _, written := range c.ExampleFiles(r.matter.File) {
		if strings.TrimSuffix(written, path.Ext(written)) != "examples/examples.config" {
			paths = append(paths, written)
			continue
		}
		for file, about := range c.examplesConfig(r, written).Entries {
			about = about.Mapping()
			name, summary := about.Get("name").Prose(), about.Get("summary").Prose()
			if name != "" && summary != "" {
				name += ": "
			}
			summaries[file.Term()] = string(name + summary)
		}
	}
	return c.Examples(r.matter, paths, summaries)
}

func (c *catalog) examplesConfig(r *resource, written string) form.Field {
	found, _ := c.Attach(r.matter.File, written) // The path is from a walk.
	file := c.File(found)
	text, _, err := c.Text(found, contracts.MaxSize)
	if err != nil {
		file.Root(nil).Note("unread-example", "the examples have no summaries: %v", err)
		return file.Root(nil)
	}
	root, fault := yamljson.Parse(text, 1)
	if fault != nil {
		at := file.Root(&yaml.Node{Line: fault.Line})
		at.Note("unread-example", "the examples have no summaries: %s", fault.Quoting())
	}
	return file.Root(root)
}

// channel is a channel as one pointer uses it.
type channel struct {
	address, guarantee string
}

// channels knows a channel by its address, or else by its id, with the pointer's parameters filled in.
func (c *catalog) channels(pointers form.Field) (channels []channel) {
	for _, item := range pointers.Items() {
		used := channel{address: item.ID("id")}
		if found := c.find(channelKind, used.address); found != nil {
			used = channel{cmp.Or(found.channel.address, used.address), found.channel.guarantee}
		}
		var pairs []string
		for name, value := range item.Get("parameters").Entries {
			pairs = append(pairs, "{"+name.Term()+"}", value.Term())
		}
		if used.address = strings.NewReplacer(pairs...).Replace(used.address); used.address != "" {
			channels = append(channels, used)
		}
	}
	return channels
}

func addresses(channels []channel) (addresses []string) {
	for _, channel := range channels {
		addresses = append(addresses, channel.address)
	}
	return sets.Sorted(addresses)
}

// delivery lists each guarantee where a message's channels differ.
func delivery(channels []channel) map[string]string {
	var guarantees []string
	for _, channel := range channels {
		guarantees = append(guarantees, channel.guarantee)
	}
	if guarantees = sets.NonZero(guarantees); len(guarantees) == 0 {
		return nil
	}
	return map[string]string{"guarantee": strings.Join(guarantees, ", ")}
}

// withoutKind drops a message's own kind from its id, so that the id event:order.placed is also its reference.
func withoutKind(kind, id string) string {
	prefix, rest, _ := strings.Cut(id, ":")
	if rest != "" && strings.EqualFold(prefix, kind) && slices.Contains(graph.MessageKinds(), kind) {
		return rest
	}
	return id
}

// splitID returns the kind that a message's id starts with, if any, and its name.
func (c *catalog) splitID(id string) (kind, name string) {
	name = id
	for _, each := range graph.MessageKinds() {
		if bare := withoutKind(each, id); bare != id {
			kind, name = each, bare
		} else if c.find(each, id) != nil {
			return "", id
		}
	}
	return kind, name
}
