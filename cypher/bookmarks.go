package cypher

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// bookmarkPatience is how long a server gets to catch up with the bookmarks.
const bookmarkPatience = 2 * time.Second

// Bookmarks keep a cluster from answering from a member that lags behind what
// this process has already read or written.
type Bookmarks struct {
	current atomic.Pointer[generation]
}

// generation is the bookmarks since they were last reset.
type generation struct {
	neo4j.BookmarkManager
	resets int64
}

func newGeneration(resets int64, initial ...string) *generation {
	return &generation{neo4j.NewBookmarkManager(neo4j.BookmarkManagerConfig{InitialBookmarks: initial}), resets}
}

// NewBookmarks starts from the given bookmarks of Neo4j, if any.
func NewBookmarks(initial ...string) *Bookmarks {
	var bookmarks Bookmarks
	bookmarks.current.Store(newGeneration(0, initial...))
	return &bookmarks
}

// BookmarkResets counts how often the bookmarks were forgotten. Reads on either
// side of a reset may have gone back in time.
func (db *DB) BookmarkResets() int64 {
	return db.config.Bookmarks.current.Load().resets
}

// ReadQuick is Read for a statement that takes no time. A store that was restored
// from a backup never reaches the bookmarks from before, and Neo4j waits 30 seconds
// to say so. So if the reply is late, this forgets them and asks again.
func (db *DB) ReadQuick(ctx context.Context, statement Statement, parameters Parameters) ([]any, error) {
	bookmarks := db.config.Bookmarks.current.Load()
	if held, err := bookmarks.GetBookmarks(ctx); err != nil || len(held) == 0 {
		return db.Read(ctx, statement, parameters)
	}
	patience := bookmarkPatience
	if deadline, bounded := ctx.Deadline(); bounded {
		patience = min(patience, time.Until(deadline)/2)
	}
	briefly, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	row, err := db.Read(briefly, statement, parameters)
	if !HasCode(err, "Bookmark") && !errors.Is(err, context.DeadlineExceeded) {
		return row, err
	}
	// Another call may have reset them already.
	db.config.Bookmarks.current.CompareAndSwap(bookmarks, newGeneration(bookmarks.resets+1))
	return db.Read(ctx, statement, parameters)
}
