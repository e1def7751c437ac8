package analysis

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file finds an entity by what other systems call it, once no entity has the text as its own name.

// outsideName is a text in each of the ways that it can be read. All are in lower case.
type outsideName struct {
	whole string
	// namespace and name are those of a workload or a pod.
	namespace, name string
	controllers     []controllerName
	host            string
	// isAddress is true when a scheme or a port shows that host is one.
	isAddress bool
	// slug is the path of a repository's URL.
	slug string
}

var (
	// addressShape captures a scheme, a host, a port and a path.
	addressShape = lazy.Regexp(
		`^([a-z][a-z0-9+.:-]*:///?)?(?:[^\s/]*@)?([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:\d+)?(/[^\s?#]*)?(?:[?#]\S*)?$`)
	sshRemote = lazy.Regexp(`^git@[a-z0-9.-]+:(\S+)$`)
)

func outsideNameOf(text string) outsideName {
	n := outsideName{whole: strings.ToLower(text)}
	if kind, namespace, name, err := graph.SplitRef(n.whole); err == nil && kind == "" {
		n.namespace, n.name, n.controllers = namespace, name, controllersOf(name)
	}
	if parts := sshRemote().FindStringSubmatch(n.whole); parts != nil {
		n.slug = parts[1]
	} else if parts := addressShape().FindStringSubmatch(n.whole); parts != nil {
		n.isAddress = parts[1] != "" || parts[3] != ""
		if n.isAddress || parts[4] == "" || strings.Contains(parts[2], ".") {
			n.host, n.slug = strings.Trim(parts[2], "[]."), parts[4]
		}
	}
	n.slug = strings.TrimSuffix(strings.Trim(n.slug, "/"), ".git")
	return n
}

// CheckName refuses what can be neither a reference nor another system's name for an entity.
func CheckName(text string) error {
	if text := strings.ToLower(text); addressShape().MatchString(text) || sshRemote().MatchString(text) {
		return nil
	}
	return CheckRef(text)
}

// shown leaves out what a URL may hold besides its host, such as a password.
func (n outsideName) shown(text string) string {
	if n.host != "" && strings.ContainsAny(text, "@?#") {
		return n.host
	}
	return text
}

func (n outsideName) keys() string {
	service, _, _ := graph.ServiceAt(n.host)
	keys := []string{n.whole, n.name, n.host, service, n.slug}
	for _, controller := range n.controllers {
		keys = append(keys, controller.text)
	}
	return strings.Join(sets.NonZero(strings.Fields(strings.Join(keys, " "))), " ")
}

// fit says how well a name fits an entity. Less is better.
type fit int

const (
	// stated means that an input gives the entity this very name.
	stated fit = iota
	// derived means that the name follows from a stated one, as a pod's does.
	derived
	// unplaced means that the name fits, and nothing says in which namespace the entity runs.
	unplaced
	// undeployed means that the name follows from the catalog's, and no workload of the entity is known.
	undeployed
	unfit
)

// reading is how a text was taken for an entity.
type reading struct {
	entity graph.Entity
	fit    fit
	// as completes "was read as".
	as string
}

func (r *reading) consider(f fit, as string) {
	if f < r.fit {
		r.fit, r.as = f, as
	}
}

func (n outsideName) read(entity graph.Entity) reading {
	r := reading{entity: entity, fit: unfit}
	repositories := terms.Repositories(&entity)
	switch {
	case slices.ContainsFunc(entity.PagerDutyIDs(), func(id string) bool { return strings.EqualFold(id, n.whole) }):
		r.consider(stated, "a PagerDuty service")
	case slices.Contains(terms.Applications(&entity), n.whole):
		r.consider(stated, "an Argo CD application")
	case slices.Contains(repositories, n.whole) || slices.Contains(repositories, n.slug):
		r.consider(stated, "a repository")
	}
	n.readAsWorkload(&r)
	if n.host != "" {
		n.readAsHost(&r)
	}
	return r
}

// within lowers a fit by what is known of the namespace. Either namespace may be unknown.
func (f fit) within(asked, known string) fit {
	switch {
	case asked == "" || strings.EqualFold(asked, known) || known == "" && asked == "default":
		return f
	case known == "":
		return max(f, unplaced)
	default:
		return unfit
	}
}

