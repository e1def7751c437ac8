package schema

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

var rounds = flag.Int("rounds", 400, "pairs of random schemas to compare")

// generator draws from few names and values, so that schemas and instances meet.
type generator struct{ *rand.Rand }

func pick[T any](g generator, options ...T) T { return options[g.IntN(len(options))] }

func (g generator) name() string { return pick(g, "a", "b", "ab") }

func (g generator) value(depth int) any {
	switch kind := g.IntN(4); {
	case depth > 0 && kind == 0:
		items := []any{}
		for range g.IntN(4) {
			items = append(items, g.value(depth-1))
		}
		return items
	case depth > 0 && kind == 1:
		object := map[string]any{}
		for range g.IntN(4) {
			object[pick(g, g.name(), g.name(), "c")] = g.value(depth - 1)
		}
		return object
	}
	return pick[any](g, nil, true, false, -1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 6.0, "", "a", "b", "ab", "ba", "abc", "2025-01-31")
}

func (g generator) schema(depth int, isInside bool) any {
	if g.IntN(12) == 0 {
		return g.IntN(3) > 0
	}
	s := map[string]any{}
	for range 1 + g.IntN(3) {
		g.addKeyword(s, depth, isInside)
	}
	return s
}

// addKeyword refers to the root only inside a field or an item, where that is no loop.
func (g generator) addKeyword(s map[string]any, depth int, isInside bool) {
	kind := g.IntN(10)
	if depth > 0 {
		kind = g.IntN(20)
	}
	types := []any{"string", "integer", "number", "object", "array", "null", "boolean"}
	switch kind {
	case 0, 1:
		s["type"] = pick(g, pick(g, types...), any([]any{pick(g, types[:3]...), pick(g, types[3:]...)}))
	case 2:
		s["enum"] = []any{g.value(1), g.value(0), g.value(0)}
	case 3:
		s[pick(g, "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")] = pick(g, 0.5, 1, 2, 3)
	case 4, 5:
		s[pick(g, "min", "max")+pick(g, "Length", "Items", "Properties")] = g.IntN(3)
	case 6:
		s["pattern"] = pick(g, "^a", "b$", "^[ab]*$", "a|c", `^\w{2}$`, `\bb`, "^(?!b)")
	case 7:
		s["required"] = []any{g.name()}
	case 8:
		keyword := pick(g, "uniqueItems", "const", "format", "dependentRequired")
		s[keyword] = map[string]any{"uniqueItems": true, "const": g.value(2), "format": "date", "dependentRequired": map[string]any{g.name(): []any{g.name()}}}[keyword]
	case 9:
		if isInside {
			s["$ref"] = "#"
		}
	case 10, 11, 12:
		s["properties"] = map[string]any{g.name(): g.schema(depth-1, true), g.name(): g.schema(depth-1, true)}
	case 13, 14:
		s[pick(g, "additionalProperties", "items", "contains", "propertyNames", "unevaluatedProperties", "unevaluatedItems")] = pick(g, g.schema(depth-1, true), false)
	case 15:
		s["patternProperties"] = map[string]any{pick(g, "^a", "b$"): g.schema(depth-1, true)}
	case 16:
		s["prefixItems"] = []any{g.schema(depth-1, true), g.schema(depth-1, true)}[:1+g.IntN(2)]
	case 17, 18:
		s[pick(g, "allOf", "anyOf", "oneOf")] = []any{g.schema(depth-1, isInside), g.schema(depth-1, isInside), g.schema(0, isInside)}[:1+g.IntN(3)]
	default:
		s[pick(g, "not", "if")], s[pick(g, "then", "else")] = g.schema(depth-1, isInside), g.schema(depth-1, isInside)
	}
}

// mutate adds or drops a keyword somewhere, in place.
func (g generator) mutate(schema any) {
	var places []map[string]any
	var visit func(any) any
	visit = func(schema any) any {
		if object, ok := schema.(map[string]any); ok {
			places = append(places, object)
			for _, keyword := range sortedKeys(object) {
				keywords[keyword].form.mapSubschemas(object[keyword], visit)
			}
		}
		return schema
	}
	if visit(schema); len(places) == 0 {
		return
	}
	if at := pick(g, places...); len(at) > 0 && g.IntN(2) == 0 {
		delete(at, pick(g, sortedKeys(at)...))
	} else {
		g.addKeyword(at, 1, false)
	}
}

