package redact

import (
	"regexp"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

const (
	// gap is what parts two words of a command, also over a continued line or in a JSON list.
	gap = `(?:(?:[ \t]|\\\r?\n)+|["'], ?)`
	// sameCommand runs from a program's name to one of its flags.
	sameCommand = `\b(?:[^\n|;]|\\\r?\n)*?[\s"']`
	// word is a shell's word. It ends at a backtick (\x60), as code in Markdown does.
	word = `("[^"\n]+"|'[^'\n]+'|[^\s"'\x60]+)`
)

// A secretFlag matches a flag in its first group, and the flag's value in the second.
type secretFlag struct {
	hints      []string
	expression func() *regexp.Regexp
	// afterUser says that the value is user:password.
	afterUser bool
}

var secretFlags = []secretFlag{
	{
		hints: []string{"-u", "-U", "--auth", "--proxy-user", "--basic-auth"}, afterUser: true,
		expression: lazy.Regexp(`((?:^|[\s"'\x60])(?:-[uU]|--(?:user|proxy-user|auth|basic-auth))` +
			`(?:=|` + gap + `))` + userWord),
	},
	{
		// As in -sSu user:password, and -uuser:password.
		hints: []string{"curl"}, afterUser: true,
		expression: lazy.Regexp(`(\bcurl` + sameCommand + `-[#0-9fgGiIjJkLlnNOqRsSv]*[uU]` + gap + `?)` +
			userWord),
	},
	{
		hints: []string{" -a "}, afterUser: true,
		expression: lazy.Regexp(`(\b(?:https?|xh) (?:[^\n|;]*? )?-a +)` + userWord),
	},
	{
		hints: []string{"--"},
		expression: lazy.Regexp(`(--(?:[a-z0-9]+-)*(?:password|passwd|pass|passphrase|` +
			`token|secret|api-?key|access-key|secret-key|bearer)` + gap + `)` + word),
	},
	{
		hints: []string{"mysql", "mariadb"},
		expression: lazy.Regexp(`(\b(?:mysql|mariadb)\w*[ "](?:[^\n|;]*?[ "])?-p)` +
			`(["'][^"'\n,]+["']|[^\s"'\x60]+)`),
	},
	{
		hints: []string{"sshpass", " login", "mongo", "cypher-shell", "redis-cli"},
		expression: lazy.Regexp(`((?:\bsshpass +-p|\b(?:(?:docker|podman|az|oc|registry) login|` +
			`mongo(?:sh|dump|restore)|cypher-shell)` +
			sameCommand + `-p|\bredis-cli` + sameCommand + `-a)` + gap + `)` + word),
	},
}

// userWord is a word that may have quotes after its colon alone.
const userWord = `("[^"\n]+"|'[^'\n]+'|[^\s"':]*:(?:"[^"\n]+"|'[^'\n]+')|[^\s"'\x60]+)`

// innocentPair is a user and group as Docker takes them, a time as date -u does, or a URL.
var innocentPair = lazy.Regexp(`^(?:\d+:\d+$|\+|\$\(|[\d-]+[T ]\d\d:|[a-z][a-z0-9+.-]*://)`)

// proseWords follow a flag that is spoken of, as in "pass --token to sign in".
var proseWords = lazy.Regexp(`^(?:a|an|and|as|flag|for|if|in|instead|is|on|option|or|the|to|when|with)[.,]?$`)

// redactFlags replaces the passwords on command lines.
func redactFlags(text string) string {
	if !strings.Contains(text, "-") || !strings.ContainsAny(text, " \t=,") {
		return text
	}
	for _, flag := range secretFlags {
		if containsAny(text, flag.hints) {
			text = flag.expression().ReplaceAllStringFunc(text, flag.redact)
		}
	}
	return text
}

func (f secretFlag) redact(match string) string {
	groups := f.expression().FindStringSubmatch(match)
	if groups == nil {
		return match
	}
	before := groups[1]
	quote, value := unquote(groups[2])
	before += quote
	if !f.afterUser {
		if strings.HasPrefix(value, "-") || isPlaceholder(value) || quote == "" && proseWords().MatchString(value) {
			return match
		}
		return before + Mark + quote
	}
	user, password, paired := strings.Cut(value, ":")
	_, password = unquote(password)
	switch {
	case !paired || innocentPair().MatchString(value) || isPlaceholder(password):
		return match
	case password == "" && !isPlaceholder(user), looksRandom(user):
		// Some services take an API key in place of the user.
		return before + Mark + quote
	case password == "":
		return match
	}
	return before + user + ":" + Mark + quote
}

func unquote(text string) (quote, inner string) {
	if len(text) > 1 && (text[0] == '"' || text[0] == '\'') {
		return text[:1], text[1 : len(text)-1]
	}
	return "", text
}

var placeholder = lazy.Regexp(`^(?:\$[A-Z_][A-Z0-9_]*$|\$[{(]|<[\w -]+>?$|\{\{|\\$)`)

// isPlaceholder reports whether a value only says where the secret goes, as $TOKEN does.
func isPlaceholder(value string) bool {
	return placeholder().MatchString(value)
}
