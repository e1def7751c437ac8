package setup

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest"
)

// keyPurpose is a fact, such as the tier, that companies keep under annotation keys of their own.
type keyPurpose struct {
	setting, noun string
	// sure matches the keys that can hardly mean anything else, and likely those that may mean it. Both see the key
	// in lower case, with hyphens for underscores.
	sure, likely *regexp.Regexp
	// fits reports whether ccg could use a value, and reveals whether the value shows the purpose under any key.
	fits, reveals func(value string) bool
	// expected says what values must be.
	expected string
	// also names what gives the fact without any key.
	also string
}

var (
	pattern = regexp.MustCompile

	tier = keyPurpose{
		setting: "tier-key", noun: "the tier", expected: "a number or a word in tier-names",
		sure:   pattern(`(^|/|service-?|app-?|business-?)(tier|criticality)(-?level)?$`),
		likely: pattern(`tier|critical|priority|severity|importance|(^|[-/.])(sla|level)$`),
		fits:   mayBeTier, reveals: pattern(`(?i)^tier[-_: ]*\d$`).MatchString,
	}
	runbook = keyPurpose{
		setting: "runbook-key", noun: "the runbook", expected: "a link or a path", also: "a link of type runbook",
		sure:    pattern(`(run|play)-?books?([-./]?(url|uri|link|path))?$`),
		likely:  pattern(`(run|play)-?book|troubleshoot|on-?call-(doc|guide)|wiki|confluence`),
		fits:    pattern(`/|\.md$`).MatchString,
		reveals: pattern(`(?i)/(run|play)-?books?\b|^https?://.*run[-+_]?books?\b`).MatchString,
	}
	pager = keyPurpose{
		setting: "pagerduty-key", noun: "the PagerDuty service",
		expected: "the ID of a PagerDuty service, as in PX7K2QD",
		sure:     pattern(`(pager(-?duty)?(\.com)?|(^|[-/.])pd|on-?call)([-./]?service)?(-?ids?)?$`),
		likely:   pattern(`pager|on-?call`),
		fits:     pattern(`^P[A-Z0-9]{5,}(\s*,\s*P[A-Z0-9]{5,})*$`).MatchString,
		reveals:  func(string) bool { return false },
	}
	owner = keyPurpose{
		setting: "owner-key", noun: "the team", expected: "a team's name", also: "spec.owner",
		sure: pattern(`(^|/)((owning|owner|responsible|service|app|dev|engineering|backstage)-?)?` +
			`(owner|team|squad|owned-?by)(-?name)?$`),
		likely: pattern(`owner|owned|team|squad|tribe|maintain|crew`),
		fits:   pattern(`^[^\s/]*/?[^\s/]+$`).MatchString, reveals: func(string) bool { return false },
	}
)

var otherPager = pattern(`(?i)^(opsgenie\.com|splunk\.com|ilert\.com)/|victorops|grafana.*on-?call`)

// candidate is a key that may have a meaning.
type candidate struct {
	key string
	// uses counts what has the key, and fitting those of them whose value ccg could use.
	uses, fitting int
	sure          bool
}

// keyChoice is what is known of one meaning's key.
type keyChoice struct {
	keyPurpose
	// chosen is empty when ccg is unsure. Only the owner has several.
	chosen, others []candidate
	// isDefault is true when the chosen keys are read without a setting.
	isDefault bool
	// elsewhere is a key with this meaning on workloads or in state, where it is not read.
	elsewhere string
	// unread is the key of a pager other than PagerDuty.
	unread    string
	tierNames tierNames
}

// usage holds the values of each key.
type usage map[string][]string

func addPairs[V ~string](u usage, pairs map[string]V) {
	for key, value := range pairs {
		if text := strings.TrimSpace(string(value)); text != "" {
			u[key] = append(u[key], text)
		}
	}
}

