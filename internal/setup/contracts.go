package setup

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/ingest"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// contractsFile is a catalog of the contracts in a folder that has no other.
const contractsFile = "ccg-apis.yaml"

// contract is the file of an API's definition.
type contract struct {
	file, apiType string
}

func filesOf(contracts []contract) (files []string) {
	for _, c := range contracts {
		files = append(files, c.file)
	}
	return files
}

// findContracts returns those that no API entity names.
func findContracts(inventory ingest.Inventory, surveys []ingest.Survey) (found []contract) {
	catalog, seen := catalogOf(surveys), map[string]bool{}
	for _, definition := range catalog.Definitions {
		if api := definition.API(); api != nil {
			for name := range api.Files {
				seen[path.Join(api.Folder, name)] = true
			}
		}
	}
	for _, finding := range catalog.Findings {
		if finding.Rule == "unused-definition" && !seen[finding.File] {
			found, seen[finding.File] = append(found, contract{finding.File, "asyncapi"}), true
		}
	}
	for _, file := range inventory.Files {
		if seen[file] {
			continue
		}
		if apiType := ingest.APITypeOf(file); apiType != "" {
			found = append(found, contract{file, apiType})
		}
	}
	slices.SortFunc(found, func(a, b contract) int { return strings.Compare(a.file, b.file) })
	return found
}

// placeContracts plans a catalog for the contracts. If the company keeps one, it only reports them.
func (p *Plan) placeContracts(contracts []contract) {
	catalog := p.input(ingest.CatalogFlag)
	hasCatalog := catalog.found()
	for _, c := range contracts {
		switch {
		case hasCatalog:
			p.leftOut.add(c.file, `a contract that no API entity names; add one with "definition: {$text: PATH}"`)
		case !isUsableInSettings(c.file):
			p.leftOut.add(c.file, unnameable)
		default:
			p.contracts = append(p.contracts, c)
		}
	}
	if len(p.contracts) > 0 {
		// A catalog file may refer to any file in its folder, so one path is enough.
		catalog.paths, catalog.files = []string{contractsFile}, filesOf(p.contracts)
	}
}

var openAPIName = lazy.Regexp(`(?i)(^|[/.])(openapi|swagger)\.(ya?ml|json)$`)

// noteBrokenContracts names the OpenAPI files that do not parse, and the files that have only the name of one.
func (p *Plan) noteBrokenContracts(inventory ingest.Inventory) {
	parses := func(file string) bool {
		fault := ingest.SyntaxFault(file)
		if fault != nil && p.leftOut.firstMention(file) {
			fault.Message = "not read as OpenAPI: " + fault.Message
			p.leftOut.faults = append(p.leftOut.faults, *fault)
		}
		return fault == nil
	}
	for _, c := range p.contracts {
		if c.apiType == "openapi" {
			parses(c.file)
		}
	}
	taken := p.inputFiles()
	for _, file := range inventory.Files {
		if !openAPIName().MatchString(file) || folderAmong(testFolders, file) != "" || taken[file] {
			continue
		}
		if parses(file) && ingest.APITypeOf(file) == "" {
			p.leftOut.add(file, "named like OpenAPI, but lacks its version or its info")
		}
	}
}

var (
	notInName = lazy.Regexp(`[^a-z0-9]+`)
	// formatName says nothing of the API, where its folder may.
	formatName = lazy.Regexp(`/(asyncapi|openapi|swagger|schema)$`)
)

// entitiesFor returns an API entity for each contract, named by its path.
func entitiesFor(contracts []contract) ([]byte, error) {
	const longestName = 58
	var out yamlFile
	out.comment("An API for each contract. Give each an owner and a lifecycle, and add the components")
	out.comment("that provide and consume it, so that answers can say who is affected.")
	uses := map[string]int{}
	for _, c := range contracts {
		name := strings.ToLower(strings.TrimSuffix(c.file, path.Ext(c.file)))
		name = notInName().ReplaceAllString(formatName().ReplaceAllString(name, ""), "-")
		if name = strings.Trim(name[max(0, len(name)-longestName):], "-"); name == "" {
			name = "api"
		}
		// No other name has a dot.
		if uses[name]++; uses[name] > 1 {
			name = fmt.Sprintf("%s.%d", name, uses[name])
		}
		out.WriteString("---\n" + out.encode(map[string]any{
			"apiVersion": "backstage.io/v1alpha1", "kind": "API", "metadata": map[string]string{"name": name},
			"spec": map[string]any{"type": c.apiType, "definition": map[string]string{"$text": "./" + c.file}},
		}))
	}
	return out.Bytes(), out.err
}
