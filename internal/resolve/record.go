// Package resolve turns the claims of all sources into entities and edges.
//
// It has one operation, Apply, which works out what a change of claims does to
// a graph while reading only the part of the graph that the change touches. The
// memory store applies everything to an empty graph; a push applies its
// difference to Neo4j. The result depends on the claims alone. The order in which
// they arrived decides only who holds an entity that several sources define.
package resolve

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"sync"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Record is the unit in which claims are stored and replaced: one source's
// definition of an entity, the calls that it saw one client make, a workload,
// what one service sends and receives, or the deploys of one target.
type Record struct {
	Source     string            `json:"source" share:"metadata"`
	Definition *graph.Definition `json:"definition,omitempty"`
	Calls      []graph.Call      `json:"calls,omitempty"`
	Workload   *graph.Workload   `json:"workload,omitempty"`
	Exchanges  []graph.Exchange  `json:"exchanges,omitempty"`
	Deploys    *graph.DeployLog  `json:"deploys,omitempty"`
	// Queue lists the sources that compete for the entity, holder first. It is nil
	// when that is the order of their names. Apply keeps it, and it is no part of the Digest.
	Queue []string `json:"queue,omitempty" share:"metadata"`
}

// HasSubject reports whether the record claims anything, without which it has no Key.
func (r *Record) HasSubject() bool {
	return r.Definition != nil || r.Workload != nil || r.Deploys != nil || len(r.Exchanges)+len(r.Calls) > 0
}

// Key is the same for the records that different sources hold about one
// subject. The space keeps the other keys apart from every reference.
func (r *Record) Key() string {
	if r.Definition != nil {
		return string(r.Definition.Entity.Ref)
	}
	if workload := r.Workload; workload != nil {
		key := workloadKey + workload.Kind + " " + workload.ID.Namespace + "/" + workload.ID.Name
		if environment := workload.ID.Environment; environment != "" && environment != graph.Production {
			key += " in " + environment
		}
		return key
	}
	if len(r.Exchanges) > 0 {
		return "exchanges " + r.Exchanges[0].Service
	}
	if r.Deploys != nil {
		return deploysKey + r.Deploys.Target.Key()
	}
	return "calls " + r.Calls[0].Client
}

// Compare orders records by key and source.
func (r *Record) Compare(other *Record) int {
	return cmp.Or(cmp.Compare(r.Key(), other.Key()), cmp.Compare(r.Source, other.Source))
}

// Names yields every name that the record needs matched, once for each use.
func (r *Record) Names() iter.Seq2[NameID, graph.Origin] {
	return func(yield func(NameID, graph.Origin) bool) {
		if log := r.Deploys; log != nil {
			origin := log.Deploys[0].Origin
			origin.Source = r.Source
			yield(nameOfTarget(log.Target), origin)
			return
		}
		for _, call := range r.Calls {
			if client, server := namesOfCall(call); !yield(client, call.Origin) || !yield(server, call.Origin) {
				return
			}
			if host, hasHost := nameOfHost(call); hasHost && !yield(host, call.Origin) {
				return
			}
		}
		for _, exchange := range r.Exchanges {
			if service, message := namesOfExchange(exchange); !yield(service, exchange.Origin) || !yield(message, exchange.Origin) {
				return
			}
			if sent, seeks := nameOfSent(exchange); seeks && !yield(sent, exchange.Origin) {
				return
			}
		}
		for _, reference := range r.references() {
			if reference.Target == "" && !yield(r.nameOfReference(reference), r.originOf(reference)) {
				return
			}
		}
		for id := range r.softNames() {
			if !yield(id, r.Definition.Entity.Origin) {
				return
			}
		}
		for _, doubt := range r.doubts() {
			if doubt.Unless != "" && !yield(nameOfDefined(doubt.Unless), doubt.Origin) {
				return
			}
			for _, text := range slices.Concat(doubt.Hints, doubt.Guesses) {
				if !yield(nameInDoubt(doubt, text), doubt.Origin) {
					return
				}
			}
		}
		if r.Workload == nil || !yield(nameOfWorkload(r.Workload.ID), r.Workload.Origin) {
			return
		}
		for _, need := range r.Workload.Needs {
			if !yield(nameOfNeed(need), need.Origin) || need.Hint != "" && !yield(nameOfHint(need.Hint), need.Origin) {
				return
			}
		}
	}
}

