package definition

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/contract/schema"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// Member is a field of a named type. Its Path is its name, and is empty for a whole request or response.
type Member[T any] struct {
	schema.Field
	// Lists counts the lists around its value.
	Lists int
	// Type is nil if the value has no fields.
	Type *T
}

// Signature is an operation whose fields are yet to be listed.
type Signature[T any] struct {
	Operation
	Takes, Returns []Member[T]
}

// List returns the operations by name, with their fields. They share one limit on paths, and a gap says whom it cut.
func List[T any](ctx context.Context, signatures []Signature[T], membersOf func(*T) []Member[T],
) (operations []Operation, gaps []string, err error) {
	const mostOfOne, mostOfAll, least = 500, 50_000, 10
	most, known := max(min(mostOfOne, mostOfAll/max(len(signatures), 1)), least), map[*T][]Member[T]{}
	cached := func(t *T) []Member[T] {
		if _, isKnown := known[t]; !isKnown {
			known[t] = membersOf(t)
		}
		return known[t]
	}
	var cut []string
	slices.SortFunc(signatures, func(a, b Signature[T]) int { return cmp.Compare(a.Name, b.Name) })
	for _, each := range signatures {
		var isRequestWhole, isResponseWhole bool
		each.Request, isRequestWhole = Flatten(each.Takes, cached, most)
		each.Response, isResponseWhole = Flatten(each.Returns, cached, most)
		if operations = append(operations, each.Operation); !isRequestWhole || !isResponseWhole {
			cut = append(cut, each.Name)
		}
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
	}
	if len(cut) > 0 {
		gaps = []string{fmt.Sprintf("only the %d shortest paths are listed for %s", most, words.Some(cut))}
	}
	return operations, gaps, nil
}

// Flatten lists at most so many paths, the shortest first, and reports whether those are all.
// A recursive type is listed down to the field at which it recurs.
func Flatten[T any](top []Member[T], membersOf func(*T) []Member[T], most int) (fields []schema.Field, isWhole bool) {
	const longest = 1024
	type level struct {
		holder *T
		prefix string
		parent *level
	}
	isWhole = true
	for queue := []*level{{}}; len(queue) > 0 && isWhole; queue = queue[1:] {
		at, members := queue[0], top
		if at.holder != nil {
			members = membersOf(at.holder)
		}
		for _, member := range members {
			member.Path = at.prefix + member.Path
			if isWhole = len(fields) < most && len(member.Path) <= longest; !isWhole {
				break
			}
			prefix := ""
			if member.Path != "" {
				fields, prefix = append(fields, member.Field), member.Path+strings.Repeat("[]", member.Lists)+"."
			}
			above := at
			for above != nil && above.holder != member.Type {
				above = above.parent
			}
			if member.Type != nil && above == nil {
				queue = append(queue, &level{member.Type, prefix, at})
			}
		}
	}
	slices.SortStableFunc(fields, func(a, b schema.Field) int { return cmp.Compare(a.Path, b.Path) })
	return fields, isWhole
}
