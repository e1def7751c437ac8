package terraform

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// shortestInside is the length from which a secret counts inside another value.
// A shorter one is part of many a value by chance.
const shortestInside = 4

// secrets holds the values that must not be kept. Marks are turned into values
// because they do not follow a copy: tags_all repeats a sensitive tag unmarked,
// as another resource's name repeats a sensitive value.
type secrets struct {
	// values are in lower case, as many names must be.
	values map[string]bool
	// lengths has the values' lengths by their start, so that a search costs the same for any number of them.
	lengths map[string][]int
}

func newSecrets() secrets {
	return secrets{values: map[string]bool{}, lengths: map[string][]int{}}
}

func (s secrets) add(value string) {
	value = strings.ToLower(strings.TrimSpace(value))
	if value == "" || len(value) > graph.MaxRefLength {
		return
	}
	s.values[value] = true
	if len(value) < shortestInside {
		return
	}
	if start := value[:shortestInside]; !slices.Contains(s.lengths[start], len(value)) {
		s.lengths[start] = append(s.lengths[start], len(value))
	}
}

// addText takes a secret, its usual encodings, and the passwords in it if it is a URL or JSON.
func (s secrets) addText(text string) {
	s.add(text)
	if len(text) >= shortestInside && len(text) <= graph.MaxRefLength {
		s.add(url.QueryEscape(text))
		s.add(base64.RawStdEncoding.EncodeToString([]byte(text)))
	}
	if strings.Contains(text, "@") {
		if address, err := url.Parse(text); err == nil {
			password, _ := address.User.Password()
			s.add(password)
		}
	}
	var members map[string]any
	if strings.HasPrefix(text, "{") && json.Unmarshal([]byte(text), &members) == nil {
		s.addNamed(members)
	}
}

// addNamed takes the members that stand under a name such as "password".
func (s secrets) addNamed(members map[string]any) {
	for name, value := range members {
		if text, ok := value.(string); ok && isSecretName(name) && redact.Pair(name, text) {
			s.addText(text)
		}
	}
}

// isSecretName is false for the many attributes that only point at a secret,
// such as kms_key_id and secret_arn.
func isSecretName(name string) bool {
	return !strings.HasSuffix(name, "_id") && !strings.HasSuffix(name, "_arn") && !strings.HasSuffix(name, "_name")
}

// addInstance takes what is secret in every state: marked values, and passwords, which older state does not mark.
func (s secrets) addInstance(kind string, values map[string]any, marks any) {
	s.addMarked(values, marks)
	for name, value := range values {
		text, _ := value.(string)
		isGenerated := kind == "random_password" && name == "result"
		if isGenerated || strings.HasSuffix(name, "password") && redact.Pair(name, text) {
			s.addText(text)
		}
	}
}

// addAll takes every string and number in a value.
func (s secrets) addAll(value any) {
	eachLeaf(value, func(leaf any) {
		switch leaf := leaf.(type) {
		case string:
			s.addText(leaf)
		case json.Number:
			s.add(leaf.String())
		}
	})
}

// addMarked takes what marks point at. They mirror the value, with true where
// it is sensitive. Where they cease to fit it, all that lies below is taken.
func (s secrets) addMarked(value, marks any) {
	switch marks := marks.(type) {
	case nil:
	case bool:
		if marks {
			s.addAll(value)
		}
	case []any:
		items, fits := value.([]any)
		if !fits && len(marks) > 0 {
			s.addAll(value)
		}
		for i := range min(len(items), len(marks)) {
			s.addMarked(items[i], marks[i])
		}
	case map[string]any:
		for name, mark := range marks {
			member, fits := child(value, name)
			if !fits {
				s.addAll(value)
				return
			}
			s.addMarked(member, mark)
		}
	default:
		s.addAll(value)
	}
}

// child returns a member or an item, and whether the value could have it.
func child(value any, name string) (any, bool) {
	switch value := value.(type) {
	case map[string]any:
		return value[name], true
	case []any:
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(value) {
			return value[i], true
		}
	}
	return nil, false
}

// marksOf turns a state's sensitive_attributes, which are paths, into marks.
// Paths that it cannot read mark everything.
func marksOf(raw json.RawMessage) any {
	var paths [][]struct{ Value any }
	if len(raw) > 0 && json.Unmarshal(raw, &paths) != nil {
		return true
	}
	root := map[string]any{}
	for _, path := range paths {
		parent, name := root, ""
		// This bounds the recursion, and a shorter path marks more.
		const deepest = 32
		for _, next := range path[:min(len(path), deepest)] {
			if parent[name] == nil {
				parent[name] = map[string]any{}
			}
			inner, open := parent[name].(map[string]any)
			if !open {
				break
			}
			// An index comes with its type.
			if typed, ok := next.Value.(map[string]any); ok {
				next.Value = typed["value"]
			}
			parent, name = inner, fmt.Sprint(next.Value)
		}
		parent[name] = true
	}
	return root[""]
}

// has reports whether a value is a secret.
func (s secrets) has(value string) bool {
	return s.values[strings.ToLower(strings.TrimSpace(value))]
}

// occurIn reports whether a value is or holds a secret.
func (s secrets) occurIn(value string) bool {
	value = strings.ToLower(value)
	for rest := value; len(rest) >= shortestInside; rest = rest[1:] {
		for _, length := range s.lengths[rest[:shortestInside]] {
			if length <= len(rest) && s.values[rest[:length]] {
				return true
			}
		}
	}
	return s.has(value)
}

// allow reports whether a value is short, holds no secret and looks like none.
func (s secrets) allow(value string) bool {
	if len(value) > graph.MaxRefLength || redact.Name(value) != value {
		return false
	}
	// "secret:" is a usual part of an ARN.
	if !strings.HasPrefix(value, "arn:") && redact.Text(value) != value {
		return false
	}
	return !s.occurIn(value)
}
