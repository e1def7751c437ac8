package main

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/analysis"
	"github.com/catalog-context-graph/ccg/internal/answer"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// This file checks and parses the values of flags.

// checkValue validates one value of a flag, from the command line or the file.
func checkValue(name, value string) (err error) {
	switch {
	// An unset variable in a pipeline must not turn into the default source or the current folder.
	case name == "source":
		return resolve.CheckSourceName(value)
	case slices.Contains(inputNames, name) && value == "":
		return errors.New("an input's path is empty")
	case name == "data-sharing":
		_, err = answer.ParseSharing(value)
	case name == "soft":
		_, err = analysis.ParseSoft(value)
	case name == "page-tier", name == "page-untiered":
		err = checkPaging(name, value)
	case name == "toolsets":
		err = tools.CheckToolsets(splitAtCommas(value))
	case name == "alias":
		_, _, err = parseAlias(value)
	case name == "skip-folder" && (value == "" || strings.Contains(value, "/")):
		return fmt.Errorf("%.60q is no folder's name: write one without a slash, as in testdata", value)
	case name == "skip-file" && (value == "" || strings.Contains(value, "/")):
		return fmt.Errorf("%.60q is no file's name: write one without a slash, as in *.example.yaml", value)
	case name == "tier-name":
		err = ingest.CheckTierName(value)
	case name == "ignore-service", name == "external", name == "skip-folder", name == "skip-file":
		err = checkPattern(value)
	case name == inputEnvironment && strings.TrimSpace(value) == "":
		return errors.New("the environment's name is empty")
	case name == "environment-name":
		_, err = parseEnvironmentName(value)
	}
	return err
}

func checkPattern(text string) error {
	if _, err := path.Match(text, ""); err != nil {
		return fmt.Errorf("%.60q is not a pattern: write a name, with * for any characters", text)
	}
	return nil
}

func parseEnvironmentName(text string) (graph.OwnEnvironment, error) {
	pattern, environment, _ := strings.Cut(text, "=")
	if pattern == "" || strings.TrimSpace(environment) == "" {
		return graph.OwnEnvironment{},
			fmt.Errorf("%.60q names no environment: write PATTERN=NAME, as in blue-*=production", text)
	}
	return graph.OwnEnvironment{Pattern: pattern, Environment: environment}, checkPattern(pattern)
}

func aliasesOf(values []string) (map[string]graph.Ref, error) {
	aliases := map[string]graph.Ref{}
	for _, value := range values {
		name, ref, _ := parseAlias(value) // checkValue has passed it.
		if earlier := aliases[name]; earlier != "" && earlier != ref {
			return nil, usagef("the alias %.60q is given to both %s and %s", name, earlier, ref)
		}
		aliases[name] = ref
	}
	return aliases, nil
}

func parseAlias(text string) (name string, ref graph.Ref, err error) {
	at := strings.LastIndex(text, "=")
	if at < 1 {
		return "", "", fmt.Errorf("%.60q is not an alias: write NAME=REF, as in checkout-svc=component:checkout", text)
	}
	kind, namespace, entity, err := graph.SplitRef(text[at+1:])
	if ref = graph.NewRef(cmp.Or(kind, graph.KindComponent), namespace, entity); err == nil {
		_, _, _, err = graph.SplitRef(string(ref))
	}
	return strings.ToLower(text[:at]), ref, err
}

func checkPaging(flag, value string) error {
	if flag == "page-untiered" && !slices.Contains(analysis.UntieredChoices(), value) {
		return fmt.Errorf("%.60q is not one of %s", value, strings.Join(analysis.UntieredChoices(), ", "))
	}
	if tier, err := strconv.Atoi(value); flag == "page-tier" && (err != nil || tier < 0) {
		return fmt.Errorf("%.60q is not a tier: write a whole number from 0", value)
	}
	return nil
}
