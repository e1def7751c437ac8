package analysis

import (
	"regexp"
	"slices"

	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/terms"
)

// A pod is traced to its controller by its name alone, so one that has been replaced is found too.
const (
	// generated holds the characters of the names that Kubernetes makes up. Without vowels, they spell no word.
	generated    = `[bcdfghjklmnpqrstvwxz2456789]`
	templateHash = `(?:` + generated + `{6,10}|[0-9a-f]{6,10})`
	// scheduledAt is minutes, or in old clusters seconds, since 1970.
	scheduledAt = `(?:\d{8}|\d{10})`
)

// podPattern is how some kinds of controller name what they make.
type podPattern struct {
	// name captures the controller's name.
	name  func() *regexp.Regexp
	made  string
	kinds []string
	// unmistakable is true when no person would choose such a name.
	unmistakable bool
}

var (
	replicated = []string{"Deployment", "Rollout"}
	suffixing  = []string{"DaemonSet", "Job", "ReplicaSet", "ReplicationController", "Pod"}
	// otherControllers completes the kinds whose patterns are known. An operator's kind may use any.
	otherControllers = []string{"StatefulSet", "CronJob", "DeploymentConfig"}
)

var podPatterns = []podPattern{
	{lazy.Regexp(`^(.+)-` + templateHash + `-[a-z0-9]{5}$`), "a pod", replicated, true},
	{lazy.Regexp(`^(.+)-` + scheduledAt + `(?:-\d+)?-[a-z0-9]{5}$`), "a pod", []string{"CronJob"}, true},
	{lazy.Regexp(`^(.+)-` + generated + `{5}$`), "a pod", suffixing, false},
	{lazy.Regexp(`^(.+)-\d+-` + generated + `{5}$`), "a pod", []string{"Job", "DeploymentConfig"}, false},
	{lazy.Regexp(`^(.+)-\d+$`), "a pod", []string{"StatefulSet"}, false},
	{lazy.Regexp(`^(.+)-` + scheduledAt + `$`), "a Job", []string{"CronJob"}, false},
	{lazy.Regexp(`^(.+)-` + generated + `{8,10}$`), "a ReplicaSet", replicated, false},
}

// In a name of the greatest length, the random end has displaced part of the hash or time, or of the controller's name.
var (
	longestPod = lazy.Regexp(`^(.{58})` + generated + `{5}$`)
	cutInHash  = lazy.Regexp(`^(.+)-(?:` + generated + `|\d){0,10}$`)
)

// controllerName is a name that a pod's controller may have.
type controllerName struct {
	podPattern
	text string
	// isCut is true when the controller's name may go on.
	isCut bool
}

func controllersOf(pod string) (names []controllerName) {
	for _, pattern := range podPatterns {
		if parts := pattern.name().FindStringSubmatch(pod); parts != nil {
			names = append(names, controllerName{podPattern: pattern, text: parts[1]})
		}
	}
	if parts := longestPod().FindStringSubmatch(pod); parts != nil {
		pattern := podPattern{made: "a pod", kinds: slices.Concat(replicated, suffixing, otherControllers)}
		names = append(names, controllerName{pattern, parts[1], true})
		if parts = cutInHash().FindStringSubmatch(parts[1]); parts != nil {
			names = append(names, controllerName{pattern, parts[1], false})
		}
	}
	return names
}

func (c controllerName) fits(kind, name string) bool {
	if c.isCut {
		name = name[:min(len(name), terms.PodPrefixLength)]
	}
	isOperators := !slices.Contains(slices.Concat(replicated, suffixing, otherControllers), kind)
	return name == c.text && (isOperators || slices.Contains(c.kinds, kind))
}
