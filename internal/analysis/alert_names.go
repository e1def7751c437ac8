package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// mostReadings bounds the names of which an answer says how they were read.
const mostReadings = 3

// AlertingScopes looks up a list of names, and says why it left any out.
func (q *Query) AlertingScopes(names []string) (scopes []Scope, faults []string) {
	q.prefetchNames(names)
	var unexplained, readings []string
	for _, name := range sets.NonZero(names) {
		// Near matches cost several searches each, and room in the answer.
		q.withoutNearMatches = len(faults) == words.InSentence
		switch read, err := q.alertingEntity(name); {
		case err != nil && q.withoutNearMatches:
			unexplained = append(unexplained, name)
		case err != nil:
			faults = append(faults, err.Error())
		case !slices.ContainsFunc(scopes, func(known Scope) bool { return known.Ref == read.entity.Ref }):
			scopes = append(scopes, Scope{Entity: read.entity})
			if read.as != "" {
				readings = append(readings, read.sentence(name))
			}
		}
	}
	if shown := strings.Join(sets.First(readings, mostReadings), "; "); len(readings) > mostReadings {
		q.Gapf("%s; and %d more likewise.", shown, len(readings)-mostReadings)
	} else {
		q.GapIfAny("%s.", shown)
	}
	if len(unexplained) > 0 {
		faults = append(faults, "no single entity matches "+words.UpTo(2*words.InSentence, unexplained)+" either")
	}
	slices.SortFunc(scopes, func(a, b Scope) int { return cmp.Compare(a.Ref, b.Ref) })
	return sets.Map(scopes, func(scope Scope) Scope { return q.ScopeOf(scope.Entity) }), faults
}

// prefetchNames reads the entities that the names most likely mean.
func (q *Query) prefetchNames(names []string) {
	var refs []graph.Ref
	var lookUps []func(*Query)
	for _, text := range names {
		if kind, namespace, name, err := graph.SplitRef(text); err == nil {
			refs = append(refs, withNamesakes(graph.NewRef(cmp.Or(kind, graph.KindComponent), namespace, name))...)
			if kind == "" {
				lookUps = append(lookUps, func(q *Query) { q.named(name, "") })
			}
		}
	}
	q.Prefetch(append(lookUps, func(q *Query) { q.Entities(refs...) })...)
}

// EntityInAlert returns the entity that a name in an alert means, or the zero one. As most of an alert's names
// mean nothing, it looks for no near matches and leaves no note of a miss. It says if several entities have the name.
func (q *Query) EntityInAlert(name string) (entity graph.Entity, isAmbiguous bool) {
	defer func(was bool) { q.withoutNearMatches = was }(q.withoutNearMatches)
	q.withoutNearMatches = true
	gaps := len(q.Gaps)
	read, err := q.alertingEntity(name)
	if err == nil {
		return read.entity, false
	}
	q.Gaps = q.Gaps[:gaps]
	return entity, !errors.Is(err, ErrNoEntity) && !errors.Is(err, errDoesNotRun) && CheckName(name) == nil
}

// EntitiesPagedBy returns what can fail and has a PagerDuty service.
func (q *Query) EntitiesPagedBy(service string) []graph.Entity {
	return sets.Filter(q.FindFirst("pagerduty", service, mostNamesakes).Rows, canFail)
}

// alertingEntity is EntityCalled for what can fail, and also takes names in telemetry.
func (q *Query) alertingEntity(name string) (reading, error) {
	entity, err := q.alertingEntityNamed(name)
	doesNotRun := errors.Is(err, errDoesNotRun)
	if !doesNotRun && !errors.Is(err, ErrNoEntity) {
		return reading{entity: entity}, err
	}
	read, outsideErr := q.entityKnownAs(name)
	if doesNotRun && errors.Is(outsideErr, ErrNoEntity) {
		return read, err
	}
	return read, cmp.Or(outsideErr, checkCanFail(read.entity))
}

// alertingEntityNamed matches as an incident's names are matched: a reference or a component's
// name, then a name in telemetry, then any other entity's name.
func (q *Query) alertingEntityNamed(name string) (graph.Entity, error) {
	gapsBefore := len(q.Gaps)
	entity, err := q.runningEntityCalled(name)
	if err == nil && (strings.Contains(name, ":") || entity.Ref.Is(graph.KindComponent) && entity.Defined) {
		return entity, checkCanFail(entity)
	}
	switch aliased := q.FindFirst("alias", name, 2*words.InSentence); len(aliased.Rows) {
	case 0:
		return entity, cmp.Or(err, checkCanFail(entity))
	case 1:
		if err == nil && entity.Ref != aliased.Rows[0].Ref {
			q.Gaps = q.Gaps[:gapsBefore]
			q.notePassedOver(aliased.Rows[0].Ref, asRows(entity))
		}
		return aliased.Rows[0], nil
	default:
		return entity, ambiguous(name, aliased)
	}
}

// runningEntityCalled keeps a team from taking the name of a service that no catalog defines.
func (q *Query) runningEntityCalled(name string) (graph.Entity, error) {
	if !strings.ContainsAny(name, ":/") && CheckRef(name) == nil {
		named := q.named(name, "")
		if running := narrowed(named, canFail); len(running.Rows) > 0 && len(running.Rows) < len(named.Rows) {
			return q.chooseAmong(name, running, graph.NewRef(graph.KindComponent, "", running.Rows[0].Ref.Name()))
		}
	}
	return q.entityNamed(name)
}

var errDoesNotRun = errors.New("does not run")

// canFail is false for people and incidents, from which no failure travels.
func canFail(entity graph.Entity) bool {
	return !IsPeople(entity.Ref) && !entity.Ref.Is(graph.KindIncident)
}

func checkCanFail(entity graph.Entity) error {
	if canFail(entity) {
		return nil
	}
	return fmt.Errorf("%s %w; name what it owns or affects, which entity lists", entity.Ref, errDoesNotRun)
}
