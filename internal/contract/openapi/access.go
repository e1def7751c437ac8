package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// This file compares where an operation is served and who may call it.

// server has no scheme or host where the definition leaves them open, and no node if it states nothing.
type server struct {
	scheme, host, base string
	node               *node
}

func newServer(scheme, host, base string, n *node) server {
	scheme = strings.ToLower(scheme)
	host = strings.TrimSuffix(strings.ToLower(host), map[string]string{"http": ":80", "https": ":443"}[scheme])
	if base = strings.Trim(base, "/"); base != "" {
		base = "/" + base
	}
	return server{scheme, host, base, n}
}

var (
	serverURL = lazy.Regexp(`(?s)^(?:(?:([^/:]*):)?//([^/]*)|(\{[^/]*\}|[^/.]+[.:][^/]+))?([^?#]*)`)
	loopback  = lazy.Regexp(`^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(:|$)`)
)

// servers has one for the defaults of each URL's variables, and one for each other value of a variable.
func (d *document) servers(op *part) (servers []server) {
	if d.version == "2.0" {
		return d.swaggerServers(op)
	}
	for _, written := range op.servers.list() {
		n := d.follow(written)
		// add gives the named variable a value, and the others their defaults.
		add := func(name, value string) {
			fill := func(variable string) string {
				if variable == "{"+name+"}" {
					return value
				}
				return cmp.Or(n.get("variables").get(strings.Trim(variable, "{}")).get("default").String(), variable)
			}
			if address := n.get("url").String(); d.spend(n, len(address)) {
				parts := serverURL().FindStringSubmatch(template().ReplaceAllStringFunc(address, fill))
				servers = append(servers, newServer(parts[1], parts[2]+parts[3], parts[4], n))
			}
		}
		if refOf(n) != nil {
			servers = append(servers, server{host: d.identity(refOf(n)), node: n})
			continue
		}
		add("", "")
		for name, variable := range n.get("variables").entries() {
			for _, value := range variable.get("enum").texts() {
				add(name, value)
			}
		}
	}
	if len(servers) == 0 {
		return []server{{}}
	}
	return servers
}

// pathPattern leaves out the names of a path's parameters, which are never sent.
func pathPattern(path string) string { return template().ReplaceAllString(path, "{}") }

func (c *comparison) compareServers(was, is *part) {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	news, oldPath, newPath := c.after.servers(is), pathPattern(was.path), pathPattern(is.path)
	for _, old := range c.before.servers(was) {
		if !c.before.spend(old.node, 8*len(news)) {
			return
		}
		hasPath := func(s server) bool { return s.base+newPath == old.base+oldPath }
		isSame := func(s server) bool { return agree(s.scheme, old.scheme) && agree(s.host, old.host) && hasPath(s) }
		if slices.ContainsFunc(news, isSame) {
			continue
		}
		class, rule, message := schema.Breaking, "server-removed", "a server's address is gone"
		if !slices.ContainsFunc(news, hasPath) {
			rule, message = "base-path-changed", "the base path changed"
		} else if loopback().MatchString(old.host) {
			class = schema.Info
		}
		if old.node == nil {
			class, message = c.tolerated(), "a base path is now stated"
		}
		if rule == "base-path-changed" && news[0].node != nil {
			c.report(was, class, rule, "", message, nil, news[0].node)
		} else {
			c.report(was, class, rule, "", message, cmp.Or(old.node, was.node), nil)
		}
	}
}

// credential is one scheme of a security requirement.
type credential struct {
	name string
	// sent is what goes on the wire, and ways how a client gets it.
	sent         string
	ways, scopes []string
}

// compareUnusedSchemes is for a definition that has schemes and does not say where they hold.
func (c *comparison) compareUnusedSchemes() {
	for name, was := range c.before.schemes().entries() {
		is := c.after.schemes().get(name)
		if c.hasSecurity || is == nil {
			continue
		}
		old := c.before.credential(name, c.before.follow(was), nil)
		now := c.after.credential(name, c.after.follow(is), nil)
		if old.sent != now.sent || !c.within(old.ways, now.ways) {
			message := "the security scheme " + quote(name) + " changed, though no operation names it"
			c.add(schema.Finding{Class: c.tolerated(), Rule: "security-changed", Message: message}, was, is, nil)
		}
	}
}

