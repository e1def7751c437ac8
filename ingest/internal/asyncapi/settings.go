package asyncapi

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/contracts"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// The keys that an API's clients depend on, and that are no part of a message's contract.
var (
	serverKeys    = strings.Fields("url host pathname protocol protocolVersion variables security bindings")
	channelKeys   = []string{"parameters", "servers", "bindings"}
	operationKeys = []string{"security", "bindings"}
	messageKeys   = []string{"contentType", "correlationId", "bindings"}
	proseKeys     = []string{"description", "summary", "title", "externalDocs", "example", "examples"}
)

// settings is the state of digesting one document's settings.
type settings struct {
	reader *contracts.Reader
	roots  *files.Roots
	result *graph.Specification
	// left counts down the values that may still be visited, as references multiply them.
	left int
}

// DigestRest adds to a specification what the messages that Read found leave out of a document.
func DigestRest(result *graph.Specification, document *yamljson.Source, read graph.Claims, roots *files.Roots) {
	result.Parts, result.Settings, result.Payloads = map[string]string{}, map[string]string{}, map[string]string{}
	s := &settings{contracts.NewReader(roots), roots, result, 10 * maxMentions}
	root := document.Top()
	s.add(result.Parts, "the default content type", root, []string{"defaultContentType"})
	s.each(root.Get("servers"), func(name string, server yamljson.Value) {
		s.add(result.Parts, "server "+name, server, serverKeys)
	})
	s.each(root.Get("operations"), func(_ string, operation yamljson.Value) {
		// Its own name may change freely.
		channel := operation.Get("channel")
		name := channelName(contracts.Tail(channel.Ref()), s.follow(channel))
		s.add(result.Settings, name+", "+operation.ScalarAt("action"), operation, operationKeys)
	})
	s.each(root.Get("channels"), s.addChannel)
	for _, definition := range read.Definitions {
		if message := definition.Entity.Message; message != nil && message.Schema != nil {
			s.keep(result.Payloads, definition.Entity.Ref.Name(), func(digest *contracts.Digest) {
				digest.AddText([]byte(cmp.Or(message.Schema.Digest, string(message.Schema.Text))), "")
			})
		}
	}
	leavesOut := func(finding graph.Finding) bool { return finding.Effect != graph.Noted }
	result.Compared = s.left > 0 && !slices.ContainsFunc(read.Findings, leavesOut)
}

func channelName(key string, channel yamljson.Value) string {
	return "channel " + cmp.Or(channel.ScalarAt("address"), key)
}

func (s *settings) addChannel(key string, channel yamljson.Value) {
	name, known := channelName(key, channel), len(s.result.Settings)
	s.each(channel.Get("messages"), func(key string, message yamljson.Value) { s.addMessage(name, key, message) })
	for verb := range verbsOfTwo {
		message := s.follow(s.follow(channel.Get(verb)).Get("message"))
		for _, choice := range itemsOf(message.Get("oneOf")) {
			s.addMessage(name+", "+verb, contracts.Tail(choice.Ref()), s.follow(choice))
		}
		s.addMessage(name+", "+verb, "", message)
	}
	digests := s.result.Settings
	if len(digests) == known {
		digests = s.result.Parts // No message would show that it is gone.
	}
	s.add(digests, name, channel, channelKeys)
	for verb := range verbsOfTwo {
		s.add(digests, name+", "+verb, s.follow(channel.Get(verb)), operationKeys)
	}
}

// follow returns a $ref that fails as it is.
func (s *settings) follow(node yamljson.Value) yamljson.Value {
	s.left--
	target, _ := s.reader.Follow(node)
	return target
}

func (s *settings) each(mapping yamljson.Value, visit func(string, yamljson.Value)) {
	mapping = s.follow(mapping)
	for key, value := range mapping.Members() {
		if s.left > 0 {
			visit(key, s.follow(value))
		}
	}
}

func (s *settings) addMessage(place, key string, message yamljson.Value) {
	if !message.Present() || message.Get("oneOf").Present() {
		return
	}
	name := strings.TrimSpace(place + ", message " + cmp.Or(message.ScalarAt("name"), key))
	s.add(s.result.Settings, name, message, messageKeys)
	s.each(s.follow(message.Get("headers")).Get("properties"), func(header string, schema yamljson.Value) {
		s.keep(s.result.Settings, name+", header "+header, func(digest *contracts.Digest) {
			digest.AddNode(s.inlined(schema, 0), "")
		})
	})
}

// add digests some keys of a holder and of its traits.
func (s *settings) add(digests map[string]string, name string, holder yamljson.Value, keys []string) {
	if !holder.Present() {
		return
	}
	s.keep(digests, name, func(digest *contracts.Digest) {
		for _, layer := range append(itemsOf(holder.Get("traits")), holder) {
			layer = s.follow(layer)
			for _, key := range keys {
				if value := layer.Get(key); value.Present() {
					digest.AddText([]byte(key), "")
					digest.AddNode(s.inlined(value, 0), "")
				}
			}
		}
	})
}

func (s *settings) keep(digests map[string]string, name string, fill func(*contracts.Digest)) {
	digest := contracts.NewDigest(s.roots)
	name = redact.Text(name)
	// Settings with the same name share one entry.
	digest.AddText([]byte(digests[name]), "")
	fill(digest)
	digests[name] = digest.Specification().Digest
}

// inlined returns a value without prose, and with what its references lead to.
func (s *settings) inlined(node yamljson.Value, depth int) *yaml.Node {
	const deepest = 32
	node = s.follow(node)
	if depth == deepest || s.left <= 0 {
		return node.Node
	}
	copied := &yaml.Node{Kind: node.Node.Kind, Tag: node.Node.Tag, Value: node.Node.Value}
	for key, value := range node.Entries() {
		if !slices.Contains(proseKeys, key.Written()) {
			copied.Content = append(copied.Content, key.Node, s.inlined(value, depth+1))
		}
	}
	for item := range node.Items() {
		copied.Content = append(copied.Content, s.inlined(item, depth+1))
	}

	return copied
}
