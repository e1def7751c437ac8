// Package cypher is the only way from ccg to Neo4j. It holds the statements,
// whose text is fixed at build time, and the one function that hands text to
// the driver. Everything from a file or a caller travels as a parameter.
package cypher

import (
	"embed"
	"fmt"

	"github.com/catalog-context-graph/ccg/allowlist"
)

//go:generate go run ./internal/generate

//go:embed statements/*.cypher
var files embed.FS

// Statement is one of the embedded statements. Only Named makes one, and the
// zero value is refused.
type Statement struct {
	name string
}

// Named returns the statement in statements/NAME.cypher. Running it fails
// unless the allowlist gives that name to the connection's role.
func Named(name string) Statement {
	return Statement{name}
}

// textsOf returns all the text that a role can send.
func textsOf(role allowlist.Role) (map[Statement]string, error) {
	texts := map[Statement]string{}
	for _, name := range allowlist.Statements(role) {
		text, err := files.ReadFile("statements/" + name + ".cypher")
		if err != nil {
			return nil, fmt.Errorf("the allowlist names a statement that is missing: %w", err)
		}
		texts[Named(name)] = string(text)
	}
	return texts, nil
}
