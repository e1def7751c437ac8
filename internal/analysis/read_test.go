package analysis

import (
	"fmt"
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/graph"
)

func TestAPanicInAPrefetchReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "a fault\n") {
			t.Errorf("recovered %q", cause)
		}
	}()
	q := New(t.Context(), nil, graph.Status{Store: "neo4j"})
	q.Prefetch(func(*Query) {}, func(*Query) { panic("a fault") })
}
