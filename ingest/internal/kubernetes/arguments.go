package kubernetes

import (
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// unnamedArgument is the name of an argument whose flag says nothing. A flag such as -pSECRET must not be kept.
const unnamedArgument = "args"

var (
	shellWord     = lazy.Regexp(`(?:\{\{[^{}]*\}\}|"[^"]*"|'[^']*'|\\.|[^\s"';|&])+|[;|&\n]`)
	shellVariable = lazy.Regexp(`\$\{?([A-Za-z_]\w*)\}?`)
	assignment    = lazy.Regexp(`(?s)^(-{0,2}[A-Za-z][\w.-]*)=(.*)$`)
	flag          = lazy.Regexp(`^--?[A-Za-z][\w.-]*$`)
	// shortCredential matches the flags under which clients of databases and curl take a password.
	shortCredential = lazy.Regexp(`^-[pPauwW]$`)
	// probe matches the commands with which an init container waits for a host.
	probe = lazy.Regexp(`\b(?:nc(?: +-[a-z]+(?: ?\d+)?)* +([A-Za-z0-9][\w.-]*) +\d+|` +
		`nslookup +([A-Za-z][\w.-]*))(?:$|[\s;])`)
	quotes = strings.NewReplacer(`"`, "", "'", "")
)

func isCredentialFlag(name string) bool {
	return shortCredential().MatchString(name) || credentialName().MatchString(name) && !addressName().MatchString(name)
}

// arguments returns a container's command and arguments as variables, each named by its flag.
func (e *environment) arguments(c container) (all []variable) {
	add := func(name, written string) {
		if !isCredentialFlag(name) {
			v := variable{name: argumentName(name), value: e.expand(written), written: written, origin: c.origin}
			all = append(all, v)
		}
	}
	var read func(words []string, inScript bool)
	read = func(words []string, inScript bool) {
		pending := ""
		for _, word := range words {
			name := pending
			pending = ""
			switch parts := assignment().FindStringSubmatch(word); {
			case isCredentialFlag(name) && !strings.HasPrefix(word, "--"):
			case !inScript && strings.ContainsAny(word, " \n") && (isScriptFlag(name) || name == "" && parts == nil):
				script := e.withShellVariables(word)
				for _, parts := range probe().FindAllStringSubmatch(e.expand(script), -1) {
					add("-h", parts[1]+parts[2])
				}
				read(wordsOfScript(script), true)
			case parts != nil && !addressName().MatchString(name):
				add(parts[1], parts[2])
			case flag().MatchString(word):
				pending = word
			default:
				add(name, word)
			}
		}
	}
	read(c.arguments, false)
	return all
}

// isScriptFlag matches a shell's -c, -ec and the like.
func isScriptFlag(name string) bool {
	return strings.Contains(name, "c") && strings.Trim(name, "-ceuxl") == ""
}

func wordsOfScript(script string) (words []string) {
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		printing := false
		for _, word := range shellWord().FindAllString(line, -1) {
			if strings.HasPrefix(word, "#") {
				break
			}
			// What a script prints is no address that it calls, and may be a password.
			endsCommand := len(word) == 1 && strings.ContainsAny(word, ";|&\n")
			printing = word == "echo" || word == "printf" || printing && !endsCommand
			if !printing {
				words = append(words, quotes.Replace(word))
			}
		}
	}
	return words
}

// withShellVariables rewrites $VAR and ${VAR} as $(VAR), where the container sets them.
func (e *environment) withShellVariables(script string) string {
	return shellVariable().ReplaceAllStringFunc(script, func(written string) string {
		name := strings.Trim(written, "${}")
		if _, set := e.values[name]; !set {
			return written
		}
		return "$(" + name + ")"
	})
}

func argumentName(flag string) string {
	name := strings.TrimLeft(flag, "-")
	switch {
	case flag == "-h":
		return "host"
	case addressName().MatchString(name), unneededName().MatchString(name), linkName().MatchString(name):
		return name
	case strings.HasPrefix(flag, "--") && (graph.SortOf(name) != "" || bucketVariable().MatchString(name)):
		return name
	default:
		return unnamedArgument
	}
}
