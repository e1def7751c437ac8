package resolve

import (
	"cmp"
	"maps"

	"github.com/catalog-context-graph/ccg/graph"
)

// Count returns counts moved by the delta.
func (d *Delta) Count(before graph.Counts) graph.Counts {
	counts := before
	counts.Entities, counts.Relations = map[string]int{}, map[graph.Relation]int{}
	counts.Environments, counts.Open = maps.Clone(before.Environments), maps.Clone(before.Open)
	counts.Deploys = maps.Clone(before.Deploys)
	maps.Copy(counts.Entities, before.Entities)
	maps.Copy(counts.Relations, before.Relations)
	for _, diff := range d.Nodes {
		countNode(&counts, diff.Before, -1)
		countNode(&counts, diff.After, +1)
	}
	for _, diff := range d.Edges {
		countEnvironments(&counts, cmp.Or(diff.Before, &Edge{}).Environments(), -1)
		countEnvironments(&counts, cmp.Or(diff.After, &Edge{}).Environments(), +1)
		if diff.Before == nil {
			counts.Relations[diff.After.Relation]++
		} else if diff.After == nil {
			counts.Relations[diff.Before.Relation]--
		}
	}
	maps.DeleteFunc(counts.Entities, func(_ string, count int) bool { return count == 0 })
	maps.DeleteFunc(counts.Relations, func(_ graph.Relation, count int) bool { return count == 0 })
	return counts
}

func countEnvironments(counts *graph.Counts, environments []string, sign int) {
	for _, environment := range environments {
		addTo(&counts.Environments, environment, sign)
	}
}

func countNode(counts *graph.Counts, node *Node, sign int) {
	if node == nil {
		return
	}
	countFleet(&counts.Fleet, node, sign)
	for _, deploy := range node.Deploys {
		addTo(&counts.Deploys, deploy.Environment, sign)
	}
	for sort, count := range node.Tallies[openSorts] {
		addTo(&counts.Open, graph.Sort(sort), sign*count)
	}
	if node.Claimed == nil {
		counts.Undefined += sign
	} else {
		counts.Entities[node.Ref.Kind()] += sign
		counts.Conflicts += sign * min(len(node.Shadowed), 1)
		if node.Ref.IsMessage() && node.Claimed.Lifecycle == "draft" {
			counts.Drafts += sign
		}
		if message := node.Claimed.Message; message != nil && message.NeedsReview {
			counts.Unreviewed += sign
		}
		if specification := node.Claimed.Specification; specification != nil && specification.Bytes > 0 {
			counts.APIDefinitions += sign
		}
	}
}

func countFleet(counts *graph.FleetCounts, node *Node, sign int) {
	count := func(counter *int, holds bool) {
		if holds {
			*counter += sign
		}
	}
	count(&counts.Tiered, node.Claimed != nil && node.Claimed.Tier != nil)
	if node.Ref.Is(graph.KindGroup, graph.KindUser, graph.KindSystem, graph.KindDomain) {
		step := node.Step()
		count(&counts.SharedPagers, step.HasPager())
	}
	if !node.Ref.Is(graph.KindComponent) {
		return
	}
	if step := node.Step(); step.IsService() {
		counts.Services += sign
		count(&counts.Owner, step.Owner != "")
		count(&counts.Tier, step.Tier != nil)
		count(&counts.Pager, step.HasPager())
		count(&counts.Runbook, step.Defined && node.Claimed.Runbook != "")
		count(&counts.Telemetry, step.Traced)
	}
}
