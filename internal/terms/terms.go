// Package terms derives the words and attribute values by which entities are
// found. Both stores index exactly these, so that they find the same entities.
package terms

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// maxTermRunes keeps terms well below the length at which Lucene splits them.
const maxTermRunes = 40

// Split returns the words of a text in lower case, without accents. They hold
// only letters and digits, so they are never search syntax. Each Chinese or
// Japanese ideograph is a word, as those scripts use no spaces.
func Split(text string) []string {
	var words []string
	var word []rune
	flush := func() {
		if len(word) > 0 {
			words = append(words, string(word[:min(len(word), maxTermRunes)]))
			word = word[:0]
		}
	}
	for _, r := range norm.NFD.String(text) {
		switch {
		case r > unicode.MaxASCII && unicode.IsMark(r):
		case r > unicode.MaxASCII && unicode.Is(unicode.Han, r):
			flush()
			words = append(words, string(r))
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			word = append(word, unicode.ToLower(r))
		default:
			flush()
		}
	}
	flush()
	return words
}

// Names returns the words of an entity's names, kind, type and tags, joined by spaces.
func Names(entity *graph.Entity) string {
	texts := []string{entity.Ref.Kind(), entity.Ref.Name(), spacedCamelCase(entity.Name), entity.Type}
	if namespace := entity.Ref.Namespace(); namespace != "default" {
		texts = append(texts, namespace)
	}
	return joined(slices.Concat(texts, aliases(entity), entity.Tags))
}

// InOwnName reports whether each of the words starts a word of the entity's name.
func InOwnName(entity *graph.Entity, words []string) bool {
	own := " " + joined([]string{entity.Ref.Name(), spacedCamelCase(entity.Name)})
	return sets.All(words, func(word string) bool { return strings.Contains(own, " "+word) })
}

// aliases returns a new list of the entity's names in traces, and its synonyms.
func aliases(entity *graph.Entity) []string {
	names := slices.Clone(entity.Aliases)
	if entity.Knowledge != nil {
		names = append(names, entity.Knowledge.Synonyms...)
	}
	for _, workload := range entity.Workloads() {
		names = append(names, workload.TracedName())
	}
	return names
}

// Text returns the words of an entity's free text, joined by spaces.
func Text(entity *graph.Entity) string {
	return joined([]string{string(entity.Title), string(entity.Description), string(entity.Document)})
}

func joined(texts []string) string {
	words := Split(strings.Join(texts, " "))
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

// spacedCamelCase lets "service" find PaymentService.
func spacedCamelCase(name string) string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return spaced.String()
}

// Attributes lists what a user can ask a graph.FindQuery for.
func Attributes() []string {
	return []string{"name", "alias", "kind", "namespace", "owner", "system", "tier", "type", "lifecycle", "tag",
		"pagerduty", "label", "field"}
}

// Fold returns the form in which an attribute's values are compared.
func Fold(attribute, value string) string {
	if attribute == "field" {
		value = strings.ReplaceAll(value, "[]", "")
	}
	return strings.ToLower(value)
}

// FoldAll folds the values of a condition.
func FoldAll(condition graph.Condition) []string {
	return sets.Map(condition.Values, func(value string) string { return Fold(condition.Attribute, value) })
}

// Values returns an entity's distinct values of an attribute, folded.
func Values(entity *graph.Entity, attribute string) []string {
	values := rawValues(entity, attribute)
	for i, value := range values {
		values[i] = Fold(attribute, value)
	}
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(value string) bool { return value == "" })
}

func rawValues(entity *graph.Entity, attribute string) (values []string) {
	switch attribute {
	case "name":
		return []string{entity.Ref.Name()}
	case "alias":
		return aliases(entity)
	case Phrase, Title:
		return keysOfPhrases(entity, attribute)
	case Outside:
		return outsideNames(entity)
	case graph.DeployedAttribute:
		for _, deploy := range entity.Deploys() {
			values = append(values, deploy.Periods()...)
		}
	case graph.OpenAttribute:
		for _, end := range entity.LooseEnds(graph.Dependencies) {
			if end.From == entity.Ref {
				values = append(values, string(end.Open))
			}
		}
	case graph.LacksAttribute:
		for _, fact := range graph.Facts() {
			if entity.Lacks(fact) {
				values = append(values, string(fact))
			}
		}
	case graph.LooseAttribute:
		if len(entity.OwnLooseEnds()) > 0 {
			return []string{"true"}
		}
	case "kind":
		return []string{entity.Ref.Kind()}
	case "namespace":
		return []string{entity.Ref.Namespace()}
	case "owner":
		return []string{string(entity.Owner)}
	case "system":
		return []string{string(entity.System)}
	case "type":
		return []string{entity.Type}
	case "lifecycle":
		return []string{entity.Lifecycle}
	case "tag":
		return slices.Clone(entity.Tags)
	case "pagerduty":
		return append(entity.PagerDutyIDs(), entity.PagerDuty)
	case "tier":
		if entity.Tier != nil {
			return []string{strconv.Itoa(*entity.Tier)}
		}
	case "label":
		for key, value := range entity.Labels {
			values = append(values, key+"="+value)
		}
	case "field":
		if entity.Message != nil {
			return endsOfPaths(entity.Message)
		}
	}
	return values
}

// endsOfPaths lets "sku" find items[].sku.
func endsOfPaths(message *graph.Message) (ends []string) {
	paths := slices.Clone(message.SeenFields)
	for _, field := range message.Fields {
		paths = append(paths, field.Path)
	}
	for _, path := range paths {
		for more := true; more; _, path, more = strings.Cut(path, ".") {
			ends = append(ends, path)
		}
	}
	return ends
}
