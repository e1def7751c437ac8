package kubernetes

import (
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// controllerOf returns the object that a pod, a set of replicas or a scheduled
// Job folds into. What an operator owns beyond those stays a workload of its own.
func controllerOf(key objectKey, metadata fields) (controller objectKey, found bool) {
	for reference := range metadata.each("ownerReferences") {
		controller = objectKey{address{key.namespace, reference.text("name")}, reference.text("kind")}
		if reference.text("controller") != "true" && standardKind(controller.kind) == "" {
			continue
		}
		if controller.kind == "Node" {
			// A static pod is named after its file and its node.
			controller.name, controller.kind = strings.TrimSuffix(key.name, "-"+controller.name), key.kind
		}
		if controller.name == "" || controller.kind == "" {
			reference.fault.set(reference.line, "each item of ownerReferences needs a kind and a name")
		}
		controller.check(reference)
		switch key.kind {
		case "Pod", "ReplicaSet", "ReplicationController":
			return controller, true
		case "Job":
			return controller, controller.kind == "CronJob" || controller.kind == "ScaledJob"
		}
	}
	return objectKey{}, false
}

// topController follows the chain of controllers to its end. Present holds the objects that were read.
func (c *cluster) topController(r *podSource, present map[objectKey]bool) objectKey {
	// The longest real chain has four links; the bound ends a cycle.
	const longest = 8
	key := r.objectKey
	for range longest {
		next, found := c.controllers[key]
		if !found && !present[key] {
			next, found = controllerByName(key, r.podLabels)
		}
		if !found {
			break
		}
		key = next
	}
	return key
}

// scheduled matches the name that a CronJob gives a Job: its own, and the
// minutes since 1970. No date written as 20240131 is among them.
var scheduled = lazy.Regexp(`^(.+)-(?:2[6-9]|3\d)\d{6}$`)

// controllerByName reads the controller of an absent ReplicaSet or Job from its name.
func controllerByName(key objectKey, podLabels map[string]string) (objectKey, bool) {
	if parts := scheduled().FindStringSubmatch(key.name); parts != nil && key.kind == "Job" {
		return objectKey{address{key.namespace, parts[1]}, "CronJob"}, true
	}
	kind, hash := "Deployment", podLabels["pod-template-hash"]
	if rollout := podLabels["rollouts-pod-template-hash"]; rollout != "" {
		kind, hash = "Rollout", rollout
	}
	name, found := strings.CutSuffix(key.name, "-"+hash)
	return objectKey{address{key.namespace, name}, kind}, found && name != "" && key.kind == "ReplicaSet"
}
