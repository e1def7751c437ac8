package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// outdated lists the files that go generate would write, or that it no longer does.
func outdated(generated, checkedIn map[string]string) (files []string) {
	for file, text := range generated {
		if checkedIn[file] != text {
			files = append(files, file)
		}
	}
	for file, text := range checkedIn {
		if generated[file] == "" && strings.Contains(text, "// Generated from") {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

func TestGeneratedStatementsAreCheckedIn(t *testing.T) {
	generated, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob("../../statements/*")
	checkedIn := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		checkedIn[filepath.Base(path)] = string(text)
	}
	if files := outdated(generated, checkedIn); len(files) > 0 {
		t.Fatalf("run go generate ./cypher, and delete what it no longer writes: %q", files)
	}

	edited := slices.Sorted(maps.Keys(generated))[0]
	checkedIn["zombie.cypher"] = checkedIn[edited]
	checkedIn[edited] += " "
	if files := outdated(generated, checkedIn); !slices.Equal(files, []string{edited, "zombie.cypher"}) {
		t.Errorf("of an edited and a left-over file, the check finds %q", files)
	}
}
