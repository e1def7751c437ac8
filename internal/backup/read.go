package backup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// Read returns the sources of an export. It reads all of it or fails.
func Read(path string) ([]resolve.Input, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	decoder := json.NewDecoder(textOf(file))
	var export document
	if err := export.decode(decoder); err != nil {
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("the file ends too early, so it is not a whole export")
		}
		return nil, fmt.Errorf("%s:%d: %w", path, lineAt(file, decoder), err)
	}
	inputs, err := export.inputs()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return inputs, nil
}

func textOf(file io.Reader) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}

// lineAt returns the line that the decoder has reached.
func lineAt(file io.ReadSeeker, decoder *json.Decoder) int {
	line := 1
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return line
	}
	read := io.LimitReader(textOf(file), decoder.InputOffset()+2)
	for block := make([]byte, 1<<16); ; {
		n, err := read.Read(block)
		if line += bytes.Count(block[:n], []byte("\n")); err != nil {
			return line
		}
	}
}

// document is what restoring needs of an export.
type document struct {
	format, revision string
	sources          []exportedSource
	claims           []*resolve.Record
}

func (d *document) decode(decoder *json.Decoder) error {
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('{') {
		return errors.New("expected the JSON object that ccg export writes")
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
				return checkSource(source)
			})
		case "claims":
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
	inputs, byName := make([]resolve.Input, len(d.sources)), map[string]*resolve.Input{}
	for i, source := range d.sources {
		if byName[source.Name] != nil {
			return nil, fmt.Errorf("source %s is listed twice", source.Name)
		}
		source.Time, source.Restored = time.Now().UTC(), true
		inputs[i] = resolve.Input{Source: source.Source, Findings: source.Findings}
		byName[source.Name] = &inputs[i]
	}
	seen := make(map[[2]string]bool, len(d.claims))
	for _, record := range d.claims {
		input, identity := byName[record.Source], [2]string{record.Source, record.Key()}
		if input == nil || seen[identity] {
			return nil, fmt.Errorf("the claim about %s is repeated, or its source %.80q is not listed", record.Key(), record.Source)
		}
		input.Records, seen[identity] = append(input.Records, record), true
	}
	// The revision is a checksum of the claims. Deleting it allows edits.
	if _, digest := resolve.Digests(d.claims); d.revision != "" && digest.String() != d.revision {
		return nil, fmt.Errorf(`the claims do not add up to revision %.40s, so some were lost or edited; if that was meant, delete "revision"`, d.revision)
	}
	for i := range inputs {
		inputs[i].Recount()
	}
	return inputs, nil
}