func parse(t testing.TB, text []byte) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// oracle gives the validator a schema as it is written. It is nil for one that the validator refuses.
func oracle(t testing.TB, text []byte, draft int) func(any) bool {
	t.Helper()
	compiled := compile(parse(t, text), draft, &budget{left: 1 << 60})
	if compiled == nil {
		return nil
	}
	return func(value any) bool { return compiled.Validate(value) == nil }
}

// checkPayloads returns the payloads, having checked what Result promises of them.
func checkPayloads(t *testing.T, result Result, sends, receives func(any) bool) (payloads []any) {
	t.Helper()
	for _, f := range result.Findings {
		if f.Payload != nil {
			payloads = append(payloads, parse(t, f.Payload))
		}
	}
	if (result.Compatible == No) != (len(payloads) > 0) || slices.ContainsFunc(payloads, func(p any) bool { return !sends(p) || receives(p) }) {
		t.Errorf("the payloads do not bear out %s", summary(result))
	}
	return payloads
}

func TestValidatorNeverContradictsYes(t *testing.T) {
	g, counts := generator{rand.New(rand.NewPCG(8, 1))}, map[Verdict]int{}
	// Earlier payloads join the instances, as they lie on the edges of schemas like these.
	var instances []any
	for range 300 {
		instances = append(instances, g.value(3))
	}
	for range *rounds {
		schema := g.schema(2+g.IntN(2), false)
		if root, ok := schema.(map[string]any); ok {
			root["$schema"] = "https://json-schema.org/draft/2020-12/schema"
		}
		before, _ := json.Marshal(schema)
		for range 1 + g.IntN(3) {
			g.mutate(schema)
		}
		after, _ := json.Marshal(schema)
		options := Options{Direction: pick(g, Event, Request)}
		result := mustCompare(t, JSONSchema, before, after, options)
		counts[result.Compatible]++
		sends, receives := Sides(options.Direction, oracle(t, before, 2020), oracle(t, after, 2020))
		for _, payload := range checkPayloads(t, result, sends, receives) {
			instances[150+g.IntN(150)] = payload
		}
		if result.Compatible == Yes {
			if at := slices.IndexFunc(instances, func(value any) bool { return sends(value) && !receives(value) }); at >= 0 {
				t.Errorf("yes, but %#v breaks", instances[at])
			}
		}
		if result.Compatible == No && !reflect.DeepEqual(result, mustCompare(t, JSONSchema, before, after, options)) {
			t.Error("a second run gave another result")
		}
		if slices.Equal(result.Reasons, []string{unconfirmed}) {
			t.Error("the solver built a payload that does not break")
		}
		if t.Failed() {
			t.Fatalf("direction %d\nold %s\nnew %s", options.Direction, before, after)
		}
	}
	if t.Log(counts); counts[Yes] < *rounds/5 || counts[No] < *rounds/5 || counts[Unknown] > *rounds/10 {
		t.Error("too few definite verdicts of a kind for the test to mean much")
	}
}

func FuzzCompare(f *testing.F) {
	_, changes := readChanges(f)
	for _, c := range changes {
		f.Add(c.before, c.after, c.format == Avro)
	}
	f.Fuzz(func(t *testing.T, before, after []byte, isAvro bool) {
		format := map[bool]Format{false: JSONSchema, true: Avro}[isAvro]
		event, err := Compare(format, before, after, Options{})
		if err != nil {
			return
		}
		if request := mustCompare(t, format, after, before, Options{Direction: Request}); request.Compatible != event.Compatible &&
			request.Compatible != Unknown && event.Compatible != Unknown {
			t.Errorf("as an event: %s\nundone as a request: %s", summary(event), summary(request))
		}
		for _, finding := range event.Findings {
			if finding.Payload != nil && (event.Compatible != No || !json.Valid(finding.Payload)) {
				t.Errorf("a payload does not belong in %s", summary(event))
			}
		}
	})
}
