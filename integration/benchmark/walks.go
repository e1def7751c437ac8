package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/catalog-context-graph/ccg/integration/internal/plans"
	"github.com/catalog-context-graph/ccg/internal/company"
)

// failure follows a failure for up to 16 hops: along PROVIDES_API, and against the rest.
const failure = `(:Entity {ref: $ref})
	((a)-[r:DEPENDS_ON|CONSUMES_API|CALLS|PROVIDES_API]-(b) WHERE (r:PROVIDES_API) = (startNode(r) = a)){1,16} (n)`

// listing times Cypher that returns references, as rows or as one list, and checks them.
func (s *site) listing(ctx context.Context, text string, questions ...question) trial {
	return cycling(questions, func(q question) (time.Duration, error) {
		var refs []any
		took, err := timed(func() error {
			return s.stream(ctx, text, q.arguments(), func(row []any) {
				if all, isList := row[0].([]any); isList {
					row = all
				}
				refs = append(refs, row...)
			})
		})
		return took, cmp.Or(err, q.checkListed(refs))
	})
}

func (b *bench) randomWalks(ctx context.Context) error {
	s := b.medium
	questions, err := s.sample(2000, 0, math.MaxInt)
	if err != nil {
		return err
	}
	all, err := race(3*len(questions), len(questions),
		blastRadius(ctx, s.service.Call, questions...),
		s.listing(ctx, "MATCH "+failure+" RETURN DISTINCT n.ref", questions...),
		s.listing(ctx, "MATCH "+failure+" WITH DISTINCT n RETURN collect(n.ref)", questions...),
		timing(func() error { return s.execute(ctx, "RETURN 1") }))
	if err != nil {
		return err
	}
	empty := all[3].median()
	for _, p := range []int{50, 95} {
		pruning := min(all[1].percentile(p), all[2].percentile(p))
		comparator := fmt.Sprintf("3 pruning expansions of %s and 4 round trips of %s", short(pruning), short(empty))
		printAtMost(fmt.Sprintf("`blast_radius` at %s, percentile %d", s, p), all[0].percentile(p),
			comparator, 3*pruning+4*empty, 1)
	}
	return nil
}

func (s *site) profiler() plans.Profiler {
	return plans.Profiler{Driver: s.driver, Config: s.config(), Module: s.bench.module}
}

func (b *bench) sameAnswer(ctx context.Context) error {
	var trials []trial
	var hits []int64
	for _, s := range []*site{b.large, b.small} {
		q := s.about(company.ProbeRef)
		profiles, err := s.profiler().Call(ctx, "blast_radius", q.arguments())
		if err != nil {
			return err
		}
		trials, hits = append(trials, blastRadius(ctx, s.service.Call, q)), append(hits, plans.Hits(profiles))
	}
	row := comparison{"One answer at " + b.large.String(), "at " + b.small.String(), 1.5}
	if err := row.race(5000, 1000, trials[0], trials[1]); err != nil {
		return err
	}
	printRow("Its database hits", fmt.Sprint(hits[0]), fmt.Sprintf("at %s: %d", b.small, hits[1]),
		fmt.Sprintf("%.2f", float64(hits[0])/float64(hits[1])), "1", hits[0] == hits[1])
	return nil
}

func (b *bench) hub(ctx context.Context) error {
	s := b.large
	neighbours := question{ref: company.HubRef, depths: s.company().Dependents(company.HubRef, 1)}
	all, err := race(5, 15,
		blastRadius(ctx, s.service.Call, s.about(company.HubRef)),
		s.listing(ctx, "MATCH (:Entity {ref: $ref})<-[:DEPENDS_ON]-(n) RETURN n.ref", neighbours),
		s.listing(ctx, "MATCH (:Entity {ref: $ref})<-[:DEPENDS_ON]-(n) RETURN collect(n.ref)", neighbours))
	if err == nil {
		work := "The hub of " + commas(len(neighbours.depths))
		printAtMost(work, all[0].median(), "streaming its neighbours", all[1].median(), 3)
		printBeside("The same", all[0].median(), "its neighbours as one list", all[2].median())
	}
	return err
}
