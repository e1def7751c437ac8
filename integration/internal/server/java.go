package server

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type java struct {
	path    string
	release int
}

// findJava returns the first installed Java that the version supports.
func findJava(ctx context.Context, v version) (java, error) {
	for _, path := range javaCandidates() {
		if release := javaRelease(ctx, path); slices.Contains(v.javas(), release) {
			return java{path, release}, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return java{}, err
	}
	var names []string
	for _, release := range v.javas() {
		names = append(names, strconv.Itoa(release))
	}
	return java{}, fmt.Errorf("%w %s: start Docker, or install Maven and Java %s (looked for in JAVA_HOME, PATH and /usr/lib/jvm)",
		ErrUnavailable, v.name, strings.Join(names, " or "))
}

func javaCandidates() []string {
	var paths []string
	if home := os.Getenv("JAVA_HOME"); home != "" {
		paths = append(paths, filepath.Join(home, "bin", "java"))
	}
	installed, _ := filepath.Glob("/usr/lib/jvm/*/bin/java") // fails only on a bad pattern
	return slices.Concat(paths, []string{"java"}, installed)
}

var javaBanner = regexp.MustCompile(`version "(\d+)`)

// javaRelease returns zero for anything but a working Java.
func javaRelease(ctx context.Context, path string) int {
	banner, err := exec.CommandContext(ctx, path, "-version").CombinedOutput()
	parts := javaBanner.FindSubmatch(banner)
	if err != nil || parts == nil {
		return 0
	}
	release, _ := strconv.Atoi(string(parts[1]))
	return release
}
