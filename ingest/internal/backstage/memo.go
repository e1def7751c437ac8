package backstage

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// Memo holds what each document of YAML gave in one Read, so that the next parses only what differs.
// The zero Memo is empty. It serves one Read at a time.
type Memo struct {
	keys Keys
	// earlier is from the last Read, and latest is filled by this one. Their keys are yamljson.Batch.Fingerprint.
	earlier, latest map[uint64]remembered
	mu              sync.Mutex
}

// remembered is what a document gave, and is never modified. Most give only a definition, and have no details.
type remembered struct {
	definition *graph.Definition
	*details
}

type details struct {
	name     string
	trail    files.Trail
	outcomes []outcome
}

// begin forgets all but the latest Read.
func (m *Memo) begin(keys Keys) {
	if m.keys != keys {
		m.latest = nil
	}
	m.keys, m.earlier, m.latest = keys, m.latest, make(map[uint64]remembered, len(m.latest))
}

// recallBatch is readBatch, without the documents that the memo knows.
func (c *catalog) recallBatch(ctx context.Context, file *source, batch yamljson.Batch) []outcome {
	if c.memo == nil {
		return c.readBatch(ctx, file, batch)
	}
	fingerprints, known := make([]uint64, batch.Len()), make([]remembered, batch.Len())
	var unknown []int
	for i := range known {
		fingerprints[i] = batch.Fingerprint(i)
		known[i] = c.memo.earlier[fingerprints[i]].in(file)
		if known[i] == (remembered{}) || known[i].details != nil && !c.roots.Retrace(known[i].trail) {
			unknown = append(unknown, i)
		}
	}
	if len(unknown) > 0 {
		for i, read := range c.readToRemember(ctx, file, batch.Only(unknown)) {
			known[unknown[i]] = read
		}
	}
	outcomes := make([]outcome, 0, len(known))
	// What came from the catalog API is changed in place later, so it is not remembered.
	isServed := func(o outcome) bool { return o.served != nil }
	c.memo.mu.Lock()
	defer c.memo.mu.Unlock()
	for i, each := range known {
		outcomes = each.appendTo(outcomes)
		if ctx.Err() == nil && (each.details == nil || !slices.ContainsFunc(each.outcomes, isServed)) {
			c.memo.latest[fingerprints[i]] = each
		}
	}
	return outcomes
}

func (c *catalog) readToRemember(ctx context.Context, file *source, batch yamljson.Batch) (all []remembered) {
	reused, _ := c.scratches.Get().(*scratch)
	defer c.scratches.Put(reused)

	var trail files.Trail
	var outcomes []outcome
	following := &catalog{keys: c.keys, roots: c.roots.Following(&trail)}
	for written := range batch.Documents {
		d := document{catalog: following, scratch: reused, file: file, written: written}
		trail = files.Trail{}
		outcomes = d.appendOutcomes(ctx, outcomes[:0])
		if trail.IsEmpty() && len(outcomes) == 1 && outcomes[0].isOnlyDefinition() {
			all = append(all, remembered{definition: outcomes[0].definition})
			continue
		}
		c.roots.Seal(&trail)
		all = append(all, remembered{details: &details{file.name, trail, slices.Clone(outcomes)}})
	}
	return all
}

func (o outcome) isOnlyDefinition() bool {
	has := o.definition != nil
	o.definition = nil
	return has && isZero(&o)
}

func isZero[T any](value *T) bool {
	return reflect.ValueOf(value).Elem().IsZero()
}

// appendTo shares the definitions, but copies an API's messages, which are changed in place.
func (r remembered) appendTo(outcomes []outcome) []outcome {
	if r.details == nil {
		return append(outcomes, outcome{definition: r.definition})
	}
	for _, each := range r.outcomes {
		if specified := each.specified; specified != nil {
			each.specified = new(*specified)
			each.specified.Definitions, each.specified.Exchanges = nil, slices.Clone(specified.Exchanges)
			for _, message := range specified.Definitions {
				each.specified.Definitions = append(each.specified.Definitions, message.Clone())
			}
		}
		outcomes = append(outcomes, each)
	}
	return outcomes
}

// in returns what the same text gives in a file, which may be another revision's copy.
// It returns zero if the document must be read again to tell.
func (r remembered) in(file *source) remembered {
	switch {
	case r.details != nil && r.name == file.name, r.definition != nil && r.definition.Entity.Origin.File == file.name:
		return r
	case r.details == nil:
		return remembered{definition: movedTo(file.name, r.definition)}
	case !r.trail.IsEmpty() || len(r.outcomes) != 1:
		return remembered{}
	}
	rest := r.outcomes[0]
	moved := outcome{definition: movedTo(file.name, rest.definition), findings: slices.Clone(rest.findings)}
	if rest.findings = nil; moved.definition == nil || !rest.isOnlyDefinition() {
		return remembered{}
	}
	for i := range moved.findings {
		moved.findings[i].File = file.name
	}
	return remembered{details: &details{name: file.name, outcomes: []outcome{moved}}}
}

// movedTo returns a copy in another file, or nil if more than the entity's Origin may name the file.
func movedTo(name string, definition *graph.Definition) *graph.Definition {
	if definition == nil {
		return nil
	}
	moved, specification := *definition, definition.Entity.Specification
	moved.Entity, moved.Evidence, moved.References = graph.Entity{}, 0, nil
	if !isZero(&moved) || specification != nil && len(specification.Gaps) > 0 {
		return nil
	}
	moved = *definition
	moved.Entity.Origin.File = name
	return &moved
}
