// Package snapshots reads autotel's runtime snapshots into exchanges.
//
// A snapshot holds real payload values. Only the members that event.go names
// are read, and sampleValues is not among them.
package snapshots

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/words"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const (
	specFamily      = "autotel-architecture/"
	invalidSnapshot = "invalid-snapshot"
)

// reader is the state of one Read.
type reader struct {
	exchanges []graph.Exchange
	// findings holds those of the current file.
	findings []graph.Finding
	// read holds where each snapshot was first met, by its digest.
	read map[[sha256.Size]byte]graph.Origin
}

// Read returns the exchanges that the snapshots in files and folders show.
func Read(ctx context.Context, set *files.Set, paths []string) (graph.Claims, error) {
	r := reader{read: map[[sha256.Size]byte]graph.Origin{}}
	findings, err := files.Format{
		Expected:   `an autotel snapshot, in JSON with "spec": "` + specFamily + `v0.1.0" and "events"`,
		Extensions: []string{".json"},
		Generated:  true,
		Read:       r.readFile,
	}.ReadPaths(ctx, set, paths)
	return graph.Claims{Exchanges: r.exchanges, Findings: findings}, err
}

func (r *reader) readFile(file files.Whole) (findings []graph.Finding, yielded bool) {
	values, faults := yamljson.ReadJSON(file.Name, file.Text)
	r.findings = nil
	for _, value := range values {
		yielded = r.readSnapshot(value, file.Named) || yielded
	}
	return append(r.findings, faults...), yielded
}

func (r *reader) readSnapshot(value yamljson.Value, named bool) bool {
	members := value.Fields()
	spec, events := members["spec"].Text(), members["events"]
	version, isSnapshot := strings.CutPrefix(spec, specFamily)
	major, _, _ := strings.Cut(version, ".")
	switch {
	case !isSnapshot && !named:
		r.note("not-a-snapshot", value, "this is no autotel snapshot, so it is passed over")
		return false
	case !isSnapshot:
		r.lose(value, errors.New(`its "spec" is absent, or is another format's`))
		return false
	case major != "v0":
		r.lose(value, fmt.Errorf("%s is a version that ccg does not know: it reads v0", redact.Quote(spec)))
		return false
	case !events.IsMapping():
		r.lose(value, errors.New(`"events" must be an object, with a member for each event`))
		return false
	}
	digest := sha256.Sum256(value.Raw())
	if first, repeated := r.read[digest]; repeated {
		r.note("repeated-snapshot", value, "this snapshot is a copy of %s, so it is counted once", first)
		return true
	}
	r.read[digest] = value.Origin()
	whole := snapshot{service: members["service"].Text(), taken: r.time(members["generatedat"], "generatedAt")}
	for name, event := range events.Members() {
		if err := r.readEvent(whole, name, event); err != nil {
			r.lose(event, fmt.Errorf("the event %s is not read: %w", redact.Quote(name), err))
		}
	}
	return true
}

func (r *reader) lose(at yamljson.Value, cause error) {
	r.findings = append(r.findings, files.Lost(invalidSnapshot, at.Origin(), cause))
}

func (r *reader) note(rule string, at yamljson.Value, format string, values ...any) {
	r.findings = append(r.findings, graph.Finding{
		Rule: rule, Effect: graph.Noted, Origin: at.Origin(),
		Message: fmt.Sprintf(format, values...), Subject: words.Subject(format, values...),
	})
}
