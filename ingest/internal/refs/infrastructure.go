package refs

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// noTeams holds what stands in an owner's tag or label where a tool or a template filled it in.
var noTeams = strings.Fields(`terraform opentofu tofu terragrunt pulumi cloudformation cdk crossplane ansible helm
	argocd flux iac automation none unknown unassigned tbd todo n/a`)

// IsNoTeam reports whether an owner's name is a tool's, or a placeholder.
func IsNoTeam(owner string) bool {
	return slices.Contains(noTeams, strings.ToLower(owner))
}

var queueURL = lazy.Regexp(`^https://(sqs\.[a-z0-9-]+\.amazonaws\.com/\d{12}/[\w.-]{1,80})$`)

// QueueAddress returns the address of an SQS queue's URL, or "". It has the path, as all queues share the host.
func QueueAddress(url string) string {
	if parts := queueURL().FindStringSubmatch(url); parts != nil {
		return strings.ToLower(parts[1])
	}
	return ""
}

var cloudSQLName = lazy.Regexp(`^[a-z][a-z0-9-]+:[a-z]+-[a-z]+\d+:[a-z][a-z0-9-]*$`)

// IsCloudSQLName reports whether a text is an instance's project:region:name, which its proxy takes in place of a host.
func IsCloudSQLName(text string) bool {
	return cloudSQLName().MatchString(text)
}
