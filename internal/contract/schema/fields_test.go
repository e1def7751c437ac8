package schema

import (
	"fmt"
	"strings"
	"testing"
)

// js lets a test write JSON with single quotes.
func js(text string) []byte { return []byte(strings.ReplaceAll(text, "'", `"`)) }

// bomb doubles at each of its levels: body refers to the next level twice, as NEXT.
func bomb(levels int, body, last string) []byte {
	var definitions []string
	for i := range levels {
		definitions = append(definitions, fmt.Sprintf("'d%d':%s", i, strings.ReplaceAll(body, "NEXT", fmt.Sprintf("{'$ref':'#/$defs/d%d'}", i+1))))
	}
	return js(fmt.Sprintf("{'$ref':'#/$defs/d0','$defs':{%s,'d%d':%s}}", strings.Join(definitions, ","), levels, last))
}

func TestFields(t *testing.T) {
	for _, c := range []struct {
		format            Format
		schema, want, gap string
	}{
		{JSONSchema, "\ufeff{'properties':{'b':{'type':'array','items':{'type':'number'}},\r\n'a':{}},'required':['b']}", "a: b:array!", ""},
		{JSONSchema, "{'properties':{'l':{'items':{'properties':{'é':{'type':'string','nullable':true}},'required':['é']}}}}", "l:array l[].é:null,string!", ""},
		{JSONSchema, "{'oneOf':[{'properties':{'k':{'const':1},'x':{'enum':['a']}},'required':['k','x']},{'allOf':[{'properties':{'k':{'type':'string'}}},{'required':['k']}]}]}", "k:integer,string! x:string", ""},
		{JSONSchema, "{'type':'object','properties':{'next':{'$ref':'#'},'gone':false}}", "next:object", ""},
		{JSONSchema, "{'properties':{'a':{'$ref':'#/components/schemas/a~1b'},'b':{'$ref':'#/components/schemas/a~1b'}},'components':{'schemas':{'a/b':{'properties':{'c':true}}}}}", "a:object a.c: b:object b.c:", ""},
		{JSONSchema, "{'$id':'https://example.com/a','properties':{'a':{'$ref':'b'},'c':{'$ref':'#c'}},'$defs':{'b':{'$id':'b','type':'null'},'c':{'$anchor':'c','type':'boolean'}}}", "a:null c:boolean", ""},
		{JSONSchema, "{'if':{'properties':{'a':{}}},'then':{'properties':{'b':{'type':'string'}},'required':['b']}}", "b:string", ""},
		{JSONSchema, "{'properties':{'a':{'$ref':'https://me:secret@example.com/a?token=1'}}}", "a:", `$ref "https://example.com/a" is not`},
		{JSONSchema, "{'properties':{'a':{'$ref':'#/properties/a'}}}", "a:", "leads back to itself"},
		{Avro, "{'type':'record','name':'n.A','fields':[{'name':'e','type':{'type':'enum','name':'E','symbols':['X']}},{'name':'f','type':['null','n.E','long']},{'name':'l','type':{'type':'array','items':{'type':'record','name':'B','fields':[{'name':'up','type':'A'}]}}},{'name':'u','type':'Other'}]}",
			"e:string! f:integer,null,string l:array! l[].up:object! u:!", `"Other" is not defined`},
	} {
		fields, gaps, err := Fields(c.format, js(c.schema))
		var got []string
		for _, field := range fields {
			got = append(got, field.Path+":"+strings.Join(field.Types, ",")+map[bool]string{true: "!"}[field.Required])
		}
		if err != nil || strings.Join(got, " ") != c.want || (len(gaps) == 0) != (c.gap == "") || !strings.Contains(strings.Join(gaps, ""), c.gap) {
			t.Errorf("%s\ngot %q, %q, %v; want %q, %q", c.schema, got, gaps, err, c.want, c.gap)
		}
	}
}

func TestFieldsStopAtTheirLimits(t *testing.T) {
	for body, want := range map[string]int{"{'properties':{'a':NEXT,'b':NEXT}}": MaxPaths, "{'properties':{'a':NEXT}}": maxPathDepth} {
		fields, gaps, err := Fields(JSONSchema, bomb(60, body, "{}"))
		if err != nil || len(fields) != want || len(gaps) != 1 {
			t.Errorf("%s: %d fields, %q, %v", body, len(fields), gaps, err)
		}
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	for _, c := range []struct {
		format     Format
		text, want string
	}{
		{"protobuf", "{}", `"protobuf" cannot be read`},
		{JSONSchema, "", "ends too early"},
		{JSONSchema, "{\n'a':1,\n}", "line 3"},
		{JSONSchema, "{} {}", "more text follows"},
		{JSONSchema, "{\x00}\x00", "UTF-16"},
		{JSONSchema, "[]", "an object, true or false"},
		{JSONSchema, "{'minimum':1e99999999999999999999}", "1000 digits"},
		{JSONSchema, strings.Repeat("{'not':", 300) + "{}" + strings.Repeat("}", 300), "256 deep"},
		{JSONSchema, strings.Repeat(" ", maxBytes+1), "4 MiB"},
		{Avro, "{'type':'record','name':'A','fields':[{'name':'a'}]}", `field "a": an Avro type`},
	} {
		if _, _, err := Fields(c.format, js(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestStructure(t *testing.T) {
	for _, c := range []struct {
		format       Format
		schema, want string
	}{
		{JSONSchema, "{'title':'T','x-a':1,'mine':2,'properties':{'description':{'type':'string','description':'T','default':'T','examples':['T'],'enum':['a']},'b':'T'},'items':[{'$comment':'T','maximum':1e400}],'minimum':'T'}",
			"{'items':[{'maximum':1e400}],'properties':{'b':true,'description':{'enum':['a'],'type':'string'}}}"},
		{JSONSchema, "{'$ref':'#/components/schemas/a','components':{'note':'T','schemas':{'a':{'title':'T','type':'null'},'b':{}}}}",
			"{'$ref':'#/components/schemas/a','components':{'schemas':{'a':{'type':'null'}}}}"},
		{Avro, "{'type':'record','name':'A','doc':'T','fields':[{'name':'doc','type':['null',{'type':'array','items':'int','doc':'T'}],'default':null,'example':'T','values':'T'}]}",
			"{'fields':[{'name':'doc','type':['null',{'items':'int','type':'array'}]}],'name':'A','type':'record'}"},
	} {
		if got, err := Structure(c.format, js(c.schema)); err != nil || string(got) != string(js(c.want)) {
			t.Errorf("got %s, %v; want %s", got, err, js(c.want))
		}
	}
}
