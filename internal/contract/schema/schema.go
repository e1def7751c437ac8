// Package schema reads the payload schemas of messages: it lists their fields,
// strips their free text, and says what a change breaks. It never opens a file
// or a URL, and its work on any input is bounded.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// Format is a schema language. Schemas of both formats are given as JSON text.
type Format string

// The formats that can be read.
const (
	JSONSchema Format = "json-schema"
	Avro       Format = "avro"
)

// PlainText is the format of a schema that is only kept as text, as it did not parse.
const PlainText = "text"

// The limits that docs/reference/rules.md states.
const (
	maxBytes      = 4 << 20
	maxNesting    = 256
	maxDigits     = 1000
	maxSubschemas = 10_000
	// MaxPaths bounds the fields that are listed of one schema.
	MaxPaths     = 5000
	maxPathDepth = 32
	maxPathBytes = 1024
	maxSteps     = 2_000_000
	maxShown     = 1000
	maxWitness   = 200_000
	maxPayload   = 4096
)

// budget counts the steps that are left, so that a limit cuts at the same place on every machine.
type budget struct {
	left int
	// backtracked is the time that patterns took, whose steps cannot be counted.
	backtracked time.Duration
}

func (b *budget) spend(steps int) bool {
	b.left -= steps
	return b.left >= 0
}

func (b *budget) isSpent() bool { return b.left < 0 }

// readDocument parses a schema of either format.
func readDocument(format Format, text []byte) (*document, error) {
	if format != JSONSchema && format != Avro {
		return nil, fmt.Errorf("schema format %q cannot be read; the formats are %s and %s", format, JSONSchema, Avro)
	}
	raw, err := decode(text)
	switch {
	case err != nil:
		return nil, err
	case format == Avro:
		return readAvro(raw)
	}
	return readJSONSchema(raw, text)
}

func decode(text []byte) (any, error) {
	if len(text) > maxBytes {
		return nil, fmt.Errorf("the schema is larger than %d MiB", maxBytes>>20)
	}
	text = textfile.Decode(text)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("the schema holds NUL bytes, as UTF-16 does; save it as UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	offset := decoder.InputOffset()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if err != nil {
		offset, err = int64(len(text)), errors.New("the text ends too early")
	} else if _, rest := decoder.Token(); !errors.Is(rest, io.EOF) {
		err = errors.New("more text follows the schema")
	}
	if err != nil {
		return nil, fmt.Errorf("line %d: the schema is not JSON: %w", 1+bytes.Count(text[:offset], []byte("\n")), err)
	}
	return value, checkLimits(value, 0)
}

func checkLimits(value any, depth int) error {
	var children []any
	switch value := value.(type) {
	case json.Number:
		_, exponent, _ := strings.Cut(strings.ToLower(string(value)), "e")
		if power, _ := strconv.Atoi(exponent); len(value) > maxDigits || power > maxDigits || power < -maxDigits {
			return fmt.Errorf("the schema has a number of more than %d digits", maxDigits)
		}
	case []any:
		children = value
	case map[string]any:
		for _, key := range sortedKeys(value) {
			children = append(children, value[key])
		}
	}
	if depth > maxNesting {
		return fmt.Errorf("the schema is nested more than %d deep", maxNesting)
	}
	for _, child := range children {
		if err := checkLimits(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// rational is nil for whatever is not a number.
func rational(value any) *big.Rat {
	number, _ := value.(json.Number)
	exact, _ := new(big.Rat).SetString(string(number))
	return exact
}

// canonical is the same text for the values that JSON Schema calls equal, such as 1 and 1.0.
func canonical(value any) string {
	var parts []string
	switch value := value.(type) {
	case json.Number:
		return string(decimal(rational(value)))
	case string:
		return strconv.Quote(value)
	case bool:
		return strconv.FormatBool(value)
	case []any:
		for _, item := range value {
			parts = append(parts, canonical(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		for _, key := range sortedKeys(value) {
			parts = append(parts, strconv.Quote(key)+":"+canonical(value[key]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "null"
}

// decimal is exact, because sums and products of decimals are decimals.
func decimal(number *big.Rat) json.Number {
	digits, _ := number.FloatPrec()
	return json.Number(number.FloatString(digits))
}

func encode(value any) (json.RawMessage, error) {
	line, err := textfile.JSON(value)
	return bytes.TrimSpace(line), err
}

// texts returns the strings of a list, and whether it is a list of strings only.
func texts(value any) (found []string, ok bool) {
	list, ok := value.([]any)
	for _, item := range list {
		if text, isText := item.(string); isText {
			found = append(found, text)
		}
	}
	return found, ok && len(found) == len(list)
}
