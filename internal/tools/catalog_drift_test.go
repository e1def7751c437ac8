package tools_test

import "testing"

func TestDrift(t *testing.T) {
	service := serviceOf(
		"a dependsOn=called,silent,lib consumesApi=api:x partOf=system:s", "called", "silent", "lib type=library", "provider providesApi=api:x",
		"sneak", "untraced dependsOn=a", "a -> called", "a -> provider", "a -> sneak", "stranger -> a", "sneak -> vendor",
	)
	const lists = `"undeclared_calls": ["component:a -> component:sneak"], "unobserved_dependencies": ["component:a -> component:silent"]`
	ask(t, service, "catalog_drift").has(lists + `, "unknown_services": ["stranger", "vendor"], "complete": true`).says("1 declared dependency could not be checked")
	ask(t, service, "catalog_drift ref=system:s").has(lists + `, "unknown_services": ["stranger"]`)
	ask(t, service, "catalog_drift ref=untraced").has(`"unobserved_dependencies": []`).says("does not appear in the telemetry, so its calls are unknown")
	ask(t, serviceOf("a dependsOn=b", "b"), "catalog_drift").has(`"telemetry": false, "unobserved_dependencies": []`).says("cannot tell")
}
