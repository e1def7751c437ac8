package check_test

import (
	"context"
	"errors"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/check"
	"github.com/catalog-context-graph/ccg/internal/export"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/memory"
)

var errWalk = errors.New("the walk failed")

type failingWalks struct{ export.Store }

func (failingWalks) Walk(context.Context, graph.WalkQuery) (graph.Walk, error) {
	return graph.Walk{}, errWalk
}

func TestAFailedReadIsNoPass(t *testing.T) {
	removed := graph.Claims{Definitions: []*graph.Definition{{Entity: graph.Entity{Ref: "component:removed"}}}}
	before := memory.New(resolve.NewInput(graph.Source{Name: "default"}, removed))
	if _, err := check.Compare(t.Context(), before, failingWalks{memory.New()}, check.Options{}); !errors.Is(err, errWalk) {
		t.Errorf("got %v, want the walk's error", err)
	}
}
