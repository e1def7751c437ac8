package server

import (
	"fmt"
	"regexp"
	"strconv"
)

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
		return version{}, fmt.Errorf("%q is not a Neo4j version from 5.26 on, such as %s or 2026.08.1", name, DefaultVersion)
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
