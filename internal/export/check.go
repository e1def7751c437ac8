package export

import (
	"errors"
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// maxName keeps a name within what a Neo4j index takes.
const maxName = 2000

// Anyone can edit an export, so these checks enforce what the readers of the other inputs guarantee.

func checkRecord(record *resolve.Record) error {
	if record.Definition == nil && graph.IsWritersSource(record.Source) {
		return errors.New("a writer's source holds only definitions")
	}
	parts := []bool{record.Definition != nil, len(record.Calls) > 0, record.Workload != nil,
		len(record.Exchanges) > 0, record.Deploys != nil}
	if len(slices.DeleteFunc(parts, func(present bool) bool { return !present })) != 1 {
		return errors.New("a claim has either a definition or calls or a workload or exchanges or deploys")
	}
	if err := checkDeploys(record); err != nil {
		return err
	}
	for id := range record.Names() {
		if err := checkName(id); err != nil {
			return err
		}
	}
	for _, call := range record.Calls {
		if call.Client != record.Calls[0].Client {
			return errors.New("the calls of one claim have one client")
		}
	}
	for _, exchange := range record.Exchanges {
		isExchange := exchange.Relation == graph.Sends || exchange.Relation == graph.Receives
		if exchange.Service != record.Exchanges[0].Service || exchange.Evidence == 0 || !isExchange {
			return errors.New("the exchanges of one claim have one service, evidence, " +
				"and the relation sends or receives")
		}
	}
	if record.Workload != nil {
		return checkWorkload(record)
	}
	if record.Definition == nil {
		return nil
	}
	if record.Definition.Evidence == 0 {
		return errors.New("the definition has no evidence")
	}
	refs := append([]graph.Ref{record.Definition.Entity.Ref}, record.Definition.Entity.Soft...)
	for _, reference := range record.Definition.References {
		if !slices.Contains(graph.Relations(), reference.Relation) {
			return fmt.Errorf("unknown relation %.40q", reference.Relation)
		}
		if reference.Target != "" {
			refs = append(refs, reference.Target)
		}
	}
	if err := checkRefs(refs...); err != nil {
		return err
	}
	// The checksum covers the spelling of a date, which the readers give in UTC.
	began, resolved := record.Definition.Entity.Date().UTC(), record.Definition.Entity.Resolved().UTC()
	record.Definition.Entity.Dated, record.Definition.Entity.Ended = graph.TimeOrNil(began), graph.TimeOrNil(resolved)
	for _, year := range []int{began.Year(), resolved.Year()} {
		if year < 0 || year > 9999 {
			return fmt.Errorf("the year %d is out of range", year)
		}
	}
	record.Complete()
	return nil
}

func checkName(id resolve.NameID) error {
	for _, text := range append(id.Handles(), id.Text) {
		if id.Text == "" || len(text) > maxName {
			return fmt.Errorf("a name has 1 to %d bytes, and %.40q has %d", maxName, text, len(text))
		}
	}
	if id.Match&graph.MatchMessage != 0 && !id.Service {
		_, _, _, err := graph.SplitRef(id.Text)
		return err
	}
	if id.Match&(graph.MatchRef|graph.MatchProviders|graph.MatchConsumers) != 0 {
		return checkRefs(graph.Ref(id.Text))
	}
	return nil
}

func checkDeploys(record *resolve.Record) error {
	var deploys []graph.Deploy
	if record.Workload != nil {
		deploys = record.Workload.Deploys
	}
	if log := record.Deploys; log != nil {
		if deploys = log.Deploys; len(deploys) == 0 || len(record.Key()) > maxName {
			return errors.New("a claim of deploys has at least one, and a target of usual length")
		}
		if log.Target.Entity != "" {
			if err := checkRefs(log.Target.Entity); err != nil {
				return err
			}
		}
	}
	for i := range deploys {
		deploys[i].Time = deploys[i].Time.UTC()
		if year := deploys[i].Time.Year(); year < 1970 || year > 9999 {
			return errors.New("a deploy has a time between the years 1970 and 9999")
		}
	}
	slices.SortStableFunc(deploys, graph.CompareDeploys)
	return nil
}

func checkWorkload(record *resolve.Record) error {
	workload := record.Workload
	if workload.ID.Name == "" || len(record.Key()) > maxName || workload.Origin.Source != record.Source {
		return errors.New("a workload has a name of usual length, and the source of its claim")
	}
	if err := checkRefs(workload.RunsOn...); err != nil {
		return err
	}
	refs := []graph.Ref{workload.Owner, workload.ID.Entity}
	for _, need := range workload.Needs {
		refs = append(refs, need.On.Entity)
		if (need.On.Name == "") == (need.Address == "") {
			return errors.New("a workload's need has a name or an address")
		}
	}
	return checkRefs(slices.DeleteFunc(refs, func(ref graph.Ref) bool { return ref == "" })...)
}

func checkRefs(refs ...graph.Ref) error {
	for _, ref := range refs {
		kind, namespace, name, err := graph.SplitRef(string(ref))
		if err != nil || graph.NewRef(kind, namespace, name) != ref {
			return fmt.Errorf("%.80q is not a reference as ccg prints them", ref)
		}
	}
	return nil
}
