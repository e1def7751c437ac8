package answer

import (
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// What a server shares at the level metadata goes by type, never by a field's name. Numbers, times,
// references and relations are shared. Any other string is withheld, unless it is a Name or its struct
// field has the tag share:"metadata". A graph.Text is withheld even then.

// Name is a string that can hold no prose and no contact details: an identifier, a status,
// or a sentence that ccg makes from those.
type Name string

// Names marks each string of a list as a Name.
func Names[T ~string](all []T) []Name {
	return sets.Map(all, func(each T) Name { return Name(each) })
}

// NameMap marks each value of a map as a Name.
func NameMap(all map[string]string) map[string]Name {
	names := make(map[string]Name, len(all))
	for key, value := range all {
		names[key] = Name(value)
	}
	return names
}

// rulesThatOnlyName lists the findings whose messages hold names, and quote nothing else.
var rulesThatOnlyName = strings.Fields(`conflict duplicate-entity dangling-reference unknown-service ambiguous-service
	unknown-entity ambiguous-entity unknown-workload ambiguous-workload adopted-service undefined-party
	undefined-message ignored-service removed-locally too-many-findings unknown-deploy ambiguous-deploy
	too-many-deploys`)

// shapes holds what a field must look like, where inputs are free to put prose in it.
var shapes = map[string]*regexp.Regexp{
	"labels":   regexp.MustCompile(`^[\pL\pN_./-]*$`),
	"delivery": regexp.MustCompile(`^[\pL\pN_.,:/+\[\]-]*( [\pL]+)?$`),
	"runbook":  regexp.MustCompile(`^(https?://[^\s@]+|[\w./-]+)$`),
}

// longestLabel is apart from the pattern, where it would take megabytes.
const longestLabel = 63

// isMetadata judges a value, but not its items or members. Tagged says that its struct field has the tag.
func isMetadata(name string, value reflect.Value, tagged bool) bool {
	switch kind := value.Type(); {
	case kind == reflect.TypeFor[Document]():
		return value.Interface().(Document).IsStructure
	case kind == reflect.TypeFor[graph.Ref](), kind == reflect.TypeFor[graph.Relation]():
		return true
	case kind.Kind() == reflect.String:
		declared := kind == reflect.TypeFor[Name]() || tagged && kind != reflect.TypeFor[graph.Text]()
		return declared && HasShape(name, value.String())
	case kind.Kind() == reflect.Slice && kind.Elem().Kind() == reflect.Uint8:
		// Bytes, such as a json.RawMessage, are text.
		return tagged
	case kind.Kind() == reflect.Struct:
		return !isAllText(kind)
	default:
		return true
	}
}

// isAllText reports whether nothing of a struct would be left, as of a link.
func isAllText(kind reflect.Type) bool {
	for member := range kind.Fields() {
		if plain := member.Type; isTagged(member) ||
			plain != reflect.TypeFor[string]() && plain != reflect.TypeFor[graph.Text]() {
			return false
		}
	}
	return true
}

func isTagged(member reflect.StructField) bool {
	return member.Tag.Get("share") == "metadata"
}

// HasShape reports whether a text may be shared as metadata in a field of this name.
func HasShape(name, text string) bool {
	shape := shapes[name]
	isTooLong := name == "labels" && utf8.RuneCountInString(text) > longestLabel
	return shape == nil || !isTooLong && shape.MatchString(text)
}
