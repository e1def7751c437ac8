package yamljson

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestValuesKnowTheirLines(t *testing.T) {
	values, findings := ReadJSON("f", []byte("\n{\"a\":\n {\"B\" : [1 ,\r\n null,\n {\"c\": \"\\n\"} ]}}\n[] 7\n{\"x\":\n,}"))
	if len(values) != 3 || len(findings) != 1 || !strings.HasPrefix(findings[0].String(), "f:8: not valid JSON") {
		t.Fatalf("got %d values and %v", len(values), findings)
	}
	var got []string
	for item := range values[0].Member("a", "b").Items() {
		got = append(got, fmt.Sprintf("%s %s", item.Origin(), item.Raw()))
	}
	if want := []string{"f:3 1", "f:4 null", `f:5 {"c": "\n"}`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// rebuilt reads a value through Members and Items alone.
func rebuilt(t *testing.T, value Value) (whole any) {
	switch {
	case value.IsMapping():
		object := map[string]any{}
		for name, member := range value.Members() {
			object[name] = rebuilt(t, member)
		}
		return object
	case value.IsList():
		list := []any{}
		for item := range value.Items() {
			list = append(list, rebuilt(t, item))
		}
		return list
	}
	if err := value.Decode(&whole); err != nil {
		t.Fatalf("%q: %v", value.Raw(), err)
	}
	return whole
}

func FuzzValues(f *testing.F) {
	f.Add(`{"a\"}": [1, "]\\", {"\u00e9":null}] , "b":{}} [ ] 7"x"`)
	f.Fuzz(func(t *testing.T, text string) {
		values, _ := ReadJSON("", []byte(strings.ToValidUTF8(text, "?")))
		for _, value := range values {
			var want any
			if err := value.Decode(&want); err != nil || !reflect.DeepEqual(rebuilt(t, value), want) {
				t.Errorf("%q was read as %v: %v", value.Raw(), rebuilt(t, value), err)
			}
		}
	})
}
