package lint

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/catalog-context-graph/ccg/graph"
)

func saved(t *testing.T, report *Report) Baseline {
	t.Helper()
	baseline, err := readBaseline(bytes.NewReader(report.Baseline().Encode()))
	must(t, err)
	return baseline
}

func TestBaselineSurvivesMovesAndSuggestions(t *testing.T) {
	faulty := catalogOf("Component a | dependsOn: [resource:order-db], ownr: x", "User twice", "User twice") + "---\nkind: Component\nkind: API\n"
	enter(t, "repo/team/catalog-info.yaml", faulty)
	before := checkPath(t, "repo")

	enter(t, "copy/team/catalog-info.yaml", "# moved\n"+catalogOf("Resource orders-db | type: db, owner: 'user:twice'")+faulty)
	folder, err := filepath.Abs("copy")
	must(t, err)
	for directory, path := range map[string]string{folder: ".", filepath.Join(folder, "team"): "..", t.TempDir(): folder} {
		t.Chdir(directory)
		after := checkPath(t, path)
		after.Accept(saved(t, before))
		equal(t, string(after.Text()), after.gaps[0]+"\n0 errors, 0 warnings, 0 notes; 8 baselined, 0 fixed\n")
	}
}

func TestBaselineHoldsNoPathOfTheCheckout(t *testing.T) {
	read := graph.Finding{Rule: "new", Origin: graph.Origin{File: "/ci/7/in/b.json", Line: 9}, Message: `/ci/7/in/a.json has "x 1" too, at line 4`}
	equal(t, identify(read, nil, roots{"/ci/7/in"}), fault{Rule: "new", File: "b.json", Detail: `a.json has "x 1" too, at line #`, Subject: `"x 1"`})
}

func TestBaselineTellsNewFaults(t *testing.T) {
	const broken = "---\nkind: Component\nkind: API\n"
	enter(t, "c.yaml", catalogOf("Gadget a | ownr: x", "Gadget b")+broken)
	baseline := saved(t, checkPath(t, "c.yaml"))

	enter(t, "c.yaml", catalogOf("Gadget a", "Gadget b | ownr: x")+broken+broken)
	report := checkPath(t, "c.yaml")
	report.Accept(baseline)
	fresh, _ := report.unaccepted()
	var lines []int
	for _, finding := range fresh {
		lines = append(lines, finding.Line)
	}
	equal(t, lines, []int{2, 8})
	equal(t, *report.baseline, baselineCounts{Baselined: 1, Fixed: 1})
}

func TestBaselineAcceptsACycleThatShrinks(t *testing.T) {
	a, b := "Gadget a | dependsOn: [gadget:b]", "Gadget b | dependsOn: [gadget:a, gadget:c]"
	small, large := checkLines(t, a, b, "Gadget c"), checkLines(t, a, b, "Gadget c | dependsOn: [gadget:b]")
	small.Accept(saved(t, large))
	large.Accept(saved(t, small))
	equal(t, []int{small.Failures(Note), large.Failures(Note)}, []int{0, 1})
}

const oneEntry = `{"format":"ccg-lint-baseline/v1","entries":[` + "\n" + `{"rule":"empty-file","file":"é.yaml"}` + "\n]}\n"

func TestBaselineAsEditorsSaveIt(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(oneEntry)
	must(t, err)
	for _, text := range []string{"\ufeff" + oneEntry, strings.ReplaceAll(oneEntry, "\n", "\r\n"), strings.TrimSpace(oneEntry), wide} {
		baseline, err := readBaseline(strings.NewReader(text))
		must(t, err)
		equal(t, string(baseline.Encode()), oneEntry)
	}
}

func TestDamagedBaselines(t *testing.T) {
	for text, want := range map[string]string{
		"":            "not JSON at line 1",
		oneEntry[:60]: "not JSON at line 2",
		strings.Replace(oneEntry, "\n]", "\n<<<<<<< HEAD\n]", 1): "not JSON at line 3",
		`{"findings": []}`:                       `lacks "format"`,
		`[]`:                                     `lacks "format"`,
		strings.Replace(oneEntry, "v1", "v2", 1): `its format is "ccg-lint-baseline/v2"`,
		strings.Replace(oneEntry, "entries", "items", 1): `"entries" must be a list`,
		strings.Replace(oneEntry, "rule", "name", 1):     `each have a "rule"`,
		strings.Replace(oneEntry, `"é.yaml"`, "1", 1):    "only text as values",
	} {
		if _, err := readBaseline(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, not %q", text, err, want)
		}
	}
}

func FuzzReadBaseline(f *testing.F) {
	f.Add([]byte(oneEntry))
	f.Add([]byte("\xff\xfe{\x00"))
	f.Add(Baseline{}.Encode())
	f.Fuzz(func(t *testing.T, text []byte) {
		first, err := readBaseline(bytes.NewReader(text))
		if err != nil {
			return
		}
		second, err := readBaseline(bytes.NewReader(first.Encode()))
		if err != nil || !bytes.Equal(first.Encode(), second.Encode()) {
			t.Errorf("%v came back as %v, %v", first, second, err)
		}
	})
}
