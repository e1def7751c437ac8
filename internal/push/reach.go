package push

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// While a push is unfinished or lacks a file, its source stores a reach: the names that the missing part could
// affect. Only answers about those names count as incomplete. A nil reach stands for all names.

// Beyond these bounds, working out a reach would slow the push, so it is nil.
const (
	widestReach   = 10_000
	mostLostWords = 2000
)

// reachOf returns the names whose entities or edges the steps would change, and nil if that may be any.
func (p *push) reachOf(ctx context.Context, steps []step) (graph.Reach, error) {
	if len(steps) > widestReach || p.stored.blank {
		return nil, nil
	}
	delta, err := resolve.Apply(ctx, p.stored, changesOf(steps))
	if err != nil {
		return nil, err
	}
	return widened(graph.Reach{}, delta), nil
}

// widened adds the names that a delta touches. A new loose end that could be any resource of a type makes it nil.
func widened(reach graph.Reach, delta *resolve.Delta) graph.Reach {
	if reach == nil {
		return nil
	}
	for _, open := range delta.Count(graph.Counts{}).Open {
		if open > 0 {
			return nil
		}
	}
	if reach = reach.With(namesTouchedBy(delta)...); len(reach) > 2*widestReach {
		return nil
	}
	return reach
}

func namesTouchedBy(delta *resolve.Delta) (names []string) {
	for _, diff := range delta.Nodes {
		names = append(names, diff.Either().Ref.Name())
		for _, entity := range []*graph.Entity{diff.Before.Definition(), diff.After.Definition()} {
			if entity != nil {
				names = append(names, entity.Aliases...)
			}
		}
	}
	for _, diff := range delta.Edges {
		names = append(names, diff.Either().From.Name(), diff.Either().To.Name())
	}
	return names
}

// reachOfLoss returns the reach of an input that has lost files. It holds the names that the steps touch, removals
// included, the words in the lost files, and the names of the calls and workloads that would match those words.
func (p *push) reachOfLoss(ctx context.Context, input resolve.Input, steps []step) (graph.Reach, error) {
	lost := p.wordsLostFrom(input)
	if len(lost) == 0 || len(lost) > mostLostWords {
		return nil, nil
	}
	reach, err := p.reachOf(ctx, steps)
	if reach == nil {
		return nil, err
	}
	attached, err := resolve.Apply(ctx, p.stored, additionsOf(standInsFor(lost)))
	if err != nil {
		return nil, err
	}
	return reach.With(slices.Concat(lost, namesTouchedBy(attached))...), nil
}

// standInsFor makes up the entities that the words could be the name, alias, address, pager or email of.
func standInsFor(lost []string) []*resolve.Record {
	var claims graph.Claims
	define := func(kind string, entity graph.Entity) {
		entity.Ref = graph.NewRef(kind, "", entity.Name)
		claims.Definitions = append(claims.Definitions, &graph.Definition{Entity: entity, Evidence: graph.Declared})
	}
	for i, word := range lost {
		if bareName().FindString(word) == word {
			define(graph.KindComponent, graph.Entity{Name: word, PagerDuty: strings.ToUpper(word)})
			define(graph.KindResource, graph.Entity{Name: word})
		} else if strings.Contains(word, "@") {
			define(graph.KindUser, graph.Entity{Name: fmt.Sprint("stand~in", i), Email: graph.Text(word)})
		}
	}
	define(graph.KindComponent, graph.Entity{Name: "stand~in", Aliases: lost, Addresses: lost})
	return resolve.NewInput(graph.Source{Name: "(lost)"}, claims).Records
}

var (
	bareName = lazy.Regexp(`[\pL\pN](?:[\pL\pN_.-]*[\pL\pN])?`)
	// longName also matches a namespace or a port, and spacedName an alias with spaces.
	longName   = lazy.Regexp(`[\pL\pN](?:[\pL\pN_.:/@-]*[\pL\pN])?`)
	spacedName = lazy.Regexp(`[\pL\pN](?:[\pL\pN_. -]*[\pL\pN])?`)
	apiVersion = lazy.Regexp(`apiversion\W*([\w.]*)`)
	// indirect matches the ways in which a Backstage file can refer to an entity without spelling its name.
	indirect = lazy.Regexp(
		`\btargets?\W*:|\bdefinition\W*:|\$(text|json|yaml|openapi|asyncapi)|label-selector|\\[xu\r\n]`)
)

// wordsLostFrom returns all words in the lost files that could be names. It returns none
// unless each of those is a Backstage file without indirect references.
func (p *push) wordsLostFrom(input resolve.Input) []string {
	found, explained := map[string]bool{}, 0
	for _, finding := range input.Findings {
		if finding.Effect != graph.Lost {
			continue
		}
		isYAML := slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(finding.File))
		if p.Files == nil || finding.Rule != "invalid-document" || !isYAML {
			return nil
		}
		text := strings.ToLower(p.Files.Text(finding.File))
		versions := apiVersion().FindAllStringSubmatch(text, -1)
		isBackstage := func(version []string) bool { return version[1] == "backstage.io" }
		if len(versions) == 0 || !sets.All(versions, isBackstage) || indirect().MatchString(text) {
			return nil
		}
		for _, name := range []*regexp.Regexp{bareName(), longName(), spacedName()} {
			for _, word := range name.FindAllString(text, -1) {
				found[word] = true
			}
		}
		explained++
	}
	if explained < input.Source.Lost {
		return nil
	}
	return slices.Sorted(maps.Keys(found))
}
