package redact

import (
	"regexp"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

var (
	// A parameter may follow &amp; or stand in a fragment. An encoded one is part of a URL inside a URL.
	plainParameter   = lazy.Regexp(`([?&#]|&amp;)([\w.-]+)=([^\s&#?"'<>)\x60]+)`)
	encodedParameter = lazy.Regexp(`(?i)(%3F|%26)([\w.-]+)%3D` +
		`((?:[^\s&#"'<>)%]|%[013-9a-f][0-9a-f]|%2[0-57-9a-f])+)`)

	// secretParameter is a name that marks a secret in a URL, though not in other text.
	secretParameter = lazy.Regexp(`(?i)^(?:(?:.*[_.-])?(?:key|auth|pass|pw|jwt|hmac|bearer)|` +
		`(?:app|client|service|session|user)key|session[_-]?id|passcode|access[_-]?code)$`)
	// namingKey is a key that names something.
	namingKey = lazy.Regexp(`(?i)(?:project|space|issue|sort|partition|row|public)[_.-]?key$`)
)

// redactParameters replaces the secret values in the queries of URLs.
func redactParameters(text string) string {
	if strings.Contains(text, "=") && strings.ContainsAny(text, "?&#") {
		text = redactMatches(plainParameter(), text)
	}
	if strings.Contains(text, "%3") {
		text = redactMatches(encodedParameter(), text)
	}
	return text
}

func redactMatches(parameter *regexp.Regexp, text string) string {
	return parameter.ReplaceAllStringFunc(text, func(match string) string {
		groups := parameter.FindStringSubmatch(match)
		name, value := groups[2], groups[3]
		isSecret := Pair(name, value) || secretParameter().MatchString(name) && !namingKey().MatchString(name)
		if !isSecret || value == "true" || value == "false" || strings.HasPrefix(value, Mark) {
			return match
		}
		return strings.TrimSuffix(match, value) + Mark
	})
}
