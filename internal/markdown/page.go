// Package markdown writes the page of an entity.
package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/render"
)

// Page is the Markdown of one entity. All that comes from an input goes in as code.
type Page struct {
	*analysis.Query
	// Level is that of its first heading.
	Level     int
	MostEdges int
	// MostParsed, unless zero, is the size of the largest definition whose operations are listed.
	MostParsed int
	// Address, unless nil, returns the address of an entity's page.
	Address func(graph.Ref) string

	// blocks are what a page can be cut between. Each ends its line.
	blocks []string
	// pending is a heading that has nothing under it yet.
	pending  string
	Withheld []string
}

func (p *Page) String() string {
	return strings.Join(p.blocks, "")
}

// Describe writes the page.
func (p *Page) Describe(whole graph.Entity) error {
	entity := sharedOn(p, whole)
	p.blocks = []string{fmt.Sprintf("%s %s\n", strings.Repeat("#", p.Level), render.MarkdownCode(entity.Ref))}
	p.NoteIfUndefined(entity)
	p.NoteShadowed(entity)
	p.NoteUnattachedParties(entity)
	p.NoteEdgesElsewhere([]graph.Ref{entity.Ref})
	if entity.Message != nil {
		p.NoteSchemaGaps(analysis.Message{Entity: whole})
	}
	if entity.Description != "" {
		p.add("\n" + prose(entity.Description))
	}
	p.addProperties(entity)
	p.addOwners(entity)
	// The caveats come before the long lists, and are known after them.
	head := p.blocks
	p.blocks = nil
	p.addRelations("Outgoing", entity.Ref, false)
	p.addRelations("Incoming", entity.Ref, true)
	p.addOperations(whole)
	p.addKnowledge(entity.Knowledge)
	p.addContract(entity.Message)
	p.addDetails(entity)
	p.section("Document")
	p.addBlock(entity.Document)

	lists := p.blocks
	p.blocks = head
	if len(p.Withheld) > 0 {
		p.Gapf("%s", answer.WithheldGap(p.Withheld))
	}
	p.section("Not known")
	for _, gap := range slices.Concat(p.Reasons, p.Gaps) {
		p.add("- " + render.MarkdownCode(gap))
	}
	p.blocks = append(p.blocks, lists...)
	return p.Err()
}

// sharedOn returns what the page may show of an entity or an edge.
func sharedOn[T any](p *Page, whole T) T {
	if !p.MetadataOnly {
		return whole
	}
	kept, names := answer.MetadataOf(whole)
	p.Withheld = append(p.Withheld, names...)
	return kept
}

func (p *Page) section(title string) {
	p.pending = fmt.Sprintf("\n%s %s\n\n", strings.Repeat("#", p.Level+1), title)
}

func (p *Page) add(block string) {
	p.blocks, p.pending = append(p.blocks, p.pending+block+"\n"), ""
}

func (p *Page) addBlock(text graph.Text) {
	if text != "" {
		p.add(render.MarkdownBlock(text))
	}
}

// item adds a row to a list, unless its value is empty.
func (p *Page) item(label, value string) {
	if value != "" {
		p.add("- " + label + ": " + value)
	}
}

// mention names entities, with links where they have addresses.
func (p *Page) mention(refs ...graph.Ref) string {
	var names []string
	for _, ref := range refs {
		switch {
		case ref == "":
		case p.Address == nil:
			names = append(names, render.MarkdownCode(ref))
		default:
			names = append(names, fmt.Sprintf("[%s](%s)", render.MarkdownCode(ref), p.Address(ref)))
		}
	}
	return strings.Join(names, ", ")
}

// CutTo leaves out the last blocks until the page fits, as a JSON string, and reports whether it had to.
func (p *Page) CutTo(room int) bool {
	if answer.TextOf(p.String()).Size() <= room {
		return false
	}
	const notice = "\nThe rest is cut to fit this part; get_llm_text with this ref gives all of it.\n"
	room -= answer.TextOf(notice).Size()
	for i, block := range p.blocks {
		if room -= answer.TextOf(block).Size(); room < 0 {
			p.blocks = append(p.blocks[:i], notice)
			break
		}
	}
	return true
}

// codes lists the texts that are not empty.
func codes[T ~string](texts ...T) string {
	var spans []string
	for _, text := range texts {
		if text != "" {
			spans = append(spans, render.MarkdownCode(text))
		}
	}
	return strings.Join(spans, ", ")
}

// prose is codes for a text whose line breaks mean nothing.
func prose(text graph.Text) string {
	return codes(strings.Join(strings.Fields(string(text)), " "))
}

// phrase joins the parts that are not empty.
func phrase(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// labelled is empty if the value is.
func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + " " + value
}
