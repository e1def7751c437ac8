package graph_test

import (
	"reflect"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
)

func TestDefinitionStaysQuickToScan(t *testing.T) {
	if size := reflect.TypeFor[graph.Definition]().Size(); size > 512 {
		t.Errorf("a Definition takes %d bytes, which slows the reading of a large catalog: move a field to Extras", size)
	}
}
