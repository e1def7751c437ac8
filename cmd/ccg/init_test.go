package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// initCopy runs ccg init on a copy of a folder, and returns the copy and all that was printed.
func initCopy(t *testing.T, original string) (folder, report string, err error) {
	t.Helper()
	folder = filepath.Join(t.TempDir(), "a company's files")
	noError(t, os.CopyFS(folder, os.DirFS(original)))
	printed, err := exec.Command(binary, "init", folder).CombinedOutput()
	return folder, string(printed), err
}

func lineAfter(t *testing.T, report, opening string) string {
	t.Helper()
	line := regexp.MustCompile(`(?m)^  (` + regexp.QuoteMeta(opening) + `.*)$`).FindStringSubmatch(report)
	if line == nil {
		t.Fatalf("no line begins with %s:\n%s", opening, report)
	}
	return line[1]
}

func TestInitThenOneQuestionOnEachSample(t *testing.T) {
	t.Parallel()
	samples := os.Getenv("CCG_SAMPLES")
	if samples == "" {
		t.Skip("set CCG_SAMPLES to the folder of samples")
	}
	if !filepath.IsAbs(samples) {
		samples = filepath.Join("../..", samples)
	}
	entries, err := os.ReadDir(samples)
	noError(t, err)
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		t.Run(entry.Name(), func(t *testing.T) {
			folder, report, err := initCopy(t, filepath.Join(samples, entry.Name()))
			// These are the test cases of schema checkers, and describe no system.
			if entry.Name() == "schema-changes" {
				if err == nil || !strings.Contains(report, "Any of these would") {
					t.Errorf("init does not say which input would give a graph: %v\n%s", err, report)
				}
				return
			} else if err != nil {
				t.Fatalf("%v\n%s", err, report)
			}
			question := lineAfter(t, report, "ccg query ")
			shell := exec.Command("sh", "-c", "./"+question)
			shell.Dir = folder
			noError(t, os.Symlink(binary, filepath.Join(folder, "ccg")))
			printed, err := shell.Output()
			noError(t, err)
			var answer struct {
				Ref   string
				Total int
			}
			noError(t, json.Unmarshal(printed, &answer))
			// Incidents alone need nothing.
			if answer.Ref == "" || answer.Total == 0 && entry.Name() != "incidents" {
				t.Errorf("%s says nothing: %s", question, printed)
			}
		})
	}
}

func TestTheConfigurationThatInitPrintsServesFromAnyFolder(t *testing.T) {
	t.Parallel()
	_, report, err := initCopy(t, "../../examples/acme")
	noError(t, err)
	var client struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	noError(t, json.Unmarshal([]byte(lineAfter(t, report, `{"mcpServers"`)), &client))
	server := client.MCPServers["ccg"]
	if !filepath.IsAbs(server.Command) || server.Args[0] != "serve" {
		t.Fatalf("the server is %+v", server)
	}
	text, _ := call(t, connect(t, "", server.Args[1:]...), "blast_radius", `{"ref": "orders-db"}`)
	if !strings.Contains(text, `"basis":["catalog","telemetry","incidents"]`) {
		t.Errorf("the answer lacks an input: %s", text)
	}
}

func TestTheManualShowsARealReportOfInit(t *testing.T) {
	_, report, err := initCopy(t, "../../examples/acme")
	noError(t, err)
	manual, err := os.ReadFile("../../docs/start/first-hour.md")
	noError(t, err)
	shown := regexp.MustCompile("(?s)```\n(Inputs\n.*?)```").FindSubmatch(manual)
	if shown == nil {
		t.Fatal("the manual shows no report")
	}
	for line := range strings.Lines(string(shown[1])) {
		if !strings.Contains(report, line) {
			t.Errorf("the report lacks %q:\n%s", line, report)
		}
	}
}

func TestTheReportOfInitFitsATerminal(t *testing.T) {
	const width = 50
	command := exec.Command(binary, "init", "--dry-run", "../../examples/acme")
	command.Env = []string{"NO_COLOR=1"}
	printed, err := runOnTerminal(command, width)
	if errors.Is(err, pty.ErrUnsupported) {
		t.Skip(err)
	}
	noError(t, err)
	_, report, _ := strings.Cut(printed, "Would write ccg.yaml.\n")
	prose, commands, _ := strings.Cut(report, "Ask it\n")
	for line := range strings.SplitSeq(prose, "\n") {
		// Progress erases itself with carriage returns.
		if line = line[strings.LastIndex(line, "\r")+1:]; len(line) > width {
			t.Errorf("this line is too wide: %s", line)
		}
	}
	if line := lineAfter(t, commands, `{"mcpServers"`); !json.Valid([]byte(line)) {
		t.Errorf("the line to copy is broken: %s", line)
	}
}
