package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"
)

// This file makes what is seen of an outage besides its names: severities, times and deploys.

const (
	// deployedCause is the chance that a failing component was just deployed, and deployedAnyway that any other was.
	deployedCause, deployedAnyway = 0.5, 0.03
	// milder is the chance that a symptom is one step less severe than what it needs,
	// and louder that it is critical anyway.
	milder, louder = 0.3, 0.15
	// apart keeps one outage's deploys out of the next.
	apart = 4 * time.Hour
)

var severities = []string{"info", "warning", "critical"}

// deploy is one of a component, by its name.
type deploy struct {
	name string
	time time.Time
}

// severityAfter draws a symptom's place in severities from that of the failure behind it.
func (w *world) severityAfter(needed int) int {
	switch {
	case w.chance(louder):
		return len(severities) - 1
	case w.chance(milder):
		return max(needed-1, 0)
	default:
		return needed
	}
}

func (w *world) minutes(most int) time.Duration {
	return time.Duration(1+w.random.IntN(most)) * time.Minute
}

// deployBefore adds the deploys of the hour before an outage.
func (w *world) deployBefore(began time.Time, cause string) {
	for _, ref := range w.running {
		name, isComponent := strings.CutPrefix(ref, "component:")
		if isComponent && (ref == cause && w.chance(deployedCause) || w.chance(deployedAnyway)) {
			w.deploys = append(w.deploys, deploy{name, began.Add(-w.minutes(50))})
		}
	}
}

// firing returns an alert as Alertmanager lists it. It begins within five minutes.
func (w *world) firing(ref string, severity int, began time.Time) any {
	return map[string]any{
		"labels":   map[string]any{"alertname": "Failing", "entity": ref, "severity": severities[severity]},
		"startsAt": began.Add(w.minutes(5)).Format(time.RFC3339), "status": map[string]any{"state": "active"},
	}
}

// writeDeploys writes them as CDEvents.
func (w *world) writeDeploys(path string) error {
	var events []any
	for i, each := range w.deploys {
		events = append(events, map[string]any{
			"context": map[string]any{
				"id": fmt.Sprint(i), "type": "dev.cdevents.service.deployed.0.3.0", "timestamp": each.time,
			},
			"subject": map[string]any{
				"id": each.name, "content": map[string]any{"artifactId": fmt.Sprintf("pkg:oci/%s@%d", each.name, i)},
			},
		})
	}
	encoded, err := json.Marshal(events)
	if err != nil {
		return err
	}
	return os.WriteFile(path, encoded, 0o600)
}
