package backstage

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

const kindLocation, kindAiResource = "Location", "AiResource"

// schema says which fields of spec a kind must have, and which of them state relations.
type schema struct {
	// kind is spelled as Backstage does.
	kind                string
	required, relations []string
}

func newSchema(kind, required, relations string) *schema {
	return &schema{kind, strings.Fields(required), strings.Fields(relations)}
}

var builtInSchemas = []*schema{
	newSchema("Component", "type lifecycle owner",
		"owner system dependsOn dependencyOf providesApis consumesApis subcomponentOf"),
	newSchema("API", "type lifecycle owner definition", "owner system"),
	newSchema("Resource", "type owner", "owner system dependsOn dependencyOf"),
	newSchema("System", "owner", "owner domain"),
	newSchema("Domain", "owner", "owner subdomainOf"),
	newSchema("Group", "type children", "parent children members"),
	newSchema("User", "memberOf", "memberOf"),
	newSchema(kindLocation, "", ""),
	newSchema(kindAiResource, "owner", "owner system"),
}

var customKind = newSchema("custom kinds", "",
	"owner system dependsOn dependencyOf providesApis consumesApis subcomponentOf domain subdomainOf")

var builtInKinds = func() (kinds []string) {
	for _, schema := range builtInSchemas {
		kinds = append(kinds, schema.kind)
	}
	return kinds
}()

// schemaOf ignores case, and returns customKind for a kind that is not built in.
func schemaOf(kind string) *schema {
	for _, schema := range builtInSchemas {
		if strings.EqualFold(kind, schema.kind) {
			return schema
		}
	}
	return customKind
}

func kindsWithField(name string) (kinds []string) {
	for _, schema := range append(slices.Clip(builtInSchemas), customKind) {
		if slices.Contains(schema.relations, name) {
			kinds = append(kinds, schema.kind)
		}
	}
	return kinds
}

// field is a field of spec that states a relation.
type field struct {
	name     string
	relation graph.Relation
	inverse  bool
	// defaultKind is empty when each reference must give its kind.
	defaultKind string
	list        bool
}

var fields = []field{
	{name: "owner", relation: graph.OwnedBy, defaultKind: graph.KindGroup},
	{name: "system", relation: graph.PartOf, defaultKind: graph.KindSystem},
	{name: "dependsOn", relation: graph.DependsOn, list: true},
	{name: "dependencyOf", relation: graph.DependsOn, inverse: true, list: true},
	{name: "providesApis", relation: graph.ProvidesAPI, defaultKind: graph.KindAPI, list: true},
	{name: "consumesApis", relation: graph.ConsumesAPI, defaultKind: graph.KindAPI, list: true},
	{name: "subcomponentOf", relation: graph.PartOf, defaultKind: graph.KindComponent},
	{name: "domain", relation: graph.PartOf, defaultKind: graph.KindDomain},
	{name: "subdomainOf", relation: graph.PartOf, defaultKind: graph.KindDomain},
	{name: "parent", relation: graph.ChildOf, defaultKind: graph.KindGroup},
	{name: "children", relation: graph.ChildOf, inverse: true, defaultKind: graph.KindGroup, list: true},
	{name: "members", relation: graph.MemberOf, inverse: true, defaultKind: graph.KindUser, list: true},
	{name: "memberOf", relation: graph.MemberOf, defaultKind: graph.KindGroup, list: true},
}

// aiFields holds the one further field of each type of AiResource.
var aiFields = map[string]*field{
	"skill":  {name: "dependsOn", relation: graph.DependsOn, defaultKind: graph.KindAIResource, list: true},
	"plugin": {name: "skills", relation: graph.PartOf, inverse: true, defaultKind: graph.KindAIResource, list: true},
	"marketplace": {
		name: "plugins", relation: graph.PartOf, inverse: true, defaultKind: graph.KindAIResource, list: true,
	},
}

// mistakenFields holds the fix for names, in lower case, that people take for
// fields. Most are Backstage's names for the relations themselves.
var mistakenFields = map[string]string{
	"ownedby":       `write "owner"`,
	"ownerof":       `write "owner" on the entity that is owned`,
	"partof":        `write "system", "domain" or "subcomponentOf"`,
	"haspart":       `write "system", "domain" or "subcomponentOf" on the part`,
	"dependencies":  `write "dependsOn"`,
	"dependents":    `write "dependencyOf"`,
	"consumes":      `write "consumesApis"`,
	"provides":      `write "providesApis"`,
	"apiconsumedby": `write "consumesApis" on the consumer`,
	"apiprovidedby": `write "providesApis" on the provider`,
	"childof":       `write "parent"`,
	"parentof":      `write "children"`,
	"hasmember":     `write "members"`,
}

var fieldNames = func() (names []string) {
	for _, field := range fields {
		names = append(names, field.name)
	}
	return names
}()

func fieldNamed(name string) *field {
	if i := slices.Index(fieldNames, name); i >= 0 {
		return &fields[i]
	}
	return nil
}

// What isName, isNamespace and isTag ask for, as findings say it.
const (
	nameRule      = "up to 63 letters and digits, with -_. between them"
	namespaceRule = "up to 63 lower-case letters and digits, with - between them"
	tagRule       = "up to 63 lower-case letters, digits and :+#, with - between them"
)

// isName, isNamespace and isTag follow Backstage's validators, except that
// they let any separator repeat.
func isName(text string) bool {
	return isWord(text, "-_.", func(c byte) bool { return isLowerOrDigit(c) || 'A' <= c && c <= 'Z' })
}

func isNamespace(text string) bool {
	return isWord(text, "-", isLowerOrDigit)
}

func isTag(text string) bool {
	return isWord(text, "-", func(c byte) bool { return isLowerOrDigit(c) || c == ':' || c == '+' || c == '#' })
}

func isWord(text, separators string, isLetter func(byte) bool) bool {
	const longest = 63
	for i := range len(text) {
		inner := i > 0 && i < len(text)-1
		if !isLetter(text[i]) && (!inner || strings.IndexByte(separators, text[i]) < 0) {
			return false
		}
	}
	return text != "" && len(text) <= longest
}

func isLowerOrDigit(c byte) bool {
	return 'a' <= c && c <= 'z' || '0' <= c && c <= '9'
}