func (n outsideName) readAsWorkload(r *reading) {
	for _, workload := range r.entity.Workloads() {
		name := strings.ToLower(workload.Name)
		called := "the " + workload.Kind + " " + path.Join(workload.Namespace, workload.Name)
		if name == n.name {
			r.consider(stated.within(n.namespace, workload.Namespace), called)
		}
		for _, controller := range n.controllers {
			if controller.fits(workload.Kind, name) {
				r.consider(derived.within(n.namespace, workload.Namespace), controller.made+" of "+called)
			}
		}
	}
	names, homes := terms.RunningNames(&r.entity), namespacesOf(r.entity)
	if slices.Contains(names, n.name) && slices.Contains(homes, n.namespace) {
		r.consider(derived, "a name in a Kubernetes namespace")
	}
	if slices.Contains(terms.StaticPods(&r.entity), n.name) && mayRunIn(r.entity, n.namespace) {
		r.consider(derived, "a static pod")
	}
	for _, controller := range n.controllers {
		if controller.unmistakable && slices.Contains(names, controller.text) && mayRunIn(r.entity, n.namespace) {
			r.consider(undeployed, "a pod, by its name alone")
		}
	}
}

func (n outsideName) readAsHost(r *reading) {
	names := terms.RunningNames(&r.entity)
	service, namespace, inCluster := graph.ServiceAt(n.host)
	exact := stated
	if n.slug != "" {
		// A repository's URL means the repository, and not the forge.
		exact = derived
	}
	if strings.Contains(n.host, ".") && n.host != n.whole && slices.Contains(names, n.host) {
		r.consider(exact, "a host")
	}
	for _, address := range r.entity.ReachedAt() {
		own, home, isService := graph.ServiceAt(address)
		switch {
		case address == n.host && !isService:
			r.consider(exact, "a host")
		case isService && own == service && (inCluster || home != ""):
			r.consider(exact.within(namespace, home), "a Service's address")
		}
	}
	for _, workload := range r.entity.Workloads() {
		names = append(names, strings.ToLower(workload.Name))
	}
	isPlaced := slices.Contains(namespacesOf(r.entity), namespace)
	isHost := n.isAddress || namespace != ""
	if isHost && slices.Contains(names, service) && (isPlaced || inCluster && mayRunIn(r.entity, namespace)) {
		r.consider(undeployed, "a host, by its name alone")
	}
}

// namespacesOf returns the Kubernetes namespaces that an entity is known to run in.
func namespacesOf(entity graph.Entity) []string {
	homes := []string{strings.ToLower(strings.TrimSpace(string(entity.Annotations[graph.KubernetesNamespace])))}
	for _, workload := range entity.Workloads() {
		homes = append(homes, strings.ToLower(workload.Namespace))
	}
	return slices.DeleteFunc(homes, func(home string) bool { return home == "" })
}

// mayRunIn reports whether nothing says that the entity runs in another namespace.
func mayRunIn(entity graph.Entity, namespace string) bool {
	homes := namespacesOf(entity)
	return namespace == "" || slices.Contains(homes, namespace) ||
		len(homes) == 0 && slices.Contains([]string{"default", namespace}, entity.Ref.Namespace())
}

// entityKnownAs returns the one entity that fits best. If none does, its error is that of noEntity.
func (q *Query) entityKnownAs(text string) (reading, error) {
	name := outsideNameOf(text)
	found := q.FindFirst(terms.Outside, name.keys(), mostNamesakes)
	if found.Total > len(found.Rows) {
		return reading{}, ambiguous(name.shown(text), found)
	}
	// A team shares its pager with what it runs, and an alert is about the latter.
	compare := func(a, b reading) int {
		return cmp.Or(cmp.Compare(a.fit, b.fit), trueFirst(canFail(a.entity), canFail(b.entity)))
	}
	var best []reading
	for _, entity := range found.Rows {
		switch r := name.read(entity); {
		case r.fit == unfit:
		case len(best) == 0 || compare(r, best[0]) < 0:
			best = []reading{r}
		case compare(r, best[0]) == 0:
			best = append(best, r)
		}
	}
	switch len(best) {
	case 0:
		return reading{}, q.noEntity(text)
	case 1:
		return best[0], nil
	}
	return reading{}, fmt.Errorf("%s is ambiguous; give a full reference: %s", name.shown(text),
		words.ListedAs(best, 2*words.InSentence, len(best), func(r reading) string {
			return fmt.Sprintf("%s (as %s)", r.entity.Ref, r.as)
		}))
}

// sentence says how the text was read.
func (r reading) sentence(text string) string {
	return fmt.Sprintf("%s was read as %s, and so as %s", outsideNameOf(text).shown(text), r.as, r.entity.Ref)
}

// noEntity is the error for a text that nothing fits, with the names that are nearest.
func (q *Query) noEntity(text string) error {
	outside := outsideNameOf(text)
	asRef, _ := graph.RefFromPath(text)
	_, _, name, err := graph.SplitRef(asRef)
	if err != nil && outside.host == "" && outside.slug == "" {
		return words.Usagef("%w", CheckRef(text))
	}
	if err != nil || outside.isAddress {
		name, asRef = cmp.Or(outside.host, outside.slug), outside.shown(text)
	}
	return fmt.Errorf("%w %s; %s", ErrNoEntity, asRef, cmp.Or(q.DidYouMean(name), "try search"))
}
