package backup

import (
	"errors"
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// maxName keeps a name within what a Neo4j index takes.
const maxName = 2000

// An export is a file like any other, so these checks hold it to what the
// readers of the other inputs guarantee.

func checkSource(source *exportedSource) error {
	return resolve.CheckSourceName(source.Name)
}

func checkRecord(record *resolve.Record) error {
	if (record.Definition == nil) == (len(record.Calls) == 0) {
		return errors.New("a claim has either a definition or calls")
	}
	for id := range record.Names() {
		if id.Text == "" || len(id.Text) > maxName {
			return fmt.Errorf("a name has 1 to %d bytes, and %.40q has %d", maxName, id.Text, len(id.Text))
		}
	}
	for _, call := range record.Calls {
		if call.Client != record.Calls[0].Client {
			return errors.New("the calls of one claim have one client")
		}
	}
	if record.Definition == nil {
		return nil
	}
	if record.Definition.Evidence == 0 {
		return errors.New("the definition has no evidence")
	}
	refs := []graph.Ref{record.Definition.Entity.Ref}
	for _, reference := range record.Definition.References {
		if !slices.Contains(graph.Relations(), reference.Relation) {
			return fmt.Errorf("unknown relation %.40q", reference.Relation)
		}
		if reference.Target != "" {
			refs = append(refs, reference.Target)
		}
	}
	for _, ref := range refs {
		if kind, namespace, name, err := graph.SplitRef(string(ref)); err != nil || graph.NewRef(kind, namespace, name) != ref {
			return fmt.Errorf("%.80q is not a reference as ccg prints them", ref)
		}
	}
	// The checksum covers the spelling of a date, which the readers give in UTC.
	date := &record.Definition.Entity.Date
	if *date = date.UTC(); date.Year() < 0 || date.Year() > 9999 {
		return fmt.Errorf("the year %d is out of range", date.Year())
	}
	record.Complete()
	return nil
}