func (c *comparison) within(some, all []string) bool {
	isAmongAll := func(one string) bool { return slices.Contains(all, one) }
	return c.before.spend(nil, len(some)*len(all)) && sets.All(some, isAmongAll)
}

// requirements returns the sets of credentials of which a request needs one.
func (d *document) requirements(op *part) (requirements [][]credential) {
	schemes := d.schemes()
	for _, requirement := range d.open(op, op.security, listKind).list() {
		var all []credential
		for name, scopes := range d.open(op, requirement, objectKind).entries() {
			if d.spend(scopes, scopes.size()) {
				all = append(all, d.credential(name, d.open(op, schemes.get(name), objectKind), scopes.texts()))
			}
		}
		requirements = append(requirements, all)
	}
	if len(requirements) == 0 {
		return [][]credential{nil}
	}
	return requirements
}

// swaggerFlows gives OpenAPI 3's names for two of the flows of 2.0.
var swaggerFlows = map[string]string{"application": "clientCredentials", "accessCode": "authorizationCode"}

func (d *document) credential(name string, scheme *node, scopes []string) credential {
	c := credential{name: name, sent: scheme.get("type").String(), scopes: scopes}
	addFlow := func(flow string, n *node) {
		flow = cmp.Or(swaggerFlows[flow], flow)
		for _, key := range []string{"authorizationUrl", "tokenUrl", "refreshUrl"} {
			if n.get(key) != nil && d.spend(n, 0) {
				c.ways = append(c.ways, flow+" "+key+" "+n.get(key).text)
			}
		}
	}
	switch in, key := scheme.get("in").String(), scheme.get("name").String(); c.sent {
	case "basic", "http":
		c.sent = "http " + strings.ToLower(cmp.Or(scheme.get("scheme").String(), "basic"))
	case "apiKey":
		if c.sent = in + " " + key; in == "header" {
			c.sent = strings.ToLower(c.sent)
		}
	case "oauth2":
		addFlow(scheme.get("flow").String(), scheme)
		for flow, n := range scheme.get("flows").entries() {
			addFlow(flow, n)
		}
	case "":
		c.sent = "undefined " + name
	default:
		c.sent = d.canonical(scheme)
	}
	return c
}

// meets reports whether the credentials that a sender holds are enough for one requirement.
func (c *comparison) meets(op *part, held, required []credential) bool {
	return c.before.spend(op.node, len(held)*len(required)) && sets.All(required, func(want credential) bool {
		return slices.ContainsFunc(held, func(has credential) bool {
			return has.sent == want.sent && c.within(want.scopes, has.scopes) && c.within(has.ways, want.ways)
		})
	})
}

// firstRefused returns the position of a set of credentials that meets none of the requirements, or -1.
func (c *comparison) firstRefused(op *part, sent, requirements [][]credential) int {
	return slices.IndexFunc(sent, func(held []credential) bool {
		isMet := func(required []credential) bool { return c.meets(op, held, required) }
		return c.err() == nil && !slices.ContainsFunc(requirements, isMet)
	})
}

func (c *comparison) compareSecurity(was, is *part) {
	c.hasSecurity = c.hasSecurity || len(was.security.list()) > 0
	sent, required := c.before.requirements(was), c.after.requirements(is)
	if was.toClient {
		sent, required = required, sent
	}
	report := func(class schema.Class, message string) {
		c.report(was, class, "security-changed", "", message, nil, cmp.Or(is.security, is.node))
	}
	switch refused, isLooser := c.firstRefused(was, sent, required), c.firstRefused(was, required, sent) >= 0; {
	case refused >= 0 && was.toClient:
		report(schema.Breaking, "the API may no longer send the credentials that it did")
	case refused >= 0 && len(sent[refused]) == 0:
		report(schema.Breaking, "credentials are now required")
	case refused >= 0:
		show := func(c credential) string { return quote(c.name) }
		names := words.ListedAs(sent[refused], 4, len(sent[refused]), show)
		report(schema.Breaking, "the old credentials for "+names+" are no longer enough: "+
			"a scheme, a scope or a way to sign in changed")
	case isLooser:
		report(schema.Additive, "security changed, and the old credentials still do")
	}
}
