// Package fix works out the line that declares an observed call, and adds it to a
// catalog file without changing any byte that is there.
package fix

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// Addition is one item for a list in an entity's spec.
type Addition struct {
	// Name and Origin find the entity's document.
	Name   string
	Origin graph.Origin
	// Field is dependsOn or consumesApis.
	Field, Item string
}

// Declaring returns the addition that declares a call, or why there is none. It makes no soft or queued need hard.
func Declaring(call Call) (Addition, error) {
	client, server := call.Client, call.Server
	item := itemFor(client.Ref, server.Ref, server.Name)
	added := Addition{Name: client.Name, Origin: client.Origin, Field: "dependsOn", Item: item}
	runs := func(ref graph.Ref) bool { return ref.Is(graph.KindComponent, graph.KindResource) }
	from, to := client.Ref.Kind(), server.Ref.Kind()
	switch {
	case !client.Defined:
		return Addition{}, fmt.Errorf("%s is in no catalog: define it first", client.Ref)
	case !server.Defined:
		return Addition{}, fmt.Errorf("%s is in no catalog: define it first", server.Ref)
	case slices.Contains([]string{".md", ".mdx", ".tfstate"}, strings.ToLower(path.Ext(client.Origin.File))):
		return Addition{}, fmt.Errorf("%s is not defined by a Backstage document", client.Ref)
	case call.softWithSameName() != "":
		return Addition{},
			fmt.Errorf("it could take the soft mark of %s: declare that call first", call.softWithSameName())
	case from == graph.KindComponent && to == graph.KindAPI:
		added.Field = "consumesApis"
	case !runs(client.Ref) || !runs(server.Ref):
		return Addition{}, fmt.Errorf("no field of Backstage says that this %s needs this %s", from, to)
	case call.isSoftThroughAPI():
		api := call.softAPI()
		if api == "" || from != graph.KindComponent {
			return Addition{},
				fmt.Errorf("dependsOn would make a soft dependency hard: mark %s as soft first", server.Ref)
		}
		added.Field, added.Item = "consumesApis", itemFor(client.Ref, api, api.Name())
	case call.Queued:
		return Addition{},
			errors.New("it goes through a queue, and dependsOn would make it hard: declare the event or the AsyncAPI")
	case call.event() != "" && !slices.Contains(client.Soft, server.Ref):
		return Addition{}, fmt.Errorf("it may be the delivery of %s, and dependsOn would make that hard", call.event())
	}
	return added, nil
}

// itemFor spells a reference for the client's document, where Backstage takes one without a namespace to be in
// the client's.
func itemFor(client, needed graph.Ref, name string) string {
	if namespace := needed.Namespace(); namespace != client.Namespace() {
		return needed.Kind() + ":" + namespace + "/" + name
	}
	return needed.Kind() + ":" + name
}

// YAML returns the addition as a fragment to merge into the document.
func (a Addition) YAML() string {
	return "spec:\n  " + a.Field + ":\n    - " + a.withQuotes("")
}

// withQuotes returns the item within the quotes of its neighbour, or those that it needs.
func (a Addition) withQuotes(quote string) string {
	if strings.Trim(strings.ToLower(a.Item), "abcdefghijklmnopqrstuvwxyz0123456789-_.:/") != "" {
		return strconv.Quote(a.Item)
	}
	return quote + a.Item + quote
}
