package graph

import (
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// Reach is a sorted set of names. It stores only checksums, as the names may be any text of a
// broken file. So Has may give a false positive, but never a false negative.
type Reach []uint32

// With returns the set with further names.
func (r Reach) With(names ...string) Reach {
	r = slices.Clone(r)
	for _, name := range names {
		r = append(r, checksumOf(name))
	}
	slices.Sort(r)
	return slices.Compact(r)
}

// Has ignores case and punctuation.
func (r Reach) Has(name string) bool {
	return sets.Has(r, checksumOf(name))
}

// checksumOf is short, so that it gives no text away.
func checksumOf(name string) uint32 {
	folded := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	return crc32.ChecksumIEEE([]byte(folded)) >> 8
}
