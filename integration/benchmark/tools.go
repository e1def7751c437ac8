package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/integration/internal/plans"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// wholeCatalogCalls have answers that grow with the catalog. The map and the drift have rows of their own.
var wholeCatalogCalls = []plans.Call{
	{
		Tool: "find_by", Arguments: parameters{"attribute": "lifecycle", "value": "production"},
		Want: `"matches":[{"ref":"api:`,
	},
	{Tool: "get_llm_text", Want: `"markdown"`},
	{Tool: "search", Arguments: parameters{"query": "service"}, Want: `"matches":[{"ref":"`},
}

// calling times and checks one call in each round.
func calling(ctx context.Context, ask asker, calls ...plans.Call) trial {
	return cycling(calls, func(c plans.Call) (time.Duration, error) {
		return checked(ctx, ask, c.Tool, c.Arguments, func(answer []byte) error {
			if !bytes.Contains(answer, []byte(c.Want)) {
				return fmt.Errorf("the answer of %s lacks %s: %s", c.Tool, c.Want, answer)
			}
			return nil
		})
	})
}

func (b *bench) otherTools(ctx context.Context) error {
	s := b.large
	var scans []string
	var slowest time.Duration
	var slowestTool string
	for _, call := range plans.Ordinary {
		profiles, err := s.profiler().Call(ctx, call.Tool, call.Arguments)
		if err != nil {
			return err
		}
		for _, profile := range profiles {
			scans = append(scans, profile.Scans...)
		}
		all, err := race(20, 20, calling(ctx, s.service.Call, call))
		if err != nil {
			return err
		}
		log.Printf("%s: %s", call.Tool, short(all[0].median()))
		if all[0].median() > slowest {
			slowest, slowestTool = all[0].median(), call.Tool
		}
	}
	work := fmt.Sprintf("Every tool at %s; the slowest, `%s`, takes %s", s, slowestTool, short(slowest))
	found := strings.TrimSpace(fmt.Sprintf("%d scans %s", len(scans), strings.Join(scans, "; ")))
	printRow(work, found, "", "", "no scan", len(scans) == 0)

	for _, call := range wholeCatalogCalls {
		all, err := race(1, 3, calling(ctx, s.askPatiently, call))
		if err != nil {
			return err
		}
		printAtMost(fmt.Sprintf("`%s` over much of %s", call.Tool, s), all[0].median(),
			"the deadline", tools.DefaultTimeout, 1)
	}
	return nil
}
