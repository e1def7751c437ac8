package kubernetes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// mostGuesses bounds the workloads nearby that a doubt names.
const mostGuesses = 20

var (
	// connectionName matches names that are an address only when the value is hidden: DB_CONNECTION=mysql is none.
	connectionName = lazy.Regexp(`(?i)CONN(?:ECTION)?(?:_?STR)?$|^CONNECTIONSTRINGS_`)
	// noHostName matches addresses of other kinds.
	noHostName = lazy.Regexp(`(?i)(?:MAIL|FROM|SENDER|REPLY_?TO|WALLET|CONTRACT)_?ADDR(?:ESS)?$`)
	separators = lazy.Regexp(`[^a-z0-9]+`)
	// fillers are the words in the name of a variable, a Secret or a ConfigMap that do not say what it is for.
	fillers = strings.Fields(`secret secrets credentials creds config configmap cm env vars settings auth user superuser
		app connection connectionstrings conn string url uri base bootstrap spring default read write readonly`)
	// anyService holds the words that may stand for any service.
	anyService = strings.Fields("api service backend upstream target remote server http grpc")
)

// hidesHost reports whether a variable is an address whose host is not known.
func hidesHost(v variable) bool {
	if !strings.Contains(v.value, unknown) || strings.Contains(v.value, perPod) || strings.HasPrefix(v.value, "/") {
		return false
	}
	named := addressName().MatchString(v.name) || connectionName().MatchString(v.name) ||
		addressName().MatchString(v.key)
	unneeded := unneededName().MatchString(v.name) || linkName().MatchString(v.name) || noHostName().MatchString(v.name)
	return (named || hidesHostOfURL(v.value)) && !unneeded
}

func hidesHostOfURL(value string) bool {
	_, rest, _ := strings.Cut(value, "://")
	return strings.Contains(before(rest, "/?#"), unknown)
}

// stemOf returns the words of a name that say what it is for: orders-db for ORDERS_DB_URL.
func stemOf(name string) string {
	words := separators().Split(strings.ToLower(addressName().ReplaceAllString(name, "")), -1)
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" || slices.Contains(fillers, word) })
	return strings.Join(words, "-")
}

// isGeneric reports whether a stem names no particular thing, as "api" and "postgres" do not.
func isGeneric(stem string) bool {
	return !slices.ContainsFunc(strings.Split(stem, "-"), func(word string) bool {
		return word != "" && graph.SortOf(word) == "" && !slices.Contains(anyService, word)
	})
}

// safeSecretName returns the name of a Secret, unless it is one unknown word, which could be a misplaced value.
func (x *needFinder) safeSecretName(w *workload, name string) string {
	if strings.ContainsAny(name, "-.") || isGeneric(stemOf(name)) || x.named[address{w.namespace, name}] != nil {
		return safeName(name)
	}
	return ""
}

// doubtVariable notes that a variable holds an address which cannot be told.
func (x *needFinder) doubtVariable(w *workload, v variable, why string) {
	stem, source := stemOf(v.name), stemOf(x.safeSecretName(w, cmp.Or(v.secret, v.configMap)))
	doubt := graph.Doubt{Name: cmp.Or(safeName(v.name), "env"), Why: why, Sort: graph.SortOf(stem), Origin: v.origin}
	switch upper := strings.ToUpper(v.name); {
	case v.name == unnamedArgument:
		stem = ""
	case !isGeneric(stem):
		doubt.Hints = []string{stem}
	case doubt.Sort != "":
	case strings.Contains(upper, "BROKER"):
		doubt.Sort = graph.AnyBroker
	case strings.Contains(upper, "DSN") || strings.Contains(upper, "CONN"):
		doubt.Sort = cmp.Or(graph.SortOf(source), graph.AnyDatabase)
	default:
		doubt.Sort = cmp.Or(graph.SortOf(source), graph.AnyService)
	}
	if isGeneric(stem) {
		x.addGuesses(w, &doubt, stem, source)
	} else if doubt.Sort != "" {
		doubt.Guesses = x.storesNear(w, doubt.Sort)
	}
	w.doubt(doubt)
}

