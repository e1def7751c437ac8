package resolve

import (
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
)

// namedTypes holds the Terraform types that clients reach by name, as they share their
// host. It is true for a channel, and false for a table or a bucket.
var namedTypes = map[string]bool{
	"aws_sqs_queue": true, "aws_sns_topic": true, "aws_kinesis_stream": true,
	"google_pubsub_topic": true, "google_pubsub_subscription": true,
	"azurerm_servicebus_queue": true, "azurerm_servicebus_topic": true, "azurerm_eventhub": true,
	"kafka_topic": true, "rabbitmq_queue": true, "rabbitmq_exchange": true,
	"aws_dynamodb_table": false, "aws_s3_bucket": false, "google_storage_bucket": false,
}

// cloudNameOf returns the name that traces have for a resource of one of namedTypes, or "". The entity may be nil.
func cloudNameOf(entity *graph.Entity) string {
	if entity == nil {
		return ""
	}
	if _, named := namedTypes[entity.Type]; !named {
		return ""
	}
	return strings.ToLower(entity.Labels["name"])
}

func handleOfCloudName(name string) string {
	return KeyedHandle + "cloud " + name
}

func (s serviceName) isCloudNameOf(node *Node) bool {
	name := cloudNameOf(node.Claimed)
	isNamed := name != "" && name == s.whole
	return isNamed && s.Match&graph.MatchResource != 0 && namedTypes[node.Claimed.Type] == s.isChannel()
}
