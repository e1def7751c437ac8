package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// question is an entity, with the depth of each entity that a walk from it must reach, according to the generator.
type question struct {
	ref    string
	depths map[string]int
	// deeper is true when something lies beyond the deepest walk.
	deeper bool
}

func newQuestion(ref string, walk func(ref string, depth int) map[string]int) question {
	depths := walk(ref, graph.MaxDepth)
	return question{ref, depths, len(walk(ref, graph.MaxDepth+1)) > len(depths)}
}

// about asks what the failure of an entity breaks.
func (s *site) about(ref string) question {
	return newQuestion(ref, s.company().Dependents)
}

// sample draws components, resources and APIs whose reach is within bounds.
func (s *site) sample(count, least, most int) (questions []question, err error) {
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(s.size) {
		ref := s.company().Entities[i].Ref
		if !graph.Ref(ref).Is(graph.KindComponent, graph.KindResource, graph.KindAPI) {
			continue
		}
		if q := s.about(ref); least <= len(q.depths) && len(q.depths) <= most {
			if questions = append(questions, q); len(questions) == count {
				return questions, nil
			}
		}
	}
	if len(questions) == 0 {
		return nil, fmt.Errorf("none of %s entities reaches from %d to %d others", s, least, most)
	}
	return questions, nil
}

func (q question) arguments() parameters {
	return parameters{"ref": q.ref}
}

// errOverlapped is an otherwise right answer that says that it may mix revisions.
var errOverlapped = errors.New("pushes overlapped every attempt at an answer")

// check compares an answer of blast_radius or dependencies with the truth.
func (q question) check(printed []byte) error {
	var got struct {
		Complete bool
		Total    int
		ByDepth  []int `json:"by_depth"`
		// Only one of the two is there.
		Affected, Dependencies []struct {
			Ref   string
			Depth int
		}
	}
	if err := json.Unmarshal(printed, &got); err != nil {
		return err
	}
	rows := slices.Concat(got.Affected, got.Dependencies)
	overlapped := bytes.Contains(printed, []byte("Pushes kept changing the graph"))
	total := min(len(q.depths), tools.DefaultBudget)
	counts := make([]int, graph.MaxDepth+1)
	for _, depth := range q.depths {
		counts[depth]++
	}
	var byDepth []int
	for left, depth := total, 1; left > 0; left, depth = left-counts[depth], depth+1 {
		byDepth = append(byDepth, min(left, counts[depth]))
	}
	right := got.Total == total && slices.Equal(got.ByDepth, byDepth) && (total == 0 || len(rows) > 0) &&
		got.Complete == (total == len(q.depths) && !q.deeper && !overlapped)
	for _, row := range rows {
		right = right && q.depths[row.Ref] == row.Depth
	}
	if !right {
		return fmt.Errorf("%s reaches %d, by depth %v, but the answer is %s", q.ref, len(q.depths), byDepth, printed)
	}
	if overlapped {
		return errOverlapped
	}
	return nil
}

// checkListed compares the references that a comparator lists with the truth. A cycle lists the start too.
func (q question) checkListed(refs []any) error {
	missing := maps.Clone(q.depths)
	for _, ref := range refs {
		if _, reached := missing[ref.(string)]; !reached && ref != q.ref {
			return fmt.Errorf("the comparator lists %s for %s", ref, q.ref)
		}
		delete(missing, ref.(string))
	}
	if len(missing) > 0 {
		return fmt.Errorf("the comparator misses %d dependents of %s", len(missing), q.ref)
	}
	return nil
}

// asker is a way to call a tool: a service, or an MCP client.
type asker func(ctx context.Context, tool string, arguments map[string]any) (json.RawMessage, error)

// blastRadius times and checks one question in each round.
func blastRadius(ctx context.Context, ask asker, questions ...question) trial {
	return cycling(questions, func(q question) (time.Duration, error) {
		return checked(ctx, ask, "blast_radius", q.arguments(), q.check)
	})
}

// checker returns an error for a wrong answer.
type checker func(printed []byte) error

// checked times a call, and then checks its answer.
func checked(ctx context.Context, ask asker, tool string, given parameters, check checker) (time.Duration, error) {
	began := time.Now()
	answer, err := ask(ctx, tool, given)
	took := time.Since(began)
	if err != nil {
		return 0, err
	}
	return took, check(answer)
}

// decoding makes a check that decodes an answer, and quotes it unless it is right.
func decoding[T any](isRight func(got T) bool) checker {
	return func(printed []byte) error {
		var got T
		if err := json.Unmarshal(printed, &got); err != nil || isRight(got) {
			return err
		}
		return fmt.Errorf("a wrong answer: %.4000s", printed)
	}
}
