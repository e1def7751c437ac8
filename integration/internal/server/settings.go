package server

import (
	"fmt"
	"regexp"
	"strconv"
)

// settings returns the configuration that both ways of running share. Neo4j
// refuses to start on a key that it does not know, hence the version checks.
func settings(v version, options Options) map[string]string {
	heap := fmt.Sprintf("%dm", options.HeapMiB)
	all := map[string]string{
		"dbms.security.auth_enabled":      "true",
		"server.http.enabled":             "false",
		"server.https.enabled":            "false",
		"server.bolt.advertised_address":  loopback(options.Port),
		"server.memory.heap.initial_size": heap,
		"server.memory.heap.max_size":     heap,
		"server.memory.pagecache.size":    fmt.Sprintf("%dm", options.PageCacheMiB),

		"dbms.usage_report.enabled":     "false",
		"client.allow_telemetry":        "false",
		"server.bolt.telemetry.enabled": "false",

		// At the default of 2s, short transaction deadlines are not enforced.
		"db.transaction.monitor.check.interval": "100ms",
		// The defaults take 256 MiB for each database at once, and keep 2 GiB.
		"db.tx_log.preallocate":               "false",
		"db.tx_log.rotation.retention_policy": "keep_none",
		// Otherwise a clean stop idles for 10s.
		"internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
	}
	if v.atLeast(2025, 11) {
		all["dbms.fleet_manager.enabled"] = "false"
	}
	if v.atLeast(2026, 1) {
		// The built-in default is Cypher 5, but the distribution's file says 25.
		all["db.query.default_language"] = "CYPHER_25"
	}
	if v.atLeast(2026, 5) {
		all["server.fleet_discovery.enabled"] = "false"
	}
	if options.ShortLived {
		// Tests empty and fill the database all the time, and each change of its size would discard the plans.
		all["dbms.cypher.min_replan_interval"] = "1h"
	}
	if options.CertDir != "" {
		all["server.bolt.tls_level"] = "OPTIONAL"
		all["dbms.ssl.policy.bolt.enabled"] = "true"
		all["dbms.ssl.policy.bolt.client_auth"] = "NONE"
	}
	return all
}

// certDirSetting is set by each runner, to the folder as its server sees it.
const certDirSetting = "dbms.ssl.policy.bolt.base_directory"

// version is a Neo4j release. From 2025 on, major is the year and minor the month.
type version struct {
	name         string
	major, minor int
}

var versionPattern = regexp.MustCompile(`^(\d{1,4})\.(\d{1,2})\.\d+$`)

func parseVersion(name string) (version, error) {
	v := version{name: name}
	if parts := versionPattern.FindStringSubmatch(name); parts != nil {
		// The pattern admits only small numbers.
		v.major, _ = strconv.Atoi(parts[1])
		v.minor, _ = strconv.Atoi(parts[2])
	}
	if !v.atLeast(5, 26) {
		return version{}, fmt.Errorf("%q is not a Neo4j version from 5.26 on, such as %s or 2026.08.1",
			name, DefaultVersion)
	}
	return v, nil
}

func (v version) atLeast(major, minor int) bool {
	return v.major > major || v.major == major && v.minor >= minor
}

// javas lists the Java releases that the version supports.
func (v version) javas() []int {
	switch {
	case v.atLeast(2025, 10):
		return []int{21, 25}
	case v.atLeast(2025, 1):
		return []int{21}
	default:
		return []int{17, 21}
	}
}
