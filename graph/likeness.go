package graph

import (
	"slices"
	"strings"
	"unicode"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// This file judges names by their words. Its verdicts make candidates, and never edges.

const digits = "0123456789"

// wordsOf splits a name at separators and where camel case starts a word, and returns lower case.
func wordsOf(name string) (words []string) {
	start, afterLower := -1, false
	for at, r := range name + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if start >= 0 && (!inWord || afterLower && unicode.IsUpper(r)) {
			words, start = append(words, strings.ToLower(name[start:at])), -1
		}
		if start < 0 && inWord {
			start = at
		}
		afterLower = unicode.IsLower(r)
	}
	return words
}

var (
	// decorations are what deployments add to a service's name.
	decorations = sets.OfWords(`svc service srv server app api www internal headless http grpc deployment v
		canary stable blue green primary replica master main rw ro`)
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

// LikenessOf returns a key that the spellings of one name share, such as cart, CartService and
// cart-svc-v2-prod. It is empty for a name that is all decoration.
func LikenessOf(name string) string {
	var kept []string
	for _, word := range wordsOf(name) {
		switch bare := strings.TrimRight(word, digits); {
		case bare == "" && len(kept) > 0:
			// A number tells svc-1 from svc-2.
			kept = append(kept, word)
		case decorations[word], bare == "v", environmentsByWord[bare] != "":
		case databaseWords[word]:
			kept = append(kept, "db")
		default:
			kept = append(kept, word)
		}
	}
	key := strings.Join(slices.Compact(kept), "")
	for _, suffix := range []string{"service", "svc", "s"} {
		if len(key) > len(suffix)+2 {
			key = strings.TrimSuffix(key, suffix)
		}
	}
	return key
}

// Sort is a rough class of thing that an unplaced name may stand for.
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

// IsHost reports whether the sort is what a known database or topic lies on. Often
// that is the same entity, so only a question about a possible host is in doubt.
func (s Sort) IsHost() bool {
	return s == AnyDatabaseHost || s == AnyBrokerHost
}

// SortOf returns the sort of infrastructure that the words of some names, types,
// hosts or variables point to, or "". The first text that points to one decides.
func SortOf(texts ...string) Sort {
	for _, text := range texts {
		words := wordsOf(text)
		has := func(set map[string]bool) bool {
			return slices.ContainsFunc(words, func(word string) bool { return set[word] || set[strings.TrimRight(word, digits)] })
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
			isChannel := slices.ContainsFunc(wordsOf(s.Type), func(word string) bool { return channelWords[word] })
			return !s.Traced && !isChannel && (own == AnyBroker) == (sort == AnyBrokerHost) && own != AnyCache
		}
		// Catalogs often give a cache the type database.
		return own == sort || sort == SortOf(s.Type)
	}
	if s.Ref.Is(KindResource) {
		return sort == AnyDatabase && vagueStores[strings.ToLower(s.Type)]
	}
	isService := s.Ref.Is(KindComponent) && !isLibrary(s.Type)
	return isService && (sort == AnyService || sort == AnyUntraced && !s.Traced || sort == AnyUndeployed && !s.Deployed)
}
