package setup

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// usualTiers numbers the usual scales of words. Tiers 0 and 1 page their owners.
var usualTiers = map[string]int{
	"platinum": 0, "gold": 1, "silver": 2, "bronze": 3,
	"mission-critical": 0, "business-critical": 1, "critical": 1, "high": 2, "medium": 3, "low": 4,
}

var letteredTier = lazy.Regexp(`^[tp]-?(\d)$`)

// tierNames holds the number of each of a company's words for tiers.
type tierNames map[string]int

// guessTierNames leaves out the values that are numbers already, and those of no usual scale.
func guessTierNames(values ...string) tierNames {
	names := tierNames{}
	for _, value := range values {
		word := strings.ToLower(value)
		if number, isUsual := usualTiers[strings.NewReplacer(" ", "-", "_", "-").Replace(word)]; isUsual {
			names[word] = number
		} else if parts := letteredTier().FindStringSubmatch(word); parts != nil {
			names[word] = int(parts[1][0] - '0')
		}
	}
	// Where high is the top of the scale, it must page.
	if names["high"] > 0 && slices.Min(slices.Collect(maps.Values(names))) > 1 {
		for _, word := range []string{"high", "medium", "low"} {
			if names[word] > 0 {
				names[word]--
			}
		}
	}
	return names
}

func mayBeTier(value string) bool {
	return graph.ParseTier(value) != nil || len(guessTierNames(value)) > 0
}

// pairs returns the names as --tier-name takes them, the most critical first.
func (n tierNames) pairs() (pairs []string) {
	byTier := func(a, b string) int { return cmp.Or(n[a]-n[b], cmp.Compare(a, b)) }
	for _, word := range slices.SortedFunc(maps.Keys(n), byTier) {
		pairs = append(pairs, fmt.Sprintf("%s=%d", word, n[word]))
	}
	return pairs
}

func (n tierNames) verdict() string {
	return "Guessed the tiers " + strings.Join(n.pairs(), ", ") +
		": check tier-names, as only 0 and 1 page their owners"
}
