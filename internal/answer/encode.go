package answer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

const (
	// DefaultRows is how many rows a list has unless the caller asks for more.
	DefaultRows = 25
	// DefaultBytes is the usual limit of an answer.
	DefaultBytes = 8_000
	// LargeBytes applies when the caller raises the limit of rows.
	LargeBytes = 64_000
)

// BytesFor returns the limit of an answer with so many rows.
func BytesFor(page graph.Page) int {
	if page.Limit > DefaultRows {
		return LargeBytes
	}
	return DefaultBytes
}

// Encode writes the answer within its limit of bytes.
func (a *Answer) Encode(revision string) []byte {
	limit, chosen := BytesFor(a.Page), *a
	chosen.notes = new(*a.notes)
	for _, spare := range a.spares {
		chosen.notes.Gaps = append(slices.Clip(chosen.notes.Gaps), spare.instead)
	}
	best := chosen.fit(revision, a.Page.Offset, limit, limit/3)
	if !best.fits && a.MayGrow {
		best = chosen.fit(revision, a.Page.Offset, LargeBytes, limit/3)
	}
	for _, spare := range a.spares {
		fuller := chosen
		fuller.notes = new(*chosen.notes)
		fuller.bulk = append(slices.Clip(chosen.bulk), spare.field)
		fuller.notes.Gaps = sets.Without(chosen.notes.Gaps, []string{spare.instead})
		if tried := fuller.fit(revision, a.Page.Offset, limit, limit/3); tried.fits && tried.rows >= best.rows &&
			tried.longestText >= best.longestText {
			chosen, best = fuller, tried
		}
	}
	return best.encoded
}

// fitted is an answer as it was cut. It fits if it is within the limit, and has a row if there is one.
type fitted struct {
	encoded           []byte
	rows, longestText int
	fits              bool
}

// fit cuts all lists after the same number of rows, so that one offset continues them all.
func (a *Answer) fit(revision string, offset, limit, gapBytes int) (f fitted) {
	// Texts are cut harder only if not even one row fits. References are never cut.
	for _, f.longestText = range []int{limit / 8, graph.MaxRefLength} {
		d := newDraft(a, revision, offset, f.longestText, gapBytes)
		f.rows = d.mostRows()
		for f.encoded = d.write(f.rows); f.rows > 0 && sizeOf(f.encoded) > limit; f.encoded = d.write(f.rows) {
			f.rows = d.rowsWithout(f.rows, sizeOf(f.encoded)-limit)
		}
		for a.Aim > 0 && f.rows > max(a.LeastRows, 1) && sizeOf(f.encoded) > a.Aim {
			f.rows--
			f.encoded = d.write(f.rows)
		}
		if f.fits = sizeOf(f.encoded) <= limit && (f.rows > 0 || d.mostRows() == 0); f.fits {
			break
		}
	}
	return f
}

// sizeOf counts <, > and & as the six bytes that some encoders make of them.
func sizeOf(encoded []byte) int {
	count := func(character byte) int { return bytes.Count(encoded, []byte{character}) }
	return len(encoded) + 5*(count('<')+count('>')+count('&'))
}

// draft is an answer with each of its parts encoded.
type draft struct {
	*Answer
	offset      int
	head, tail  [][]byte
	gaps        [][]byte
	gapsOmitted int
	looseEnds   [][]byte
	// rows holds the rows of each of answer.lists.
	rows [][][]byte

	longestText, textsCut int
	buffer                bytes.Buffer
	encoder               *json.Encoder
}

func newDraft(a *Answer, revision string, offset, longestText, gapBytes int) *draft {
	d := &draft{Answer: a, offset: offset, longestText: longestText}
	d.encoder = json.NewEncoder(&d.buffer)
	d.encoder.SetEscapeHTML(false)
	for _, field := range slices.Concat(a.subject,
		[]field{{"revision", revision}, {"complete", len(a.notes.Reasons) == 0}}, a.fields) {
		d.head = append(d.head, d.marshal(field))
	}
	if a.notes.Basis != nil {
		d.head = append(d.head, d.marshal(field{"basis", a.notes.Basis}))
	}
	d.addLooseEnds(gapBytes * 3 / 4)
	d.tail = sets.Map(a.bulk, func(each field) []byte { return d.marshal(each) })
	for _, list := range a.lists {
		d.rows = append(d.rows, sets.Map(list.rows, d.marshal))
	}
	gaps := slices.Concat(a.notes.Reasons, a.notes.Gaps)
	if d.textsCut > 0 {
		gaps = slices.Insert(gaps, len(a.notes.Reasons), textsCutGap(longestText))
	}
	for i, gap := range gaps {
		encoded := d.marshal(gap)
		if gapBytes -= sizeOf(encoded); gapBytes < 0 {
			d.gapsOmitted = len(gaps) - i
			break
		}
		d.gaps = append(d.gaps, encoded)
	}
	return d
}

