package backstage

import (
	"errors"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/contracts"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

var onlyURL = lazy.Regexp(`\A\s*[A-Za-z][\w+.-]*://\S+\s*\z`)

// keepDefinition keeps the text of an OpenAPI, gRPC or GraphQL definition. It is read only when a tool
// asks for it. From is the catalog file's path, or empty if the definition may name no file.
func (d *document) keepDefinition(digest *contracts.Digest, written yamljson.Value, from string, inPlace bool) {
	entity := &d.definition.Entity
	specification := entity.Specification
	api := &graph.APISource{Format: strings.ToLower(entity.Type), Main: contract.InlineName}
	api.At = d.origin(written.Line())
	text, path := written.Written(), ""
	if from != "" {
		path = filepath.Join(filepath.Dir(from), contract.InlineName)
	}
	var err error
	switch p, isPlaceholder := d.asPlaceholder(written); {
	case isPlaceholder:
		file, missing := d.findFile(p.target)
		if missing != nil || contracts.InGit(file.Identity) {
			return // The digest's gaps say why.
		}
		var read []byte
		read, err = d.roots.ReadAll(file.Path, definition.MaxBytes)
		text, path, api.At = string(d.validText(read, file)), file.Path, graph.Origin{}
	case !written.IsScalar():
		var encoded []byte
		encoded, err = yaml.Marshal(d.withPlaceholdersFilled(written.Node))
		text = string(encoded)
	case onlyURL().MatchString(text):
		gap := redact.Quote(strings.TrimSpace(text)) + " is not read: " + errRemote.Error()
		specification.Gaps = append(specification.Gaps, gap)
		return
	case !strings.ContainsAny(text, "{:"):
		// Backstage demands a definition, so many APIs have a remark in its place.
		specification.NotKept = "it is only a remark"
		return
	case from != "" && inPlace && written.Node.Style&yaml.LiteralStyle != 0:
		path, api.Offset, api.At = from, written.Line(), graph.Origin{}
	}
	if err == nil && files.IsBlank([]byte(text)) {
		err = errors.New("its file is empty")
	}
	if err == nil {
		err = digest.Keep(specification, api, text, path)
	}
	if err != nil {
		specification.NotKept = err.Error()
		d.note(written.Line(), "unread-definition",
			"the definition is not kept, so no change to it can be compared: %v", err)
		return
	}
	d.definition.Amend().API = api
}

// withPlaceholdersFilled returns a copy of a definition that is written as YAML, as Backstage would serve it.
func (d *document) withPlaceholdersFilled(node *yaml.Node) *yaml.Node {
	if p, isPlaceholder := d.asPlaceholder(yamljson.Of(node)); isPlaceholder {
		if content, err := d.include(p); err == nil {
			node = content.Node
		}
	}
	filled := &yaml.Node{Kind: node.Kind, Tag: node.Tag, Value: node.Value}
	for _, child := range node.Content {
		filled.Content = append(filled.Content, d.withPlaceholdersFilled(child))
	}
	return filled
}
