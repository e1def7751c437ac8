package company

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	rootGroup = "group:engineering"

	// A system's size includes the team, users and domain that come with it.
	minSystemSize = 16
	maxSystemSize = 48
	// meanDomainSize is in systems.
	meanDomainSize = 20
)

// layer orders entities by need: apart from cycles, each needs only deeper ones.
type layer int

const (
	frontLayer layer = iota // sites, apps and jobs, which nothing needs
	productLayer
	coreLayer
	dataLayer
	resourceLayer
	// sharedLayer holds the few services, libraries and resources that the
	// whole company uses.
	sharedLayer
)

type domain struct {
	ref, department, folder string
	components              []*part
}

type system struct {
	ref, team, subject, file, pagerDuty string
	tier                                int
	domain                              *domain
	components                          []*part
}

// part is a component, resource or API while the company is being wired.
type part struct {
	index  int // in Company.Entities
	layer  layer
	system *system
	// server is the component that answers a call to this part, if any.
	server *part
	// callees holds the servers of what a component declares that it needs.
	callees []*part
}

func (g *generator) entity(p *part) *Entity {
	return &g.Entities[p.index]
}

// addSystem adds exactly size entities.
func (g *generator) addSystem(size int) {
	end := len(g.Entities) + size
	subject := pick(g, subjects)
	newDomain := g.domain == nil || g.chance(1.0/meanDomainSize)
	if newDomain {
		g.addDomain()
	}
	if newDomain || g.chance(0.5) {
		g.addTeam(subject)
	}
	ref := g.newRef("system", pick(g, markets), subject)
	s := &system{
		ref: ref, team: g.team, subject: subject, domain: g.domain,
		file:      g.domain.folder + nameOf(ref) + ".yaml",
		pagerDuty: "P" + strings.ToUpper(strconv.FormatInt(1e8+int64(end), 36)),
		tier:      pick(g, []int{1, 2, 2, 3, 3, 3}),
	}
	g.add(s.file, "Everything behind "+subject+".", Entity{Ref: ref, Owner: s.team, Parent: s.domain.ref})

	// Two entry points, so that everything deeper has someone to need it.
	g.addComponent(s, frontLayer)
	g.addComponent(s, frontLayer)
	for len(g.Entities) < end {
		if g.chance(0.33) {
			g.addResource(s)
			continue
		}
		component := g.addComponent(s, g.componentLayer())
		if component.server != nil && len(g.Entities) < end && g.chance(0.35) {
			g.addAPI(component)
		}
	}
}

func (g *generator) componentLayer() layer {
	if g.chance(0.045) {
		return sharedLayer
	}
	return layer(g.between(int(frontLayer), int(dataLayer)))
}

func (g *generator) addDomain() {
	ref := g.newRef("domain", pick(g, areas))
	name := nameOf(ref)
	g.domain = &domain{ref: ref, department: "group:" + name + "-department", folder: name + "/"}
	file := g.domain.folder + "org.yaml"
	g.add(file, "The teams of "+name+".", Entity{Ref: g.domain.department, Parent: rootGroup, Type: "department"})
	g.add(file, "The "+name+" side of the business.", Entity{Ref: ref, Owner: g.domain.department})
}

func (g *generator) addTeam(subject string) {
	g.team = g.newRef("group", "team", subject)
	file := g.domain.folder + "org.yaml"
	g.add(file, "Builds and runs "+subject+".", Entity{Ref: g.team, Parent: g.domain.department, Type: "team"})
	for range g.between(3, 7) {
		g.users++
		g.add(file, "", Entity{Ref: fmt.Sprintf("user:user-%d", g.users), Parent: g.team})
	}
}

func (g *generator) addComponent(s *system, l layer) *part {
	activity := pick(g, activities)
	f := pick(g, serviceForms)
	switch {
	case l == frontLayer:
		f = pick(g, frontForms)
	case l == sharedLayer && g.chance(0.3):
		f = libraryForm
	}
	e := Entity{
		Ref: g.newRef("component", s.subject, activity, f.suffix), Type: f.entityType,
		Lifecycle:   pick(g, lifecycles),
		Description: "Handles " + s.subject + " " + activity + ".",
		Tags:        []string{pick(g, languages)},
	}
	if f != libraryForm {
		g.annotate(&e, s, l)
	}
	p := g.addPart(s, l, e)
	if f != libraryForm && l != frontLayer {
		p.server = p
	}
	s.components = append(s.components, p)
	s.domain.components = append(s.domain.components, p)
	g.components = append(g.components, p)
	return p
}

// annotate leaves gaps, and most of them where it matters least.
func (g *generator) annotate(e *Entity, s *system, l layer) {
	if l == sharedLayer {
		e.Tier = 1
	} else if g.chance(0.8) {
		e.Tier = s.tier + g.rand.IntN(2)
	}
	if e.Tier == 1 || e.Tier == 2 {
		e.PagerDuty = s.pagerDuty
		if g.chance(0.7) {
			e.Runbook = "https://runbooks.example.com/" + e.Name()
		}
	}
	if e.Kind() == "component" && g.chance(0.02) {
		e.Alias = strings.ReplaceAll(e.Name(), "-", "_")
	}
}

func (g *generator) addResource(s *system) {
	activity, f := pick(g, activities), pick(g, resourceForms)
	l := resourceLayer
	if g.chance(0.04) {
		l = sharedLayer
	}
	e := Entity{
		Ref: g.newRef("resource", s.subject, activity, f.suffix), Type: f.entityType,
		Description: "Holds " + s.subject + " " + activity + " data.",
		Tags:        []string{pick(g, regions)},
	}
	g.annotate(&e, s, l)
	g.addPart(s, l, e)
}

func (g *generator) addAPI(provider *part) {
	s, activity := provider.system, pick(g, activities)
	ref := g.newRef("api", s.subject, activity)
	g.entity(provider).ProvidesAPIs = []string{ref}
	g.addPart(s, provider.layer, Entity{
		Ref: ref, Type: pick(g, []string{"openapi", "openapi", "grpc"}),
		Lifecycle:   g.entity(provider).Lifecycle,
		Description: "Offers " + s.subject + " " + activity + ".",
	}).server = provider
}

func (g *generator) addPart(s *system, l layer, e Entity) *part {
	e.Parent = s.ref
	if g.chance(0.99) {
		e.Owner = s.team
	}
	p := &part{index: g.add(s.file, e.Description, e), layer: l, system: s}
	g.parts = append(g.parts, p)
	return p
}
