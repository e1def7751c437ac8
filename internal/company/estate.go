package company

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Estate is a company as its files show it. The catalog lacks some dependencies, which only
// manifests, Terraform state or telemetry reveal, and under other names.
type Estate struct {
	Catalog *Company

	rand *rand.Rand
	// variables holds each workload's environment variables, as YAML.
	variables          map[string][]string
	manifests, metrics strings.Builder
	databases          []string
}

// Garble returns the company's estate. About one in every so many of its dependencies
// and names is not plain.
func (c *Company) Garble(seed uint64, every int) *Estate {
	e := &Estate{
		Catalog: &Company{Entities: slices.Clone(c.Entities)},
		rand:    rand.New(rand.NewPCG(seed, 1)), variables: map[string][]string{},
	}
	byRef, deployed, traced := map[string]*Entity{}, map[string]string{}, map[string]string{}
	var services []*Entity
	for i := range e.Catalog.Entities {
		entity := &e.Catalog.Entities[i]
		if byRef[entity.Ref] = entity; entity.Kind() == "component" && entity.Type != "library" {
			services = append(services, entity)
			deployed[entity.Ref] = e.spell(entity, every, "%s-svc", "%s-v2", "prod-%s")
			traced[entity.Ref] = e.spell(entity, every, "%s-service", "%s.apps", "%s.apps.svc.cluster.local", "%s-prod")
		} else if entity.Type == "database" {
			e.addDatabase(entity.Name())
		}
	}
	for _, service := range services {
		service.DependsOn = slices.DeleteFunc(slices.Clone(service.DependsOn), func(ref string) bool {
			switch needed := byRef[ref]; {
			case needed == nil || e.rand.IntN(every) > 0:
				return false
			case needed.Type == "database":
				e.connect(service.Ref, needed.Name())
			case deployed[ref] != "":
				host := deployed[ref] + e.pick("", ".apps", ".apps.svc.corp.internal")
				e.addVariable(service.Ref, "UPSTREAM_%d_URL", "value: 'http://"+host+":80'")
			default:
				return false
			}
			return true
		})
	}
	for _, call := range c.Calls {
		switch {
		case traced[call.From] != "" && traced[call.To] != "":
			e.addCall(traced[call.From], traced[call.To], e.pick("", "prod"))
		case call.From != "" && call.To != "":
			byRef[call.From].DependsOn = append(slices.Clip(byRef[call.From].DependsOn), call.To)
		}
	}
	for _, service := range services {
		e.deploy(service, deployed[service.Ref], every)
		if other := services[e.rand.IntN(len(services))]; e.rand.IntN(every) == 0 {
			// Staging has dependencies that production lacks.
			e.addWorkload(deployed[service.Ref], "apps-staging", "app: "+deployed[service.Ref], nil)
			e.addCall(traced[service.Ref], traced[other.Ref], "staging")
		}
	}
	return e
}

func (e *Estate) pick(choices ...string) string {
	return choices[e.rand.IntN(len(choices))]
}

func (e *Estate) spell(entity *Entity, every int, formats ...string) string {
	if e.rand.IntN(every) > 0 {
		return entity.Name()
	}
	return fmt.Sprintf(e.pick(formats...), entity.Name())
}

func hostOf(database string) string {
	return database + ".c9x.eu-west-1.rds.example.com"
}

func (e *Estate) addDatabase(name string) {
	const resource = `{"mode": "managed", "type": "aws_db_instance", "name": %q,
		"instances": [{"attributes": {"identifier": %[1]q, "address": %q}}]}`
	e.databases = append(e.databases, fmt.Sprintf(resource, name, hostOf(name)))
}

// connect gives a service a database's address: plainly, behind an ExternalName, or in a Secret.
func (e *Estate) connect(service, database string) {
	switch e.rand.IntN(4) {
	case 0:
		e.addVariable(service, "DB_%d_HOST", "value: "+hostOf(database))
	case 1:
		e.addVariable(service, "DATABASE_%d_URL", "value: 'postgres://app@"+hostOf(database)+":5432/app'")
	case 2:
		alias := fmt.Sprintf("store-%d", e.manifests.Len())
		e.addService(alias, "apps", "type: ExternalName, externalName: "+hostOf(database))
		e.addVariable(service, "DB_%d_HOST", "value: "+alias)
	default:
		secret := e.pick(database, "credentials")
		e.addVariable(service, "DATABASE_%d_URL", "valueFrom: {secretKeyRef: {key: url, name: "+secret+"}}")
	}
}

func (e *Estate) addVariable(service, numberedName, value string) {
	name := fmt.Sprintf(numberedName, len(e.variables[service]))
	e.variables[service] = append(e.variables[service], fmt.Sprintf("{name: %s, %s}", name, value))
}

func (e *Estate) addCall(client, server, environment string) {
	const series = "traces_service_graph_request_total{client=%q,server=%q,client_deployment_environment=%q} 9\n"
	fmt.Fprintf(&e.metrics, series, client, server, environment)
}

// deploy gives some services the name label of a Helm chart that they share.
func (e *Estate) deploy(service *Entity, name string, every int) {
	labels := "app: " + name
	if e.rand.IntN(every) == 0 {
		labels = "app.kubernetes.io/name: common-chart, app.kubernetes.io/instance: " + name
	}
	e.addWorkload(name, "apps", labels, e.variables[service.Ref])
}

func (e *Estate) addWorkload(name, namespace, labels string, variables []string) {
	const deployment = `--- {apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: %s, labels: {%s}},
  spec: {template: {metadata: {labels: {%[3]s}}, spec: {containers: [{name: main, image: main, env: [%s]}]}}}}
`
	fmt.Fprintf(&e.manifests, deployment, name, namespace, labels, strings.Join(variables, ", "))
	e.addService(name, namespace, "selector: {"+labels+"}")
}

func (e *Estate) addService(name, namespace, spec string) {
	const service = "--- {apiVersion: v1, kind: Service, metadata: {name: %s, namespace: %s}, spec: {%s}}\n"
	fmt.Fprintf(&e.manifests, service, name, namespace, spec)
}

// Write creates dir/catalog/, and beside it cluster.yaml, terraform.tfstate and calls.prom.
func (e *Estate) Write(dir string) error {
	write := func(name, text string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644) }
	return errors.Join(
		e.Catalog.writeCatalog(filepath.Join(dir, "catalog")),
		write("cluster.yaml", e.manifests.String()),
		write("terraform.tfstate", `{"version": 4, "resources": [`+strings.Join(e.databases, ",\n")+"]}"),
		write("calls.prom", e.metrics.String()),
	)
}
