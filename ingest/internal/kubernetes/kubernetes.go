// Package kubernetes reads manifests and the output of "kubectl get" into
// workloads and their needs.
//
// Manifests hold secrets in plain text. Of a variable's or an argument's value,
// only a host, a trace name or an environment is kept. No Secret's value is read.
package kubernetes

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
)

// Read returns the workloads of files and folders, which together count as one
// cluster. The first of ownerKeys that is among a workload's labels names its team.
// The name, unless empty, is the cluster's.
func Read(
	ctx context.Context, set *files.Set, paths, ownerKeys []string, own graph.OwnEnvironments, name string,
) (graph.Claims, error) {
	if !isPlaceName(name) {
		return graph.Claims{}, fmt.Errorf("--cluster: %s", badPlaceName)
	}
	all := newCluster()
	all.environments, all.givenName = own, name
	all.roots = files.NewRoots(set, paths)
	findings, err := files.Format{
		Expected: `Kubernetes workloads, Services or ConfigMaps, ` +
			`as manifests or from "kubectl get -o yaml" or "-o json"`,
		Extensions: []string{".yaml", ".yml", ".json"},
		Read:       func(file files.Whole) ([]graph.Finding, bool) { return all.readFile(ctx, file) },
	}.ReadPaths(ctx, set, paths)

	claims := all.claims(ctx, ownerKeys)
	claims.Findings = slices.Concat(findings, claims.Findings)
	return claims, err
}

// cluster is what all files hold.
type cluster struct {
	environments graph.OwnEnvironments
	givenName    string
	roots        *files.Roots
	nodes        map[string]machine
	podSources   []*podSource
	// controllers leads from an object to the one that it folds into.
	controllers map[objectKey]objectKey
	services    map[address]*service
	configMaps  map[address]map[string]variable
	// secretKeys holds the names of each Secret's entries.
	secretKeys map[address][]string
	// namespacesOf holds the namespaces of the objects of each kind and name. They are as written, so one may be empty.
	namespacesOf map[kindAndName]map[string]bool
	// routes is by host.
	routes map[string][]route
	// kustomizations is by folder. patchFiles holds what each file of JSON Patch adds.
	kustomizations map[string]*kustomization
	patchFiles     map[string]addition
	// settings caches the settings in each mounted file.
	settings map[variable][]variable
	charts   []*podSource
	// sorts, operatorOfService and operatorOfSecret hold what operators make, which manifests do not show.
	sorts                               map[objectKey]graph.Sort
	operatorOfService, operatorOfSecret map[address]objectKey
	// topics holds the KafkaTopics by their name in Kafka.
	topics map[string][]topic
}

func newCluster() *cluster {
	return &cluster{
		nodes:             map[string]machine{},
		controllers:       map[objectKey]objectKey{},
		services:          map[address]*service{},
		configMaps:        map[address]map[string]variable{},
		secretKeys:        map[address][]string{},
		namespacesOf:      map[kindAndName]map[string]bool{},
		routes:            map[string][]route{},
		kustomizations:    map[string]*kustomization{},
		patchFiles:        map[string]addition{},
		settings:          map[variable][]variable{},
		sorts:             map[objectKey]graph.Sort{},
		operatorOfService: map[address]objectKey{},
		operatorOfSecret:  map[address]objectKey{},
		topics:            map[string][]topic{},
	}
}

// address is a name in a namespace, which is never empty.
type address struct {
	namespace, name string
}

// addressOf takes a namespace as written.
func addressOf(namespace, name string) address {
	return address{cmp.Or(namespace, defaultNamespace), name}
}

type objectKey struct {
	address
	kind string
}

func (k objectKey) String() string {
	if k.namespace == defaultNamespace {
		return k.kind + " " + k.name
	}
	return fmt.Sprintf("%s %s/%s", k.kind, k.namespace, k.name)
}

func (c *cluster) claims(ctx context.Context, ownerKeys []string) graph.Claims {
	lost := c.kustomize()
	c.addUnrenderedCharts()
	workloads := c.workloads()
	x := needFinder{dns: newDNS(c, workloads), allowance: maxAddedInAll, gaps: gaps{byCause: map[any]*gap{}}}
	for _, w := range workloads {
		if ctx.Err() == nil {
			x.examine(w)
		}
	}
	x.giveAddresses()
	markShared(workloads)
	// A need holds its target's ID, which is complete only now.
	claims := graph.Claims{Definitions: append(c.defineTopics(), c.place(workloads)...)}
	claims.Findings = slices.Concat(lost, x.gaps.findings())
	for _, w := range workloads {
		claims.Workloads = append(claims.Workloads, w.claim(ownerKeys))
	}
	return claims
}
