package push

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/resolve"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// survey compares all that is stored with what the claims resolve to. It decodes only the claims,
// so the nodes and edges may be damaged in any way, or be of an older format.
type survey struct {
	Report
	query querier
	// err is the first failure of reading. Nothing more is read after it.
	err    error
	wanted *resolve.Delta
	// notes holds the drift notes of the wanted nodes.
	notes map[graph.Ref]cypher.Parameters

	oldFormat bool
	// unreadable is the error of a claim that could not be decoded, if there is one.
	unreadable error

	// The other fields are the writes that repair the differences. Most are rows of [id, changed
	// properties], where nil in place of the properties deletes the element.
	ledger                                    shape.Ledger
	properties, labels, edges, names, sources []any
	missing                                   resolve.Delta
	surplus                                   []resolve.Diff[resolve.Node]
}

// element is a stored node, as the statement repair_read returns it.
type element struct {
	id         string
	labels     []string
	properties cypher.Parameters
	edges      any
}

// surveyOf never returns a nil survey.
func surveyOf(ctx context.Context, query querier) (*survey, error) {
	s := &survey{query: query, sources: []any{}}
	ledger, err := query(ctx, "ledger", cypher.Parameters{"sources": []string{}})
	if err != nil {
		return s, err
	}
	err = shape.CheckFormat(ledger[0], ledger[4])
	s.oldFormat = errors.Is(err, shape.ErrOldFormat)
	if err != nil && !s.oldFormat && !errors.Is(err, shape.ErrEmpty) {
		return s, err
	}
	ids, err := query(ctx, "repair_ids", nil)
	if err != nil {
		return s, err
	}
	s.compareClaims(ctx, ids[1])
	s.compareSources(ctx, ids[3])
	s.compareGraph(ctx, ids[0])
	s.compareNames(ctx, ids[2])
	s.compareLedger(ledger[1], shape.Time(ledger[2]))
	return s, s.err
}

func (s *survey) notef(format string, values ...any) {
	s.Total++
	if s.Total <= maxDamageListed {
		s.Damage = append(s.Damage, fmt.Sprintf(format, values...))
	}
}

// discard notes a node that should not be stored, and has the repair delete it.
func (s *survey) discard(node element, format string, values ...any) {
	s.notef(format, values...)
	s.properties = append(s.properties, []any{node.id, nil})
}

// read yields the nodes with a list of element ids.
func (s *survey) read(ctx context.Context, ids any) iter.Seq[element] {
	return func(yield func(element) bool) {
		for chunk := range slices.Chunk(shape.List(ids), repairBatch) {
			var row []any
			if s.err == nil {
				row, s.err = s.query(ctx, "repair_read", cypher.Parameters{"ids": chunk})
			}
			if s.err != nil {
				return
			}
			for fields := range shape.Rows(row[0]) {
				id, labels := shape.Text(fields[0]), shape.Texts[string](fields[1])
				if !yield(element{id, labels, shape.Map(fields[2]), fields[3]}) {
					return
				}
			}
		}
	}
}

// compare notes the wanted properties that differ from the stored ones, and adds a row that sets them.
func (s *survey) compare(rows *[]any, id any, what string, stored, wanted cypher.Parameters) {
	maps.DeleteFunc(wanted, func(name string, value any) bool { return sameValue(stored[name], value) })
	if len(wanted) > 0 {
		s.notef("%s differs in %s", what, words.Some(slices.Sorted(maps.Keys(wanted))))
		*rows = append(*rows, []any{id, wanted})
	}
}

// sameValue compares a value that the driver returned, in which numbers are int64 and lists []any, with a parameter.
func sameValue(stored, wanted any) bool {
	switch value := reflect.ValueOf(wanted); {
	case value.CanInt():
		return stored == value.Int()
	case value.Kind() == reflect.Slice:
		items, isList := stored.([]any)
		same := isList && len(items) == value.Len()
		for i := 0; same && i < len(items); i++ {
			same = sameValue(items[i], value.Index(i).Interface())
		}
		return same
	default:
		return stored == wanted
	}
}

