package protobuf

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// pieces cuts a text into code, comments and strings, and tells whether each is code.
// The parser is too slow for a look at every file, and has no bound on nesting.
func pieces(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for rest := text; rest != ""; {
			length, isCode := nextPiece(rest)
			if !yield(rest[:length], isCode) {
				return
			}
			rest = rest[length:]
		}
	}
}

func nextPiece(text string) (length int, isCode bool) {
	switch {
	case strings.HasPrefix(text, "//"):
		line, _, _ := strings.Cut(text, "\n")
		return len(line), false
	case strings.HasPrefix(text, "/*"):
		_, rest, _ := strings.Cut(text[2:], "*/")
		return len(text) - len(rest), false
	case text[0] == '"' || text[0] == '\'':
		for length = 1; length < len(text) && text[length] != text[0] && text[length] != '\n'; length++ {
			if text[length] == '\\' {
				length++
			}
		}
		return min(length+1, len(text)), false
	}
	if next := strings.IndexAny(text[1:], `/"'`); next >= 0 {
		return next + 1, true
	}
	return len(text), true
}

var endsInImport = lazy.Regexp(`(?:^|[\s;}])import(?:\s+(?:public|weak))?\s*$`)

// References lists the imports.
func (Format) References(file, text string) (references []definition.Reference) {
	isImport := false
	for piece, isCode := range pieces(text) {
		switch {
		case isCode && strings.TrimSpace(piece) != "":
			code := strings.TrimSpace(piece)
			isModifier := code == "public" || code == "weak"
			isImport = endsInImport().MatchString(code[max(len(code)-32, 0):]) || isImport && isModifier
		case !isCode && piece[0] != '/' && isImport:
			if name := strings.Trim(piece, `"'`); !IsBuiltIn(name) {
				references = append(references, definition.Reference{Name: name, Paths: placesOf(name, file)})
			}
			isImport = false
		}
	}
	return references
}

// IsBuiltIn reports whether an import is one of the well-known types, which need no file.
func IsBuiltIn(name string) bool { return strings.HasPrefix(name, "google/protobuf/") }

// ImportFolders holds where imports are looked for, below the importer's folder and each one above it.
var ImportFolders = []string{"", "proto", "protos", "third_party"}

// placesOf lists where an import may be, nearest first, as the compiler's search path is unknown.
func placesOf(name, importer string) (places []string) {
	if strings.Contains(name, "://") {
		return nil
	}
	if path.IsAbs(name) {
		return []string{name}
	}
	for folder := path.Dir(importer); ; folder = path.Dir(folder) {
		for _, below := range ImportFolders {
			if place := path.Join(folder, below, name); place != importer && !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
		if folder == path.Dir(folder) {
			return places
		}
	}
}

func firstIn(files map[string]string, places []string) (key string, found bool) {
	for _, key := range places {
		if _, found := files[key]; found {
			return key, true
		}
	}
	return "", false
}

func checkLimits(file, text string) error {
	number := 0
	for line := range strings.Lines(text) {
		// The parser scans a whole line for each position in it.
		if number++; len(line) > maxLine {
			return fmt.Errorf("%s: the line is longer than %d KiB", position(file, number), maxLine>>10)
		}
	}
	depth, offset := 0, 0
	for piece, isCode := range pieces(text) {
		for i := 0; isCode && i < len(piece); i++ {
			switch piece[i] {
			case '{', '[', '<':
				depth++
			case '}', ']', '>':
				depth--
			}
			if depth > maxNesting {
				line := 1 + strings.Count(text[:offset+i], "\n")
				return fmt.Errorf("%s: it is nested more than %d deep", position(file, line), maxNesting)
			}
		}
		offset += len(piece)
	}
	return nil
}

func position(file string, line int) string {
	if file == "" {
		return fmt.Sprintf("line %d", line)
	}
	return fmt.Sprintf("%s:%d", file, line)
}
