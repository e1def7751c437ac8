package terraform

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// maxModuleDepth bounds the passes over the text of nested modules.
const maxModuleDepth = 32

var errShape = errors.New("this resource is left out, as it is not in the form that Terraform writes")

// state is what is kept of one file.
type state struct {
	origin graph.Origin
	// secrets are shared by all the states of one read, as one state may use the outputs of another.
	secrets secrets
	// lineage and serial are absent from the output of show -json.
	lineage   string
	serial    uint64
	namespace string
	instances []*instance
	// objects has, for each managed address in lower case, a digest of the real
	// object's identity.
	objects map[string]digest
	// exports holds the values of its outputs and, after indexValues, the IDs of its resources.
	exports digests
	byValue map[digest][]*instance

	files.Report
	lost bool
}

// instance is one object of a resource or of a data source.
type instance struct {
	address address
	origin  graph.Origin
	// needs holds the addresses of resources, without indexes.
	needs []string
	// draft and definition are nil for a data source, which only passes dependencies on.
	draft      *draft
	definition *graph.Definition
	// imports, unless nil, holds the outputs that a remote state's data source has read.
	imports digests
	// ids and name are what an output may call a resource. Uses holds the values of one that needs a remote state.
	ids, uses digests
	name      digest
}

// block names a resource in either format.
type block struct {
	Module, Mode, Type, Name string
}

func (s *state) readV4(top map[string]yamljson.Value) error {
	resources := top["resources"]
	if resources.Present() && !resources.IsList() {
		return errors.New(`"resources" is not a list: ` + runPull)
	}
	s.readOutputs(top["outputs"])
	s.lineage = string(top["lineage"].Raw())
	s.serial, _ = strconv.ParseUint(string(top["serial"].Raw()), 10, 64)
	for resource := range resources.Items() {
		var block block
		instances := resource.Member("instances")
		if resource.Decode(&block) != nil || block.Type == "" || instances.Present() && !instances.IsList() {
			s.lose(resource.Origin(), errShape)
			continue
		}
		for value := range instances.Items() {
			s.readV4Instance(block, value)
		}
	}
	return nil
}

func (s *state) readOutputs(outputs yamljson.Value) {
	for _, output := range outputs.Members() {
		var decoded struct{ Value, Sensitive any }
		if output.Decode(&decoded) == nil {
			s.secrets.addMarked(decoded.Value, decoded.Sensitive)
			s.exports.addAll(decoded.Value, false)
		}
	}
}

func (s *state) readV4Instance(block block, value yamljson.Value) {
	var object struct {
		Key          any `json:"index_key"`
		Deposed      string
		Attributes   map[string]any
		Flat         map[string]string `json:"attributes_flat"`
		Sensitive    json.RawMessage   `json:"sensitive_attributes"`
		Dependencies []string
		// Early releases of 0.12 wrote these, relative to the module.
		Relative []string `json:"depends_on"`
	}
	if !value.IsMapping() || value.Decode(&object) != nil {
		s.lose(value.Origin(), errShape)
		return
	}
	if object.Attributes == nil {
		object.Attributes = unflatten(object.Flat)
	}
	marks := marksOf(object.Sensitive)
	s.secrets.addInstance(block.Type, object.Attributes, marks)
	if object.Deposed != "" {
		return
	}
	if len(block.Module) <= graph.MaxRefLength {
		for _, relative := range object.Relative {
			object.Dependencies = append(object.Dependencies, join(block.Module, relative))
		}
	}
	s.add(block, object.Key, newAttributes(block.Type, object.Attributes, marks), object.Dependencies, value.Origin())
}

func (s *state) readShown(values yamljson.Value) error {
	root := values.Member("root_module")
	if values.Present() && !values.IsMapping() || root.Present() && !root.IsMapping() {
		return errOther
	}
	s.readOutputs(values.Member("outputs"))
	return s.readModule(root, 0)
}

func (s *state) readModule(module yamljson.Value, depth int) error {
	if depth > maxModuleDepth {
		return fmt.Errorf("its modules are nested deeper than the limit of %d", maxModuleDepth)
	}
	var path string
	resources, children := module.Member("resources"), module.Member("child_modules")
	if depth > 0 && module.Member("address").Decode(&path) != nil ||
		resources.Present() && !resources.IsList() || children.Present() && !children.IsList() {
		s.lose(module.Origin(), errors.New("this module is left out, as it is not in the form that Terraform writes"))
		return nil
	}
	for resource := range resources.Items() {
		s.readShownInstance(path, resource)
	}
	for child := range children.Items() {
		if err := s.readModule(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (s *state) readShownInstance(module string, value yamljson.Value) {
	var object struct {
		block
		Index        any
		Deposed      string `json:"deposed_key"`
		Values       map[string]any
		Sensitive    any      `json:"sensitive_values"`
		Dependencies []string `json:"depends_on"`
	}
	if value.Decode(&object) != nil {
		s.lose(value.Origin(), errShape)
		return
	}
	s.secrets.addInstance(object.Type, object.Values, object.Sensitive)
	if object.Deposed != "" {
		return
	}
	object.Module = module
	attributes := newAttributes(object.Type, object.Values, object.Sensitive)
	s.add(object.block, object.Index, attributes, object.Dependencies, value.Origin())
}

func (s *state) add(block block, key any, attributes attributes, dependencies []string, origin graph.Origin) {
	// These are read anew on every run, and are nothing that can fail.
	isData := block.Mode == "data" || block.Mode == "ephemeral"
	if isData && len(dependencies) == 0 && !remoteState().MatchString("data."+block.Type+".") {
		return
	}
	address, err := newAddress(block, key)
	if err != nil {
		s.lose(origin, err)
		return
	}
	for i, dependency := range dependencies {
		dependencies[i] = withoutIndexes(dependency)
	}
	found := &instance{address: address, origin: origin, needs: sets.Sorted(dependencies)}
	if !isData {
		found.draft = newDraft(attributes)
	}
	found.noteValues(attributes)
	s.instances = append(s.instances, found)
}

func (s *state) lose(origin graph.Origin, cause error) {
	s.Lose("invalid-resource", origin, cause)
	s.lost = true
}

func (s *state) noteIfEmpty() {
	isManaged := func(found *instance) bool { return found.draft != nil }
	if !slices.ContainsFunc(s.instances, isManaged) && !s.lost {
		s.Notef("empty-state", s.origin, "this state has no managed resources: is it that of the right workspace?")
	}
}
