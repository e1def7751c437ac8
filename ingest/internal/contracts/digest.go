package contracts

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/contract/definition"
	"github.com/catalog-context-graph/ccg/internal/contract/protobuf"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const (
	// maxDigested bounds the bytes of all the files of one Digest.
	maxDigested = 256 << 20
	maxGaps     = 20
)

// Digest identifies definitions in any language, with the files that they refer to or import.
// Where a file lies makes no difference, nor does the layout of YAML and JSON.
type Digest struct {
	roots *files.Roots
	sum   hash.Hash
	line  []byte
	// numbers holds the files by identity, in the order in which they were met.
	numbers map[string]int
	pending []string
	size    int64
	result  graph.Specification
	// trees holds the parsed texts, and kept counts the bytes that Keep has read.
	trees map[string]*yaml.Node
	kept  int
}

// NewDigest returns a Digest that reads only the files inside roots.
func NewDigest(roots *files.Roots) *Digest {
	return &Digest{roots: roots, sum: sha256.New(), numbers: map[string]int{}, trees: map[string]*yaml.Node{}}
}

// Specification reads the files that are still due, and returns the result.
func (d *Digest) Specification() *graph.Specification {
	for ; len(d.pending) > 0; d.pending = d.pending[1:] {
		text, err := d.roots.ReadAll(d.pending[0], max(maxDigested-d.size, 1))
		if err != nil {
			d.gap(filepath.Base(d.pending[0]), err)
		}
		d.size += int64(len(text))
		d.AddText(text, d.pending[0])
	}
	d.result.Digest = hex.EncodeToString(d.sum.Sum(nil)[:16])
	return new(d.result)
}

// Identify gives the digest to a schema that was not read in full, so that a change to its files still shows.
func (d *Digest) Identify(schema *graph.Schema) {
	result := d.Specification()
	schema.Digest, schema.Unread = result.Digest, result.Unread
}

// addFile adds the file that another, at from, names. With an empty from, no file is read.
func (d *Digest) addFile(target, from string) {
	if found, err := d.find(target, from); err != nil {
		d.gap(target, err)
	} else {
		d.take(found)
	}
}

// AddText adds a definition that stands in the file at from.
func (d *Digest) AddText(text []byte, from string) {
	text = normalized(text)
	if root := treeOf(text); root != nil {
		if d.size <= definition.MaxBytes {
			d.trees[string(text)] = root
		}
		d.AddNode(root, from)
		return
	}
	d.write("text", string(text))
	for _, match := range imports().FindAllSubmatch(untilLastImport(text), -1) {
		d.addImport(string(bytes.Join(match[1:], nil)), from)
	}
}