// compareClaims resolves the claims, and checks the properties by which they are found.
func (s *survey) compareClaims(ctx context.Context, ids any) {
	var records []*resolve.Record
	claims := map[[2]string]element{}
	for claim := range s.read(ctx, ids) {
		record, err := shape.DecodeAs[*resolve.Record](claim.properties["data"])
		what := fmt.Sprintf("the claim of source %v about %v", claim.properties["source"], claim.properties["key"])
		switch {
		case err != nil || record == nil || !record.HasSubject() || record.Source == "":
			s.unreadable = fmt.Errorf("%s is unreadable; %s", what, shape.RepairAdvice)
			s.discard(claim, "%s is unreadable", what)
		case claims[[2]string{record.Source, record.Key()}].id != "":
			s.discard(claim, "%s is stored twice", what)
		default:
			claims[[2]string{record.Source, record.Key()}], records = claim, append(records, record)
		}
	}
	slices.SortFunc(records, (*resolve.Record).Compare)
	// Only reading the stored graph can fail.
	s.wanted, _ = resolve.Apply(ctx, resolve.Empty(), additionsOf(records))
	for _, diff := range s.wanted.Records {
		record := diff.After
		claim := claims[[2]string{record.Source, record.Key()}]
		what := "the claim of source " + record.Source + " about " + record.Key()
		data, digest := record.EncodeWithDigest()
		s.compare(&s.properties, claim.id, what, claim.properties, cypher.Parameters{
			"key": record.Key(), "source": record.Source, "digest": int64(digest),
			"names": shape.OrNil(shape.NameKeysOf(record)), "data": string(data),
		})
	}
}

// compareSources marks a source as unfinished if its claims are not those that it pushed. It also
// gives the source the digest of the claims that are left, or the next push would find nothing to do.
func (s *survey) compareSources(ctx context.Context, ids any) {
	records, stored := map[string][]*resolve.Record{}, map[string]cypher.Parameters{}
	for _, diff := range s.wanted.Records {
		name := diff.After.Source
		records[name], stored[name] = append(records[name], diff.After), nil
	}
	for source := range s.read(ctx, ids) {
		if name := shape.Text(source.properties["name"]); name != "" {
			stored[name] = source.properties
		} else {
			s.discard(source, "a source has no name")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		source, unreadable := shape.DecodeAs[graph.Source](stored[name]["data"])
		input := resolve.Input{Source: source, Records: records[name]}
		input.Recount()
		input.Source.Name, input.Source.Doubted = name, source.Doubted
		_, digest := resolve.Digests(input.Records)
		s.ledger.Digest ^= digest
		wanted := cypher.Parameters{"digest": int64(digest)}
		if _, err := shape.DecodeEach[graph.Finding](stored[name]["findings"]); err != nil {
			wanted["findings"], unreadable = []string{}, err
		}
		if unreadable != nil || digest != digestOf(stored[name]["digest"]) {
			input.Source.Unfinished, input.Source.Reach = true, nil
		}
		if input.Source.Unfinished {
			s.PushAgain = append(s.PushAgain, name)
		}
		wanted["data"] = shape.Encode(input.Source)
		s.compare(&s.sources, name, "source "+name, stored[name], wanted)
	}
}

func (s *survey) compareNames(ctx context.Context, ids any) {
	wanted := map[[2]string][]any{}
	for _, diff := range s.wanted.Names {
		for row := range shape.Rows(nameRows(diff.After)) {
			wanted[[2]string{shape.Text(row[0]), shape.Text(row[1])}] = row
		}
	}
	for name := range s.read(ctx, ids) {
		key := [2]string{shape.Text(name.properties["folded"]), shape.Text(name.properties["key"])}
		if row := wanted[key]; row != nil {
			properties := cypher.Parameters{"unmatched": row[2], "data": row[3]}
			s.compare(&s.properties, name.id, fmt.Sprintf("the name %q", key[0]), name.properties, properties)
		} else {
			s.discard(name, "no claim uses the name %q", key[0])
		}
		delete(wanted, key)
	}
	for key, row := range wanted {
		s.notef("the name %q is missing", key[0])
		s.names = append(s.names, row)
	}
}

// compareLedger keeps what the ledger says of the history, and works out the rest again.
func (s *survey) compareLedger(data any, now time.Time) {
	stored, err := shape.DecodeAs[shape.Ledger](data)
	if err != nil {
		stored = shape.Ledger{HistoryFrom: now}
	}
	digest := s.ledger.Digest ^ s.wanted.Holders
	s.ledger = stored
	s.ledger.Digest, s.ledger.Repairing = digest, false
	s.ledger.Counts, s.ledger.Claims, s.ledger.Names = graph.Counts{}, 0, 0
	s.ledger.Count(s.wanted)
	switch {
	case s.oldFormat:
		s.notef("the database must be migrated to format version %d", shape.Version)
	case stored.Repairing:
		s.notef("an earlier repair is unfinished")
	case err != nil || shape.Encode(stored) != shape.Encode(s.ledger):
		s.notef("the ledger of counts and checksums differs")
	}
}

// withoutOurs returns the change that removes ccg's properties from a node or edge that a person has copied.
func withoutOurs(stored cypher.Parameters) cypher.Parameters {
	cleared := cypher.Parameters{}
	for name := range stored {
		if strings.HasPrefix(name, "ccg") {
			cleared[name] = nil
		}
	}
	return cleared
}
