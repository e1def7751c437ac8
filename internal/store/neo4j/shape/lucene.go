package shape

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/terms"
)

// A full-text index parses its parameter as Lucene syntax, so a parameter alone
// does not keep text as text. Exact values therefore go in as hashes, and search
// terms only as letters and digits.

// maxClauses stays below Lucene's limit of 1,024 clauses in a query.
const maxClauses = 500

// key hashes one value of one attribute.
func key(attribute, value string) string {
	sum := sha256.Sum256([]byte(attribute + "=" + value))
	return hex.EncodeToString(sum[:8])
}

// keysOfHandles returns the keys to look handles up by. Every node with one of the handles has one of the keys.
func keysOfHandles(handles []string) (keys []string) {
	for _, handle := range handles {
		switch service, isPager := strings.CutPrefix(handle, resolve.PagerDutyHandle); {
		case isPager:
			keys = append(keys, key("pagerduty", service))
		case strings.HasPrefix(handle, resolve.KeyedHandle):
			keys = append(keys, key("handle", handle))
		default:
			keys = append(keys, key("name", handle), key("alias", handle))
		}
	}
	return keys
}

func keyOfName(id resolve.NameID) string {
	return key("use", id.Key())
}

func appendKeys(keys []string, attribute string, values []string) []string {
	for _, value := range values {
		keys = append(keys, key(attribute, value))
	}
	return keys
}

func keysOf(entity *graph.Entity, keyedHandles []string) string {
	keys := keysOfHandles(keyedHandles)
	for _, attribute := range terms.Indexed() {
		keys = appendKeys(keys, attribute, terms.Values(entity, attribute))
	}
	return strings.Join(keys, " ")
}

// NameKeysOf returns the keys of all names that a record uses, and of an API's definition, separated by spaces.
func NameKeysOf(record *resolve.Record) string {
	var keys []string
	for id := range record.Names() {
		keys = append(keys, keyOfName(id))
	}
	for _, attribute := range terms.OfDefinitions() {
		keys = appendKeys(keys, attribute, terms.DefinitionValues(attribute, record.Definition))
	}
	return strings.Join(sets.Sorted(keys), " ")
}

// ClaimsUsing returns the Lucene queries that together find the claims which use any of the names.
func ClaimsUsing(names ...resolve.NameID) []string {
	return anyOf("names", sets.Map(names, keyOfName))
}

// NodesCalled returns the Lucene queries that together find the nodes with any of the handles.
func NodesCalled(handles []string) []string {
	return anyOf("ccgKeys", keysOfHandles(handles))
}

// FindQuery returns the Lucene query for an exact look-up. For the attributes of definitions, it finds claims.
func FindQuery(query graph.FindQuery) (string, error) {
	if slices.Contains(terms.OfDefinitions(), query.Attribute) {
		return "names:" + key(query.Attribute, terms.Fold(query.Attribute, query.Value)), nil
	}
	clause, err := oneOf(query.Attribute, terms.Sought(query))
	return clause + kindClause(query.Kind), err
}

// WhereQuery returns the Lucene query for the entities that meet every condition.
func WhereQuery(where []graph.Condition) (lucene string, err error) {
	clauses := make([]string, len(where))
	for i, condition := range where {
		if clauses[i], err = oneOf(condition.Attribute, terms.FoldAll(condition)); err != nil {
			return "", err
		}
	}
	return cmp.Or(strings.Join(clauses, " "), "*:*"), nil
}

func oneOf(attribute string, values []string) (string, error) {
	if !slices.Contains(terms.Indexed(), attribute) {
		return "", fmt.Errorf("unknown attribute %q", attribute)
	}
	return "+ccgKeys:(" + strings.Join(appendKeys(nil, attribute, values), " ") + ")", nil
}

// SearchQuery returns the Lucene query for a search, or an error if a term could be read as syntax.
func SearchQuery(query graph.SearchQuery) (string, error) {
	var lucene strings.Builder
	for _, term := range query.Terms {
		if !slices.Equal(terms.Split(term), []string{term}) {
			return "", fmt.Errorf("%q is not a search term", term)
		}
		lucene.WriteString(" +(ccgNames:" + term + "*")
		if query.InText {
			lucene.WriteString(" ccgText:" + term + "*")
		}
		lucene.WriteString(")")
	}
	return lucene.String() + kindClause(query.Kind), nil
}

func kindClause(kind string) string {
	if kind == "" {
		return ""
	}
	return " +ccgKeys:" + key("kind", strings.ToLower(kind))
}

func anyOf(field string, keys []string) (queries []string) {
	for chunk := range slices.Chunk(keys, maxClauses) {
		queries = append(queries, field+":("+strings.Join(chunk, " ")+")")
	}
	return queries
}
