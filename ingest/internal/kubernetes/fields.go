package kubernetes

import (
	"fmt"
	"iter"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// fields is a mapping of an object. A field of the wrong shape reads as absent,
// and the first such is the object's fault.
type fields struct {
	values map[string]yamljson.Value
	line   int
	fault  *fault
}

// fault is why an object cannot be read. Its message quotes no input.
type fault struct {
	line    int
	message string
}

func (f *fault) set(line int, format string, arguments ...any) {
	if f.message == "" {
		*f = fault{line, fmt.Sprintf(format, arguments...)}
	}
}

// objectOf returns a mapping with a fault of its own.
func objectOf(v yamljson.Value) fields {
	return fieldsOf(v, &fault{})
}

func fieldsOf(v yamljson.Value, objectFault *fault) fields {
	f := fields{values: map[string]yamljson.Value{}, line: v.Line(), fault: objectFault}
	for name, member := range v.Members() {
		f.values[name] = member
	}
	return f
}

func (f fields) failed() bool {
	return f.fault.message != ""
}

// lenient returns the mapping as one in which a wrong shape is no fault of the object.
func (f fields) lenient() fields {
	f.fault = &fault{}
	return f
}

func (f fields) has(name string) bool {
	return f.values[name].Present()
}

func (f fields) get(name string, want yamljson.Shape) (yamljson.Value, bool) {
	if !f.has(name) {
		return yamljson.Value{}, false
	}
	v := f.values[name]
	if v.Shape() != want {
		f.fault.set(v.Line(), "%s must be %s, not %s", name, want, v.Shape())
	}
	return v, v.Shape() == want
}

func (f fields) text(name string) string {
	v, _ := f.get(name, yamljson.Single)
	return strings.TrimSpace(v.Scalar())
}

// in follows names down through mappings.
func (f fields) in(names ...string) fields {
	for _, name := range names {
		v, ok := f.get(name, yamljson.Mapping)
		if !ok {
			return fields{line: f.line, fault: f.fault}
		}
		f = fieldsOf(v, f.fault)
	}
	return f
}

// each yields the mappings of a list.
func (f fields) each(name string) iter.Seq[fields] {
	return func(yield func(fields) bool) {
		v, _ := f.get(name, yamljson.List)
		for item := range v.Items() {
			if item.Shape() != yamljson.Mapping && item.Shape() != yamljson.Null {
				f.fault.set(item.Line(), "each item of %s must be a mapping, not %s", name, item.Shape())
			}
			if item.Shape() == yamljson.Mapping && !yield(fieldsOf(item, f.fault)) {
				return
			}
		}
	}
}

// texts returns the single values of a mapping, such as labels.
func (f fields) texts(name string) map[string]string {
	texts := map[string]string{}
	for key, v := range f.in(name).values {
		if v.Shape() == yamljson.Single {
			texts[key] = v.Scalar()
		}
	}
	return texts
}

// list returns the single values of a list, such as arguments.
func (f fields) list(name string) (texts []string) {
	for item := range f.values[name].Items() {
		if item.Shape() == yamljson.Single {
			texts = append(texts, item.Scalar())
		}
	}
	return texts
}
