package tools

import (
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/alerts"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

const (
	// mostLookups bounds the different names of one call, as each costs a few reads.
	mostLookups = 600
	// mostTitleWords bounds those that one incident's title adds.
	mostTitleWords = 15
)

// subjectFinder finds what alerts are about, and looks up each name once.
type subjectFinder struct {
	*call
	labels []string
	names  map[string]namedScope
	pagers map[string][]graph.Entity
}

// namedScope has no Ref if the name means no single entity.
type namedScope struct {
	analysis.Scope
	isAmbiguous bool
}

func newSubjectFinder(c *call) *subjectFinder {
	labels := c.service.AlertLabels
	if labels == nil {
		labels = alerts.LabelsWith(nil)
	}
	return &subjectFinder{c, labels, map[string]namedScope{}, map[string][]graph.Entity{}}
}

func (f *subjectFinder) isSpent() bool {
	return len(f.names)+len(f.pagers) >= mostLookups
}

// subjectsOf also returns what it tried in vain. Only an incident can have several subjects.
func (f *subjectFinder) subjectsOf(alert alerts.Alert) (scopes []analysis.Scope, tried []string) {
	var whole []analysis.Scope
	for _, subject := range alert.Subjects(f.labels) {
		found := f.firstNamed(subject.Spellings...)
		said := subject.Label + "=" + f.safeText(subject.Spellings[len(subject.Spellings)-1])
		switch {
		case subject.MustBeResource && !found.Ref.Is(graph.KindResource):
		case found.isAmbiguous:
			tried = append(tried, said+" is ambiguous")
		case found.Ref == "":
			tried = append(tried, said)
		case found.Ref.IsPlace() && !subject.MayBePlace:
		case !analysis.IsContainer(found.Ref):
			return []analysis.Scope{found.Scope}, nil
		case whole == nil:
			// A later label may name one of its parts.
			whole = []analysis.Scope{found.Scope}
		}
	}
	if whole != nil || alert.ServiceID == "" && alert.ServiceName == "" {
		return whole, tried
	}
	return f.subjectsOfIncident(alert), append(tried, "PagerDuty service "+f.safeText(alert.ServiceID))
}

func (f *subjectFinder) firstNamed(spellings ...string) (found namedScope) {
	for _, name := range spellings {
		if _, isKnown := f.names[name]; !isKnown && !f.isSpent() && name != "" && len(name) <= maxTextBytes {
			entity, isAmbiguous := f.EntityInAlert(name)
			f.names[name] = namedScope{f.ScopeOf(entity), isAmbiguous}
		}
		if f.names[name].Ref != "" {
			return f.names[name]
		}
		found.isAmbiguous = found.isAmbiguous || f.names[name].isAmbiguous
	}
	return found
}

var titleWord = lazy.Regexp(`[\pL\pN]([\pL\pN_.-]*[\pL\pN])?`)

// subjectsOfIncident goes by the service's ID, then by its name, and last by the words of the title.
func (f *subjectFinder) subjectsOfIncident(incident alerts.Alert) (scopes []analysis.Scope) {
	service := incident.ServiceID
	if _, isKnown := f.pagers[service]; !isKnown && !f.isSpent() && service != "" {
		f.pagers[service] = f.EntitiesPagedBy(service)
	}
	paged := mentionedIn(f.pagers[service], incident.Title, incident.ServiceName)
	if len(paged) > 1 {
		f.Gapf("The PagerDuty service %s stands for %s, so each is taken as alerting.",
			f.safeText(service), words.Some(analysis.RefsOf(paged)))
	}
	if len(paged) > 0 {
		return sets.Map(paged, f.ScopeOf)
	}
	if named := f.firstNamed(incident.ServiceName, dashed(incident.ServiceName)); named.Ref != "" {
		return []analysis.Scope{named.Scope}
	}
	for _, word := range titleWord().FindAllString(incident.Title, mostTitleWords) {
		if named := f.firstNamed(word); named.Ref.Is(graph.KindComponent, graph.KindResource) {
			f.Gapf("The service of the incident %s matches nothing that runs, so %s is a guess from its title.",
				f.safeText(incident.Name), named.Ref)
			scopes = append(scopes, named.Scope)
		}
	}
	return scopes
}

// mentionedIn returns the entities that a text names, trying the texts in order. If none names any, it returns all.
func mentionedIn(entities []graph.Entity, texts ...string) []graph.Entity {
	for _, text := range texts {
		isNamed := func(entity graph.Entity) bool {
			return strings.Contains("-"+dashed(text)+"-", "-"+dashed(entity.Ref.Name())+"-")
		}
		if named := sets.Filter(entities, isNamed); len(named) > 0 {
			return named
		}
	}
	return entities
}

var plainWord = lazy.Regexp(`[\pL\pN]+`)

// dashed turns "Orders DB" into orders-db.
func dashed(text string) string {
	return strings.Join(plainWord().FindAllString(strings.ToLower(text), -1), "-")
}
