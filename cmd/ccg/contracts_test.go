package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAProposedSchemaKeepsItsDigitsOverMCP(t *testing.T) {
	t.Parallel()
	const schema = `{"properties": {"n": {"type": "integer", "maximum": %d}}}`
	folder := filepath.Join(t.TempDir(), "events", "shop", "Counted")
	noError(t, os.MkdirAll(folder, 0o755))
	save(t, filepath.Join(folder, "autocatalog.json"), `{"spec": "autocatalog/v2", "id": "counted", "version": "1", "name": "Counted", "summary": "s"}`)
	save(t, filepath.Join(folder, "schema.json"), fmt.Sprintf(schema, 1<<53))
	session := connect(t, "", "--catalog", folder)
	for maximum, want := range map[int64]string{1 << 53: `"compatible":"yes"`, 1<<53 + 1: `"compatible":"no"`} {
		if got, _ := call(t, session, "check_change", `{"ref": "counted", "schema": `+fmt.Sprintf(schema, maximum)+`}`); !strings.Contains(got, want) {
			t.Errorf("a maximum of %d: %s", maximum, got)
		}
	}
}

func TestStatusFollowsTheWorkingTree(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	folder := t.TempDir()
	catalog := filepath.Join(folder, "catalog-info.yaml")
	commit := func() string {
		git := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm c && git rev-parse HEAD")
		git.Dir = folder
		head, err := git.Output()
		noError(t, err)
		return strings.TrimSpace(string(head))
	}
	save(t, catalog, component("a", "owner: x"))
	head := commit()
	session := connect(t, "", "--catalog", catalog)
	await := func(dirty, changed bool) {
		t.Helper()
		want := fmt.Sprintf(`"working_tree":{"commit":%q,"dirty":%t,"changed_since_read":%t}`, head, dirty, changed)
		for giveUp := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
			got, _ := call(t, session, "catalog_status", `{}`)
			if strings.Contains(got, want) {
				return
			}
			if time.Now().After(giveUp) {
				t.Fatalf("still without %s: %s", want, got)
			}
		}
	}
	await(false, false)
	save(t, catalog, "kind: [")
	await(true, true)
	save(t, catalog, component("b", "owner: x"))
	await(true, false)
	head = commit()
	await(false, false)
}
