package backstage

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

var (
	// A password may hold any separator, so all up to the last "@" of a URL, or else of a word, goes first.
	loginInURL  = lazy.Regexp(`://(?:[^\s:]|:+[^/\s])*@`)
	loginInWord = lazy.Regexp(`\S*@`)
	// Parameters may hold a password too, so the rest of their word goes.
	parameters = lazy.Regexp(`(?:\?|;[\w ]+=)\S*`)
	hostName   = lazy.Regexp(`^[a-z0-9_](?:[a-z0-9_.-]{0,251}[a-z0-9])?$`)
)

// readAddresses reads the hosts that lead to the entity. The annotation itself is not kept, as it may hold a login.
func (d *document) readAddresses(entity *graph.Entity, annotations yamljson.Value) {
	node := annotations.Get(d.keys.Addresses)
	if node.IsEmpty() {
		return
	}
	items := []yamljson.Value{node}
	if node.IsList() {
		items = slices.Collect(node.Items())
	}
	for _, item := range items {
		hosts, readable := hostsIn(d.resolve(item, graph.Ignored).Scalar())
		if entity.Addresses = append(entity.Addresses, hosts...); !readable {
			d.ignore(item.Line(), "invalid-field",
				"an address is left out: write hosts or URLs, with commas between them")
		}
	}
	if node.IsList() {
		d.noteRejection(node, "annotation %s must be a string: write its hosts on one line, with commas",
			redact.Quote(d.keys.Addresses))
	}
	slices.Sort(entity.Addresses)
	entity.Addresses = slices.Compact(entity.Addresses)
}

// hostsIn returns the hosts of a list of hosts and URLs, as graph.Need writes them.
func hostsIn(text string) (hosts []string, readable bool) {
	text = loginInWord().ReplaceAllString(loginInURL().ReplaceAllString(text, "://"), "")
	text = parameters().ReplaceAllString(text, "")
	// What remains of "key=value" pairs cannot be told from a password.
	if strings.Contains(text, "=") || text == "" {
		return nil, false
	}
	readable = true
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"'`, r) }
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		if host := hostOf(word); host != "" {
			hosts = append(hosts, host)
		} else if !slices.Contains([]string{"-", "[", "]"}, word) {
			readable = false
		}
	}
	return hosts, readable
}

func hostOf(word string) string {
	if queue := refs.QueueAddress(word); queue != "" {
		return queue
	}
	if refs.IsCloudSQLName(word) && redact.Name(word) == word {
		return word
	}
	if address, err := netip.ParseAddr(word); err == nil {
		return address.String()
	}
	if _, rest, hasScheme := strings.Cut(word, "://"); hasScheme {
		word = rest
	}
	parsed, err := url.Parse("//" + word)
	if err != nil || redact.Name(parsed.Host) != parsed.Host {
		return ""
	}
	host := strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
	if _, err := netip.ParseAddr(host); err != nil && !hostName().MatchString(host) {
		return ""
	}
	if labels := strings.Split(host, "."); len(labels) > 3 && labels[2] == "svc" {
		return strings.Join(labels[:3], ".")
	}
	return host
}
