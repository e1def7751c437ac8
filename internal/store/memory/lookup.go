package memory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
)

// words holds an entity's terms, each after a space, so that a search for a prefix is a search for a substring.
type words struct {
	names, text string
}

func (c *content) indexLazily() {
	c.byAttribute = map[string]func() map[string][]int32{}
	for _, attribute := range terms.Indexed() {
		c.byAttribute[attribute] = sync.OnceValue(func() map[string][]int32 {
			byValue := map[string][]int32{}
			for position, node := range c.nodes {
				entity := node.Entity()
				for _, value := range terms.Values(&entity, attribute) {
					byValue[value] = append(byValue[value], int32(position))
				}
			}
			return byValue
		})
	}
	c.apiClaims = sync.OnceValue(c.apiDefinitions)
	for _, attribute := range terms.OfDefinitions() {
		c.byAttribute[attribute] = sync.OnceValue(func() map[string][]int32 {
			byValue := map[string][]int32{}
			for _, position := range c.positionsOf(slices.Collect(maps.Keys(c.apiClaims()))) {
				for _, value := range terms.DefinitionValues(attribute, c.apiClaims()[c.nodes[position].Ref]...) {
					byValue[value] = append(byValue[value], position)
				}
			}
			return byValue
		})
	}
	c.words = sync.OnceValue(func() []words {
		all := make([]words, len(c.nodes))
		for position, node := range c.nodes {
			entity := node.Entity()
			all[position] = words{names: " " + terms.Names(&entity), text: " " + terms.Text(&entity)}
		}
		return all
	})
}

// Find implements graph.Reader.
func (c *content) Find(_ context.Context, query graph.FindQuery) (graph.Rows[graph.Entity], error) {
	found, err := c.withAnyOf(query.Attribute, terms.Sought(query))
	if slices.Contains(terms.OfDefinitions(), query.Attribute) {
		return pageOf(found, query.Page, c.entityWithSourceAt), err
	}
	entityAt := c.entityAt
	if query.Attribute == graph.OpenAttribute {
		entityAt = c.entityWithOpenEndsAt
	}
	return pageOf(c.ofKind(found, query.Kind), query.Page, entityAt), err
}

// entityWithOpenEndsAt decodes an entity's loose ends once, as most blast radii read the same few.
func (c *content) entityWithOpenEndsAt(position int32) graph.Entity {
	entity, known := c.withOpenEnds.Load(position)
	if !known {
		entity, _ = c.withOpenEnds.LoadOrStore(position, c.entityAt(position))
	}
	return entity.(graph.Entity)
}

// Search implements graph.Reader.
func (c *content) Search(ctx context.Context, query graph.SearchQuery) (graph.Rows[graph.Entity], error) {
	if len(query.Terms) == 0 {
		return graph.Rows[graph.Entity]{}, nil
	}
	starts := sets.Map(query.Terms, func(term string) string { return " " + term })
	var found []int32
	for position, has := range c.words() {
		lacks := func(start string) bool {
			return !strings.Contains(has.names, start) && (!query.InText || !strings.Contains(has.text, start))
		}
		if !slices.ContainsFunc(starts, lacks) {
			found = append(found, int32(position))
		}
	}
	found = c.ofKind(found, query.Kind)
	slices.SortFunc(found, func(a, b int32) int {
		return cmp.Or(cmp.Compare(len(c.nodes[a].Ref), len(c.nodes[b].Ref)), cmp.Compare(a, b))
	})
	return pageOf(found, graph.Page{Limit: query.Limit}, c.entityAt), ctx.Err()
}

func (c *content) ofKind(positions []int32, kind string) []int32 {
	if kind == "" {
		return positions
	}
	kind = strings.ToLower(kind)
	return sets.Filter(positions, func(position int32) bool { return c.nodes[position].Ref.Kind() == kind })
}

func (c *content) entityAt(position int32) graph.Entity {
	return c.nodes[position].Entity()
}

// apiDefinitions returns the definitions of APIs, which hold their texts.
func (c *content) apiDefinitions() map[graph.Ref][]*graph.Definition {
	claims := map[graph.Ref][]*graph.Definition{}
	for _, input := range c.inputs {
		for _, record := range input.Records {
			if definition := record.Definition; definition != nil && definition.API() != nil {
				claims[definition.Entity.Ref] = append(claims[definition.Entity.Ref], definition)
			}
		}
	}
	return claims
}

func (c *content) entityWithSourceAt(position int32) graph.Entity {
	return c.entityAt(position).WithSource(c.apiClaims()[c.nodes[position].Ref])
}

// matches answers a walk in the direction graph.Matches.
func (c *content) matches(query graph.WalkQuery) (walk graph.Walk, err error) {
	lists := make([][]int32, len(query.Where))
	for i, condition := range query.Where {
		if lists[i], err = c.withAnyOf(condition.Attribute, terms.FoldAll(condition)); err != nil {
			return walk, err
		}
	}
	if len(lists) == 0 {
		lists = [][]int32{make([]int32, len(c.nodes))}
		for position := range lists[0] {
			lists[0][position] = int32(position)
		}
	}
	slices.SortFunc(lists, func(a, b []int32) int { return len(a) - len(b) })
	for _, position := range lists[0] {
		if !sets.All(lists[1:], func(list []int32) bool { return sets.Has(list, position) }) {
			continue
		}
		if walk.OverBudget = len(walk.Steps) == query.Budget; walk.OverBudget {
			break
		}
		walk.Steps = append(walk.Steps, c.nodes[position].Step())
	}
	return walk, nil
}

// withAnyOf returns the ascending positions of the nodes with one of the values. The caller must not change them.
func (c *content) withAnyOf(attribute string, values []string) (found []int32, err error) {
	index, known := c.byAttribute[attribute]
	if !known {
		return nil, fmt.Errorf("unknown attribute %q", attribute)
	}
	if len(values) == 1 {
		return index()[values[0]], nil
	}
	for _, value := range values {
		found = append(found, index()[value]...)
	}
	return sets.Sorted(found), nil
}
