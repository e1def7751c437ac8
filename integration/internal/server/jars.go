package server

import (
	"archive/zip"
	"context"
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gofrs/flock"
)

//go:embed pom.xml
var pom []byte

const copyDependencies = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"

// cachedJars returns the folder of the version's jars, downloading them once.
// The folder appears by a rename, so it is either whole or absent.
func cachedJars(ctx context.Context, v version) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "ccg", "neo4j")
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	jars := filepath.Join(cache, v.name)
	if exists(jars) {
		return jars, nil
	}

	// One lock for all versions, as they share Maven's local repository.
	lock := flock.New(filepath.Join(cache, "lock"))
	if _, err := lock.TryLockContext(ctx, pollInterval); err != nil {
		return "", fmt.Errorf("waiting for another download of Neo4j: %w", err)
	}
	defer lock.Close()
	if exists(jars) {
		return jars, nil
	}
	work := filepath.Join(cache, "download")
	if err := os.RemoveAll(work); err != nil { // left by an interrupted download
		return "", err
	}
	defer os.RemoveAll(work)
	if err := download(ctx, v, work); err != nil {
		return "", err
	}
	return jars, os.Rename(filepath.Join(work, "lib"), jars)
}

// download fills dir/lib.
func download(ctx context.Context, v version, dir string) error {
	maven, err := exec.LookPath("mvn")
	if err != nil {
		return fmt.Errorf("%w %s: start Docker, or install Maven so that mvn is on PATH", ErrUnavailable, v.name)
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "pom.xml"), pom, 0o644); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, maven, "--batch-mode", "--quiet", "--strict-checksums", copyDependencies,
		"-Dccg.neo4j.version="+v.name, "-DincludeScope=runtime", "-DoutputDirectory=lib", "-Dmdep.prependGroupId=true")
	cmd.Dir = dir
	p, err := startProcess(cmd, filepath.Join(dir, "maven.log"))
	if err != nil {
		return err
	}
	<-p.exited
	if err := ctx.Err(); err != nil {
		return err
	}
	if !cmd.ProcessState.Success() {
		return fmt.Errorf("downloading Neo4j %s with Maven: %w", v.name, p.failure())
	}
	return nil
}

// mainClass looks in the jar, because the class was renamed after 5.26.
func mainClass(jars string, v version) (string, error) {
	jar, err := zip.OpenReader(filepath.Join(jars, "org.neo4j.neo4j-"+v.name+".jar"))
	if err != nil {
		return "", fmt.Errorf("%w: delete %s to download it again", err, jars)
	}
	defer jar.Close()
	for _, class := range []string{"Neo4jCommunity", "CommunityEntryPoint"} {
		if _, err := fs.Stat(jar, "org/neo4j/server/"+class+".class"); err == nil {
			return "org.neo4j.server." + class, nil
		}
	}
	return "", fmt.Errorf("no known server class in Neo4j %s", v.name)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
