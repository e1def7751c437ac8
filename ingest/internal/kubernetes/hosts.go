package kubernetes

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// host is a name that a variable's value may hold as an address.
type host struct {
	name string
	// certain is false where the text may as well be a part of a credential.
	certain bool
	// port has its colon, or is empty. It does not reach the graph.
	port string
	// path is that of its URL, without a final slash. It does not reach the graph.
	path string
}

var (
	addressName = lazy.Regexp(
		`(?i)(?:HOST|HOSTNAME|ADDR|ADDRESS|URL|URI|ENDPOINT|SERVER|BROKER|DSN|CONNECTION_?STRING)(?:E?S)?$`)
	// unneededName matches variables that hold hosts, or look so, but name nothing to be called.
	unneededName = lazy.Regexp(`(?i)NO_?PROXY$|(?:ALLOW|ALLOWED|TRUSTED|CORS)_?(?:HOST|ORIGIN|DOMAIN)|` +
		`(?:^|_)(?:V|VIRTUAL_?)HOST$|IMAGES?(?:_NAME|_TAG)?$|^RELATED_IMAGE`)

	// hostName matches the names under which a single word is a host for certain.
	hostName = lazy.Regexp(`(?i)(?:HOST|HOSTNAME|ADDR|ADDRESS|SERVER|BROKER|ENDPOINT)(?:E?S)?$`)
	// credentialName is wider than redact.Pair, which goes by the value too.
	credentialName = lazy.Regexp(`(?i)PASS|PWD?(?:$|[^a-z])|SECRET|TOKEN|KEY|CRED|AUTH|USER|LOGIN|SALT`)
	// linkName matches variables with a workload's own public address, or with a link for people.
	linkName = lazy.Regexp(`(?i)(?:^|[_.-])(?:LISTEN\w*|BIND|ADVERTISED?|REDIRECT|CALLBACK|AUDIENCES?|` +
		`HOMEPAGE|DOCS|DOCUMENTATION|LOGO|FAVICON|TERMS|PRIVACY|RUNBOOK|XMLNS|LINK)(?:$|[_.-])|` +
		`(?:^|[_.-])(?:PUBLIC|EXTERNAL|SITE|ROOT|CANONICAL|SELF|SUPPORT|HELP|SCHEMA|RETURN|SUCCESS|CANCEL|REPO)` +
		`[_.-]?URL$|^(?:APP_URL|HOSTNAME)$`)
	// domainName matches what no part of a password is likely to be.
	domainName = lazy.Regexp(`^(?:[a-z0-9-]+\.){2,}[a-z]{2,12}$`)
	usualPort  = lazy.Regexp(`^:(?:80|443|1433|1521|2181|3306|4222|431[78]|5432|567[12]|63(?:79|80)|` +
		`8080|8443|9042|909[2-8]|9200|11211|27017|50051)$`)
	// cloudSQL matches an instance's connection name, which its proxy takes in place of a host.
	cloudSQL = lazy.Regexp(`(?:^|[=,/])([a-z][a-z0-9-]+:[a-z]+-[a-z]+\d+:[a-z][a-z0-9-]*)(?:$|[=,?&/])`)
	ipv6     = lazy.Regexp(`^\[([0-9A-Fa-f:]+)\](?::\d+)?$`)

	// userAtHost matches Oracle's and Go's MySQL notation, which have no scheme.
	userAtHost = lazy.Regexp(`^(?:jdbc:oracle:\w+:.*@(?://)?([\w.-]+)[:/]|.*@tcp\(([\w.-]+)[:)])`)
	// keyword matches the host among the settings of libpq or ADO.NET.
	keyword = lazy.Regexp(`(?i)(?:^|[;\s])(?:host|server|data source) ?= ?(?:tcp:)?([^;\s]+)`)
	// hostAndPort takes a port that is not known, but no version as in "postgres:16".
	hostAndPort = lazy.Regexp(`^([\w.-]*[A-Za-z][\w.-]*|\d+(?:\.\d+){3})(:(?:[2-9]\d|[1-9]\d{2,4}|\x00))?$`)
	commas      = strings.NewReplacer(", ", ",")
	nextURL     = lazy.Regexp(`[,;|]((?:[\w.-]+=)?[A-Za-z][\w+.:-]*://)`)
)

