package main

import (
	"context"
	"os"
	"os/exec"
	"time"

	"github.com/catalog-context-graph/ccg/integration/internal/plans"
	"github.com/catalog-context-graph/ccg/internal/company"
)

func (s *site) serveNeo4j(ctx context.Context) (agent, error) {
	return connect(ctx, s.command(ctx, s.database, "serve", "--neo4j-uri", s.server.URI))
}

func (s *site) serveFiles(ctx context.Context) (agent, error) {
	return connect(ctx, s.command(ctx, nil, append([]string{"serve"}, inputFlags...)...))
}

func (b *bench) askMemory(ctx context.Context) error {
	s := b.medium
	if err := s.writeFiles(); err != nil {
		return err
	}
	questions, err := s.sample(1, 1000, 1100)
	if err != nil {
		return err
	}
	ours, err := s.serveFiles(ctx)
	if err != nil {
		return err
	}
	defer ours.Close()
	answer, err := ours.ask(ctx, "blast_radius", questions[0].arguments())
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	serve := exec.CommandContext(ctx, self)
	serve.Env = append(os.Environ(), constantEnv+"="+string(answer))
	constant, err := connect(ctx, serve)
	if err != nil {
		return err
	}
	defer constant.Close()
	work := "From files, over MCP: `blast_radius` reaching " + commas(len(questions[0].depths))
	return comparison{work, "a constant answer", 5}.race(200, 2000,
		blastRadius(ctx, ours.ask, questions...), blastRadius(ctx, constant.ask, questions...))
}

func (b *bench) serving(ctx context.Context) error {
	firstAnswer := func(s *site) trial {
		probe := s.about(company.ProbeRef)
		return func(int) (time.Duration, error) {
			began := time.Now()
			a, err := s.serveNeo4j(ctx)
			if err != nil {
				return 0, err
			}
			defer a.Close()
			_, err = blastRadius(ctx, a.ask, probe)(0)
			return time.Since(began), err
		}
	}
	row := comparison{"`serve` from start to first answer, at " + b.large.String(), "at " + b.small.String(), 1.5}
	if err := row.race(50, 50, firstAnswer(b.large), firstAnswer(b.small)); err != nil {
		return err
	}

	questions, err := b.large.sample(1000, 0, 10_000)
	if err != nil {
		return err
	}
	a, err := b.large.serveNeo4j(ctx)
	if err != nil {
		return err
	}
	defer a.Close()
	_, err = race(0, len(questions), blastRadius(ctx, a.ask, questions...), calling(ctx, a.ask, plans.Ordinary...))
	if err != nil {
		return err
	}
	peak, err := a.peakMiB()
	printMemory("Its peak memory over "+commas(2*len(questions))+" calls that reach up to 10,000", peak, 64)
	return err
}
