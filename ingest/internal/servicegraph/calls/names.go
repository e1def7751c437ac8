package calls

import (
	"cmp"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// directory holds the services that reported themselves. Its keys are in lower case.
type directory struct {
	// byName holds the services of each name, by their namespaces.
	byName map[string]map[string]Service
	// placed holds services by "namespace/name", under both kinds of namespace.
	placed map[string]Service
	shared sharedNames
	// namespaces holds the values of service.namespace.
	namespaces map[string]bool
}

func newDirectory() directory {
	return directory{
		byName: map[string]map[string]Service{}, placed: map[string]Service{}, namespaces: map[string]bool{},
		shared: sharedNames{map[nameInEnvironment]string{}, map[sharedName]bool{}},
	}
}

func (d *directory) add(service Service) {
	if service.NamedByPeer || service.Match != 0 || service.Anonymous() {
		return
	}
	d.shared.add(service, service.Environment)
	name := strings.ToLower(service.Name)
	if d.byName[name] == nil {
		d.byName[name] = map[string]Service{}
	}
	d.byName[name][strings.ToLower(service.Namespace)] = service
	for _, namespace := range []string{service.Kubernetes, service.Namespace} {
		if namespace != "" {
			d.placed[strings.ToLower(namespace)+"/"+name] = service
		}
	}
	if service.Namespace != service.Kubernetes {
		d.namespaces[strings.ToLower(service.Namespace)] = true
	}
}

// resolve returns the traced service that the caller means by peer, or else peer.
func (d *directory) resolve(peer, caller Service) Service {
	if !peer.NamedByPeer || peer.IsResource() {
		return peer
	}
	name := strings.ToLower(peer.Name)
	places := []string{
		cmp.Or(peer.Namespace, caller.Kubernetes) + "/" + name, cmp.Or(peer.Namespace, caller.Namespace) + "/" + name,
	}
	if short, namespace, dotted := strings.Cut(name, "."); dotted {
		places = append(places, namespace+"/"+short)
	}
	for _, place := range places {
		if service, found := d.placed[strings.ToLower(place)]; found {
			return service
		}
	}
	if service, found := d.byName[name][""]; found && peer.Namespace == "" && caller.Namespace == "" {
		return service
	}
	for _, service := range d.byName[name] {
		if len(d.byName[name]) == 1 && !d.elsewhere(peer, service) {
			return service
		}
	}
	return peer
}

// elsewhere reports whether the namespace in a peer's address rules the service
// out. It need not, as service.namespace is often not the one in Kubernetes.
func (d *directory) elsewhere(peer, service Service) bool {
	return peer.Namespace != "" && service.Namespace != "" &&
		(service.Kubernetes != "" || d.namespaces[strings.ToLower(peer.Namespace)])
}

// ambiguous reports whether a resolved peer could still be several services.
func (d *directory) ambiguous(peer Service) bool {
	return peer.NamedByPeer && !peer.IsResource() && peer.Namespace == "" && d.shared.all[nameOf(peer)]
}

// sharedNames finds the names that occur in several namespaces of one environment. One service
// often has a namespace for each environment, which does not make it several.
type sharedNames struct {
	firstNamespace map[nameInEnvironment]string
	all            map[sharedName]bool
}

// sharedName keeps a database apart from the service that it is named after.
type sharedName struct {
	name     string
	resource bool
}

type nameInEnvironment struct {
	sharedName
	environment string
}

func nameOf(service Service) sharedName {
	return sharedName{strings.ToLower(service.Name), service.IsResource()}
}

func (s sharedNames) add(service Service, environment string) {
	if service.Namespace == "" {
		return
	}
	key := nameInEnvironment{nameOf(service), cmp.Or(environment, graph.Production)}
	namespace := strings.ToLower(service.Namespace)
	if first, known := s.firstNamespace[key]; !known {
		s.firstNamespace[key] = namespace
	} else if first != namespace {
		s.all[key.sharedName] = true
	}
}

func (s sharedNames) match(service Service) graph.Match {
	if service.Namespace != "" && s.all[nameOf(service)] {
		return service.Match | graph.MatchShared
	}
	return service.Match
}
