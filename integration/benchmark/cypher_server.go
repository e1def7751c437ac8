package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"
)

// The Cypher that an agent would best give Neo4j's own MCP server. Both prune. That server drops
// a list of 128 or more, so they return rows.
const (
	withDepthAndOwner = "MATCH p = " + failure +
		" WITH n, min(length(p)) AS depth RETURN n.ref AS ref, depth, n.owner AS owner, n.tier AS tier"
	onlyReferences = "MATCH " + failure + " WITH DISTINCT n RETURN n.ref AS ref"
)

// serveCypher installs mcp-neo4j-cypher in the benchmark's folder, and starts it on the site's database.
func (s *site) serveCypher(ctx context.Context) (agent, error) {
	programs := filepath.Join(s.bench.dir, "venv", "bin")
	for _, step := range [][]string{
		{"python3", "-m", "venv", filepath.Dir(programs)},
		{filepath.Join(programs, "pip"), "install", "--quiet", "mcp-neo4j-cypher==0.6.0", "fastmcp==2.13.3"},
	} {
		if _, err := output(exec.CommandContext(ctx, step[0], step[1:]...)); err != nil {
			return agent{}, err
		}
	}
	serve := exec.CommandContext(ctx, filepath.Join(programs, "mcp-neo4j-cypher"),
		"--transport", "stdio", "--db-url", s.server.URI)
	serve.Env = s.command(ctx, s.database).Env
	return connect(ctx, serve)
}

// byCypher times and checks one question in each round.
func byCypher(ctx context.Context, ask asker, text string, questions []question) trial {
	return cycling(questions, func(q question) (time.Duration, error) {
		given := parameters{"query": text, "params": q.arguments()}
		return checked(ctx, ask, "read_neo4j_cypher", given, func(printed []byte) error {
			var rows []struct {
				Ref   string
				Depth *int
			}
			if err := json.Unmarshal(printed, &rows); err != nil {
				return err
			}
			var refs []any
			for _, row := range rows {
				refs = append(refs, row.Ref)
				if row.Depth != nil && *row.Depth != q.depths[row.Ref] && row.Ref != q.ref {
					return fmt.Errorf("the comparator has %s at depth %d from %s", row.Ref, *row.Depth, q.ref)
				}
			}
			return q.checkListed(refs)
		})
	})
}

func (s *site) besideCypherServer(ctx context.Context) error {
	theirs, err := s.serveCypher(ctx)
	if err != nil {
		return err
	}
	defer theirs.Close()
	ours, err := s.serveNeo4j(ctx)
	if err != nil {
		return err
	}
	defer ours.Close()
	for _, row := range []struct {
		reach, rounds int
		target        float64
	}{{5, 300, 5}, {250, 100, 4}, {2500, 30, 3}} {
		questions, err := s.sample(10, row.reach*4/5, row.reach*5/4)
		if err != nil {
			return err
		}
		all, err := race(row.rounds, row.rounds, blastRadius(ctx, ours.ask, questions...),
			byCypher(ctx, theirs.ask, withDepthAndOwner, questions),
			byCypher(ctx, theirs.ask, onlyReferences, questions))
		if err != nil {
			return err
		}
		own, full, bare := all[0].median(), all[1].median(), all[2].median()
		lead := full.Seconds() / own.Seconds()
		printRow(fmt.Sprintf("`blast_radius` over stdio at %s, reaching about %s", s, commas(row.reach)), short(own),
			fmt.Sprintf("`mcp-neo4j-cypher`: %s; for references alone, %s", short(full), short(bare)),
			fmt.Sprintf("%.1f× faster; %.1f×", lead, bare.Seconds()/own.Seconds()),
			fmt.Sprintf("≥ %g×", row.target), lead >= row.target)
	}
	return nil
}
