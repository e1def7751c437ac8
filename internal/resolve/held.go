package resolve

import (
	"context"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// held is the Graph of one source as a Stored. It scans where a database has an index, as keeping
// those would cost every server memory, and most changes ask for nothing by name.
type held struct {
	*Graph
	records map[string]*Record
	// namesByHandle is built on first use.
	namesByHandle map[string][]*Name
}

func (h *held) Records(_ context.Context, keys []string) (records []*Record, _ error) {
	for _, key := range keys {
		if record := h.records[key]; record != nil {
			records = append(records, record)
		}
	}
	return records, nil
}

func (h *held) KeysUsing(_ context.Context, names []NameID) (keys []string, _ error) {
	if len(names) == 0 {
		return nil, nil
	}
	wanted := sets.Of(names)
	for key, record := range h.records {
		for id := range record.Names() {
			if wanted[id] {
				keys = append(keys, key)
				break
			}
		}
	}
	return keys, nil
}

func (h *held) Defined(_ context.Context, refs []graph.Ref) ([]graph.Ref, error) {
	return slices.DeleteFunc(slices.Clone(refs), func(ref graph.Ref) bool {
		at, exists := h.Position(ref)
		return !exists || h.Graph.Nodes[at].Claimed == nil
	}), nil
}

func (h *held) Nodes(_ context.Context, refs []graph.Ref) (nodes []*Node, _ error) {
	for _, ref := range refs {
		if at, exists := h.Position(ref); exists {
			nodes = append(nodes, h.Graph.Nodes[at])
		}
	}
	return nodes, nil
}

func (h *held) NodesCalled(_ context.Context, handles []string) (nodes []*Node, _ error) {
	wanted := sets.Of(handles)
	for _, node := range h.Graph.Nodes {
		if slices.ContainsFunc(node.Handles(), func(handle string) bool { return wanted[handle] }) {
			nodes = append(nodes, node)
		}
	}
	return nodes, nil
}

func (h *held) Names(_ context.Context, handles []string) (names []*Name, _ error) {
	if h.namesByHandle == nil && len(handles) > 0 {
		h.namesByHandle = make(map[string][]*Name, len(h.names))
		for _, name := range h.names {
			for _, handle := range name.Handles() {
				h.namesByHandle[handle] = append(h.namesByHandle[handle], name)
			}
		}
	}
	for _, handle := range handles {
		names = append(names, h.namesByHandle[handle]...)
	}
	return names, nil
}

func (h *held) Edges(ctx context.Context, keys []EdgeKey) ([]*Edge, error) {
	var starts []graph.Ref
	for _, key := range keys {
		starts = append(starts, key.From)
	}
	edges, err := h.EdgesAt(ctx, starts)
	wanted := sets.Of(keys)
	return slices.DeleteFunc(edges, func(edge *Edge) bool { return !wanted[edge.EdgeKey] }), err
}

func (h *held) EdgesAt(_ context.Context, refs []graph.Ref) (edges []*Edge, _ error) {
	wanted := make([]bool, len(h.Graph.Nodes))
	for _, ref := range refs {
		if at, exists := h.Position(ref); exists {
			wanted[at] = true
		}
	}
	for _, link := range h.Links {
		if wanted[link.From] || wanted[link.To] {
			edges = append(edges, h.Edge(link))
		}
	}
	return edges, nil
}
