package ingest

import (
	"context"
	"slices"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

func TestAFormatNeedsOnlyItsLine(t *testing.T) {
	read := func(_ context.Context, _ *files.Set, paths []string) (graph.Claims, error) {
		return graph.Claims{Calls: []graph.Call{{Client: paths[0], Server: paths[1]}}}, nil
	}
	known := formats
	t.Cleanup(func() { formats = known })
	formats = append(slices.Clone(known), Format{Flag: "pairs", read: pathsOnly(read)}, onServer("registry", "", "TOKEN", nil))

	var inputs Inputs
	inputs.SetPaths("pairs", []string{"a", "b"})
	other := inputs
	other.SetPaths("pairs", nil)
	other.SetServer("registry", Server{URL: "http://localhost"})
	if !slices.Equal(inputs.AllPaths(), []string{"a", "b"}) || inputs.HasServer() || !other.HasServer() {
		t.Errorf("the inputs are %+v, and their changed copy is %+v", inputs, other)
	}
	result, err := Read(t.Context(), inputs)
	if calls := result.Claims.Calls; err != nil || len(calls) != 1 || calls[0].Server != "b" {
		t.Errorf("got %+v, %v", calls, err)
	}
}
