package traces

import (
	"fmt"
	"strings"

	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/calls"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// mostPairs bounds the producers of one channel times its consumers.
const mostPairs = 10_000

// party is a service that sends to a channel or takes from it.
type party struct {
	// first is the first of its spans.
	first *span
	keys  map[string]bool
}

type channel struct {
	producers, consumers []*party
}

// joinChannels makes the consumers of each channel need its producers. Their
// spans are seldom linked, as sampling keeps one trace and drops the other.
func (t *callFinder) joinChannels() {
	for _, c := range t.channels() {
		if len(c.producers)*len(c.consumers) > mostPairs {
			first := c.producers[0].first
			t.report.Lose("crowded-channel", first.origin, fmt.Errorf(
				"%s has %d producers and %d consumers, more than %d pairs, "+
					"so only those whose spans are linked are paired",
				redact.Quote(first.route.channel), len(c.producers), len(c.consumers), mostPairs))
			continue
		}
		for _, taker := range c.consumers {
			for _, sender := range c.producers {
				if taker.takesFrom(sender) {
					call := calls.Call{Client: *taker.first.service, Server: *sender.first.service, Queued: true}
					t.call(call, taker.first, false, false)
				}
			}
		}
	}
}

// channels returns the channels in the order of first mention.
func (t *callFinder) channels() (all []*channel) {
	type role struct {
		channel, system string
		service         calls.Service
		kind            kind
	}
	byName, parties := map[string]*channel{}, map[role]*party{}
	for _, one := range t.spans {
		if one.route == nil {
			continue
		}
		name := one.route.channel
		if byName[name] == nil {
			byName[name] = &channel{}
			all = append(all, byName[name])
		}
		key := role{name, one.route.system, *one.service, one.kind}
		if parties[key] == nil {
			parties[key] = &party{first: one, keys: map[string]bool{}}
			if c := byName[name]; one.kind == producer {
				c.producers = append(c.producers, parties[key])
			} else {
				c.consumers = append(c.consumers, parties[key])
			}
		}
		parties[key].keys[one.route.key] = true
	}
	return all
}

// bareSystem gives aws_sqs, aws.sqs and amazonsqs one spelling.
var bareSystem = strings.NewReplacer("aws", "", "amazon", "", ".", "", "_", "").Replace

// takesFrom is true unless the system, the environment or the routing keys tell the two apart.
// Hosts do not, as one cluster has many.
func (p *party) takesFrom(sender *party) bool {
	if !agree(bareSystem(p.first.route.system), bareSystem(sender.first.route.system)) ||
		!agree(p.first.service.Environment, sender.first.service.Environment) {
		return false
	}
	for key := range p.keys {
		if sender.keys[key] {
			return true
		}
	}
	return p.keys[""] || sender.keys[""]
}

func agree(a, b string) bool {
	return a == b || a == "" || b == ""
}
