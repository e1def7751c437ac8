// Package graph is ccg's model: references, entities, relations and their
// evidence, the claims that inputs make, and the Reader that tools query.
package graph

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// MaxRefLength is the longest printed reference, in bytes.
const MaxRefLength = 400

const defaultNamespace = "default"

// Ref identifies an entity: "kind:name", or "kind:namespace/name" outside the
// default namespace. It is lower case, and bytes that Backstage's grammar
// forbids are percent-encoded, so equal entities have equal Refs.
type Ref string

// NewRef returns the reference for parts as people wrote them. An empty
// namespace is the default one. The caller checks MaxRefLength.
func NewRef(kind, namespace, name string) Ref {
	kind, namespace, name = encodePart(kind), encodePart(namespace), encodePart(name)
	if namespace == "" || namespace == defaultNamespace {
		return Ref(kind + ":" + name)
	}
	return Ref(kind + ":" + namespace + "/" + name)
}

const refPart = `((?:[A-Za-z0-9_.-]|%[0-9A-Fa-f]{2})+)`

var refGrammar = lazy.Regexp(`^(?:` + refPart + `:)?(?:` + refPart + `/)?` + refPart + `$`)

// SplitRef checks "[kind:][namespace/]name" against the grammar of printed
// references and returns its decoded parts. Absent parts are empty.
func SplitRef(text string) (kind, namespace, name string, err error) {
	if len(text) > MaxRefLength {
		return "", "", "", fmt.Errorf("a reference has at most %d bytes, and this one has %d", MaxRefLength, len(text))
	}
	parts := refGrammar().FindStringSubmatch(text)
	if parts == nil {
		return "", "", "", fmt.Errorf("%q is not a reference: write [kind:][namespace/]name "+
			"with letters, digits and -_. and percent-encode anything else, such as %%20 for a space", text)
	}
	return decodePart(parts[1]), decodePart(parts[2]), decodePart(parts[3]), nil
}

// Kind returns the entity's kind, in lower case.
func (r Ref) Kind() string {
	kind, _, _ := strings.Cut(string(r), ":")
	return decodePart(kind)
}

// Namespace returns the entity's namespace, in lower case.
func (r Ref) Namespace() string {
	_, rest, _ := strings.Cut(string(r), ":")
	if namespace, _, found := strings.Cut(rest, "/"); found {
		return decodePart(namespace)
	}
	return defaultNamespace
}

// Name returns the entity's name, decoded and in lower case.
func (r Ref) Name() string {
	return decodePart(string(r[strings.LastIndexAny(string(r), ":/")+1:]))
}

func encodePart(part string) string {
	part = strings.ToLower(part)
	if !strings.ContainsFunc(part, needsEncoding) {
		return part
	}
	var encoded []byte
	for _, b := range []byte(part) {
		if needsEncoding(rune(b)) {
			encoded = fmt.Appendf(encoded, "%%%02x", b)
		} else {
			encoded = append(encoded, b)
		}
	}
	return string(encoded)
}

func needsEncoding(r rune) bool {
	plain := 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' || r == '_' || r == '.'
	return !plain
}

func decodePart(part string) string {
	decoded, err := url.PathUnescape(part)
	if err != nil {
		return part
	}
	return decoded
}
