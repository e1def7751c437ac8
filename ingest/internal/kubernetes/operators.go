package kubernetes

import (
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// operator says what an operator makes of one of its objects. In the lists of names, * is the object's.
type operator struct {
	sort              graph.Sort
	services, secrets string
}

var operators = map[string]*operator{
	"Cluster.postgresql.cnpg.io":                    {graph.AnyDatabase, "*-rw *-ro *-r", "*-app *-superuser"},
	"Pooler.postgresql.cnpg.io":                     {graph.AnyDatabase, "*", ""},
	"postgresql.acid.zalan.do":                      {graph.AnyDatabase, "* *-repl *-pooler", ""},
	"RabbitmqCluster.rabbitmq.com":                  {graph.AnyBroker, "* *-nodes", "*-default-user"},
	"Elasticsearch.elasticsearch.k8s.elastic.co":    {graph.AnyDatabase, "*-es-http", "*-es-elastic-user"},
	"MongoDBCommunity.mongodbcommunity.mongodb.com": {graph.AnyDatabase, "*-svc", ""},
	"Kafka.kafka.strimzi.io": {
		graph.AnyBroker, "*-kafka-bootstrap *-kafka-brokers", "*-cluster-ca-cert",
	},
	"PostgresCluster.postgres-operator.crunchydata.com": {
		graph.AnyDatabase, "*-primary *-replicas *-pgbouncer", "*-pguser-*",
	},
}

const (
	kafkaTopic     = "KafkaTopic.kafka.strimzi.io"
	strimziCluster = "strimzi.io/cluster"
)

func (r *fileReader) addOperated(key objectKey, object fields, o *operator) {
	metadata := object.in("metadata")
	added := r.newPodSource(key, object, metadata)
	if key.kind == "Pooler" {
		host := object.in("spec", "cluster").text("name") + "-rw"
		upstream := variable{name: "DATABASE_HOST", value: host, origin: added.origin}
		added.containers = []container{{origin: added.origin, variables: []variable{upstream}}}
	}
	if !object.failed() {
		r.podSources = append(r.podSources, added)
		r.operate(key, metadata.text("namespace"), o)
	}
}

// operate records the Services and Secrets that an operator makes for an object. The namespace is as written.
func (c *cluster) operate(key objectKey, namespace string, o *operator) {
	c.sorts[key] = o.sort
	for name := range strings.FieldsSeq(strings.ReplaceAll(o.services, "*", key.name)) {
		c.operatorOfService[address{key.namespace, name}] = key
		c.register("Service", namespace, name)
	}
	for name := range strings.FieldsSeq(strings.ReplaceAll(o.secrets, "*", key.name)) {
		c.operatorOfSecret[address{key.namespace, name}] = key
		c.register("Secret", namespace, name)
	}
}

// operatorOf returns the operator's object that owns another. Strimzi's pods name theirs only in labels.
func operatorOf(key objectKey, metadata fields) (objectKey, *operator) {
	labels := metadata.texts("labels")
	kafka := labels[strimziCluster]
	if key.kind == "Pod" && labels["strimzi.io/kind"] == "Kafka" && labels["strimzi.io/name"] == kafka+"-kafka" {
		return objectKey{address{key.namespace, kafka}, "Kafka"}, operators["Kafka.kafka.strimzi.io"]
	}
	for reference := range metadata.each("ownerReferences") {
		t := objectType{reference.text("apiVersion"), reference.text("kind")}
		if o := operators[t.qualified()]; o != nil {
			return objectKey{address{key.namespace, reference.text("name")}, t.kind}, o
		}
	}
	return objectKey{}, nil
}
