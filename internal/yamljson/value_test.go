package yamljson

import (
	"fmt"
	"strings"
	"testing"
)

func describe(v Value) string {
	parts := []string{fmt.Sprintf("%d %s %q %q %d %t", v.Line(), v.Shape(), v.Scalar(), v.Text(), v.Len(), v.IsEmpty())}
	for name, member := range v.Members() {
		parts = append(parts, name, describe(member), describe(v.Get(name)))
	}
	for item := range v.Items() {
		parts = append(parts, describe(item))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestAValueReadsAlikeHoweverItWasParsed(t *testing.T) {
	text := []byte("{\"a\": [1.50, true,\n null, \" x\\n\", \"\"],\n\"null\": { }, \"c\": [ ],\n\"d\": {\"e\": \"null\"}}")
	values, _ := ReadJSON("", text)
	fromJSON, _ := FromJSON(values[0])
	want := describe(Of(Document{Text: text, Line: 1}.Parse()[0].Root))
	for _, value := range []Value{values[0], fromJSON} {
		if got := describe(value); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if found := value.Member("D", "E"); found.Scalar() != "null" || found.Line() != 4 {
			t.Errorf("d.e is %s", describe(found))
		}
		if got := describe(value.Get("a").Get("b").Get("c")); got != `(0 absent "" "" 0 true)` {
			t.Errorf("a missing value is %s", got)
		}
	}
}
