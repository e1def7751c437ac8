package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/internal/company"
)

// This file times the commands that follow an edit of one file.

// editedCopy returns a site with a copy of the files, which may be changed, in a folder that the caller removes.
func (s *site) editedCopy() (*site, error) {
	edited := &site{bench: s.bench, size: s.size, company: s.company, dir: s.dir + "-edited"}
	return edited, errors.Join(s.writeFiles(), os.RemoveAll(edited.dir), edited.writeFiles())
}

// addComponent appends to a file a component that depends on the probe, and on one more entity.
func (s *site) addComponent(name, alsoNeeds string) error {
	path := filepath.Join(s.dir, "catalog", "org.yaml")
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, fmt.Appendf(text, `---
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: %s}
spec: {type: service, lifecycle: production, owner: engineering, dependsOn: [%s, %s]}
`, name, company.ProbeRef, alsoNeeds), 0o644)
}

func (s *site) commandsOnFiles(ctx context.Context) error {
	edited, err := s.editedCopy()
	defer os.RemoveAll(edited.dir)
	if err := errors.Join(err, edited.addComponent("added", "component:added")); err != nil {
		return err
	}
	all, err := race(1, 3, s.stats(ctx),
		s.printing(ctx, `"dangling-reference"`, "lint", "--fail-on", "never"),
		s.printing(ctx, "}]}\n", "export"),
		edited.printing(ctx, `"new-cycle"`, "check", "--base", filepath.Join(s.dir, "catalog")))
	if err != nil {
		return err
	}
	for i, work := range []string{"`lint` of ", "`export` of ", "`check` of a change to one file of "} {
		printAtMost(work+s.String(), all[i+1].median(), "`stats`", all[0].median(), 1.3)
	}
	return nil
}

// printing times a command on the catalog, whose output must hold a text.
func (s *site) printing(ctx context.Context, want string, arguments ...string) trial {
	return func(int) (time.Duration, error) {
		// A pipe would have this program compete for the cores.
		printed, err := os.CreateTemp(s.bench.dir, "printed")
		if err != nil {
			return 0, err
		}
		defer func() { _, _ = printed.Close(), os.Remove(printed.Name()) }()
		command := s.command(ctx, nil, append(arguments, "--catalog", "catalog")...)
		command.Stdout = printed
		took, err := timed(command.Run)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", command, err)
		}
		text, err := os.ReadFile(printed.Name())
		if err == nil && !bytes.Contains(text, []byte(want)) {
			err = fmt.Errorf("%s did not print %q", command, want)
		}
		return took, err
	}
}

// reload compares processor times, as serve also waits for the files to hold still.
func (b *bench) reload(ctx context.Context) error {
	edited, err := b.medium.editedCopy()
	defer os.RemoveAll(edited.dir)
	if err != nil {
		return err
	}
	return errors.Join(edited.reloads(ctx, "the catalog"),
		edited.reloads(ctx, "it with calls", "--service-graph", "service-graph.json"))
}

func (s *site) reloads(ctx context.Context, inputs string, flags ...string) (err error) {
	serve := s.command(ctx, nil, append([]string{"serve", "--catalog", "catalog"}, flags...)...)
	reloaded := make(reloadLog, 16)
	serve.Stderr = reloaded
	began := time.Now()
	a, err := connect(ctx, serve)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	firstLoad := time.Since(began)
	firstWork, err := a.processorTime()
	if err != nil {
		return err
	}
	var work times
	delays, err := race(0, 5, func(round int) (time.Duration, error) {
		name := fmt.Sprintf("added-%d-%d", len(flags), round)
		before, beforeErr := a.processorTime()
		delay, err := timed(func() error {
			if err := s.addComponent(name, company.ProbeRef); err != nil {
				return err
			}
			select {
			case <-reloaded:
			case <-time.After(5 * time.Minute):
				return errors.New("serve did not reload")
			}
			answer, err := a.ask(ctx, "dependencies", parameters{"ref": "component:" + name})
			if err == nil && !bytes.Contains(answer, []byte(company.ProbeRef)) {
				err = fmt.Errorf("the answer lacks the new dependency: %s", answer)
			}
			return err
		})
		after, afterErr := a.processorTime()
		work = append(work, after-before)
		return delay, errors.Join(err, beforeErr, afterErr)
	})
	if err == nil {
		row := fmt.Sprintf("`serve` at %s, on %s: processor time after one file changes", s, inputs)
		printAtMost(row, work.median(), "the first load", firstWork, 0.2)
		printBeside("From that change to its answer, with the waiting", delays[0].median(), "the first load", firstLoad)
	}
	return err
}

// reloadLog reports each reload that a server logs to it.
type reloadLog chan struct{}

func (l reloadLog) Write(text []byte) (int, error) {
	if bytes.Contains(text, []byte("reloaded the inputs")) {
		l <- struct{}{}
	}
	return len(text), nil
}

// processorTime is what the server has used so far, in Linux's ticks of 10 ms.
func (a agent) processorTime() (time.Duration, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", a.process.Pid))
	if err != nil {
		return 0, err
	}
	afterName := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	var user, system int64
	_, err = fmt.Sscan(afterName[11]+" "+afterName[12], &user, &system)
	return time.Duration(user+system) * 10 * time.Millisecond, err
}
