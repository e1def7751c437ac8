package protobuf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/protoutil"
	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/catalog-context-graph/ccg/internal/contract/definition"
)

// reader builds a model. It keeps the first error, and goes on.
type reader struct {
	*model
	source definition.Source
	// standard holds the well-known types, which need no import.
	standard map[string]*named
	// byKey holds nil for a file whose imports are being read.
	byKey map[string]*file
	// pending resolves names, once all are declared.
	pending []func()
	err     error
}

func newReader(source definition.Source) *reader {
	empty := &model{types: map[string]*named{}, packages: map[string]bool{}}
	return &reader{model: empty, source: source, byKey: map[string]*file{}}
}

func read(ctx context.Context, source definition.Source) (*model, error) {
	if source.IsTooLarge() {
		return nil, fmt.Errorf("it has more than %d MiB or %d files", definition.MaxBytes>>20, definition.MaxFiles)
	}
	r := newReader(source)
	r.standard = builtIn()
	if r.main = r.open(ctx, source.Main, ""); r.err != nil {
		return nil, r.err
	}
	if tree := r.main.parsed.AST(); len(tree.Decls) == 0 && tree.Syntax == nil && tree.Edition == nil {
		return nil, fmt.Errorf("%s: it declares nothing", position(source.Main, 1))
	}
	r.link()
	r.chooseMethods()
	return r.model, r.err
}

// builtIn holds the well-known types. Nothing changes it once it is made.
var builtIn = sync.OnceValue(func() map[string]*named {
	r := newReader(definition.Source{})
	standard := protocompile.WithStandardImports(protocompile.CompositeResolver{})
	const names = "any api descriptor duration empty field_mask source_context struct timestamp type wrappers"
	for name := range strings.FieldsSeq(names) {
		found, _ := standard.FindFileByPath("google/protobuf/" + name + ".proto") // They are compiled in.
		declared := protoutil.ProtoFromFileDescriptor(found.Desc)
		parsed := parser.ResultWithoutAST(declared)
		r.declare(&file{element: element{name: declared.GetName()}, parsed: parsed, isBuiltIn: true})
	}
	r.link()
	return r.types
})

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *reader) open(ctx context.Context, key, name string) *file {
	f := &file{element: element{name: name}, key: key}
	if r.fail(ctx.Err()); r.err == nil {
		r.fail(f.parse(r.source.Files[key]))
	}
	if r.err != nil {
		return nil
	}
	r.byKey[key], r.files = nil, append(r.files, f)
	r.declare(f)
	for _, name := range f.parsed.FileDescriptorProto().GetDependency() {
		place, found := firstIn(r.source.Files, placesOf(name, key))
		if IsBuiltIn(name) {
			continue
		} else if !found {
			r.missing = append(r.missing, name)
			continue
		}
		imported, isKnown := r.byKey[place]
		if !isKnown {
			imported = r.open(ctx, place, name)
		} else if imported == nil {
			r.fail(fmt.Errorf("%s: the import %.200q leads back to this file", position(key, f.lineOf(name)), name))
		}
		f.imports = append(f.imports, imported)
	}
	r.byKey[key] = f
	return f
}

func (f *file) parse(text string) (err error) {
	if err := checkLimits(f.key, text); err != nil {
		return err
	}
	defer func() {
		// The parser panics on some malformed texts; its own compiler recovers likewise.
		if recover() != nil {
			err = fmt.Errorf("%s: it is not Protobuf", position(f.key, 1))
		}
	}()
	handler := reporter.NewHandler(nil)
	tree, err := parser.Parse(f.key, strings.NewReader(text), handler)
	if err == nil {
		if tree.Edition != nil {
			written := tree.Edition.Edition
			f.syntax = "edition " + written.AsString()
			// The library knows only 2023, whose defaults for the wire and for JSON are those of 2024.
			if written.AsString() == "2024" {
				tree.Edition.Edition = ast.NewStringLiteralNode("2023", written.Start())
			}
		}
		f.parsed, err = parser.ResultFromAST(tree, true, handler)
	}
	if fault, ok := errors.AsType[reporter.ErrorWithPos](err); ok {
		return fmt.Errorf("%s: %.300s", position(f.key, fault.GetPosition().Line), fault.Unwrap().Error())
	}
	return err
}

type hasOptions interface {
	GetUninterpretedOption() []*descriptorpb.UninterpretedOption
}

func (e *element) child(name string, declared proto.Message, written hasOptions) element {
	if len(name) > maxName {
		name = name[:maxName+1] // It is refused, and must not grow with each level.
	}
	child := element{name: name, file: e.file, parent: e, declared: declared}
	for _, option := range written.GetUninterpretedOption() {
		var parts []string
		for _, part := range option.GetName() {
			if name := part.GetNamePart(); part.GetIsExtension() {
				parts = append(parts, "("+strings.TrimPrefix(name, ".")+")")
			} else {
				parts = append(parts, name)
			}
		}
		if child.options == nil {
			child.options = options{}
		}
		child.options.add(strings.Join(parts, "."), e.file.parsed.OptionNode(option).GetValue())
	}
	for _, values := range child.options {
		slices.Sort(values)
	}
	return child
}

func within(scope, name string) string { return strings.TrimPrefix(scope+"."+name, ".") }

func outside(scope string) string { return scope[:max(strings.LastIndexByte(scope, '.'), 0)] }

