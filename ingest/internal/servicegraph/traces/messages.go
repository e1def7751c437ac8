package traces

import (
	"cmp"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/calls"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// route is the way that a message takes within its broker.
type route struct {
	// channel is the topic, queue or exchange, and key is RabbitMQ's routing key.
	channel, key string
	// inbox is the consumer's own queue or subscription, if it has one besides the channel.
	inbox  string
	system string
}

// needs returns what a span says it talks to.
func (s *span) needs() (needed []calls.Service) {
	if s.target != nil {
		needed = append(needed, *s.target)
	}
	if s.kind == consumer && s.route != nil && s.route.inbox != "" && s.route.inbox != s.route.channel {
		needed = append(needed, calls.Service{Name: s.route.inbox, Match: graph.MatchChannel | graph.MatchOptional})
	}
	return needed
}

// classifyMessage returns the topic or queue, or else the broker. It goes by
// the operation first, since spans that send or receive may be of kind client.
func (s *span) classifyMessage(a attributes) calls.Service {
	carries := true
	switch strings.ToLower(a.text("messaging.operation.type", "messaging.operation", "messaging.operation.name")) {
	case "send", "publish":
		s.kind = producer
	case "create":
		s.kind, s.uncounted = producer, true
	case "process", "deliver", "consume":
		s.kind = consumer
	case "receive", "poll", "fetch", "peek", "subscribe", "settle", "ack", "nack", "modack",
		"commit", "complete", "abandon", "defer", "dead_letter":
		s.kind, s.uncounted = consumer, true
	default:
		if s.kind == server {
			s.kind = consumer
		} else if s.kind != consumer && s.kind != producer {
			// Declaring a queue needs the broker, but sends nothing.
			s.kind, s.uncounted, carries = producer, true, false
		}
	}
	way, at := routeOf(a, s.kind == consumer), host(a)
	if way.channel == "" {
		return cmp.Or(namedPeer(a).AsHost(), at.AsHost(), calls.Service{Name: productOf(way.system)}).AsResource()
	}
	if carries {
		s.route = &way
	}
	return calls.Service{Name: way.channel, Host: broker(way.system, namedPeer(a), at), Match: graph.MatchChannel}
}

// productOf returns a system that a catalog may list under that very name, or "".
func productOf(system string) string {
	if (calls.Service{Name: system}).IsBroker() {
		return system
	}
	return ""
}

// sharedEndpoint matches the hosts that serve every customer's topics, and so tell nothing.
var sharedEndpoint = lazy.Regexp(
	`^(?:sqs|sns|queue|kinesis|events)[.-].*amazonaws\.com(?:\.cn)?$|pubsub\.googleapis\.com$`)

func broker(system string, named, at calls.Service) string {
	if sharedEndpoint().MatchString(at.Address()) {
		return ""
	}
	return cmp.Or(at.Address(), named.Address(), productOf(system))
}

func routeOf(a attributes, consumes bool) route {
	inbox := a.text("messaging.destination.subscription.name", "messaging.servicebus.destination.subscription_name")
	way := route{system: strings.ToLower(a.text("messaging.system")), inbox: shortName(inbox)}
	name := a.text("messaging.destination.template", "messaging.destination.name", "messaging.source.name",
		"messaging.destination", "message_bus.destination", "aws.sqs.queue.url", "aws.sns.topic.arn", "kafka.topic")
	temporary := a.text("messaging.destination.temporary", "messaging.destination.anonymous",
		"messaging.temp_destination")
	switch parts := subscriptionPath().FindStringSubmatch(name); {
	case temporary == "true":
	case way.system == "rabbitmq":
		key := a.text("messaging.rabbitmq.destination.routing_key", "messaging.rabbitmq.routing_key")
		way.readRabbitMQ(name, key, consumes)
	case parts != nil && !strings.HasPrefix(name, "projects/"):
		way.channel, way.inbox = parts[1], cmp.Or(way.inbox, parts[2])
	default:
		way.channel = cmp.Or(shortName(name), way.inbox)
	}
	return way
}

var (
	// subscriptionPath matches Service Bus's topic/Subscriptions/name, and Event Hubs' hub/ConsumerGroups/….
	subscriptionPath = lazy.Regexp(`(?i)^(.+?)/(?:subscriptions/([^/]+)|consumergroups/)`)
	// qualifiedName matches an ARN, Pub/Sub's resource name, and a URL as SQS, Pulsar and JMS write it.
	qualifiedName = lazy.Regexp(`^(?:arn:.*:|(?://[^/]+/)?projects/[^/]+/(?:topics|subscriptions)/|` +
		`[\w+-]+://(?:[^?]*[/@])?)([^/?]+?)(?:-partition-\d+)?/?(?:\?.*)?$`)
)

// shortName returns a channel's name without the account or project that it is in.
func shortName(name string) string {
	if parts := qualifiedName().FindStringSubmatch(name); parts != nil {
		return parts[1]
	}
	return name
}

// readRabbitMQ reads exchange:key:queue, which leaves out what is empty, and a key that equals
// the queue. A producer's has no queue, and older conventions give only the exchange.
func (r *route) readRabbitMQ(name, key string, consumes bool) {
	exchange, rest, _ := strings.Cut(name, ":")
	// An exchange and a key may hold colons themselves.
	if at := strings.Index(name+":", ":"+key+":"); key != "" && at >= 0 {
		exchange, rest = name[:at], name[at+1:]
	} else if name == key {
		exchange, rest = "", key
	}
	r.key = key
	if last := strings.LastIndex(rest, ":"); !consumes {
		r.key = cmp.Or(key, rest)
	} else if r.inbox = rest[last+1:]; last >= 0 {
		r.key = cmp.Or(key, rest[:last])
	}
	r.channel = exchange
	// The default exchange delivers to the queue that the key names.
	if exchange == "" || exchange == "<default>" || exchange == "amq.default" {
		r.channel, r.key = cmp.Or(r.key, r.inbox), ""
	}
	if strings.HasPrefix(r.channel, "amq.gen-") || strings.HasPrefix(r.channel, "amq.rabbitmq.reply-to") {
		r.channel = ""
	}
	if strings.HasPrefix(r.inbox, "amq.gen-") {
		r.inbox = ""
	}
}
