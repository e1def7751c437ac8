package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/internal/company"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// ordinaryCall is a call about the generator's probe, and a part of its right answer.
type ordinaryCall struct {
	tool      string
	arguments parameters
	want      string
}

var ordinaryCalls = []ordinaryCall{
	{"search", parameters{"query": "probe db"}, `"ref":"resource:probe-db"`},
	{"entity", parameters{"ref": company.ProbeRef}, "component:probe-store-3"},
	{"owners", parameters{"ref": "probe-db"}, `"owner":"group:probe-team"`},
	{"blast_radius", parameters{"ref": company.ProbeRef}, `"total":36`},
	{"dependencies", parameters{"ref": "probe-site-0"}, `"total":7`},
	{"path", parameters{"from": "probe-site-0", "to": company.ProbeRef}, `"found":true`},
	{"change_risk", parameters{"ref": company.ProbeRef}, `"name":"reach","points":25`},
	{"catalog_drift", parameters{"ref": "system:probe"}, "component:probe-caller-0 -> component:probe-reader-0"},
	{"find_by", parameters{"attribute": "system", "value": "probe"}, `"total":37`},
	{"what_changed", parameters{"since": "1d", "ref": "probe-site-0"}, `"changes"`},
	{"catalog_status", nil, `"store":"neo4j"`},
}

// wholeCatalogCalls have answers that grow with the catalog.
var wholeCatalogCalls = []ordinaryCall{
	{"catalog_drift", nil, `"undeclared_calls":["component:`},
	{"find_by", parameters{"attribute": "lifecycle", "value": "production"}, `"matches":[{"ref":"api:`},
	{"search", parameters{"query": "service"}, `"matches":[{"ref":"`},
}

func (c ordinaryCall) by(ctx context.Context, ask asker) trial {
	return func(int) (time.Duration, error) {
		began := time.Now()
		answer, err := ask(ctx, c.tool, c.arguments)
		if err == nil && !bytes.Contains(answer, []byte(c.want)) {
			err = fmt.Errorf("the answer of %s lacks %s: %s", c.tool, c.want, answer)
		}
		return time.Since(began), err
	}
}

func (b *bench) otherTools(ctx context.Context) error {
	s := b.large
	if err := s.load(ctx); err != nil {
		return err
	}
	var scans []string
	var slowest time.Duration
	var slowestTool string
	for _, call := range ordinaryCalls {
		profiles, err := s.profiler().Call(ctx, call.tool, call.arguments)
		if err != nil {
			return err
		}
		for _, profile := range profiles {
			scans = append(scans, profile.Scans...)
		}
		all, err := race(20, 20, call.by(ctx, s.service.Call))
		if err != nil {
			return err
		}
		log.Printf("%s: %s", call.tool, short(all[0].median()))
		if all[0].median() > slowest {
			slowest, slowestTool = all[0].median(), call.tool
		}
	}
	b.row(fmt.Sprintf("Every tool at %s; the slowest, `%s`, takes %s", s, slowestTool, short(slowest)),
		strings.TrimSpace(fmt.Sprintf("%d scans %s", len(scans), strings.Join(scans, "; "))), "", "", "no scan", len(scans) == 0)

	patient := &tools.Service{Reader: s.service.Reader, Timeout: 5 * time.Minute}
	for _, call := range wholeCatalogCalls {
		all, err := race(1, 3, call.by(ctx, patient.Call))
		if err != nil {
			return err
		}
		b.atMost(fmt.Sprintf("`%s` over much of %s", call.tool, s), all[0].median(), "the deadline", tools.DefaultTimeout, 1)
	}
	return nil
}
