package resolve

import (
	"context"

	"github.com/catalog-context-graph/ccg/graph"
)

// All resolves the inputs from nothing. Every diff in the result has only an
// After, and the edges are sorted by key.
func All(inputs []Input) *Delta {
	var changes []Change
	for _, input := range inputs {
		for _, record := range input.Records {
			changes = append(changes, Change{Source: record.Source, Key: record.Key(), Record: record})
		}
	}
	// Only reading the stored graph can fail.
	delta, _ := Apply(context.Background(), Empty{}, changes)
	return delta
}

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