// chooseKeys looks only where a setting would be read: in catalogs, and for an owner also on workloads and in state.
func chooseKeys(surveys []ingest.Survey) []keyChoice {
	described, unowned, deployed := usage{}, usage{}, usage{}
	for _, survey := range surveys {
		for key, values := range survey.Tags {
			deployed[key] = append(deployed[key], values...)
		}
		for _, workload := range survey.Claims.Workloads {
			addPairs(deployed, workload.ID.Labels)
		}
		for _, definition := range survey.Claims.Definitions {
			if survey.Flag != ingest.CatalogFlag {
				break
			}
			addPairs(described, definition.Entity.Annotations)
			addPairs(described, definition.Entity.Labels)
			if lacksOwner(definition) {
				addPairs(unowned, definition.Entity.Annotations)
				addPairs(unowned, definition.Entity.Labels)
			}
		}
	}
	defaults := ingest.DefaultKeys()
	unread := ""
	for _, key := range slices.Sorted(maps.Keys(described)) {
		if otherPager.MatchString(key) {
			unread = cmp.Or(unread, key)
			delete(described, key)
		}
	}
	tiers, pagers := tier.choose(described, defaults.Tier), pager.choose(described, defaults.PagerDuty)
	if pagers.unread = unread; len(tiers.chosen) > 0 {
		tiers.tierNames = guessTierNames(described[tiers.chosen[0].key]...)
	}
	choices := []keyChoice{tiers, runbook.choose(described, defaults.Runbook), pagers}
	for i, choice := range choices {
		if all := choice.candidates(deployed); len(all) > 0 && all[0].sure {
			choices[i].elsewhere = all[0].key
		}
	}
	return append(choices, chooseOwners(unowned, deployed, defaults.Owner))
}

// lacksOwner is also true of an entity whose owner comes from CODEOWNERS, which a key outranks.
func lacksOwner(definition *graph.Definition) bool {
	return !definition.Entity.Ref.Is(graph.KindGroup, graph.KindUser, graph.KindLocation) &&
		!slices.ContainsFunc(definition.References, func(reference graph.Reference) bool {
			return reference.Relation == graph.OwnedBy && reference.Evidence != graph.Inferred
		})
}

// candidates puts the sure ones first, and then those with the most values that fit.
func (m keyPurpose) candidates(used usage) (all []candidate) {
	for key, values := range used {
		c, showing := candidate{key: key, uses: len(values)}, 0
		for _, value := range values {
			if m.fits(value) {
				c.fitting++
			}
			if m.reveals(value) {
				showing++
			}
		}
		name := strings.ReplaceAll(strings.ToLower(key), "_", "-")
		c.sure = (m.sure.MatchString(name) || 2*showing > c.uses) && 2*c.fitting > c.uses
		if c.sure || m.sure.MatchString(name) || m.likely.MatchString(name) {
			all = append(all, c)
		}
	}
	rank := map[bool]int{false: 1}
	slices.SortFunc(all, func(a, b candidate) int {
		return cmp.Or(rank[a.sure]-rank[b.sure], b.fitting-a.fitting, cmp.Compare(a.key, b.key))
	})
	return all
}

// choose takes a sure key unless another is used more than half as much. The default needs no such proof.
func (m keyPurpose) choose(used usage, standard string) keyChoice {
	all := m.candidates(used)
	if at := slices.IndexFunc(all, func(c candidate) bool { return c.key == standard }); at >= 0 &&
		(!all[0].sure || 2*all[at].uses > all[0].fitting) {
		others := slices.Concat(all[:at], all[at+1:])
		return keyChoice{keyPurpose: m, chosen: all[at : at+1], others: others, isDefault: true}
	}
	if len(all) == 0 || !all[0].sure || len(all) > 1 && all[1].sure && 2*all[1].fitting > all[0].fitting {
		return keyChoice{keyPurpose: m, others: all}
	}
	return keyChoice{keyPurpose: m, chosen: all[:1], others: all[1:]}
}

// chooseOwners takes every sure key, as the setting is a list. The defaults do not count in a catalog.
func chooseOwners(catalog, deployed usage, defaults []string) keyChoice {
	used := maps.Clone(deployed)
	for key, values := range catalog {
		used[key] = slices.Concat(used[key], values)
	}
	choice := keyChoice{keyPurpose: owner, isDefault: true}
	for _, c := range owner.candidates(used) {
		_, bare, _ := strings.Cut(c.key, "/")
		isRead := slices.Contains(defaults, strings.ToLower(c.key)) || slices.Contains(defaults, strings.ToLower(bare))
		if isRead = isRead && catalog[c.key] == nil; isRead || c.sure {
			choice.chosen, choice.isDefault = append(choice.chosen, c), choice.isDefault && isRead
		} else {
			choice.others = append(choice.others, c)
		}
	}
	return choice
}

// keys returns the chosen keys.
func (k keyChoice) keys() (keys []string) {
	for _, c := range k.chosen {
		keys = append(keys, c.key)
	}
	return keys
}

// values returns what the setting is set to, which is nothing if the default serves or ccg is unsure.
func (k keyChoice) values() []string {
	if k.isDefault {
		return nil
	}
	return k.keys()
}
