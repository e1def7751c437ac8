package terminal

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// fewRows is how many rows of a list are shown at first. Up to spareRows more are shown too,
// as a note about them would take as much room.
const fewRows, spareRows = 10, 2

// Request says what a result answers, and how to show it.
type Request struct {
	Screen
	// Name is that of the tool or the command.
	Name string
	// Full asks for every row and field, and AllRows for every row.
	Full, AllRows bool
	// Limit is the value of --limit, and MostRows its highest. Both are 0 if there is no such flag.
	Limit, MostRows int
}

// page is a result that is being laid out. A field is removed from it once it is shown.
type page struct {
	Request
	object
	view view
	// lacksField is true once the lead has asked for a field that is not there.
	lacksField bool
	// omitted counts the rows that the result itself leaves out, by list.
	omitted object
	// hiddenRows and hiddenFields are shown only with --full.
	hiddenRows   int
	hiddenFields []string
	doubts       []string
}

// Text lays out a JSON object.
func Text(result []byte, request Request) (string, error) {
	decoder := json.NewDecoder(bytes.NewReader(result))
	decoder.UseNumber()
	value, err := decode(decoder)
	whole, isObject := value.(object)
	if err != nil || !isObject {
		return "", cmp.Or(err, fmt.Errorf("the result of %s is no object", request.Name))
	}
	p := &page{Request: request, object: whole, view: views[request.Name]}
	lead := p.lead()
	p.omitted, _ = p.take("omitted").(object)
	isCut := len(p.omitted) > 0
	p.doubts = append(p.doubts, textsOf(p.take("gaps"))...)
	looseEnds, basis := p.looseEnds(), series(textsOf(p.take("basis"))...)
	offset, part := p.takeText("next_offset"), p.takeText("next_part")
	parts := append([][]string{lead}, p.body()...)
	parts = append(parts, looseEnds, p.doubtLines(), p.footer(basis, offset, part, isCut))

	var paragraphs []string
	for _, lines := range parts {
		if len(lines) > 0 {
			paragraphs = append(paragraphs, strings.Join(lines, "\n")+"\n")
		}
	}
	text := p.withItsColours(strings.Join(paragraphs, "\n"))
	return strings.NewReplacer(noBreak, " ", codeMark, "").Replace(text), nil
}

// lead returns the conclusion. It may have several lines.
func (p *page) lead() (lines []string) {
	whole, sentences := p.object, ""
	if p.view.lead != nil {
		sentences = p.view.lead(p)
	}
	// A result of another shape than its lead expects must not read as one that found nothing.
	if sentences == "" || p.lacksField {
		*p = page{Request: p.Request, object: whole}
		sentences = "This is the answer of " + p.Name + "."
	}
	if p.Full {
		p.object = whole
	}
	if p.take("complete") == false {
		sentences += "\n" + paint(doubt, "INCOMPLETE: this may not be all.")
	}
	for sentence := range strings.SplitSeq(sentences, "\n") {
		lines = append(lines, wrap(sentence, p.Width)...)
	}
	return lines
}

// body returns the plain fields, and then a section for each list of rows and each long text.
func (p *page) body() (sections [][]string) {
	for _, m := range p.object {
		// A total that the rows and the count of their rest add up to says nothing new.
		items, isList := m.value.([]any)
		if isList && !p.Full && numberOf(p.get(m.name+"_total")) == len(items)+numberOf(p.omitted.get(m.name)) {
			p.drop(m.name + "_total")
		}
	}
	first := strings.Fields(p.view.first)
	shown := p.hideDetails(strings.Fields(p.view.details+" revision"), "", merged(p.object))
	shown = sortedBy(shown, func(m member) int { return rankAmong(first, m.name) })
	var facts object
	for _, m := range shown {
		items, isList := m.value.([]any)
		left := numberOf(p.omitted.take(m.name))
		if last := len(items) - 1; last >= 0 {
			if more, isRest := items[last].(rest); isRest {
				items, left = items[:last], left+int(more)
			}
		}
		rows := rowsOf(items)
		switch _, isObject := m.value.(object); {
		case rows != nil:
			few := p.firstRows(rows)
			sections = append(sections, p.section(heading(m.name), p.rows(m.name, few), left+len(rows)-len(few)))
		case isList && left > 0:
			facts = append(facts, member{m.name, append(slices.Clip(items), rest(left))})
		case isList && len(items) == 0 && slices.Contains(first, m.name) && !p.Full:
			// The lead has said that there are none.
		case !isList && (left > 0 || !isObject && isNested(m)):
			sections = append(sections, p.section(heading(m.name), linesOf(m.name, m.value, p.Width-len(gutter)), left))
		default:
			facts = append(facts, m)
		}
	}
	return slices.Insert(sections, 0, indented(fields(labelled(facts), p.Width-len(gutter)), p.Width))
}