// addLooseEnds keeps the first that fit.
// They have room of their own, and do not page, so that every page has the worst.
func (d *draft) addLooseEnds(room int) {
	if len(d.notes.LooseEnds) > 0 {
		d.head = append(d.head, d.marshal(field{"loose_ends_total", len(d.notes.LooseEnds)}))
	}
	for _, end := range d.notes.LooseEnds {
		encoded := d.marshal(end)
		if room -= sizeOf(encoded); room < 0 {
			return
		}
		d.looseEnds = append(d.looseEnds, encoded)
	}
}

func textsCutGap(longestText int) string {
	remedy := "ccg export has them whole"
	if longestText < LargeBytes/8 {
		remedy = fmt.Sprintf("a limit above %d allows %d bytes", DefaultRows, LargeBytes/8)
	}
	return fmt.Sprintf("Texts longer than %d bytes were cut, and end in …; %s.", longestText, remedy)
}

// marshal encodes a value, or a field as "name":value.
func (d *draft) marshal(value any) []byte {
	if field, isField := value.(field); isField {
		return slices.Concat(d.marshal(field.name), []byte(":"), d.marshal(field.value))
	}
	d.buffer.Reset()
	if err := d.encoder.Encode(value); err != nil {
		// Tools answer with ccg's own types, which always have a JSON form.
		panic(err)
	}
	if _, isUncut := value.(uncut); isUncut {
		return slices.Clone(bytes.TrimSpace(d.buffer.Bytes()))
	}
	return d.cutLongTexts(bytes.TrimSpace(d.buffer.Bytes()))
}

// cutLongTexts returns a copy of JSON in which no string is too long.
func (d *draft) cutLongTexts(encoded []byte) []byte {
	if sizeOf(encoded) <= d.longestText {
		return slices.Clone(encoded)
	}
	var kept []byte
	inText, room := false, 0
	for len(encoded) > 0 {
		character := encoded[:characterLength(encoded)]
		encoded = encoded[len(character):]
		switch {
		case character[0] == '"':
			if inText && room < 0 {
				kept, d.textsCut = append(kept, "…"...), d.textsCut+1
			}
			inText, room = !inText, d.longestText
		case inText:
			if room -= sizeOf(character); room < 0 {
				continue
			}
		}
		kept = append(kept, character...)
	}
	return kept
}

// characterLength returns the bytes that the first character of JSON takes.
func characterLength(encoded []byte) int {
	switch {
	case bytes.HasPrefix(encoded, []byte(`\u`)):
		return len(`\u0000`)
	case encoded[0] == '\\':
		return len(`\n`)
	default:
		_, length := utf8.DecodeRune(encoded)
		return length
	}
}

func (d *draft) mostRows() (most int) {
	for _, rows := range d.rows {
		most = max(most, len(rows))
	}
	return most
}

// rowsWithout returns how many rows are left after giving up excess bytes.
func (d *draft) rowsWithout(count, excess int) int {
	for ; count > 0 && excess > 0; count-- {
		for _, rows := range d.rows {
			if count <= len(rows) {
				excess -= sizeOf(rows[count-1]) + len(",")
			}
		}
	}
	return count
}

// write returns the answer with at most count rows in each list.
func (d *draft) write(count int) []byte {
	var omitted, lists [][]byte
	gaps := d.gaps
	for i, list := range d.lists {
		rows := d.rows[i][:min(count, len(d.rows[i]))]
		if left := list.total - d.offset - len(rows); left > 0 {
			omitted = append(omitted, d.marshal(field{list.name, left}))
		}
		brackets := "[]"
		if list.isObject {
			brackets = "{}"
		}
		lists = append(lists, member(list.name, brackets, rows))
	}
	members := slices.Clone(d.head)
	if len(omitted) > 0 && count > 0 {
		members = append(members, d.marshal(field{"next_offset", d.offset + count}))
	} else if len(omitted) > 0 {
		gap := fmt.Sprintf("No row fits this answer: ask again with a limit above %d.", DefaultRows)
		gaps = append(slices.Clip(gaps), d.marshal(gap))
	}
	if len(d.notes.LooseEnds) > 0 {
		lists = slices.Insert(lists, 0, member("loose_ends", "[]", d.looseEnds))
	}
	if left := len(d.notes.LooseEnds) - len(d.looseEnds); left > 0 {
		omitted = append(omitted, d.marshal(field{"loose_ends", left}))
	}
	if d.gapsOmitted > 0 {
		omitted = append(omitted, d.marshal(field{"gaps", d.gapsOmitted}))
	}
	if len(omitted) > 0 {
		members = append(members, member("omitted", "{}", omitted))
	}
	return enclosed(nil, "{}", slices.Concat(members, [][]byte{member("gaps", "[]", gaps)}, lists, d.tail))
}

func member(name, brackets string, items [][]byte) []byte {
	return enclosed([]byte(`"`+name+`":`), brackets, items)
}

func enclosed(prefix []byte, brackets string, items [][]byte) []byte {
	return slices.Concat(prefix, []byte(brackets[:1]), bytes.Join(items, []byte(",")), []byte(brackets[1:]))
}