// doubtSettings notes a ConfigMap whose files are not known. A workload's own settings may name any store near it.
func (x *needFinder) doubtSettings(w *workload, source configImport, why string) {
	doubt := x.doubtOf(w, source, why)
	if doubt.Sort == graph.AnyService {
		for _, sort := range []graph.Sort{graph.AnyDatabase, graph.AnyCache, graph.AnyBroker} {
			doubt.Guesses = distinctNames(append(doubt.Guesses, x.storesNear(w, sort)...)...)
		}
	}
	w.doubt(doubt)
}

// doubtOf guesses from the name of a Secret or a ConfigMap what its addresses may lead to.
func (x *needFinder) doubtOf(w *workload, source configImport, why string) graph.Doubt {
	name, usual := safeName(source.configMap), graph.AnyService
	if source.secret != "" {
		name, usual = x.safeSecretName(w, source.secret), graph.AnyDatabase
	}
	stem := stemOf(name)
	doubt := graph.Doubt{
		Name: cmp.Or(name, "envFrom"), Sort: graph.SortOf(stem), Origin: source.origin, Why: why,
	}
	if doubt.Sort == "" && (isGeneric(stem) || graph.LikenessOf(stem) == graph.LikenessOf(w.name)) {
		doubt.Sort = usual
	} else if doubt.Sort == "" {
		doubt.Hints = []string{stem}
	}
	x.addGuesses(w, &doubt, "", stem)
	return doubt
}

// addGuesses says what an address of a generic name may be: the DATABASE_URL of orders is likely orders-db.
func (x *needFinder) addGuesses(w *workload, doubt *graph.Doubt, stem, source string) {
	if doubt.Sort == "" {
		return
	}
	if doubt.Sort == graph.AnyService {
		doubt.Guesses = distinctNames(source, stem)
		return
	}
	what := cmp.Or(stem, string(doubt.Sort))
	if !isGeneric(source) && graph.SortOf(source) == doubt.Sort {
		doubt.Hints = append(doubt.Hints, source)
	}
	// These are only guesses, as a workload may have several stores of one sort.
	guesses := []string{w.name + "-" + what, w.name + "-" + string(doubt.Sort), what}
	if !isGeneric(source) {
		guesses = append(guesses, source+"-"+what)
	}
	doubt.Guesses = distinctNames(append(guesses, x.storesNear(w, doubt.Sort)...)...)
}

// storesNear returns the names of the workloads of a sort in a workload's namespace.
func (x *needFinder) storesNear(w *workload, sort graph.Sort) (names []string) {
	for _, store := range x.stores[w.namespace] {
		if store != w && store.sort() == sort && len(names) < mostGuesses {
			names = append(names, store.name)
		}
	}
	return names
}

func distinctNames(names ...string) []string {
	return sets.Sorted(slices.DeleteFunc(names, func(name string) bool { return safeName(name) == "" }))
}

func (w *workload) doubt(doubt graph.Doubt) {
	if w.doubted[doubt.Name] {
		return
	}
	// The bare name would register it for every workload, and each has its own DATABASE_URL.
	doubt.Fix = fmt.Sprintf("--alias %s=REF, or --external %[1]s", w.name+"/"+doubt.Name)
	doubt.Hints = distinctNames(doubt.Hints...)
	w.doubted[doubt.Name] = true
	w.doubts = append(w.doubts, doubt)
}

// repeatsDoubt reports whether a value is unknown because of a variable that is in doubt itself.
func (w *workload) repeatsDoubt(v variable) bool {
	return slices.ContainsFunc(reference().FindAllString(v.written, -1), func(written string) bool {
		return w.doubted[strings.Trim(written, "$()")]
	})
}
