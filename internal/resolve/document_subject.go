package resolve

import (
	"cmp"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// subjectName is what a document says that it is about. It keeps no entity
// alive, so a document cannot change what any other name matches.
type subjectName struct {
	kind, namespace, name string
}

func subjectNameOf(id NameID) subjectName {
	kind, namespace, name, _ := graph.SplitRef(id.Text) // Readers check the grammar.
	return subjectName{strings.ToLower(kind), strings.ToLower(namespace), strings.ToLower(name)}
}

func (s subjectName) handles() []string {
	return []string{s.name}
}

func (s subjectName) rank(node *Node) int {
	kind, namespace := node.Ref.Kind(), node.Ref.Namespace()
	exact := namespace == cmp.Or(s.namespace, defaultNamespace)
	// A path names a message's domain, which not every format makes its namespace.
	loose := s.namespace == "" || namespace == defaultNamespace && node.Ref.IsMessage()
	if node.Ref.Name() != s.name || s.kind != "" && kind != s.kind || !exact && !loose ||
		s.kind == "" && node.Claimed.IsPlace() {
		return noMatch
	}
	// Groups and glossary terms rank last: a document more often describes the service of that name.
	thing := !node.Ref.IsKnowledge() && kind != graph.KindGroup && kind != graph.KindUser && kind != graph.KindIncident
	defined, unwritten := node.Claimed != nil, !node.Ref.IsKnowledge() || kind == graph.KindDataProduct
	return firstThatHolds(
		defined && exact && kind == graph.KindComponent,
		defined && exact && thing, defined && thing, exact && thing, thing,
		exact && unwritten, unwritten, exact, true,
	)
}