func (r *reader) declare(f *file) {
	declared := f.parsed.FileDescriptorProto()
	f.file, f.pkg, f.syntax = f, declared.GetPackage(), cmp.Or(f.syntax, declared.GetSyntax(), "proto2")
	f.options = f.child("", nil, declared.GetOptions()).options
	if len(f.pkg) > maxName {
		r.fail(f.errorf("the package's name is longer than %d bytes", maxName))
		return
	}
	for scope := f.pkg; scope != ""; scope = outside(scope) {
		r.packages[scope] = true
	}
	r.declareTypes(&f.element, f.pkg, declared.GetMessageType(), declared.GetEnumType(), declared.GetExtension())
	for _, each := range declared.GetService() {
		service := new(f.child(within(f.pkg, each.GetName()), each, each.GetOptions()))
		f.services = append(f.services, service)
		for _, rpc := range each.GetMethod() {
			m := &method{
				element:         service.child(rpc.GetName(), rpc, rpc.GetOptions()),
				clientStreaming: rpc.GetClientStreaming(), serverStreaming: rpc.GetServerStreaming(),
			}
			r.methods = append(r.methods, m)
			r.pending = append(r.pending, func() {
				m.request = r.resolve(&m.element, f.pkg, rpc.GetInputType())
				m.response = r.resolve(&m.element, f.pkg, rpc.GetOutputType())
			})
		}
	}
}

func (r *reader) add(n *named) {
	if r.types[n.name] != nil {
		r.fail(n.errorf("%s is declared twice", n.name))
	} else if len(n.name) > maxName {
		r.fail(n.errorf("a name is longer than %d bytes", maxName))
	}
	n.reserved, n.extensible = merged(n.reserved), merged(n.extensible)
	n.reservedNames = slices.Sorted(slices.Values(n.reservedNames))
	r.types[n.name], n.file.types = n, append(n.file.types, n)
}

func (r *reader) declareTypes(parent *element, scope string, messages []*descriptorpb.DescriptorProto,
	enums []*descriptorpb.EnumDescriptorProto, extensions []*descriptorpb.FieldDescriptorProto,
) {
	for _, each := range messages {
		n := &named{
			element:    parent.child(within(scope, each.GetName()), each, each.GetOptions()),
			isMapEntry: each.GetOptions().GetMapEntry(), reservedNames: each.GetReservedName(),
		}
		for _, numbers := range each.GetReservedRange() {
			n.reserved = append(n.reserved, span{int64(numbers.GetStart()), int64(numbers.GetEnd()) - 1})
		}
		for _, numbers := range each.GetExtensionRange() {
			n.extensible = append(n.extensible, span{int64(numbers.GetStart()), int64(numbers.GetEnd()) - 1})
		}
		for _, declared := range each.GetField() {
			f := r.field(&n.element, n.name, declared)
			if declared.OneofIndex != nil && !f.isOptional {
				f.oneof = each.GetOneofDecl()[declared.GetOneofIndex()].GetName()
			}
			n.fields = append(n.fields, f)
		}
		r.add(n)
		r.declareTypes(&n.element, n.name, each.GetNestedType(), each.GetEnumType(), each.GetExtension())
	}
	for _, each := range enums {
		n := &named{element: parent.child(within(scope, each.GetName()), each, each.GetOptions()), isEnum: true}
		n.reservedNames = each.GetReservedName()
		for _, numbers := range each.GetReservedRange() {
			n.reserved = append(n.reserved, span{int64(numbers.GetStart()), int64(numbers.GetEnd())})
		}
		for _, value := range each.GetValue() {
			declared := n.child(value.GetName(), value, value.GetOptions())
			n.fields = append(n.fields, &field{element: declared, number: int64(value.GetNumber())})
		}
		r.add(n)
	}
	for _, each := range extensions {
		f := r.field(parent, scope, each)
		f.name, f.isOptional = "["+within(scope, f.name)+"]", true
		f.jsonName = f.name
		r.pending = append(r.pending, func() { r.extend(r.resolve(&f.element, scope, each.GetExtendee()), f) })
	}
}

// extend keeps the extensions of a message from elsewhere in a message of their own.
func (r *reader) extend(extended typeUse, f *field) {
	holder := extended.target
	if holder == nil || holder.file.isBuiltIn || holder.isEnum || holder.isMapEntry {
		name := within(f.file.pkg, "("+extended.String()+")")
		if holder = r.types[name]; holder == nil {
			holder = &named{element: element{name: name, file: f.file, parent: &f.file.element, declared: f.declared}}
			r.add(holder)
		}
	}
	holder.fields = append(holder.fields, f)
}

func (r *reader) field(parent *element, scope string, declared *descriptorpb.FieldDescriptorProto) *field {
	f := &field{
		element: parent.child(declared.GetName(), declared, declared.GetOptions()), number: int64(declared.GetNumber()),
		label: declared.GetLabel(), isOptional: declared.GetProto3Optional(),
		isGroup: declared.GetType() == descriptorpb.FieldDescriptorProto_TYPE_GROUP,
	}
	f.jsonName = cmp.Or(strings.Trim(f.options.one("json_name"), `"`), declared.GetJsonName())
	if declared.TypeName == nil {
		f.value.scalar = strings.ToLower(strings.TrimPrefix(declared.GetType().String(), "TYPE_"))
	} else {
		r.pending = append(r.pending, func() { f.value = r.resolve(&f.element, scope, declared.GetTypeName()) })
	}
	return f
}
