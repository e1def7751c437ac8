package tools

import (
	"errors"
	"fmt"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/contract"
)

const (
	maxRows = 200
	// maxTextBytes bounds every text argument but a document or a long one.
	maxTextBytes = graph.MaxRefLength
	maxLongBytes = 4000
)

// Type is the JSON Schema type of a parameter.
type Type string

// The types. An Array holds strings, and an Object any JSON.
const (
	String  Type = "string"
	Integer Type = "integer"
	Boolean Type = "boolean"
	Array   Type = "array"
	Object  Type = "object"
)

// Param declares one argument of a tool.
type Param struct {
	Name     string
	Type     Type
	Required bool
	// Positional marks an argument that is not required, and yet needs no flag on the command line.
	Positional bool
	// Proposal marks a contract in any language, which a command line reads from a file.
	Proposal bool
	Help     string
	// Enum, unless empty, lists the values of a String or of an Array's items.
	Enum []string
	// Spellings are other names of the argument, and Synonyms further values, in lower case, each with
	// the value that it means. They are what other tools' users write, and no schema lists them.
	Spellings []string
	Synonyms  map[string]string
	// Default, Min and Max apply to an Integer. Max, unless zero, also bounds an Array's items.
	Default, Min, Max int

	// check, unless nil, refuses a String before any look-up.
	check func(string) error
	// document marks a String that is a file's text, and unlogged one that stays out of the audit log.
	document, unlogged bool
	// long marks a String of a few sentences.
	long bool
}

var (
	limitParam = Param{
		Name: "limit", Type: Integer, Help: "Rows in each list", Default: answer.DefaultRows, Min: 1, Max: maxRows,
	}
	offsetParam = Param{Name: "offset", Type: Integer, Help: "Rows to skip", Max: 1_000_000_000}
	// shallowOffsetParam is for lists that cost as much to skip as to read.
	shallowOffsetParam = Param{Name: "offset", Type: Integer, Help: "Rows to skip", Max: 10_000}

	depthParam = Param{
		Name: "depth", Type: Integer, Help: "Most hops", Default: graph.MaxDepth, Min: 1, Max: graph.MaxDepth,
	}
	kindParam        = Param{Name: "kind", Type: String, Help: "List only this kind, such as component"}
	environmentParam = Param{Name: "environment", Type: String, Help: "If not production"}
	evidenceParam    = Param{
		Name: "evidence", Type: Array, Help: "Follow only edges known this way", Enum: graph.AnyEvidence.Names(),
	}
)

func refParam(name string, spellings ...string) Param {
	return Param{
		Name: name, Spellings: spellings, Type: String, Required: true, Help: "kind:name, or a bare name",
		check: analysis.CheckName,
	}
}

// Names returns the argument's name, and then its Spellings.
func (p Param) Names() []string {
	return append([]string{p.Name}, p.Spellings...)
}

func optionalRefParam(help string) Param {
	param := refParam("ref")
	param.Required, param.Positional, param.Help = false, true, help
	return param
}

var partParam = Param{
	Name: "part", Type: Integer, Help: "Which part, if it comes in parts", Default: 1, Min: 1, Max: 100_000,
}

var (
	messageParam = Param{
		Name: "ref", Type: String, Required: true, Help: "event:id, domain/id or a bare id", check: analysis.CheckRef,
	}
	fieldParam = Param{Name: "field", Type: String, Help: "A field's path, such as items[].sku", check: checkPath}

	errNoMessages = errors.New("the graph has no events, commands or queries; they come from AsyncAPI, " +
		"EventCatalog or Autocatalog files under --catalog, and from --snapshot")
)

func checkPath(path string) error {
	if contract.Key(path) == "" {
		return fmt.Errorf("%q names no field; write a path such as items[].sku, or its last part", path)
	}
	return nil
}
