package graph

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Sort is a rough category, such as database or cache. It narrows down what an unmatched name may mean.
type Sort string

// The sorts. Their names are stored, and are shown in answers.
const (
	AnyDatabase Sort = "database"
	AnyCache    Sort = "cache"
	AnyBroker   Sort = "broker"
	AnyBucket   Sort = "bucket"
	AnyService  Sort = "service"
	// AnyUntraced is a service that the telemetry has under no known name.
	AnyUntraced Sort = "untraced service"
	// AnyUndeployed is a service without a known workload.
	AnyUndeployed Sort = "service without a workload"
	// These are servers that the telemetry has under no known name.
	AnyDatabaseHost Sort = "database host"
	AnyBrokerHost   Sort = "broker host"
)

// IsHost reports whether the sort is the server of a known database or topic. Often
// that is the same entity, so only a question about a possible host is in doubt.
func (s Sort) IsHost() bool {
	return s == AnyDatabaseHost || s == AnyBrokerHost
}

var (
	databaseWords = sets.OfWords(`db database postgres postgresql pg pgbouncer mysql mariadb mssql sqlserver sql
		cloudsql oracle rds aurora mongo mongodb docdb documentdb cassandra dynamodb cosmosdb spanner alloydb
		cockroachdb clickhouse elasticsearch opensearch bigtable firestore neptune neo4j redshift jdbc datasource`)
	// vagueStores are types that catalogs also give to databases.
	vagueStores  = sets.OfWords(`storage store datastore data-store`)
	channelWords = sets.OfWords(`queue topic exchange subscription`)
	cacheWords   = sets.OfWords(`cache redis valkey memcache memcached elasticache memorydb memorystore`)
	brokerWords  = sets.OfWords(`broker brokers kafka msk rabbit rabbitmq amqp activemq mq nats pulsar sqs sns pubsub
		servicebus eventhub eventhubs queue topic exchange subscription`)
)

// SortOf returns the sort of infrastructure that the words of some names, types,
// hosts or variables point to, or "". The first text that points to one decides.
func SortOf(texts ...string) Sort {
	for _, text := range texts {
		words := wordsOf(text)
		has := func(set map[string]bool) bool {
			return slices.ContainsFunc(words, func(word string) bool {
				return set[word] || set[strings.TrimRight(word, digits)]
			})
		}
		switch {
		case has(cacheWords):
			return AnyCache
		case has(brokerWords):
			return AnyBroker
		case has(databaseWords):
			return AnyDatabase
		}
	}
	return ""
}

// CouldBe reports whether the entity is of a sort.
func (s *Step) CouldBe(sort Sort) bool {
	if !s.Ref.Is(KindComponent, KindResource) {
		return false
	}
	if sort == AnyBucket {
		return s.Ref.Is(KindResource) && (SortOfType(s.Type) == AnyBucket || vagueStores[strings.ToLower(s.Type)])
	}
	if own := SortOf(s.Ref.Name(), s.Type); own != "" {
		if sort.IsHost() {
			isChannel := hasWord(s.Type, channelWords)
			return !s.Traced && !isChannel && (own == AnyBroker) == (sort == AnyBrokerHost) && own != AnyCache
		}
		// Catalogs often give a cache the type database.
		return own == sort || sort == SortOf(s.Type)
	}
	if s.Ref.Is(KindResource) {
		return sort == AnyDatabase && vagueStores[strings.ToLower(s.Type)]
	}
	fits := sort == AnyService || sort == AnyUntraced && !s.Traced || sort == AnyUndeployed && !s.Deployed
	return fits && !s.IsLibrary()
}

// otherSorts are known only from a type, and never from a name.
var otherSorts = []struct {
	sort  Sort
	words map[string]bool
}{
	{"identity", sets.OfWords("iam role policy identity")},
	{AnyBucket, sets.OfWords("bucket s3 gcs blob")},
	{"function", sets.OfWords("lambda function cloudfunctions cloudfunctions2")},
	{"network", sets.OfWords("vpc subnet subnetwork firewall security network")},
	{"monitoring", sets.OfWords("alarm alert dashboard log")},
	{"secret", sets.OfWords("secret secretsmanager kms")},
	{"registry", sets.OfWords("ecr repository")},
}

// SortOfType returns the sort of a resource's type, in a catalog or in Terraform, or "" if its words do not say.
func SortOfType(resourceType string) Sort {
	if sort := SortOf(resourceType); sort != "" {
		return sort
	}
	for _, other := range otherSorts {
		if hasWord(resourceType, other.words) {
			return other.sort
		}
	}
	return ""
}

// Excludes reports whether a resource of the given type plainly is not of this sort.
func (s Sort) Excludes(resourceType string) bool {
	// Catalogs often give a cache the type database.
	stores := []Sort{AnyDatabase, AnyCache}
	other := SortOfType(resourceType)
	return s != "" && other != "" && s != other && (!slices.Contains(stores, s) || !slices.Contains(stores, other))
}
