package tools

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

// Check returns the UsageError that a call with these arguments would give, if any.
func (t Tool) Check(given map[string]any) error {
	_, err := t.parse(given)
	return err
}

// parse takes a number for a text and the reverse, and null or "" for an absent
// argument, as command lines and models give them.
func (t Tool) parse(given map[string]any) (arguments, error) {
	var names, accepted []string
	for _, param := range t.Params {
		names, accepted = append(names, param.Name), append(accepted, param.Names()...)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(accepted, name) {
			return nil, words.Usagef("%s has no argument %.60q%s", t.Name, name, words.Choices(name, names))
		}
	}
	parsed := arguments{}
	for _, param := range t.Params {
		value, err := param.valueIn(given)
		if err == nil {
			value, err = param.parse(value)
		}
		if err != nil {
			return nil, words.Usagef("%s: argument %s: %w", t.Name, param.Name, err)
		}
		parsed[param.Name] = value
	}
	return parsed, nil
}

// valueIn returns what is given under any of the argument's names.
func (p Param) valueIn(given map[string]any) (value any, err error) {
	var used string
	for _, name := range p.Names() {
		switch other := given[name]; {
		case other == nil || other == "":
		case used != "" && !reflect.DeepEqual(other, value):
			return nil, fmt.Errorf("%s and %s mean the same: give one", used, name)
		default:
			used, value = name, other
		}
	}
	return value, nil
}

func (p Param) parse(value any) (any, error) {
	most := maxTextBytes
	switch {
	case p.Type == Boolean:
		return parseBoolean(value)
	case p.Proposal:
		return proposalText(value)
	case p.Type == Object:
		return p.parseObject(value)
	case p.Type == Array:
		return p.parseList(value)
	case p.document:
		return documentText(value)
	case p.long:
		most = maxLongBytes
	}
	text, err := textWithin(value, most)
	switch {
	case err != nil:
		return nil, err
	case text == "" && p.Required:
		return nil, fmt.Errorf("it is required (%s)", p.Help)
	case p.Type == Integer:
		return p.parseInteger(text)
	case text == "":
		return text, nil
	case p.check != nil:
		return text, p.check(text)
	default:
		return p.member(text)
	}
}

func parseBoolean(value any) (bool, error) {
	if value == nil {
		return false, nil
	}
	truth, err := strconv.ParseBool(strings.TrimSpace(fmt.Sprint(value)))
	if err != nil {
		return false, errors.New("expected true or false")
	}
	return truth, nil
}

func (p Param) parseInteger(text string) (int, error) {
	if text == "" {
		return p.Default, nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || number != math.Trunc(number) || number < float64(p.Min) || number > float64(p.Max) {
		return 0, fmt.Errorf("%.40q is not a whole number from %d to %d", text, p.Min, p.Max)
	}
	return int(number), nil
}

func (p Param) parseList(value any) (members []string, err error) {
	var parts []any
	for _, item := range itemsOf(value) {
		if text, isText := item.(string); isText {
			for part := range strings.SplitSeq(text, ",") {
				parts = append(parts, part)
			}
		} else {
			parts = append(parts, item)
		}
	}
	for _, part := range parts {
		text, err := scalarText(part)
		if err == nil && text != "" {
			text, err = p.member(text)
			members = append(members, text)
		}
		if err != nil {
			return nil, err
		}
	}
	if p.Required && len(members) == 0 {
		return nil, fmt.Errorf("it is required (%s)", p.Help)
	}
	if count := len(sets.NonZero(members)); p.Max > 0 && count > p.Max {
		return nil, fmt.Errorf("it has %d different items, and the most is %d", count, p.Max)
	}
	return members, nil
}

// itemsOf also takes the JSON text of a list, as some clients send it. Any other value is a list of one.
func itemsOf(value any) (items []any) {
	switch list := value.(type) {
	case []any:
		return list
	case []string:
		return itemsOf(strings.Join(list, ","))
	case string:
		if strings.HasPrefix(strings.TrimSpace(list), "[") && json.Unmarshal([]byte(list), &items) == nil {
			return items
		}
	}
	return []any{value}
}

// member returns the Enum's spelling of a text.
func (p Param) member(text string) (string, error) {
	if len(p.Enum) == 0 {
		return text, nil
	}
	folded := strings.ToLower(strings.NewReplacer("_", " ", "-", " ").Replace(text))
	if meant := p.Synonyms[folded]; meant != "" {
		return meant, nil
	}
	if !slices.Contains(p.Enum, folded) {
		return "", fmt.Errorf("%.60q is unknown%s", text, words.Choices(folded, p.Enum))
	}
	return folded, nil
}

func scalarText(value any) (string, error) {
	return textWithin(value, maxTextBytes)
}

func textWithin(value any, most int) (text string, err error) {
	switch value := value.(type) {
	case nil:
	case string:
		text = strings.TrimSpace(value)
	case int, json.Number:
		text = fmt.Sprint(value)
	case float64:
		text = strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return "", errors.New("expected one string or number")
	}
	if len(text) > most {
		return "", fmt.Errorf("it has %d bytes, and the most is %d", len(text), most)
	}
	return strings.ToValidUTF8(text, "\uFFFD"), nil
}
