// Package redact keeps credentials out of the graph and out of findings.
package redact

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// Mark stands where a credential was.
const Mark = "[redacted]"

// A pattern matches a credential after its first group, which is kept. The
// expression runs only on text that has one of the hints, as little text does.
type pattern struct {
	hints      []string
	expression func() *regexp.Regexp
	after      string
}

var patterns = []pattern{
	{
		hints:      []string{"PRIVATE KEY"},
		expression: lazy.Regexp(`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|$)`),
	},
	{
		// A password in a URL. Digits and then a path are a port.
		hints:      []string{"@"},
		expression: lazy.Regexp(`(://[^\s:/\[]*:)(?:\d*[^\s\d/?#]\S*|\d+)@`),
		after:      "@",
	},
	{
		// A token in place of a URL's user name.
		hints:      []string{"@"},
		expression: lazy.Regexp(`(://)[\w-]{20,}@`),
		after:      "@",
	},
	{
		// The password in a MySQL data source name.
		hints:      []string{"@tcp("},
		expression: lazy.Regexp(`(\w:)\S+@tcp\(`),
		after:      "@tcp(",
	},
	{
		hints: []string{"hook", "events.", "telegram.org/"},
		expression: lazy.Regexp(`(hooks\.slack\.com/\w+/|hooks\.zapier\.com/hooks/|` +
			`discord(?:app)?\.com/api/webhooks/|office(?:365)?\.com/webhook\w*/|` +
			`events\.(?:eu\.)?pagerduty\.com/(?:integration|x-ere)/|api\.telegram\.org/bot)[\w/@:.%-]+`),
	},
	{
		hints: []string{"earer ", "Basic "},
		expression: lazy.Regexp(`([Bb]earer |[Aa]uthorization: Basic )` +
			`(?:[\w.~+/-]{6,}\d[\w.~+/-]{6,}|[\w+/]{20,}|[\w+/]{8,}=)[\w.~+/=-]*`),
	},
	{
		hints: []string{"_"},
		expression: lazy.Regexp(`()\b(?:(?:gh[pousr]|github_pat|glsa|[sr]k_live|[sr]k_test|whsec)_\w{16,}|` +
			`(?:npm|hf|ccg)_[A-Za-z0-9]{30,})`),
	},
	{
		hints: []string{"glpat-", "xox", "xapp-", "AKIA", "ASIA", "AIza", "NRAK-", "eyJ", "hvs.", "SG.", "sk-"},
		expression: lazy.Regexp(`()\b(?:glpat-[\w-]{16,}|(?:xox[a-z]|xapp)-[\w-]{10,}|` +
			`A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{30,}|NRAK-\w{20,}|` +
			`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|hvs\.[\w-]{20,}|SG\.[\w-]{16,}\.[\w-]{16,}|` +
			`sk-(?:(?:proj|ant)-[\w-]{20,}|[A-Za-z0-9]{20,}))`),
	},
}

// shortestToken is the shortest match of any pattern without an "@".
const shortestToken = len("xoxb-0123456789")

// Text returns text with Mark in place of whatever looks like a credential.
func Text(text string) string {
	return redactAssignments(Name(text))
}

// Name is Text for names, where a word such as "token" is no sign of a
// secret. It replaces only what has the shape of a credential, or the place of one
// in a URL or a command.
func Name(text string) string {
	return redactParameters(redactFlags(Shapes(text)))
}

// Shapes replaces only what is a credential wherever it stands. It is for values that are
// compared, such as a schema's pattern, where a wrong guess would hide a change.
func Shapes(text string) string {
	if len(text) < shortestToken && strings.IndexByte(text, '@') < 0 {
		return text
	}
	for _, pattern := range patterns {
		if containsAny(text, pattern.hints) {
			text = pattern.expression().ReplaceAllString(text, "${1}"+Mark+pattern.after)
		}
	}
	return text
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// Quote returns a user's text as a finding may show it: quoted, without
// credentials, and cut to a readable length.
func Quote(text string) string {
	const longest = 100
	return QuoteStart(Text(text), longest)
}

// QuoteStart quotes at most so many bytes of a text that was redacted.
func QuoteStart(text string, bytes int) string {
	if len(text) > bytes {
		text = strings.ToValidUTF8(text[:bytes], "") + "…"
	}
	return strconv.Quote(text)
}
