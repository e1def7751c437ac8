package analysis

import (
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// route is an operation's name in a form that is the same for all frameworks. An RPC is the POST that carries it.
type route struct {
	method string
	// path is like "/orders/{}", and empty for the root.
	path  string
	isRPC bool
}

// parameter matches {id}, {id:int}, {id:[0-9]{3}}, (?P<id>\d+), <int:id>, [id] and,
// at the start of a segment, :id(\d+)? and *.
var parameter = lazy.Regexp(`\{(?:[^{}]|\{[^{}]*\})*\}|\(\?P?<(?:[^()]|\([^()]*\))*\)|<[^>]*>|\[+[^\]]*\]+|` +
	`([/.-]):\w+(?:\([^)]*\))?[?*+]?|\B\*+\w*`)

// decoration is what Rails and Django put around a route.
var decoration = strings.NewReplacer("(.:format)", "", "/?$", "", "^", "", "$", "", `\.`, ".")

func routeOf(name string) route {
	method, path, isHTTP := strings.Cut(name, " ")
	if !isHTTP {
		return route{"POST", "/" + strings.ToLower(strings.TrimPrefix(name, "/")), true}
	}
	path = parameter().ReplaceAllString(decoration.Replace(path), "${1}{}")
	// Telemetry has lost the segments that look like identifiers, so a definition must too.
	_, path, _ = strings.Cut(graph.HTTPOperation(method, path), " ")
	return route{method: method, path: strings.ToLower(strings.TrimRight(path, "/"))}
}

// router finds the operations of a definition that telemetry names.
type router struct {
	// spellings holds each operation's routes: its own, and then those with a server's base path.
	spellings map[string][]route
	names     []string
	found     map[string][]string
}

func newRouter(operations map[string][]string) *router {
	r := &router{map[string][]route{}, slices.Sorted(maps.Keys(operations)), map[string][]string{}}
	for name, aliases := range operations {
		for _, spelling := range slices.Concat([]string{name}, aliases) {
			if strings.Contains(spelling, "/") && !strings.Contains(spelling, "webhook:") {
				r.spellings[name] = append(r.spellings[name], routeOf(spelling))
			}
		}
	}
	return r
}

// find returns the operations that fit best.
func (r *router) find(seen string) []string {
	names, isKnown := r.found[seen]
	if isKnown {
		return names
	}
	asked, best := routeOf(seen), 1
	for _, name := range r.names {
		if fit := asked.fit(r.spellings[name]); fit > best {
			names, best = []string{name}, fit
		} else if fit == best {
			names = append(names, name)
		}
	}
	r.found[seen] = names
	return names
}

// fit is zero for another operation, and otherwise greater the more of the paths agree.
func (seen route) fit(spellings []route) (fit int) {
	for i, own := range spellings {
		switch {
		case seen.method != own.method && seen.method != graph.AnyMethod:
		case seen.path == own.path:
			return 2 * (len(seen.path) + 1)
		case own.isRPC:
			// Some tracers leave out the package, or the whole service.
			short := seen.path[min(1, len(seen.path)):]
			isMethodAlone := !strings.Contains(short, "/") && strings.HasSuffix(own.path, seen.path)
			if seen.isRPC && (strings.HasSuffix(own.path, "."+short) || isMethodAlone) {
				fit = max(fit, 1)
			}
		case isBelowBase(own.path, seen.path):
			fit = max(fit, len(seen.path))
		// Where the definition gives a base path, a route under another is not its own.
		case (i > 0 || len(spellings) == 1) && isBelowBase(seen.path, own.path):
			fit = max(fit, len(own.path))
		}
	}
	return fit
}

// isBelowBase reports whether long is short after a base path without parameters. Short must have a word of its own.
func isBelowBase(long, short string) bool {
	base, found := strings.CutSuffix(long, short)
	return found && strings.Trim(short, "/{}") != "" && !strings.Contains(strings.ReplaceAll(base, "/v{}", ""), "{")
}