// firstRows returns the first rows of a list, and every team to page.
func (p *page) firstRows(rows []object) []object {
	most := cmp.Or(p.view.rows, fewRows)
	for most < len(rows) && rows[most].get("action") == "page" {
		most++
	}
	if p.Full || p.AllRows || len(rows) <= most+spareRows {
		return rows
	}
	p.hiddenRows += len(rows) - most
	return rows[:most]
}

func (p *page) rows(list string, rows []object) []string {
	width, details := p.Width-len(gutter), strings.Fields(p.view.details)
	for i := range rows {
		rows[i] = p.hideDetails(details, list, merged(rows[i]))
	}
	if sentence := p.view.sentences[list]; sentence != nil {
		return records(rows, sentence, width)
	}
	for spare := range strings.FieldsSeq(p.view.spare) {
		if fits(rows, width) {
			break
		}
		for i := range rows {
			rows[i] = p.hideDetails([]string{spare}, list, rows[i])
		}
	}
	return table(rows, width)
}

func heading(name string) string {
	return paint(strong, capitalized(label(name)))
}

func (p *page) section(title string, lines []string, left int) []string {
	if left > 0 {
		lines = append(lines, inline(rest(left)))
	}
	return append(wrap(title, p.Width), indented(lines, p.Width)...)
}

// hideDetails drops the members that are among the details, unless their value is one that should stand out.
// List names the list that they are in, if any.
func (p *page) hideDetails(details []string, list string, o object) object {
	if p.Full {
		return o
	}
	return slices.DeleteFunc(slices.Clone(o), func(m member) bool {
		isDetail := slices.Contains(details, around("", list, ".")+m.name) ||
			list != "" && slices.Contains(details, "*."+m.name)
		if !isDetail || highlights[m.name+" "+inline(m.value)] != "" {
			return false
		}
		if list == "" {
			p.omitted.drop(m.name)
		}
		if !slices.Contains(p.hiddenFields, m.name) {
			p.hiddenFields = append(p.hiddenFields, m.name)
		}
		return true
	})
}

// looseEnds shows all that the result has.
func (p *page) looseEnds() []string {
	rows := rowsOf(p.get("loose_ends"))
	if rows == nil {
		return nil
	}
	p.drop("loose_ends")
	left := max(numberOf(p.omitted.take("loose_ends")), numberOf(p.take("loose_ends_total"))-len(rows))
	title := paint(doubt, "Loose ends: dependencies that could not be placed")
	return p.section(title, records(rows, looseEnd, p.Width-len(gutter)), left)
}

func looseEnd(row *object) string {
	name := `"` + row.takeText("name") + `"`
	needs, needed := cmp.Or(row.takeText("from"), name), cmp.Or(row.takeText("to"), name)
	return needs + " needs " + needed + ": " + row.takeText("why")
}

func (p *page) doubtLines() (lines []string) {
	for _, m := range p.omitted {
		p.doubts = append(p.doubts, fmt.Sprintf("The answer leaves out %s of its %s.", inline(m.value), label(m.name)))
	}
	for _, sentence := range p.doubts {
		lines = append(lines, hangingIndent(paint(doubt, "! "), wrap(paint(doubt, sentence), p.Width-2))...)
	}
	return lines
}

// footer says what the result rests on, and which flags show the rest.
func (p *page) footer(basis, offset, part string, isCut bool) (lines []string) {
	sentences := sets.Without([]string{
		around("Based on ", basis, "."),
		when(p.hiddenRows+len(p.hiddenFields) > 0, "Add --full for "+p.describeHidden()+"."),
		when(isCut && p.Limit < p.MostRows, fmt.Sprintf("Add --limit %d for a longer answer.", p.MostRows)),
		// The next page starts after the rows that are held back, so it is no way to go on from here.
		when(offset != "" && p.hiddenRows == 0, "Add --offset "+offset+" for the next page."),
		around("Add --part ", part, " for the next part."),
		p.view.hint,
	}, []string{""})
	if together := strings.Join(sentences, " "); together != "" && widthOf(together) <= p.Width {
		sentences = []string{together}
	}
	for _, sentence := range sentences {
		lines = append(lines, wrap(paint(faint, sentence), p.Width)...)
	}
	return lines
}

// describeHidden names what only --full shows.
func (p *page) describeHidden() string {
	const named = 2
	rows := ifAny(p.hiddenRows, "more row", "more rows")
	names := sets.Without(p.hiddenFields, []string{"revision"})
	if len(names) == 0 {
		return series(rows, when(len(p.hiddenFields) > 0, "the revision"))
	}
	names = names[:min(len(names), named)]
	such := strings.Join(names, ", ") + when(len(p.hiddenFields) > len(names), ", …")
	return series(rows, words.Counted(len(p.hiddenFields), "more field", "more fields")+" ("+such+")")
}
