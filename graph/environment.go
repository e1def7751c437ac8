package graph

import (
	"path"
	"slices"
	"strings"
)

// Production is the name of the environment that answers use, besides what has no environment.
const Production = "production"

// environmentsByWord holds the words that name an environment in most companies.
var environmentsByWord = map[string]string{
	"production": Production, "prod": Production, "prd": Production, "live": Production,
	"staging": "staging", "stage": "staging", "stg": "staging",
	"development": "development", "develop": "development", "dev": "development",
	"test": "test", "testing": "test", "tst": "test", "qa": "qa", "uat": "uat", "sit": "sit",
	"sandbox": "sandbox", "sbx": "sandbox", "preview": "preview",
	"preprod": "preprod", "preproduction": "preprod", "nonprod": "nonprod", "nonproduction": "nonprod",
}

// negations joins the two words of pre-prod or non-production.
var negations = strings.NewReplacer("pre-pr", "prepr", "pre_pr", "prepr", "non-pr", "nonpr", "non_pr", "nonpr")

// EnvironmentIn returns the environment that a word of a name stands for, as in
// shop-stg or prod2-eu, or "". A word for another environment wins over production.
func EnvironmentIn(name string) (environment string) {
	for _, word := range wordsOf(negations.Replace(strings.ToLower(name))) {
		if named := environmentsByWord[strings.TrimRight(word, digits)]; named != "" && !IsPreProduction(environment) {
			environment = named
		}
	}
	return environment
}

// EnvironmentNamed returns the name under which an environment is kept: its usual
// one if EnvironmentIn knows it, and otherwise the given one in lower case.
func EnvironmentNamed(name string) string {
	if known := EnvironmentIn(name); known != "" {
		return known
	}
	return strings.ToLower(strings.TrimSpace(name))
}

// IsPreProduction reports whether a kept name is known not to be production's.
func IsPreProduction(environment string) bool {
	return environment != Production && environmentsByWord[environment] != ""
}

// Environments selects edges. Nil selects all. Otherwise it selects the edges that an
// input asserts without an environment, or in one of these.
type Environments []string

// Admit reports whether an edge with the given Edge.Environments is selected.
func (e Environments) Admit(ofEdge []string) bool {
	isSelected := func(name string) bool { return slices.Contains(e, name) }
	return e == nil || len(ofEdge) == 0 || slices.ContainsFunc(ofEdge, isSelected)
}

// Has reports whether what was found in an environment, or in none, is selected.
func (e Environments) Has(name string) bool {
	return name == "" || e.Admit([]string{name})
}

// OwnEnvironment maps the environments and namespaces that match a pattern, as in path.Match, to an environment.
type OwnEnvironment struct {
	Pattern, Environment string
}

// OwnEnvironments holds a company's own names. The first match wins.
type OwnEnvironments []OwnEnvironment

// Of maps the environment that an input wrote or, if it wrote none, one of the namespaces.
// It returns "" when no pattern matches.
func (o OwnEnvironments) Of(written string, namespaces ...string) string {
	if len(o) > 0 && written != "" {
		namespaces = []string{written, EnvironmentNamed(written)}
	}
	for _, name := range namespaces {
		for _, own := range o {
			if fits, _ := path.Match(strings.ToLower(own.Pattern), strings.ToLower(name)); fits && name != "" {
				return EnvironmentNamed(own.Environment)
			}
		}
	}
	return ""
}

// EnvironmentOf returns the environment of the edge that one of the definition's references states, or "".
func (d *Definition) EnvironmentOf(reference *Reference) string {
	if reference.Inverse && reference.Relation == DependsOn {
		return d.Environment()
	}
	return ""
}
