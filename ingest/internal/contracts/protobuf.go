package contracts

import (
	"fmt"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/contract"
	"github.com/catalog-context-graph/ccg/internal/contract/protobuf"
	"github.com/catalog-context-graph/ccg/internal/contract/schema"
)

// protobufSchema takes in the local files that a schema imports. The digest covers what was redacted.
func (r *Reader) protobufSchema(source *file) Payload {
	digest := NewDigest(r.roots)
	digest.AddText(source.text, source.Path)
	read := &graph.Schema{Format: proto, Origin: source.Origin}
	digest.Identify(read)
	kept := graph.APISource{Format: contract.GRPC}
	if err := digest.Keep(&graph.Specification{}, &kept, string(source.text), source.Path); err != nil {
		read.Format, read.Gaps = schema.PlainText, []string{fmt.Sprintf("the schema is left out: %v", err)}
		return Payload{Schema: read}
	}
	texts := map[string]string{}
	for name, text := range kept.Files {
		texts[name] = string(text)
	}
	read.Text = graph.Text(protobuf.Join(kept.Main, texts))
	return Payload{Schema: read}
}

// Of returns the payload of the message with that name, which tells which of a Protobuf file's messages it is.
func (p Payload) Of(name string) Payload {
	if p.Schema.Format == proto {
		p.Fields = readFields(p.Schema, name)
	}
	return p
}
