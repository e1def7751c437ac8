package cypher

import (
	"fmt"
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/allowlist"
)

func TestOpenExplainsABadConfiguration(t *testing.T) {
	for _, test := range []struct{ uri, caFile, want string }{
		{"localhost:7687", "", "is not a Neo4j URI"},
		{"http://localhost:7474", "", "is not a Neo4j URI"},
		{"bolt://", "", "is not a Neo4j URI"},
		{"bolt+x://localhost", "", "the Neo4j URI bolt+x://localhost"},
		{"bolt://neo4j:secret@localhost", "", "holds credentials"},
		{"bolt://neo4j:secret/%@localhost", "", "holds credentials"},
		{"bolt://localhost", "db.go", "would ignore it"},
		{"bolt+ssc://localhost", "db.go", "would ignore it"},
		{"bolt+s://localhost", "absent.pem", "the CA file"},
		{"bolt+s://localhost", "db.go", "holds no PEM certificate"},
	} {
		_, err := Open(Config{URI: test.uri, CAFile: test.caFile}, allowlist.Server)
		if message := fmt.Sprint(err); !strings.Contains(message, test.want) || strings.Contains(message, "secret") {
			t.Errorf("%+v: %v", test, err)
		}
	}
}
