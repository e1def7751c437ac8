package setup

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/render"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// mostCandidates bounds the keys that are offered for one meaning.
const mostCandidates = 5

// yamlFile builds the text of a YAML file. Users' text reaches it only through the library, or as one printable line
// of a comment.
type yamlFile struct {
	bytes.Buffer
	err error
}

func (p *yamlFile) comment(format string, values ...any) {
	fmt.Fprintf(p, "# %s\n", strings.Join(strings.Fields(render.Printable(fmt.Sprintf(format, values...))), " "))
}

// heading starts a paragraph with a comment.
func (p *yamlFile) heading(format string, values ...any) {
	p.WriteString("\n")
	p.comment(format, values...)
}

func (p *yamlFile) encode(value any) string {
	text, err := textfile.YAML(value)
	p.err = errors.Join(p.err, err)
	return text
}

func (p *yamlFile) set(key string, values ...string) {
	if len(values) == 1 {
		p.WriteString(p.encode(map[string]string{key: values[0]}))
	} else {
		p.WriteString(p.encode(map[string][]string{key: values}))
	}
}

// offer writes a setting as a comment.
func (p *yamlFile) offer(key, value, why string) {
	p.comment("%s # %s", strings.TrimSpace(p.encode(map[string]string{key: value})), why)
}

func (p *Plan) settings() ([]byte, error) {
	var out yamlFile
	out.comment("Settings for ccg commands that run in this folder. Each key is a flag, and paths start here.")
	out.comment("A new file is read if one of these paths covers it. ccg init --dry-run looks again.")
	for _, in := range p.inputs {
		if in.found() {
			out.heading("Found in %s.", words.Counted(len(in.files), "file", "files"))
			out.set(in.Flag, in.paths...)
		}
	}
	if len(p.skipFolders) > 0 {
		out.heading("Guessed from their names to hold tests, examples or other people's code.")
		out.set("skip-folders", p.skipFolders...)
	}
	if len(p.skipFiles) > 0 {
		out.heading("Guessed from their names to be examples or templates.")
		out.set("skip-files", p.skipFiles...)
	}
	if p.input(ingest.CallsFlag).found() {
		out.heading("Makes a component of each service in the telemetry that no catalog has.")
		if !p.adopts {
			out.WriteString("# ")
		}
		out.WriteString("adopt-unknown: true\n")
	}
	for _, choice := range p.keys {
		choice.writeTo(&out)
	}
	out.heading("Not found here. A server, such as backstage: URL, counts only if this file is named with --config.")
	for _, in := range p.inputs {
		if !in.found() {
			out.offer(in.Flag, "PATH", strings.Replace(in.Usage, " at `PATH`", "", 1))
		}
	}
	if lines := p.leftOut.lines(); len(lines) > 0 {
		out.heading("Left out:")
		for _, line := range lines {
			out.comment("- %s", line)
		}
	}
	return out.Bytes(), out.err
}

func (k keyChoice) writeTo(out *yamlFile) {
	if len(k.chosen)+len(k.others) == 0 {
		return
	}
	out.WriteString("\n")
	for _, verdict := range k.verdicts() {
		out.comment("%s.", verdict)
	}
	if values := k.values(); len(values) > 0 {
		out.set(k.setting, values...)
	}
	if len(k.tierNames) > 0 {
		out.WriteString(out.encode(map[string]tierNames{"tier-names": k.tierNames}))
	}
	for _, c := range k.others[:min(len(k.others), mostCandidates)] {
		why := "used " + words.Counted(c.uses, "time", "times")
		if c.fitting < c.uses {
			why += fmt.Sprintf(", %d with a value that is not %s", c.uses-c.fitting, k.expected)
		}
		out.offer(k.setting, c.key, why)
	}
	if more := len(k.others) - mostCandidates; more > 0 {
		out.comment("and %d less likely", more)
	}
}

// verdicts returns the verdict, and the notes on tier names and on other pagers.
func (k keyChoice) verdicts() []string {
	all := []string{k.verdict()}
	if len(k.tierNames) > 0 {
		all = append(all, k.tierNames.verdict())
	}
	if k.unread != "" {
		all = append(all, k.unread+" names a pager that ccg does not read, so what has only that counts as having none")
	}
	return all
}

// verdict says what was chosen, and how sure that is.
func (k keyChoice) verdict() string {
	uses := 0
	for _, c := range k.chosen {
		uses += c.uses
	}
	used := words.Some(k.keys()) + ", used " + words.Counted(uses, "time", "times")
	switch {
	case uses > 0 && k.isDefault:
		return fmt.Sprintf("Found %s in %s, which needs no setting", k.noun, used)
	case uses > 0:
		return fmt.Sprintf("Guessed that %s is in %s: check %s", k.noun, used, k.setting)
	case len(k.others) > 0 && 2*k.others[0].fitting <= k.others[0].uses:
		return fmt.Sprintf("Set no key for %s: %s may hold it, but a value must be %s",
			k.noun, k.others[0].key, k.expected)
	case len(k.others) > 0:
		return fmt.Sprintf("Unsure which key holds %s: choose among the comments for %s", k.noun, k.setting)
	case k.elsewhere != "":
		return fmt.Sprintf("Set no key for %s: workloads or state have %s, but only a catalog's counts",
			k.noun, k.elsewhere)
	case k.also != "":
		return fmt.Sprintf("No key seems to hold %s (%s needs none)", k.noun, k.also)
	default:
		return "No key seems to hold " + k.noun
	}
}
