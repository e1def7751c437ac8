package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// Read returns the sources of an export. It reads all of it or fails.
func Read(path string) ([]resolve.Input, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return Decode(path, file)
}

// Decode is Read for a stream. The path is only for error messages.
func Decode(path string, file io.Reader) ([]resolve.Input, error) {
	text := &lines{Reader: textfile.NewReader(file)}
	decoder := json.NewDecoder(text)
	var export document
	if err := export.decode(decoder); err != nil {
		return nil, explain(path, text, decoder, err)
	}
	inputs, err := export.inputs()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return inputs, nil
}

// explain puts an error at the line where its item starts or ends.
func explain(path string, text *lines, decoder *json.Decoder, err error) error {
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return err
	}
	offset := decoder.InputOffset() - 1
	if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		// The decoder stands before the item, and More passes the white space.
		decoder.More()
		offset = decoder.InputOffset()
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		offset, err = text.length-1, errors.New("the file ends too early, so it is not a whole export")
	}
	if wrong, isType := errors.AsType[*json.UnmarshalTypeError](err); isType {
		field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		err = fmt.Errorf("%s has the wrong type of value (%.40s)", cmp.Or(field, "an item"), wrong.Value)
	} else if wrong, isTime := errors.AsType[*time.ParseError](err); isTime {
		err = fmt.Errorf("%.60q is not a time such as 2026-11-27T09:05:00Z", wrong.Value)
	}
	before, _ := slices.BinarySearch(text.ends, offset)
	return fmt.Errorf("%s:%d: %w", path, before+1, err)
}

// lines notes where lines end while it is read, as a pipe cannot be read twice.
type lines struct {
	io.Reader
	ends   []int64
	length int64
}

func (l *lines) Read(block []byte) (int, error) {
	n, err := l.Reader.Read(block)
	for line := range bytes.Lines(block[:n]) {
		if l.length += int64(len(line)); line[len(line)-1] == '\n' {
			l.ends = append(l.ends, l.length-1)
		}
	}
	return n, err
}

// document is what restoring needs of an export.
type document struct {
	format, revision string
	sources          []exportedSource
	// claims is nil when the field is absent.
	claims []*resolve.Record
}

func (d *document) decode(decoder *json.Decoder) error {
	opening, err := decoder.Token()
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return err
	}
	if errors.Is(err, io.EOF) {
		return errors.New("the file is empty")
	}
	if opening != json.Delim('{') {
		return errors.New("expected the JSON object that ccg export writes, with nothing before it")
	}
	for decoder.More() {
		field, err := decoder.Token()
		if err != nil {
			return err
		}
		switch field {
		case "format":
			if err = decoder.Decode(&d.format); err == nil && d.format != format {
				err = fmt.Errorf("the format is %.40q, and this ccg reads %q: upgrade ccg", d.format, format)
			}
		case "revision":
			err = decoder.Decode(&d.revision)
		case "sources":
			err = eachItem(decoder, func(source *exportedSource) error {
				d.sources = append(d.sources, *source)
				return resolve.CheckSourceName(source.Name)
			})
		case "claims":
			d.claims = slices.Grow(d.claims, 1)
			err = eachItem(decoder, func(record *resolve.Record) error {
				d.claims = append(d.claims, record)
				return checkRecord(record)
			})
		case "entities", "relations":
			err = eachItem(decoder, func(*json.RawMessage) error { return nil })
		default:
			err = decoder.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	if _, err := decoder.Token(); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("there is more text after the export")
	}
	return nil
}

// eachItem decodes a list item by item, so that a long one is never held whole.
func eachItem[T any](decoder *json.Decoder, visit func(*T) error) error {
	opening, err := decoder.Token()
	if err != nil {
		return err
	}
	if opening != json.Delim('[') {
		return errors.New("expected a list")
	}
	for decoder.More() {
		var item T
		if err := decoder.Decode(&item); err != nil {
			return err
		}
		if err := visit(&item); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}

func (d *document) inputs() ([]resolve.Input, error) {
	if d.format == "" {
		return nil, fmt.Errorf(`expected what ccg export writes, with "format": %q`, format)
	}
	if len(d.sources) == 0 {
		return nil, errors.New("the export has no sources, so there is nothing to restore")
	}
	if d.claims == nil {
		return nil, errors.New(`the export has no "claims", and "entities" and "relations" alone restore nothing`)
	}
	inputs, byName := make([]resolve.Input, len(d.sources)), map[string]*resolve.Input{}
	for i, source := range d.sources {
		if byName[source.Name] != nil {
			return nil, fmt.Errorf("source %s is listed twice", source.Name)
		}
		source.Restored, source.AgeKept = true, !source.Time.IsZero()
		source.Time = cmp.Or(source.Time, time.Now()).UTC()
		inputs[i] = resolve.Input{Source: source.Source, Findings: source.Findings}
		byName[source.Name] = &inputs[i]
	}
	seen := make(map[[2]string]bool, len(d.claims))
	for _, record := range d.claims {
		input, identity := byName[record.Source], [2]string{record.Source, record.Key()}
		if input == nil || seen[identity] {
			return nil, fmt.Errorf("the claim about %s is repeated, or its source %.80q is not listed",
				record.Key(), record.Source)
		}
		input.Records, seen[identity] = append(input.Records, record), true
	}
	// The revision is a checksum of the claims. Deleting it allows edits.
	if d.revision != "" && resolve.Revision(inputs).String() != d.revision {
		return nil, fmt.Errorf(`the claims do not add up to revision %.40s, so some were lost or edited; `+
			`if that was meant, delete "revision"`, d.revision)
	}
	for i := range inputs {
		inputs[i].Recount()
	}
	return inputs, nil
}
