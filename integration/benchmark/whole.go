package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/company"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// wholeCall is a call about the whole catalog, with the check of its answer.
type wholeCall struct {
	tool  string
	check checker
}

func (s *site) wholeCalls() []wholeCall {
	return []wholeCall{{"show_map", s.mapCheck()}, {"catalog_drift", s.driftCheck()}}
}

// mapCheck holds that the map accounts for each entity of the architecture once. Only a complete map, which
// has read every edge, knows those that are not defined.
func (s *site) mapCheck() checker {
	all := map[string]bool{}
	for i := range s.company().Entities {
		if ref := s.company().Entities[i].Ref; !graph.Ref(ref).Is(graph.KindGroup, graph.KindUser) {
			all[ref] = true
		}
	}
	defined := len(all)
	for edge := range s.company().Edges() {
		all[edge.To] = true
	}
	return decoding(func(got struct {
		Complete bool
		Nodes    []struct {
			Ref   string
			Count int
		}
		Groups []struct{ ID string }
		Edges  []any
	},
	) bool {
		drawn, grouped := map[string]bool{}, 0
		for _, node := range got.Nodes {
			drawn[node.Ref], grouped = true, grouped+node.Count
		}
		for _, group := range got.Groups {
			drawn[group.ID] = true
		}
		delete(drawn, "")
		want := defined
		if got.Complete {
			want = len(all)
		}
		return len(drawn)+grouped == want && len(got.Edges) > 0
	})
}

func (s *site) driftCheck() checker {
	byRef := map[string]*company.Entity{}
	for i := range s.company().Entities {
		byRef[s.company().Entities[i].Ref] = &s.company().Entities[i]
	}
	var undeclared []string
	for edge := range s.company().Edges() {
		if edge.Relation != "calls" || edge.From == edge.To {
			continue
		}
		needed := slices.Concat(byRef[edge.From].DependsOn, byRef[edge.From].ConsumesAPIs)
		explains := func(ref string) bool { return ref == edge.To || slices.Contains(byRef[edge.To].ProvidesAPIs, ref) }
		if !slices.ContainsFunc(needed, explains) {
			undeclared = append(undeclared, edge.From+" -> "+edge.To)
		}
	}
	slices.Sort(undeclared)
	return decoding(func(got struct {
		Total int      `json:"undeclared_calls_total"`
		Calls []string `json:"undeclared_calls"`
		Fixes []any
	},
	) bool {
		return got.Total == len(undeclared) && len(got.Fixes) > 0 &&
			slices.Equal(got.Calls, undeclared[:len(got.Calls)])
	})
}

// streamAll times what a program without ccg would start with: reading each entity and each edge, as rows.
func (s *site) streamAll(ctx context.Context) trial {
	return func(int) (time.Duration, error) {
		rows := 0
		took, err := timed(func() error {
			return s.stream(ctx, `MATCH (n:Entity) RETURN n.ref AS from, null AS type, null AS to
				UNION ALL MATCH (a:Entity)-[r]->(b) RETURN a.ref AS from, type(r) AS type, b.ref AS to`,
				nil, func([]any) { rows++ })
		})
		if err == nil && rows < s.defined()+len(slices.Collect(s.company().Edges())) {
			err = fmt.Errorf("the comparator streams only %d rows", rows)
		}
		return took, err
	}
}

func (s *site) wholeCatalog(ctx context.Context) error {
	stream, err := race(1, 3, s.streamAll(ctx))
	if err != nil {
		return err
	}
	for _, call := range s.wholeCalls() {
		all, err := race(5, 9, func(int) (time.Duration, error) {
			return checked(ctx, s.service.Call, call.tool, nil, call.check)
		})
		if err != nil {
			return err
		}
		printAtMost(fmt.Sprintf("`%s` of all %s", call.tool, s), all[0].median(),
			"streaming every entity and edge", stream[0].median(), 0.2)
	}
	return nil
}

// coldCatalog restarts Neo4j before each call, which empties its page cache and its compiled code.
func (b *bench) coldCatalog(ctx context.Context) error {
	s := b.large
	for _, call := range s.wholeCalls() {
		err := s.stop()
		if s.database = nil; err == nil {
			err = s.load(ctx)
		}
		if err != nil {
			return err
		}
		took, err := checked(ctx, s.askPatiently, call.tool, nil, call.check)
		if err != nil {
			return err
		}
		printAtMost(fmt.Sprintf("`%s` of all %s, on a server just started", call.tool, s), took,
			"the deadline", tools.DefaultTimeout, 1)
	}
	return nil
}
