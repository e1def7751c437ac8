package resolve

import (
	"context"

	"github.com/catalog-context-graph/ccg/graph"
)

// Empty is the graph of no claims.
type Empty struct{}

func (Empty) Records(context.Context, []string) ([]*Record, error)      { return nil, nil }
func (Empty) KeysUsing(context.Context, []NameID) ([]string, error)     { return nil, nil }
func (Empty) Defined(context.Context, []graph.Ref) ([]graph.Ref, error) { return nil, nil }
func (Empty) Nodes(context.Context, []graph.Ref) ([]*Node, error)       { return nil, nil }
func (Empty) NodesCalled(context.Context, []string) ([]*Node, error)    { return nil, nil }
func (Empty) Names(context.Context, []string) ([]*Name, error)          { return nil, nil }
func (Empty) Edges(context.Context, []EdgeKey) ([]*Edge, error)         { return nil, nil }
func (Empty) EdgesAt(context.Context, []graph.Ref) ([]*Edge, error)     { return nil, nil }