func namesOfCall(call graph.Call) (client, server NameID) {
	return NameID{Text: call.Client, Service: true, Match: call.ClientMatch}, NameID{Text: call.Server, Service: true, Match: call.ServerMatch}
}

func nameOfNeed(need graph.Need) NameID {
	if need.Address != "" {
		return NameID{Text: need.Address, Match: need.Match | graph.MatchAddress}
	}
	return nameOfWorkload(need.On)
}

func (r *Record) nameOfReference(reference graph.Reference) NameID {
	id := NameID{Text: reference.Name, Match: reference.Match}
	if id.Match&graph.MatchIfResource != 0 {
		id.Sort = r.Definition.Sort
	}
	if id.Match&graph.MatchPagerDuty != 0 {
		id.Detail = r.Definition.PagerNames[id.Text]
	}
	return id
}

// Files returns the files that a record comes from, and none for nil.
func (r *Record) Files() (files []string) {
	if r == nil {
		return nil
	}
	if r.Definition != nil {
		entity := &r.Definition.Entity
		files = append(files, entity.Origin.File)
		for _, origin := range entity.Joined() {
			files = append(files, origin.File)
		}
		if entity.Message != nil && entity.Message.Schema != nil {
			files = append(files, entity.Message.Schema.Origin.File)
		}
	}
	for _, origin := range r.Names() {
		files = append(files, origin.File)
	}
	return sets.Sorted(files)
}

// Edges counts the relations, calls and needs that the record states.
func (r *Record) Edges() int {
	return len(r.references()) + len(r.Calls) + len(r.needs()) + len(r.Exchanges)
}

func (r *Record) needs() []graph.Need {
	if r.Workload == nil {
		return nil
	}
	return r.Workload.Needs
}

func (r *Record) doubts() []graph.Doubt {
	switch {
	case r.Workload != nil:
		return r.Workload.Doubts
	case r.Definition != nil:
		return r.Definition.Doubts
	default:
		return nil
	}
}

func (r *Record) references() []graph.Reference {
	if r.Definition == nil {
		return nil
	}
	return r.Definition.References
}

func (r *Record) originOf(reference graph.Reference) graph.Origin {
	origin := r.Definition.Entity.Origin
	origin.File, origin.Line = *cmp.Or(reference.File, &origin.File), cmp.Or(int(reference.Line), origin.Line)
	return origin
}

// Encode returns the stored form of the record.
func (r *Record) Encode() []byte {
	data, err := json.Marshal(r)
	r.mustEncode(err)
	return data
}

// mustEncode relies on the readers, which refuse what JSON cannot hold, such as an infinite count.
func (r *Record) mustEncode(err error) {
	if err != nil {
		panic(fmt.Sprintf("encoding the claims about %s: %v", r.Key(), err))
	}
}

// Digest identifies a set of records. Digests combine by exclusive or, so a
// set's digest follows from its members' in any order.
type Digest int64

func (d Digest) String() string {
	return fmt.Sprintf("%016x", uint64(d))
}

// Digest identifies the record's content and source.
func (r *Record) Digest() Digest {
	return digestOf(r.withoutQueue().Encode())
}

// EncodeWithDigest returns both Encode and Digest, for the price of one.
func (r *Record) EncodeWithDigest() ([]byte, Digest) {
	data := r.Encode()
	if r.Queue != nil {
		return data, r.Digest()
	}
	return data, digestOf(data)
}

func (r *Record) withoutQueue() *Record {
	if r.Queue != nil {
		r = new(*r)
		r.Queue = nil
	}
	return r
}

func digestOf(encoded []byte) Digest {
	sum := sha256.Sum256(encoded)
	return Digest(binary.BigEndian.Uint64(sum[:]))
}

// Digests returns each record's digest, and the digest of them all.
func Digests(records []*Record) (each []Digest, all Digest) {
	each, _, all = DigestsAndSizes(records)
	return each, all
}

