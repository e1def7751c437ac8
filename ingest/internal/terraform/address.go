package terraform

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

const (
	identifierPattern = `[\pL\pN\pM_-]+`
	indexPattern      = `\[(?:\d+|"(?:[^"\\]|\\.)*")\]`
)

var (
	identifier = lazy.Regexp(`^` + identifierPattern + `$`)
	index      = lazy.Regexp(indexPattern)
	moduleCall = lazy.Regexp(`module\.` + identifierPattern + `(?:` + indexPattern + `)?`)
	// Terraform escapes what would begin a template.
	templateEscapes   = strings.NewReplacer("${", "$${", "%{", "%%{")
	templateUnescapes = strings.NewReplacer("$${", "${", "%%{", "%{")
)

// address is where an instance stands, as in module.a[0].aws_vpc.main["eu"].
type address struct {
	// modules holds each call, with its index.
	modules []string
	// resource is the type and the name, and key the index with its brackets.
	resource, key string
}

func newAddress(block block, key any) (address, error) {
	if len(block.Module)+len(block.Type)+len(block.Name) > graph.MaxRefLength {
		return address{}, errLongAddress
	}
	a := address{modules: moduleCall().FindAllString(block.Module, -1), resource: block.Type + "." + block.Name}
	wellNamed := identifier().MatchString(block.Type) && identifier().MatchString(block.Name)
	if !wellNamed || strings.Join(a.modules, ".") != block.Module {
		return address{}, errShape
	}
	switch block.Mode {
	case "managed":
	case "data", "ephemeral":
		a.resource = block.Mode + "." + a.resource
	default:
		return address{}, errShape
	}
	switch key := key.(type) {
	case nil:
	case string:
		a.key = "[" + templateEscapes.Replace(strconv.Quote(key)) + "]"
	case json.Number:
		a.key = "[" + key.String() + "]"
	default:
		return address{}, errShape
	}
	return a, nil
}

func (a address) String() string {
	return join(a.module(len(a.modules)), a.resource) + a.key
}

// module returns the path of the module instance that encloses a at a depth.
func (a address) module(depth int) string {
	return strings.Join(a.modules[:depth], ".")
}

// configured returns the address as a dependency spells it.
func (a address) configured() string {
	return join(withoutIndexes(a.module(len(a.modules))), a.resource)
}

// sharedModule returns the innermost module instance around a whose module
// also holds the configured address.
func (a address) sharedModule(configured string) string {
	for depth, call := range a.modules {
		name, _, _ := strings.Cut(call, "[")
		var inside bool
		if configured, inside = strings.CutPrefix(configured, name+"."); !inside {
			return a.module(depth)
		}
	}
	return a.module(len(a.modules))
}

func withoutIndexes(address string) string {
	if !strings.Contains(address, "[") {
		return address
	}
	return index().ReplaceAllString(address, "")
}

func join(module, rest string) string {
	if module == "" {
		return rest
	}
	return module + "." + rest
}