func normalized(text []byte) []byte {
	return bytes.TrimSpace(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
}

// AddNode adds a definition that is written as YAML or JSON.
func (d *Digest) AddNode(node *yaml.Node, from string) {
	d.write(node.ShortTag(), strconv.Itoa(len(node.Content))+node.Value)
	if !yamljson.Of(node).IsMapping() {
		if node.Tag == "!include" {
			d.addFile(node.Value, from)
		}
		for _, item := range node.Content {
			d.AddNode(item, from)
		}
		return
	}
	for _, pair := range sortedPairs(node) {
		key, value := pair[0].Value, pair[1]
		d.write("key", key)
		if slices.Contains(referringKeys, key) && value.Kind == yaml.ScalarNode {
			d.addRef(value.Value, from)
			continue
		}
		d.AddNode(value, from)
		if key != "discriminator" {
			continue
		}
		// OpenAPI maps a value to a schema's name, or to a reference.
		for _, mapped := range sortedPairs(yamljson.Of(value).Get("mapping").Node) {
			if strings.ContainsAny(mapped[1].Value, "./") {
				d.addRef(mapped[1].Value, from)
			}
		}
	}
}

// referringKeys name a file, in a schema or as Backstage's placeholders.
var referringKeys = []string{"$ref", "$text", "$json", "$yaml"}

func sortedPairs(mapping *yaml.Node) [][]*yaml.Node {
	if !yamljson.Of(mapping).IsMapping() {
		return nil
	}
	return slices.SortedStableFunc(slices.Chunk(mapping.Content, 2), func(a, b []*yaml.Node) int {
		return cmp.Compare(a[0].Value, b[0].Value)
	})
}

// opensAsTree tells YAML and JSON from the languages that a YAML parser would misread.
var opensAsTree = lazy.Regexp(`\A(?:(?:#.*|---.*|%.*)?\n)*(?:[{\[]|- |["']?[\w$/.-]+["']?:\s)`)

func treeOf(text []byte) *yaml.Node {
	if !opensAsTree().Match(text) {
		return nil
	}
	root, fault := yamljson.Parse(text, 1)
	if fault != nil {
		return nil
	}
	return root
}

// imports finds the files that Protobuf, Thrift, Avro IDL, GraphQL, XML Schema and WSDL
// take in, and the references of a document that does not parse.
var imports = lazy.Regexp(
	`(?m)(?:^|;)[ \t]*(?:#[ \t]*)?(?:import|include)\b[^"';\n]*\s*["']([^"'\n]+)["']` +
		`|(?:schemaLocation|import\b[^>]*\slocation)\s*=\s*["']([^"'\s]+)["']` +
		`|\$ref["']?\s*:\s*["']?([^#"'\s,}]+)`)

// untilLastImport cuts off the end of a text in which that pattern, which is slow, cannot match.
func untilLastImport(text []byte) []byte {
	const longestImport = 1024
	end := 0
	for _, word := range []string{"import", "include", "schemaLocation", "$ref"} {
		if at := bytes.LastIndex(text, []byte(word)); at >= 0 {
			end = max(end, at+longestImport)
		}
	}
	return text[:min(end, len(text))]
}

func (d *Digest) addRef(ref, from string) {
	target, pointer, _ := strings.Cut(ref, "#")
	d.write("pointer", pointer)
	if target != "" {
		d.addFile(definition.Unescape(target), from)
	}
}

// addImport takes every file that an import may mean, as the compiler's search path is unknown.
func (d *Digest) addImport(target, from string) {
	if protobuf.IsBuiltIn(target) {
		return
	}
	found, err := d.find(target, from)
	if err == nil {
		d.take(found)
	}
	for folder := range files.UpFrom(filepath.Dir(from)) {
		if from == "" {
			break
		} else if _, _, outside := d.roots.Find(folder); outside != nil {
			break
		}
		for _, inner := range protobuf.ImportFolders {
			path := filepath.Join(folder, inner, filepath.FromSlash(target))
			if other, missing := d.roots.FindFile(path); missing == nil {
				d.take(other)
				err = nil
			}
		}
	}
	if err != nil {
		d.gap(target, err)
	}
}

var errNoFiles = errors.New("this definition cannot name a file")

func (d *Digest) find(target, from string) (files.File, error) {
	switch {
	case isRemote(target):
		return files.File{}, ErrRemote
	case from == "":
		return files.File{}, errNoFiles
	}
	return d.roots.FindFile(below(filepath.Dir(from), target))
}

func (d *Digest) take(file files.File) {
	if d.numbers[file.Identity] == 0 {
		d.numbers[file.Identity] = len(d.numbers) + 1
		d.pending = append(d.pending, file.Path)
	}
	d.write("file", fmt.Sprint(d.numbers[file.Identity]))
}

// AddDefinitionFile is addFile for the definition itself, which then has the digest that it would have inline.
func (d *Digest) AddDefinitionFile(target, from string) {
	if found, err := d.find(target, from); err != nil {
		d.gap(target, err)
	} else {
		d.pending = append(d.pending, found.Path)
	}
}

// gap digests the name of a file that cannot be read, and says why. The gaps that mean a loss come first.
func (d *Digest) gap(target string, err error) {
	d.write("unread", target)
	isElsewhere := errors.Is(err, ErrRemote) || errors.Is(err, errNoFiles) || errors.Is(err, fs.ErrNotExist)
	d.result.Unread = d.result.Unread || !isElsewhere
	text := fmt.Sprintf("%s is not read: %v", redact.Quote(target), err)
	if slices.Contains(d.result.Gaps, text) {
		return
	}
	at := 0
	if isElsewhere {
		at = len(d.result.Gaps)
	}
	d.result.Gaps = slices.Insert(d.result.Gaps, at, text)
	d.result.Gaps = d.result.Gaps[:min(len(d.result.Gaps), maxGaps)]
}

func (d *Digest) write(kind, text string) {
	line := strconv.AppendInt(append(append(d.line[:0], kind...), ' '), int64(len(text)), 10)
	d.line = append(append(line, ' '), text...)
	_, _ = d.sum.Write(d.line) // A hash takes all.
}