// DigestsAndSizes also returns the length of each record's encoding.
func DigestsAndSizes(records []*Record) (each []Digest, sizes []int, all Digest) {
	each, sizes = make([]Digest, len(records)), make([]int, len(records))
	workers := runtime.GOMAXPROCS(0)
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() {
			// An encoder, unlike Marshal, makes no garbage of the size of the inputs.
			var encoded bytes.Buffer
			encoder := json.NewEncoder(&encoded)
			for i := len(records) * worker / workers; i < len(records)*(worker+1)/workers; i++ {
				encoded.Reset()
				records[i].mustEncode(encoder.Encode(records[i].withoutQueue()))
				data := bytes.TrimSuffix(encoded.Bytes(), []byte("\n"))
				each[i], sizes[i] = digestOf(data), len(data)
			}
		})
	}
	running.Wait()
	for _, digest := range each {
		all ^= digest
	}
	return each, sizes, all
}

// recordsOf takes over a source's claims, and completes their definitions: in place, unless another input has them too.
func recordsOf(source string, claims graph.Claims) []*Record {
	records := make([]*Record, 0, len(claims.Definitions))
	for _, definition := range joinedDefinitions(source, claims.Definitions) {
		record := &Record{Source: source, Definition: definition}
		if definition.Entity.Origin.Source == "" {
			record.Complete()
		} else {
			record.completeShared()
		}
		records = append(records, record)
	}
	for _, workload := range claims.Workloads {
		workload.Origin.Source = source
		for i := range workload.Needs {
			workload.Needs[i].Origin.Source = source
		}
		records = append(records, &Record{Source: source, Workload: workload})
	}
	for _, log := range claims.Deploys {
		records = append(records, &Record{Source: source, Deploys: log})
	}
	byClient, counts := map[string]*Record{}, map[string]int{}
	for i := range claims.Calls {
		counts[claims.Calls[i].Client]++
	}
	for _, call := range claims.Calls {
		record := byClient[call.Client]
		if record == nil {
			record = &Record{Source: source, Calls: make([]graph.Call, 0, counts[call.Client])}
			byClient[call.Client] = record
			records = append(records, record)
		}
		call.Origin.Source = source
		record.Calls = append(record.Calls, call)
	}
	for _, record := range byClient {
		sortCalls(record.Calls)
	}
	return append(records, exchangeRecords(source, claims.Exchanges)...)
}

func exchangeRecords(source string, exchanges []graph.Exchange) (records []*Record) {
	byService := map[string]*Record{}
	for _, exchange := range exchanges {
		record := byService[exchange.Service]
		if record == nil {
			record = &Record{Source: source}
			byService[exchange.Service], records = record, append(records, record)
		}
		exchange.Origin.Source = source
		record.Exchanges = append(record.Exchanges, exchange)
	}
	return records
}

func sortCalls(calls []graph.Call) {
	slices.SortStableFunc(calls, func(a, b graph.Call) int { return cmp.Compare(a.Server, b.Server) })
}

// completeShared is Complete on a copy of the definition, which is kept only if it differs.
func (r *Record) completeShared() {
	copied := *r.Definition
	(&Record{Source: r.Source, Definition: &copied}).Complete()
	was, is := &r.Definition.Entity, &copied.Entity
	if was.Defined != is.Defined || was.Origin != is.Origin || was.Owner != is.Owner || was.System != is.System ||
		was.Others != is.Others || was.Telemetry != is.Telemetry {
		r.Definition = new(copied)
	}
}

// Complete fills in the fields of a definition's entity that follow from the record.
func (r *Record) Complete() {
	entity := &r.Definition.Entity
	entity.Defined, entity.Origin.Source = true, r.Source
	joined := entity.Joined()
	if entity.Owner, entity.System, entity.Others, entity.Telemetry = "", "", nil, nil; len(joined) > 0 {
		entity.Others = &graph.Others{Joined: joined}
	}
	for _, reference := range r.Definition.References {
		switch {
		case reference.Inverse:
		case reference.Relation == graph.OwnedBy:
			entity.Owner = cmp.Or(entity.Owner, reference.Target)
		case reference.Relation == graph.PartOf && reference.Target.Kind() == graph.KindSystem:
			entity.System = cmp.Or(entity.System, reference.Target)
		}
	}
}
