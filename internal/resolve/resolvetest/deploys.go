package resolvetest

import (
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/catalog-context-graph/ccg/graph"
)

func deployLogs(random *rand.Rand) (logs []*graph.DeployLog) {
	name := pick(random, names)
	const application, repository, service = graph.TargetApplication, graph.TargetRepository, graph.TargetService
	for _, target := range []graph.DeployTarget{
		{Kind: application, Name: oneOf(random, "shop", "edge"), Names: []string{"eu/" + name}},
		{Kind: application, Name: "all", Workloads: []string{"eu/" + pick(random, names), "default/" + name}},
		{Kind: repository, Name: "acme/shop", Service: oneOf(random, "", "pay"), Names: []string{"shop"}},
		{Kind: service, Name: name, Names: []string{name, pick(random, aliases)}, External: random.IntN(4) == 0},
	} {
		if random.IntN(10) == 0 {
			target.Entity, _ = entity(random)
		}
		if random.IntN(3) == 0 {
			logs = append(logs, &graph.DeployLog{Target: target, Deploys: deploys(random, stages)})
		}
	}
	return logs
}

// deploys spans more than graph.DeployDays, so that some expire.
func deploys(random *rand.Rand, environments []string) (made []graph.Deploy) {
	for range 1 + random.IntN(3) {
		number := random.IntN(6)
		made = append(made, graph.Deploy{
			ID: strconv.Itoa(number), Version: oneOf(random, "", "1", "2"), Environment: pick(random, environments),
			Time:   time.Date(2020, time.December, 1+10*number, random.IntN(2), 0, 0, 0, time.UTC),
			Status: oneOf[graph.DeployStatus](random, "", graph.DeployRunning, graph.DeploySucceeded),
			Origin: origin(random),
		})
	}
	made, _ = graph.MergeDeploys(made)
	return made
}
