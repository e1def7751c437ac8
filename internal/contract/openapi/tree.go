package openapi

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
)

type kind uint8

const (
	nullKind kind = iota
	textKind
	numberKind
	flagKind
	listKind
	objectKind
)

// node is a YAML or JSON value. Nil is an absent one, which every method takes. Unlike a yamljson.Value, it
// can be made and changed, and finds a key among thousands at once.
type node struct {
	kind kind
	text string
	// keys names the items of an object, in the order of the text. A large one has an index too.
	keys  []string
	items []*node
	index map[string]int
	file  string
	// line is that of the key, for the value of one.
	line int
}

func (n *node) is(k kind) bool { return n != nil && n.kind == k }

func (n *node) get(key string) *node {
	if !n.is(objectKind) {
		return nil
	}
	if at, found := n.index[key]; found {
		return n.items[at]
	}
	if n.index == nil {
		if at := slices.Index(n.keys, key); at >= 0 {
			return n.items[at]
		}
	}
	return nil
}

// add does nothing if the key is there or the value is absent.
func (n *node) add(key string, value *node) {
	if value == nil || n.get(key) != nil {
		return
	}
	n.keys, n.items = append(n.keys, key), append(n.items, value)
	if n.index == nil && len(n.keys) > 16 {
		n.index = map[string]int{}
	}
	for at := len(n.index); n.index != nil && at < len(n.keys); at++ {
		n.index[n.keys[at]] = at
	}
}

// String returns the text of a scalar.
func (n *node) String() string {
	if n == nil {
		return ""
	}
	return n.text
}

// isTrue takes the words of YAML 1.1 too, as many OpenAPI tools do.
func (n *node) isTrue() bool {
	return slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(n.String()))
}

func (n *node) entries() iter.Seq2[string, *node] {
	return func(yield func(string, *node) bool) {
		for at := 0; n.is(objectKind) && at < len(n.keys) && yield(n.keys[at], n.items[at]); {
			at++
		}
	}
}

func (n *node) list() []*node {
	if !n.is(listKind) {
		return nil
	}
	return n.items
}

// texts returns the scalars of a list, or the scalar itself.
func (n *node) texts() (texts []string) {
	if n.is(textKind) {
		return []string{n.text}
	}
	for _, item := range n.list() {
		texts = append(texts, item.text)
	}
	return texts
}

// newHere returns a new value with the file and line of n.
func (n *node) newHere(k kind, text string) *node {
	return &node{kind: k, text: text, file: n.file, line: n.line}
}

func (n *node) newObject() *node { return n.newHere(objectKind, "") }

func (n *node) without(keys ...string) *node {
	rest := n.newObject()
	for key, value := range n.entries() {
		if !slices.Contains(keys, key) {
			rest.add(key, value)
		}
	}
	return rest
}

// value returns what encoding/json would have decoded, without the keys that are skipped.
func (n *node) value(skip func(key string) bool) any {
	switch {
	case n.is(textKind):
		return n.text
	case n.is(numberKind):
		return json.Number(n.text)
	case n.is(flagKind):
		return n.isTrue()
	case n.is(listKind):
		list := make([]any, len(n.items))
		for i, item := range n.items {
			list[i] = item.value(skip)
		}
		return list
	case n.is(objectKind):
		object := map[string]any{}
		for key, item := range n.entries() {
			if skip == nil || !skip(key) {
				object[key] = item.value(skip)
			}
		}
		return object
	}
	return nil
}

// size is about the length of the value's text.
func (n *node) size() int {
	size := 4 + len(n.text)
	for _, key := range n.keys {
		size += len(key)
	}
	for _, item := range n.items {
		size += item.size()
	}
	return size
}

// store sets a key, and makes the map if there is none yet. Most of this package's maps stay empty.
func store[K comparable, V any](into *map[K]V, key K, value V) {
	if *into == nil {
		*into = map[K]V{}
	}
	(*into)[key] = value
}

// isProse is true of the keys that say nothing about what is sent.
func isProse(key string) bool {
	switch key {
	case "description", "summary", "title", "example", "examples", "externalDocs", "$comment", "tags":
		return true
	}
	return strings.HasPrefix(key, "x-")
}
