package tools_test

import "testing"

func TestOwnersFallsBackThroughSystemAndDomain(t *testing.T) {
	service := serviceOf(
		"owned ownedBy=group:team partOf=system:kept pagerduty=POWN runbook=https://r",
		"in-system partOf=system:kept", "in-domain partOf=system:bare", "sub partOf=in-system", "orphan partOf=system:alone dependsOn=ghost",
		"system:kept ownedBy=group:system partOf=domain:d pagerduty=PSYS", "system:bare partOf=domain:d", "domain:d ownedBy=group:domain",
		"group:team childOf=group:domain", "group:system childOf=group:domain", "group:domain pagerduty=PDOM", "user:ann memberOf=group:team",
	)
	ask(t, service, "owners ref=owned").has(`"owner": "group:team", "owner_from": null, "escalation": ["group:team", "group:domain"],
		"members": ["user:ann"], "pagerduty": "POWN", "pagerduty_from": null, "runbook": "https://r", "gaps": []`)
	for _, name := range []string{"in-system", "sub"} {
		ask(t, service, "owners ref=%s", name).has(`"owner": "group:system", "owner_from": "system:kept", "pagerduty": "PSYS", "pagerduty_from": "system:kept"`).
			says("falls back to the owner of system:kept").says("no runbook").says("no member of group:system")
	}
	ask(t, service, "owners ref=in-domain").has(`"owner": "group:domain", "owner_from": "domain:d", "pagerduty_from": "group:domain"`).says("falls back")
	ask(t, service, "owners ref=orphan").has(`"owner": null, "escalation": [], "complete": true`).says("part of no system or domain that has one")
	ask(t, service, "owners ref=ghost").has(`"owner": null`).says("not defined").neverSays("has no")
	ask(t, service, "owners ref=ann").has(`"owner": "user:ann", "escalation": ["user:ann", "group:team", "group:domain"]`).neverSays("Neither")
}

func TestOwnersSurvivesCyclesAndUndefinedTeams(t *testing.T) {
	service := serviceOf("a ownedBy=group:x", "group:x childOf=group:y", "group:y childOf=group:x", "b partOf=c", "c partOf=b", "d ownedBy=group:ghost")
	ask(t, service, "owners ref=a").has(`"escalation": ["group:x", "group:y"], "complete": true`).says("Neither component:a nor group:x")
	ask(t, service, "owners ref=b").has(`"owner": null, "complete": true`)
	ask(t, service, "owners ref=d").has(`"owner": "group:ghost"`).says("group:ghost is not defined")
}
