// Package neo4j is the store of record: a graph.Reader whose walks run inside
// Neo4j.
package neo4j

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/catalog-context-graph/ccg/allowlist"
	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/retry"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j/shape"
)

// contactTimeout is a reader's wait for a server, so that one which accepts
// connections and says nothing is reported soon.
const contactTimeout = 8 * time.Second

// readPatience is how long a read is retried after temporary failures.
const readPatience = time.Second

// Store is a graph.Reader over a Neo4j database.
type Store struct {
	db *cypher.DB
	// statusTimeout bounds Status, which is the first exchange with a server.
	statusTimeout time.Duration
	// known caches the decoded sources while the stamp and the renewals stay the
	// same. Every call of Status checks both, so it is never stale.
	known atomic.Pointer[decoded]
}

// decoded is a status with the ledger that it came from.
type decoded struct {
	graph.Status
	ledger shape.Ledger
	// sources and commits cache the decoded values by their stored text, since a push changes few of them.
	sources map[string]graph.Source
	commits map[string]graph.Commit
}

// Open prepares a store that only reads, without connecting.
func Open(config cypher.Config) (*Store, error) {
	db, err := cypher.Open(config, allowlist.Server)
	if err != nil {
		return nil, err
	}
	return On(db, contactTimeout), nil
}

// On returns the store in an open database, whose Status waits for a reply until the timeout.
func On(db *cypher.DB, statusTimeout time.Duration) *Store {
	return &Store{db: db, statusTimeout: statusTimeout}
}

// Close ends the store's connections.
func (s *Store) Close() error {
	return s.db.Close()
}

// Read runs a statement, and again if a pooled connection turns out to be dead or the cluster is changing.
func (s *Store) Read(ctx context.Context, name string, given cypher.Parameters) ([]any, error) {
	return retry.Do(ctx, readPatience, func() ([]any, error) { return s.db.Read(ctx, cypher.Named(name), given) })
}

// Status implements graph.Reader.
func (s *Store) Status(ctx context.Context) (graph.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, s.statusTimeout)
	defer cancel()
	resets := s.db.BookmarkResets()
	// No stamp guards this read, so it can see half a commit and must try again.
	status, err := retry.Do(ctx, readPatience, func() (graph.Status, error) {
		first, err := s.readStatus(ctx)
		if err != nil || first.Damage == "" {
			return first, err
		}
		// The counts may be those of a commit that began after the stamp was read.
		second, err := s.readStatus(ctx)
		if second.Stamp != first.Stamp && second.Damage != first.Damage {
			second.Damage = ""
		}
		return second, err
	})
	// A call that overlaps a reset of the bookmarks may have read from a member
	// that lags. So each reset changes the stamps, which makes the call start again.
	if resets != 0 {
		status.Stamp, status.Commits = status.Stamp^resets, slices.Clone(status.Commits)
		for i := range status.Commits {
			status.Commits[i].From ^= resets
			status.Commits[i].To ^= resets
		}
	}
	return status, err
}

func (s *Store) readStatus(ctx context.Context) (graph.Status, error) {
	status := *cmp.Or(s.known.Load(), &decoded{})
	given := cypher.Parameters{"known": status.Stamp, "renewals": status.Renewals}
	row, err := s.db.ReadQuick(ctx, cypher.Named("status"), given)
	// A source's data can be null just while source_renew writes it, which changes no stamp.
	if err == nil && row[5] != nil && slices.Contains(shape.List(shape.List(row[5])[1]), nil) {
		row, err = s.db.Read(ctx, cypher.Named("status"), given)
	}
	if err != nil {
		return graph.Status{}, err
	}
	stamp, writingMillis, renewals, format, migrating := row[0], row[1], row[2], row[3], row[4]
	contents, sizes := shape.List(row[5]), shape.Map(row[6])
	if format == nil && writingMillis == nil && shape.Number(sizes["CcgClaim"]) > 0 {
		return graph.Status{}, errNoLedger
	}
	if err := shape.CheckFormat(format, migrating); err != nil {
		return graph.Status{}, err
	}
	if contents != nil {
		if status, err = status.next(contents); err != nil {
			return graph.Status{}, err
		}
		status.Renewals = shape.Number(renewals)
	}
	status.Stamp, _ = stamp.(int64)
	// While a commit is under way, the ledger and the sources are still changing.
	if contents != nil && writingMillis == nil {
		s.known.Store(new(status))
	}
	if writingMillis != nil {
		status.Writing = time.Duration(max(shape.Number(writingMillis), 1)) * time.Millisecond
	}
	if writingMillis == nil || status.ledger.Repairing {
		status.Damage = damageIn(status.ledger, sizes)
	}
	return status.Status, nil
}

// next decodes [ledger, sources, commits].
func (last *decoded) next(contents []any) (status decoded, err error) {
	if err := shape.Decode(contents[0], &status.ledger); err != nil {
		return status, err
	}
	status.Status = graph.Status{
		Store: "neo4j", Revision: status.ledger.Digest.String(), Counts: status.ledger.Counts,
		HistoryFrom: status.ledger.HistoryFrom, CallHistoryFrom: status.ledger.CallHistoryFrom,
	}
	status.Commits, status.commits, err = decodeNew(shape.List(contents[2]), last.commits, shape.DecodeCommit)
	if err != nil {
		return status, err
	}
	// A source has no data while a commit creates or deletes it. That commit
	// changes the stamp, so no answer rests on this list.
	sources := slices.DeleteFunc(shape.List(contents[1]), func(data any) bool { return data == nil })
	status.Sources, status.sources, err = decodeNew(sources, last.sources, shape.DecodeAs[graph.Source])
	slices.SortFunc(status.Sources, func(a, b graph.Source) int { return cmp.Compare(a.Name, b.Name) })
	return status, err
}

// decodeNew decodes the texts that are not known, and also returns all of them by their text.
func decodeNew[T any](texts []any, known map[string]T, decode shape.Decoder[T]) ([]T, map[string]T, error) {
	byText := make(map[string]T, len(texts))
	items, err := shape.Each(texts, func(text any) (item T, err error) {
		item, isKnown := known[shape.Text(text)]
		if !isKnown {
			item, err = decode(text)
		}
		byText[shape.Text(text)] = item
		return item, err
	})
	return items, byText, err
}
