// Command simulate injects faults into generated companies, and prints how often
// triage and two baselines name the cause, and how many teams a database pages.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg"
	"github.com/catalog-context-graph/ccg/ingest"
)

const (
	publishedSeed = 1
	companies     = 5
	entities      = 1000
	faults        = 80
)

var levels = []noise{
	{"None", 0, 0, 0, 0, 0}, {"Low", 0.05, 0.1, 0.1, 0.25, 1},
	{"Medium", 0.15, 0.2, 0.2, 0.5, 3}, {"High", 0.3, 0.3, 0.4, 0.75, 6},
}

// The rankers, by their places in a tally.
const (
	byNames = iota
	withHealthy
	withSeverities
	withDeploys
	withAll
)

var rankers = [...]string{
	byNames: "`triage`, names alone", withHealthy: "With `healthy`", withSeverities: "With severities",
	withDeploys: "With severities and deploys", withAll: "With all three", "Most dependents", "Random",
}

func main() {
	seed := flag.Uint64("seed", publishedSeed, "the `number` of the first company")
	flag.Parse()
	tables, err := simulate(context.Background(), *seed, levels)
	if err != nil {
		log.Fatal(err)
	}
	paging, err := simulatePaging(context.Background(), *seed, companies)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(tables, "\n", paging)
}

// tally counts the outages of one level of noise.
type tally struct {
	outages, alerts int
	// first and inThree are by ranker.
	first, inThree [len(rankers)]int
	// silent counts the causes that were not among the alerts, and the others those that shared_dependencies had.
	silent, silentFirst, silentInThree int
}

// simulate returns the results as two tables in Markdown.
func simulate(ctx context.Context, seed uint64, levels []noise) (string, error) {
	ranks := "| Noise | Ranking | Top 1 | Top 3 |\n|---|---|---|---|\n"
	setting := "| Noise | Partial faults | Hidden edges | Absorbed | Lost alerts | Spurious alerts | Mean alerts " +
		"| Silent causes | Of those, first in `shared_dependencies` | In its top 3 |\n" +
		"|---|---|---|---|---|---|---|---|---|---|\n"
	for _, level := range levels {
		var t tally
		for i := range uint64(companies) {
			if err := t.add(ctx, newWorld(entities, seed+i, level)); err != nil {
				return "", err
			}
		}
		for i, ranker := range rankers {
			ranks += fmt.Sprintf("| %s | %s | %s | %s |\n",
				level.name, ranker, share(t.first[i], t.outages), share(t.inThree[i], t.outages))
		}
		setting += fmt.Sprintf("| %s | %.0f%% | %.0f%% | %.0f%% | %.0f%% | %d | %.1f | %d of %d | %d | %d |\n",
			level.name, 100*level.partial, 100*level.hidden, 100*level.absorbed, 100*level.lost,
			level.spurious, float64(t.alerts)/float64(t.outages), t.silent, t.outages, t.silentFirst, t.silentInThree)
	}
	return ranks + "\n" + setting, nil
}

// share gives a count with its percentage and Wilson's 95% interval.
func share(hits, trials int) string {
	const z = 1.96
	n, p := float64(trials), float64(hits)/float64(trials)
	centre, half := (p+z*z/(2*n))/(1+z*z/n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))/(1+z*z/n)
	return fmt.Sprintf("%d, %.0f%% (%.0f–%.0f)", hits, 100*p, 100*max(centre-half, 0), 100*(centre+half))
}

func (t *tally) add(ctx context.Context, w *world) error {
	plain, err := serve(ctx, w)
	if err != nil {
		return err
	}
	outages := make([]outage, faults)
	for i := range outages {
		outages[i] = w.inject()
	}
	deployed, err := serve(ctx, w)
	if err != nil {
		return err
	}
	for _, o := range outages {
		refs, healthy := strings.Join(o.alerts, ","), strings.Join(o.healthy, ",")
		var rankings [][]string
		var shared []string
		for i, arguments := range []map[string]any{
			byNames: {"refs": refs}, withHealthy: {"refs": refs, "healthy": healthy}, withSeverities: {"alerts": o.raw},
			withDeploys: {"alerts": o.raw}, withAll: {"alerts": o.raw, "healthy": healthy},
		} {
			service := plain
			if i >= withDeploys {
				service = deployed
			}
			suspects, silent, err := triage(ctx, service, arguments)
			if err != nil {
				return err
			}
			if rankings = append(rankings, suspects); i == byNames {
				shared = silent
			}
		}
		// The alerts come in a random order.
		for i, ranking := range append(rankings, w.byDependents(o.alerts), o.alerts) {
			score(ranking, o.cause, &t.first[i], &t.inThree[i])
		}
		if t.outages, t.alerts = t.outages+1, t.alerts+len(o.alerts); !slices.Contains(o.alerts, o.cause) {
			t.silent++
			score(shared, o.cause, &t.silentFirst, &t.silentInThree)
		}
	}
	return nil
}

func score(ranking []string, cause string, first, inThree *int) {
	at := slices.Index(ranking, cause)
	if at == 0 {
		*first++
	}
	if 0 <= at && at < 3 {
		*inThree++
	}
}

// serve has ccg read what is known of the company, from files.
func serve(ctx context.Context, w *world) (ccg.Service, error) {
	dir, err := os.MkdirTemp("", "ccg-simulate")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := w.known.Write(dir); err != nil {
		return nil, err
	}
	inputs := ingest.Inputs{
		Catalogs:      []string{filepath.Join(dir, "catalog")},
		ServiceGraphs: []string{filepath.Join(dir, "service-graph.json")},
	}
	if path := filepath.Join(dir, "deploys.json"); len(w.deploys) > 0 {
		if err := w.writeDeploys(path); err != nil {
			return nil, err
		}
		inputs.SetPaths("deploys", []string{path})
	}
	known, err := ccg.Read(ctx, inputs)
	if err != nil {
		return nil, err
	}
	return ccg.NewService(known, ccg.Options{})
}

func ask(ctx context.Context, service ccg.Service, tool string, arguments map[string]any, answer any) error {
	encoded, err := service.Call(ctx, tool, arguments)
	return cmp.Or(err, json.Unmarshal(encoded, answer))
}

func triage(ctx context.Context, service ccg.Service, arguments map[string]any) (suspects, shared []string, err error) {
	// An answer to raw alerts is short, so three rows may take several pages.
	for offset, more := 0, true; more; {
		arguments["offset"], arguments["limit"] = offset, 3-offset
		var answer struct {
			Suspects   []struct{ Ref string }
			Shared     []struct{ Ref string } `json:"shared_dependencies"`
			NextOffset int                    `json:"next_offset"`
		}
		if err := ask(ctx, service, "triage", arguments, &answer); err != nil {
			return nil, nil, err
		}
		for _, row := range answer.Suspects {
			suspects = append(suspects, row.Ref)
		}
		for _, row := range answer.Shared {
			shared = append(shared, row.Ref)
		}
		offset, more = answer.NextOffset, 0 < answer.NextOffset && answer.NextOffset < 3
	}
	return suspects, shared, nil
}
