package main

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
)

func (q question) includes(ref string) bool {
	return ref == q.ref || q.depths[ref] > 0
}

func isService(ref string) bool {
	return graph.Ref(ref).Is(graph.KindComponent)
}

// outages returns sets of ten services, of which nine need the first.
func (s *site) outages(count int) (all [][]question, err error) {
	causes, err := s.sample(20*count, 50, s.size)
	random := rand.New(rand.NewPCG(1, 1))
	for _, cause := range causes {
		hit := slices.Sorted(maps.Keys(cause.depths))
		random.Shuffle(len(hit), func(i, j int) { hit[i], hit[j] = hit[j], hit[i] })
		hit = slices.DeleteFunc(append([]string{cause.ref}, hit...), func(ref string) bool { return !isService(ref) })
		if len(hit) < 10 || hit[0] != cause.ref {
			continue
		}
		var alerts []question
		for _, ref := range hit[:10] {
			alerts = append(alerts, newQuestion(ref, s.company().Dependencies))
		}
		if all = append(all, alerts); len(all) == count {
			break
		}
	}
	if err == nil && len(all) == 0 {
		err = fmt.Errorf("no service of %s entities breaks nine others", s)
	}
	return all, err
}

// analyses asks about the same services with each tool.
func (s *site) analyses(ctx context.Context) error {
	outages, err := s.outages(10)
	if err != nil {
		return err
	}
	services := slices.Concat(outages...)
	dependencies := cycling(services, func(q question) (time.Duration, error) {
		return checked(ctx, s.service.Call, "dependencies", q.arguments(), q.check)
	})
	weakPoints := cycling(services, func(q question) (time.Duration, error) {
		return checked(ctx, s.service.Call, "weak_points", q.arguments(), decoding(q.hasWeakPoints))
	})
	triage := cycling(outages, func(alerts []question) (time.Duration, error) {
		var refs []any
		for _, alert := range alerts {
			refs = append(refs, alert.ref)
		}
		isRight := func(got triageAnswer) bool { return got.explains(alerts) }
		return checked(ctx, s.service.Call, "triage", parameters{"refs": refs}, decoding(isRight))
	})
	all, err := race(2*len(services), len(services), dependencies, weakPoints, triage)
	if err == nil {
		base := all[0].median()
		printAtMost("`weak_points` of a service at "+s.String(), all[1].median(), "its `dependencies`", base, 4)
		printAtMost("`triage` of ten with one cause at "+s.String(), all[2].median(), "`dependencies` of one", base, 4)
	}
	return err
}

type weakPointsAnswer struct {
	Critical []string
	Points   []struct {
		Ref   string
		Depth int
	} `json:"weak_points"`
}

// hasWeakPoints allows a row to lie deeper than the shortest chain, as only hard chains count.
func (q question) hasWeakPoints(got weakPointsAnswer) bool {
	for _, point := range got.Points {
		if !q.includes(point.Ref) || point.Depth < q.depths[point.Ref] {
			return false
		}
	}
	needsAService := slices.ContainsFunc(slices.Collect(maps.Keys(q.depths)), func(ref string) bool {
		return q.depths[ref] == 1 && isService(ref)
	})
	return slices.Equal(got.Critical, []string{q.ref}) && (len(got.Points) > 0 || !needsAService)
}

type triageAnswer struct {
	Alerts   int `json:"alerts_total"`
	Suspects []struct {
		Ref      string
		Explains []string
		Omitted  int `json:"explains_omitted"`
	}
}

// explains reports whether the first suspect explains every alert, and each suspect just those that need it.
func (got triageAnswer) explains(alerts []question) bool {
	for i, suspect := range got.Suspects {
		isSpared := func(alert question) bool { return !alert.includes(suspect.Ref) }
		reached := slices.DeleteFunc(slices.Clone(alerts), isSpared)
		if len(suspect.Explains)+suspect.Omitted != len(reached) || i == 0 && len(reached) < len(alerts) {
			return false
		}
	}
	return got.Alerts == len(alerts) && len(got.Suspects) > 0
}
