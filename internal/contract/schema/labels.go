package schema

import (
	"fmt"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
)

const maxBacktracking = time.Second

// unreadLabel stands for the keywords of a subschema that are not understood. Its value says which.
const unreadLabel = "unread"

// formatSamples has the formats that the validator checks.
var formatSamples = map[string][]string{
	"date-time": {"2025-01-31T09:30:00Z", "2025-01-31T09:30:00.000Z", "2025-01-31T09:30:00+01:00"},
	"date":      {"2025-01-31", "2025-02-01"}, "time": {"09:30:00Z"},
	"duration": {"PT5M"}, "period": {"2025-01-31T09:30:00Z/PT5M"}, "email": {"user@example.com", "a@b.example"},
	"hostname": {"example.com"}, "ipv4": {"192.0.2.1"}, "ipv6": {"2001:db8::1"},
	"uri": {"https://example.com/a"}, "iri": {"https://example.com/a"}, "uri-template": {"https://example.com/{id}"},
	"uri-reference": {"https://example.com/a", "/a"}, "iri-reference": {"https://example.com/a", "/a"},
	"uuid":         {"3f2b8c1e-7a4d-4e9b-9c55-0d6e1f2a3b4c", "8d0a6f52-1c3e-4b7a-a2d4-5e9f0b1c2d3e"},
	"json-pointer": {"/a"}, "relative-json-pointer": {"0/a"}, "semver": {"1.0.0"},
}

// types are those that can fail the label.
func (l label) types() typeSet {
	if l.keyword == "$ref" || l.keyword == unreadLabel || l.keyword == "format" && formatSamples[l.value] == nil {
		return anyType
	}
	return stringType
}

func (l label) samples() []string {
	switch l.keyword {
	case "format":
		return formatSamples[l.value]
	case "contentEncoding", "contentMediaType":
		return []string{"e30=", "{}"}
	case "pattern":
		return []string{"user@example.com", "Example-1", "Example1!", "EXAMPLE", "1"}
	}
	return nil
}

func (l label) doubt() string {
	switch l.keyword {
	case unreadLabel:
		return l.value
	case "$ref":
		return "the answer depends on a $ref that is not in the schema and is never fetched"
	}
	return fmt.Sprintf("what %s %.200q allows cannot be worked out", l.keyword, l.value)
}

// isChecked is false of a label that the validator lets every string pass.
func (l label) isChecked() bool {
	return l.keyword == "pattern" || l.keyword == "format" && formatSamples[l.value] != nil
}

// passes asks the validator whether a string passes a label.
func (s *solver) passes(l label, text string) Verdict {
	if l.keyword == "$ref" || l.keyword == unreadLabel || !s.spend(10) {
		return Unknown
	}
	if l.keyword == "pattern" {
		return backtrack(s.budget, l.value, text)
	}
	if _, ok := s.validators[l]; !ok && s.spend(200) {
		raw := map[string]any{l.keyword: l.value}
		if media, encoding, ok := strings.Cut(l.value, " in "); ok && l.keyword == "contentMediaType" {
			raw = map[string]any{l.keyword: media, "contentEncoding": encoding}
		}
		s.validators[l] = compile(raw, 7, s.budget)
	}
	if s.validators[l] == nil {
		return Unknown
	}
	return verdictOf(s.validators[l].Validate(text) == nil)
}

func verdictOf(isTrue bool) Verdict {
	if isTrue {
		return Yes
	}
	return No
}

// backtrack matches a pattern that package regexp cannot compile. One that times out uses up the budget.
func backtrack(work *budget, pattern, text string) Verdict {
	if len(pattern) > maxPathBytes || !work.spend(200) {
		return Unknown
	}
	compiled, err := regexp2.Compile(pattern, regexp2.ECMAScript)
	if err != nil {
		return Unknown
	}
	compiled.MatchTimeout = maxBacktracking
	start := time.Now()
	isMatch, err := compiled.MatchString(text)
	if work.backtracked += time.Since(start); err != nil || work.backtracked > maxBacktracking {
		work.left = -1
		return Unknown
	}
	return verdictOf(isMatch)
}
