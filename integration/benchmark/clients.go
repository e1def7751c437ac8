package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/push"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

const (
	clients, sources = 32, 300
	// Each side runs for two spells, as pushes, none, none, pushes, so that a drift in speed favours neither.
	spell = 10 * time.Second
)

func (b *bench) manyClients(ctx context.Context) (err error) {
	s := b.medium
	questions, err := s.sample(2000, 0, s.size)
	if err != nil {
		return err
	}
	others := &pipelines{site: s}
	defer func() { err = errors.Join(err, others.remove(ctx)) }()
	for range sources - 1 {
		if err := others.pushNext(ctx); err != nil {
			return err
		}
	}
	var asking []trial
	for range clients {
		a, err := s.serveNeo4j(ctx)
		if err != nil {
			return err
		}
		defer a.Close()
		asking = append(asking, blastRadius(ctx, a.ask, questions...))
	}
	warmUp, busy, quiet := &outcomes{}, &outcomes{pushing: others}, &outcomes{}
	for _, side := range []*outcomes{warmUp, busy, quiet, quiet, busy} {
		if err := side.askForASpell(ctx, asking); err != nil {
			return err
		}
	}
	ratio := busy.rate() / quiet.rate()
	faults := busy.failed.Load() + busy.overlapped.Load() + quiet.failed.Load() + quiet.overlapped.Load()
	work := fmt.Sprintf("%d clients at %s in %d sources, with %d pushes in %s",
		clients, s, sources, busy.pushes, short(2*spell))
	printRow(work, busy.String(), "without pushes: "+quiet.String(), fmt.Sprintf("%.2f", ratio),
		"≥ 0.8, all complete and right", ratio >= 0.8 && faults == 0)
	return nil
}

// outcomes counts the answers of one side. Those that failed were errors, or wrong.
type outcomes struct {
	// pushing, unless nil, pushes each second meanwhile.
	pushing *pipelines
	pushes  int

	asked, right, overlapped, failed atomic.Int64
	took                             time.Duration
}

func (o *outcomes) count(err error) {
	switch {
	case err == nil:
		o.right.Add(1)
	case errors.Is(err, errOverlapped):
		o.overlapped.Add(1)
	case o.failed.Add(1) == 1:
		log.Print(err)
	}
}

func (o *outcomes) rate() float64 {
	return float64(o.right.Load()) / o.took.Seconds()
}

func (o *outcomes) String() string {
	return fmt.Sprintf("%.0f answers a second; %d errors, %d incomplete",
		o.rate(), o.failed.Load(), o.overlapped.Load())
}

func (o *outcomes) askForASpell(ctx context.Context, asking []trial) error {
	var group errgroup.Group
	began := time.Now()
	isOn := func() bool { return time.Since(began) < spell && ctx.Err() == nil }
	for _, ask := range asking {
		group.Go(func() error {
			for isOn() {
				_, err := ask(int(o.asked.Add(1)))
				o.count(err)
			}
			return ctx.Err()
		})
	}
	group.Go(func() error {
		for tick := time.Tick(time.Second); o.pushing != nil && isOn(); <-tick {
			if err := o.pushing.pushNext(ctx); err != nil {
				return err
			}
			o.pushes++
		}
		return nil
	})
	err := group.Wait()
	o.took += time.Since(began)
	return err
}

// pipelines are the sources beside a company's own.
type pipelines struct {
	*site
	pushed int
}

// pushNext pushes each source in turn, and has another of the company's services need its cache. So a push
// changes entities that large walks visit, but no answer about the company.
func (p *pipelines) pushNext(ctx context.Context) error {
	services := p.services()
	name, added := pipelineName(p.pushed%(sources-1)), 0
	if p.pushed < sources-1 {
		added = 1
	}
	catalog := fmt.Appendf(nil, `apiVersion: backstage.io/v1alpha1
kind: Resource
metadata: {name: %s-cache}
spec: {type: cache, owner: probe-team, dependencyOf: [%q]}
`, name, services[p.pushed*7919%len(services)])
	if err := os.WriteFile(filepath.Join(p.dir, "pipeline.yaml"), catalog, 0o644); err != nil {
		return err
	}
	result, _, err := p.timePush(ctx, p.database, "--source", name, "--catalog", "pipeline.yaml")
	if err != nil {
		return err
	}
	if p.pushed++; result.Entities.Added != added || result.Relations.Added == 0 {
		return fmt.Errorf("the push of %s printed %+v", name, result)
	}
	return nil
}

func pipelineName(number int) string {
	return fmt.Sprint("pipeline-", number)
}

func (p *pipelines) remove(ctx context.Context) error {
	database, err := push.Open(p.config())
	if err != nil {
		return err
	}
	inputs := make([]resolve.Input, sources-1)
	for i := range inputs {
		inputs[i] = resolve.NewInput(graph.Source{Name: pipelineName(i)}, graph.Claims{})
	}
	_, err = database.Push(ctx, inputs, push.Options{Remove: true, Turn: push.Turn{Patience: time.Minute}})
	return errors.Join(err, database.Close())
}

// services returns the company's components.
func (s *site) services() (refs []string) {
	for i := range s.company().Entities {
		if entity := &s.company().Entities[i]; isService(entity.Ref) {
			refs = append(refs, entity.Ref)
		}
	}
	return refs
}
