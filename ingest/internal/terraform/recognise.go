package terraform

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const (
	runPull = "run `terraform state pull > state.json`"
	runShow = "run `terraform show -json > state.json`"
)

// Why a file is not read.
var (
	errEmpty   = errors.New("the file is empty: " + runPull)
	errPlan    = errors.New("this is a plan, which says what may come to exist: " + runShow + ", without a plan file")
	errArchive = errors.New("this is a saved plan or another archive: " + runShow + ", without a plan file")
	errSource  = errors.New("this is configuration, or state printed for people: " + runShow +
		" in the configuration's folder")
	errStub = errors.New("this only says which backend holds the state: " + runPull +
		" in the folder above .terraform")
	errEncrypted = errors.New("this state is encrypted: run `tofu show -json > state.json` where its key is configured")
	errOld       = errors.New("this state is older than version 4: with Terraform 0.12 or later, " + runPull)
	errNew       = errors.New("this is a version of state or of its JSON that ccg does not know: " +
		"it reads state version 4, and format_version 0 and 1")
	errSeveral = errors.New("the file holds several JSON values: give each state a file of its own")
	errOther   = errors.New(`it has neither "version" and "resources" nor "format_version" and "values": ` + runPull)
)

var blockOfHCL = lazy.Regexp(
	`(?m)^\s*(?:resource|data|module|provider|terraform|variable|output|locals)\b[^\n=]*\{`)

// readFile returns a state, or else the findings that say why there is none.
func readFile(file files.Whole, known secrets) (*state, []graph.Finding) {
	if !file.Named && strings.Contains("/"+file.Name, "/.terraform/modules/") {
		// The examples and tests of downloaded modules.
		return nil, nil
	}
	origin := graph.Origin{File: file.Name, Line: 1}
	values, faults := yamljson.ReadJSON(file.Name, file.Text)
	var err error
	switch {
	case len(faults) > 0:
		// The parser's own message may quote the file.
		origin, err = faults[0].Origin, whyNotJSON(file.Text)
	case len(values) > 1:
		origin, err = values[1].Origin(), errSeveral
	default:
		found := &state{origin: origin, secrets: known, objects: map[string]digest{}, exports: digests{}}
		if err = found.read(maps.Collect(values[0].Members())); err == nil {
			found.noteIfEmpty()
			return found, nil
		}
	}
	return nil, refusal(file, origin, err)
}

// refusal says why a file is not read. In a folder, a file that was not meant as state is no loss.
func refusal(file files.Whole, origin graph.Origin, cause error) []graph.Finding {
	meantAsState := strings.HasSuffix(strings.ToLower(file.Name), ".tfstate") ||
		bytes.Contains(file.Text, []byte(`"terraform_version"`))
	switch {
	case file.Named:
	case errors.Is(cause, errPlan), errors.Is(cause, errStub), errors.Is(cause, errEmpty) && meantAsState:
		return []graph.Finding{files.Noted("not-state", origin, "passed over: "+cause.Error())}
	case errors.Is(cause, errEncrypted), errors.Is(cause, errOld):
	case !meantAsState, errors.Is(cause, errOther) && strings.HasSuffix(file.Name, ".json"):
		return nil
	}
	return []graph.Finding{files.Lost("invalid-document", origin, cause)}
}

func whyNotJSON(text []byte) error {
	text = bytes.TrimSpace(text)
	switch {
	case len(text) == 0:
		return errEmpty
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return errArchive
	case text[0] != '{' && blockOfHCL().Match(textfile.Opening(text)):
		return errSource
	}
	const usualCause = "the file is cut short, edited, or holds other output: " + runPull
	return errors.New("not valid JSON: " + cmp.Or(textfile.ExplainStrayText(text), usualCause))
}

// read tells the formats apart by the members of the top object.
func (s *state) read(top map[string]yamljson.Value) error {
	has := func(name string) bool { return top[name].Present() }
	version, format := string(top["version"].Raw()), string(top["format_version"].Raw())
	switch {
	case has("encrypted_data") && has("encryption_version"):
		return errEncrypted
	case has("format_version") && (has("planned_values") || has("resource_changes") || has("prior_state")):
		return errPlan
	case has("format_version") && (has("values") || len(top) == 1 || len(top) == 2 && has("terraform_version")):
		if !strings.HasPrefix(format, `"0.`) && !strings.HasPrefix(format, `"1.`) {
			return errNew
		}
		return s.readShown(top["values"])
	case has("version") && has("backend"):
		return errStub
	case version == "4" && (has("resources") || has("lineage")):
		return s.readV4(top)
	case (version == "1" || version == "2" || version == "3") && has("modules") && (has("serial") || has("lineage")):
		return errOld
	case has("version") && has("lineage"):
		return errNew
	case has("resource") || has("module") || has("terraform"):
		return errSource
	}
	return errOther
}