// hostless holds the schemes after which a bucket, a file or a secret is named.
var hostless = strings.Fields(`s3 s3a s3n gs gcs az azblob abfs abfss wasb wasbs oss file unix sqlite sqlite3
	classpath vault secret sm ssm op env memory spiffe`)

// noHosts holds the words that switch an address off, or mean the pod itself.
var noHosts = strings.Fields(
	"localhost true false none null disabled off host.docker.internal metadata.google.internal")

// hostsIn returns the hosts that a variable holds. It takes a scheme, a port or
// the variable's name for evidence, so STORAGE_TYPE=prometheus holds none.
func hostsIn(name, value string) []host {
	if value == "" || unneededName().MatchString(name) {
		return nil
	}
	named := addressName().MatchString(name)
	noCredential := named || !credentialName().MatchString(name)
	if queue := refs.QueueAddress(value); queue != "" {
		return []host{{name: queue, certain: noCredential}}
	}
	if instances := cloudSQLInstances(value); instances != nil && noCredential {
		return instances
	}
	hosts := hostsInText(name, value, named)
	// These signs make a host certain, unless a credential may run on into it.
	isURL := strings.Contains(value, "://")
	onlyHosts := !strings.ContainsAny(value, "@= ") && !isURL
	fitsName := hostName().MatchString(name) || graph.SortOf(name) != "" && strings.Contains(value, ":")
	for i, h := range hosts {
		likely := domainName().MatchString(h.name) || isIP(h.name) || usualPort().MatchString(h.port) && !isURL ||
			onlyHosts && fitsName
		hosts[i].certain = noCredential && (h.certain || likely && isSafeName(h.name))
	}
	return hosts
}

func cloudSQLInstances(value string) (instances []host) {
	if strings.Count(value, ":") < 2 {
		return nil
	}
	// A match takes the comma on each side.
	value = strings.ReplaceAll(value, ",", ",,")
	for _, at := range cloudSQL().FindAllStringSubmatchIndex(value, -1) {
		name := value[at[2]:at[3]]
		setting := value[strings.LastIndexAny(value[:at[2]], " &?;/,")+1 : at[2]]
		mayBeCredential := credentialName().MatchString(setting) || strings.Contains(value[at[3]:], "@")
		instances = append(instances, host{name: name, certain: isSafeName(name) && !mayBeCredential})
	}
	return instances
}

func hostsInText(name, value string, named bool) []host {
	if parts := userAtHost().FindStringSubmatch(value); parts != nil {
		return hostList(parts[1]+parts[2], true, strings.Count(value, "@") == 1)
	}
	if parts := keyword().FindStringSubmatch(value); parts != nil && !strings.Contains(value, "://") {
		earlier := strings.ToLower(value[:keyword().FindStringIndex(value)[0]])
		return hostList(parts[1], true, !strings.Contains(earlier, "pass") && !strings.Contains(earlier, "pwd"))
	}

	var hosts []host
	secret := redact.Pair(name, value)
	words := strings.FieldsFunc(nextURL().ReplaceAllString(commas.Replace(value), " $1"), func(r rune) bool {
		return strings.ContainsRune(" \t\r\n\"'", r)
	})
	// One of several words may be the end of a password with a space or a quote in it.
	alone := len(words) == 1
	for i, word := range words {
		followsFlag := i > 0 && strings.HasPrefix(words[i-1], "-") && !strings.Contains(words[i-1], "=")
		if followsFlag && isCredentialFlag(words[i-1]) {
			continue
		}
		if start, rest, isURL := strings.Cut(word, "://"); isURL {
			scheme := strings.ToLower(start[strings.LastIndexAny(start, ":=")+1:])
			option, _, isOption := strings.Cut(start, "=")
			if isOption && isCredentialFlag(option) {
				continue
			}
			certain := (alone || !strings.Contains(value, "@")) && (named || !secret)
			hosts = append(hosts, urlHosts(scheme, rest, certain)...)
		} else if named || !secret {
			hosts = append(hosts, bareHosts(word, named && alone)...)
		}
	}
	return hosts
}

