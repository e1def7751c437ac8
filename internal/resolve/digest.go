package resolve

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"runtime"
	"sync"
)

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

// Revision returns the digest of a whole graph: of its claims, and of who holds each contested entity.
func Revision(inputs []Input) (revision Digest) {
	queued := map[string][]*Record{}
	for _, input := range inputs {
		_, all := Digests(input.Records)
		revision ^= all
		for _, record := range input.Records {
			if record.Queue != nil {
				queued[record.Key()] = append(queued[record.Key()], record)
			}
		}
	}
	for _, records := range queued {
		revision ^= holderDigest(records)
	}
	return revision
}
