package incidents

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

const (
	// The header is among the first rows that are not blank, and in the first bytes.
	headerRows, headerBytes = 20, 64 << 10
	// maxLine bounds the cells of a row, each of which takes memory even if empty.
	maxLine = 1 << 20
)

// separatorLine is how Excel is told a file's separator.
var separatorLine = lazy.Regexp(`^(?i)"?sep=([\t -!#-~])"?[,;\t]*\r?\n`)

// record is a row of cells without surrounding space, or why it has none.
type record struct {
	line  int
	cells []string
	err   error
}

// sheet is where a file's table begins, and how it is written.
type sheet struct {
	separator rune
	line      int
	header    header
}

// readCSV fails when the file has no header that it knows.
func (c *contents) readCSV(file files.Whole) error {
	text := file.Text
	if !bytes.Contains(text, []byte("\n")) {
		// Excel's "CSV (Macintosh)".
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	sheet, err := findSheet(text[:min(len(text), headerBytes)])
	if err != nil {
		return err
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if len(line) > maxLine {
			return fmt.Errorf("line %d is longer than the limit of %d MiB", number, maxLine>>20)
		}
	}
	c.hasList = true
	if !sheet.header.namesTargets() {
		c.Notef("missing-field", graph.Origin{File: file.Name, Line: sheet.line},
			`no column is named "affects", "service" or "service id", so these incidents are tied to no entity`)
	}
	for record := range records(text, sheet.separator) {
		origin := graph.Origin{File: file.Name, Line: record.line}
		if record.line <= sheet.line {
			continue
		}
		if err := c.readRecord(&sheet.header, record, origin); err != nil {
			c.Lose("invalid-incident", origin, err)
		}
	}
	return nil
}

func (c *contents) readRecord(current *header, record record, origin graph.Origin) error {
	if record.err != nil {
		return record.err
	}
	cells, width := record.cells, len(current.keys)
	row := current.row(cells, origin)
	undated := !strings.ContainsAny(row.date, "0123456789")
	// Files that were joined end to end repeat their headers.
	if undated {
		if next := parseHeader(cells); next.usable() {
			*current = next
			return nil
		}
	}
	// A cell in the wrong column may hold a person's details, so no message quotes one.
	if len(cells) > width && !allEmpty(cells[current.named():]) {
		return fmt.Errorf("this row has %d cells and the header has %d: "+
			"put quotes around a cell that holds the separator", len(cells), width)
	}
	if undated && len(cells) != width {
		return fmt.Errorf("this row has no date in its place, and %d cells where the header has %d", len(cells), width)
	}
	c.add(row)
	return nil
}

// findSheet takes the first row that, with some separator, names an ID and a
// date. What stands above it is a title.
func findSheet(start []byte) (sheet, error) {
	separators := []rune{',', ';', '\t', '|'}
	if stated := separatorLine().FindSubmatch(start); stated != nil {
		separators = slices.Insert(separators, 0, rune(stated[1][0]))
	}
	var nearest header
	for _, separator := range separators {
		rows := 0
		for record := range records(start, separator) {
			switch header := parseHeader(record.cells); {
			case slices.Contains(header.keys, "tinyid"):
				return sheet{}, errOpsgenie
			case header.usable():
				return sheet{separator: separator, line: record.line, header: header}, nil
			case len(header.columns) > len(nearest.columns):
				nearest = header
			}
			rows++
			if rows == headerRows {
				break
			}
		}
	}
	switch {
	case nearest.has("id"):
		return sheet{}, errors.New(`the header has no column for the date: name one "date"`)
	case nearest.has("date"):
		return sheet{}, errors.New(`the header has no column for the incident's ID: name one "id"`)
	}
	return sheet{}, fmt.Errorf(
		`it is not JSON, and none of its first %d rows is a header with "id" and "date"`, headerRows)
}

// records yields the rows that are not blank.
func records(text []byte, separator rune) iter.Seq[record] {
	return func(yield func(record) bool) {
		reader := newReader(text, separator)
		for {
			start := reader.InputOffset()
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			var next record
			if fault, ok := errors.AsType[*csv.ParseError](err); ok {
				next = misquoted(fault, text[start:reader.InputOffset()], separator)
			} else {
				next.line, _ = reader.FieldPos(0)
				next.cells = cells
			}
			for i, cell := range next.cells {
				next.cells[i] = strings.TrimSpace(cell)
			}
			if (next.err != nil || !allEmpty(next.cells)) && !yield(next) {
				return
			}
		}
	}
}

// misquoted reads a quotation mark inside a plain cell as itself. The whole
// file is not read so, because an open quote would then swallow rows unnoticed.
func misquoted(fault *csv.ParseError, text []byte, separator rune) record {
	if errors.Is(fault, csv.ErrBareQuote) {
		lenient := newReader(text, separator)
		lenient.LazyQuotes = true
		cells, err := lenient.Read()
		return record{line: fault.StartLine, cells: cells, err: err}
	}
	return record{line: fault.StartLine, err: fmt.Errorf(
		`a quoted cell does not end as it should, so nothing is read up to line %d: `+
			`close the quotes, and write "" for a quotation mark inside them`, fault.Line)}
}

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	// Trimming would take the tabs around an empty cell.
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

func allEmpty(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}
