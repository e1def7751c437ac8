package frontmatter_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/catalog-context-graph/ccg/ingest/internal/frontmatter"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// pages gives the id with its line, or the line of the fault, and then the body.
var pages = map[string]string{
	"---\nid: a\n---\nText\n":                     "a@2|Text",
	"\uFEFF\r\n--- \r\nid: a\r\n---\r\nA\r\nB":    "a@3|A\nB",
	"---\rid: a\r---":                             "a@2|",
	"---\nx: |\n  ---\nid: a\n---\n\n    code\n":  "a@4|    code",
	"---\n# nothing\n---\nText":                   "|Text",
	"Text\n---\nid: a\n---\n":                     "|Text\n---\nid: a\n---",
	"\n---\nid: a\n":                              "fault@2|---\nid: a",
	"---\nid: a\nid: b\n---\nText":                "fault@3|Text",
	"---\nid:a\n---\n":                            "fault@2|",
	"---\nid: a\nname:\u00a0b\nversion: 1\n---\n": "fault@3|",
}

func TestParse(t *testing.T) {
	for text, want := range pages {
		page, fault := frontmatter.Parse([]byte(text))
		got := "|" + page.Body
		if fault != nil {
			got = fmt.Sprintf("fault@%d%s", fault.Line, got)
		} else if id := yamljson.Of(page.Matter).Get("id").Node; id != nil {
			got = fmt.Sprintf("%s@%d%s", id.Value, id.Line, got)
		}
		if got != want {
			t.Errorf("%q gives %q, not %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range pages {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		page, fault := frontmatter.Parse([]byte(text))
		if page.Matter != nil && (fault != nil || !yamljson.Of(page.Matter).IsMapping()) || fault != nil && (fault.Line < 1 || fault.Message == "") {
			t.Errorf("page %+v with fault %+v", page, fault)
		}
		if strings.Contains(text, "\r") {
			return
		}
		saved, savedFault := frontmatter.Parse([]byte("\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")))
		if saved.Body != page.Body || (savedFault == nil) != (fault == nil) {
			t.Errorf("with a BOM and CRLF it gives %+v and %+v", saved, savedFault)
		}
	})
}
