package terraform

import (
	"cmp"
	"crypto/sha256"
	"net/url"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

var (
	// Any provider may use a secret as an ID, so IDs are kept only from these.
	typesWithPlainIDs = lazy.Regexp(`^(?:aws|awscc|google|azurerm|azapi|kubernetes|helm)_`)
	// The ID or name of these may be the very value that they make or hold.
	typesOfValues = lazy.Regexp(`^(?:random|tls|null|local|time|terraform|external|htpasswd|vault)_|` +
		`(?:key|secret|token|password|credential|activation)s?(?:_version|_v\d+)?$`)

	regionName = lazy.Regexp(`^[A-Za-z][A-Za-z0-9 -]{0,39}$`)
	hostName   = lazy.Regexp(`^[A-Za-z0-9_-]+(?:\.[A-Za-z0-9_-]+)+$`)
)

// nameAttributes hold a resource's own name, in types with the given ending.
// In other types they name something else, as "bucket" does in a bucket's policy.
var nameAttributes = []struct{ attribute, typeEnding string }{
	{"identifier", ""},
	{"bucket", "_bucket"},
	{"cluster_identifier", "_cluster"},
	{"cluster_name", "_cluster"},
	{"cluster_id", "_elasticache_cluster"},
	{"replication_group_id", "_replication_group"},
	{"function_name", "_function"},
	{"name", ""},
}

var hostAttributes = strings.Fields(`endpoint primary_endpoint_address configuration_endpoint_address address fqdn
	dns_name hostname host`)

// digest stands for values that are compared and must not be kept.
type digest [sha256.Size]byte

// attributes are all the values of an instance, secrets included.
type attributes struct {
	// kind is the Terraform type.
	kind    string
	values  map[string]any
	secrets secrets
}

func newAttributes(kind string, values map[string]any, marks any) attributes {
	a := attributes{kind: kind, values: values, secrets: newSecrets()}
	a.secrets.addMarked(values, marks)
	// Marks are absent from older state, and incomplete in any. Such a guess counts
	// for this instance only: a creation_token is often the name of much else.
	a.secrets.addNamed(values)
	return a
}

// identity is equal in two states that hold the same real object.
func (a attributes) identity() digest {
	return sha256.Sum256([]byte(yamljson.DecodedText(a.values["id"]) + "\n" + yamljson.DecodedText(a.values["arn"])))
}

// text returns an attribute if it may be kept.
func (a attributes) text(name string) string {
	value, _ := a.values[name].(string)
	if value = strings.TrimSpace(value); a.secrets.allow(value) {
		return value
	}
	return ""
}

// labels returns the allowlisted attributes.
func (a attributes) labels() map[string]string {
	labels := map[string]string{}
	keep := func(label, value string, valid bool) {
		if valid && value != "" {
			labels[label] = value
		}
	}
	id, arn, region := a.text("id"), a.text("arn"), cmp.Or(a.text("region"), a.text("location"))
	isValue := typesOfValues().MatchString(a.kind)
	keep("id", id, !isValue && typesWithPlainIDs().MatchString(a.kind) && !strings.ContainsAny(id, "?@"))
	keep("name", a.name(), !isValue)
	keep("endpoint", a.host(), !isValue)
	keep("arn", arn, strings.HasPrefix(arn, "arn:"))
	keep("region", region, regionName().MatchString(region))
	return labels
}

func (a attributes) name() string {
	for _, candidate := range nameAttributes {
		isSet := yamljson.DecodedText(a.values[candidate.attribute]) != ""
		if isSet && strings.HasSuffix(a.kind, candidate.typeEnding) {
			return a.text(candidate.attribute)
		}
	}
	return ""
}

// host returns the host of the resource's endpoint.
func (a attributes) host() (host string) {
	for _, name := range hostAttributes {
		endpoint, _ := a.values[name].(string)
		host = cmp.Or(host, a.hostOf(endpoint))
	}
	return host
}

// hostOf returns an endpoint without user, port or path, if that may be kept.
func (a attributes) hostOf(endpoint string) string {
	if endpoint == "" || a.secrets.has(endpoint) {
		return ""
	}
	if !strings.Contains(endpoint, "://") {
		endpoint = "//" + endpoint
	}
	parsed, err := url.Parse(endpoint)
	// Without a scheme, "@" makes it a person's address. After the host, it
	// shows that a password with a slash was taken for the host.
	ats := strings.Count(endpoint, "@")
	if err != nil || ats > 1 || ats == 1 && (parsed.Scheme == "" || parsed.User == nil) {
		return ""
	}
	if host := parsed.Hostname(); hostName().MatchString(host) && a.secrets.allow(host) {
		return host
	}
	return ""
}

// eachLeaf visits every string, number, boolean and null in a value.
func eachLeaf(value any, visit func(leaf any)) {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			eachLeaf(member, visit)
		}
	case []any:
		for _, item := range value {
			eachLeaf(item, visit)
		}
	default:
		visit(value)
	}
}

// unflatten reads attributes_flat, in which a tag is "tags.Owner".
func unflatten(flat map[string]string) map[string]any {
	values := map[string]any{}
	for path, value := range flat {
		if !strings.Contains(path, ".") {
			values[path] = value
		}
	}
	for path, value := range flat {
		if name, key, nested := strings.Cut(path, "."); nested {
			members, ok := values[name].(map[string]any)
			if !ok {
				members = map[string]any{}
				values[name] = members
			}
			members[key] = value
		}
	}
	return values
}