// urlHosts reads what follows "://".
func urlHosts(scheme, rest string, certain bool) []host {
	if slices.Contains(hostless, scheme) {
		return nil
	}
	if scheme == "dns" || scheme == "xds" || scheme == "kubernetes" {
		// These are gRPC's, which put the target in the path.
		rest = rest[strings.IndexByte(rest, '/')+1:]
	}
	authority := before(rest, "/?#;")
	last := strings.LastIndexByte(rest, '@')
	if last < 0 {
		hosts := hostList(authority, true, certain)
		for i := range hosts {
			hosts[i].path = strings.TrimSuffix(before(rest[len(authority):], "?#;"), "/")
		}
		return hosts
	}
	// People leave "/" and "@" in passwords unescaped, and "@" in queries.
	if last >= len(authority) {
		certain = false
		if hosts := hostList(authority[strings.LastIndexByte(authority, '@')+1:], true, certain); hosts != nil {
			return hosts
		}
	}
	return hostList(before(rest[last+1:], "/?#;"), true, certain)
}

// bareHosts reads a word without a scheme: a host, a list of them, or an option such as -Dcart=cart:80.
func bareHosts(word string, named bool) []host {
	if option, value, found := strings.Cut(word, "="); found && !strings.ContainsAny(option, ":,;") {
		if redact.Pair(option, value) || isCredentialFlag(option) {
			return nil
		}
		word, named = value, false
	}
	if last := strings.LastIndexByte(word, '@'); last >= 0 {
		// Without a port this is an e-mail address.
		return hostList(before(word[last+1:], "/?#"), false, false)
	}
	return hostList(before(word, "/?#"), named, named && strings.Contains(word, ":"))
}

// hostList reads "host:port,host:port". A host needs a port or the cluster's
// domain, unless the text is known to be an address.
func hostList(text string, isAddress, certain bool) (hosts []host) {
	if parts := ipv6().FindStringSubmatch(text); parts != nil {
		if !isIP(parts[1]) || isLocal(parts[1]) {
			return nil
		}
		return []host{{name: strings.ToLower(parts[1]), certain: certain}}
	}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;[]", r) }) {
		if strings.Contains(item, "=") {
			// The settings that follow may hold a password with a comma in it.
			break
		}
		parts := hostAndPort().FindStringSubmatch(item)
		if parts == nil {
			continue
		}
		name := strings.ToLower(strings.TrimSuffix(parts[1], "."))
		_, qualified := withoutClusterDomain(name)
		if (isAddress || qualified || parts[2] != "") && !isLocal(name) {
			isCertain := (certain || qualified && item == text) && isSafeName(parts[1])
			hosts = append(hosts, host{name: name, certain: isCertain, port: parts[2]})
		}
	}
	return hosts
}

func isIP(name string) bool {
	_, err := netip.ParseAddr(name)
	return err == nil
}

// isLocal reports whether a host is the pod, its node or nothing.
func isLocal(name string) bool {
	if ip, err := netip.ParseAddr(name); err == nil {
		return !ip.IsGlobalUnicast()
	}
	return slices.Contains(noHosts, name) || strings.HasSuffix(name, ".localhost")
}

// before returns a text up to the first of some characters.
func before(text, delimiters string) string {
	if end := strings.IndexAny(text, delimiters); end >= 0 {
		return text[:end]
	}
	return text
}
