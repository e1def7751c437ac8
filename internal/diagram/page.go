package diagram

import (
	"embed"
	"encoding/json"
	"io/fs"
	"strings"
	"sync"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// ExtrasKey is where a result's _meta holds the Extras.
const ExtrasKey = "ccg/map"

//go:embed page/index.html page/style.css page/*.js page/dagre
var pageFiles embed.FS

// imports are for the type checker: in the page, all modules share one scope.
var imports = lazy.Regexp(`(?m)^import [^;]*;\r?\n`)

var sourceMap = lazy.Regexp(`(?m)^//# sourceMappingURL=.*`)

// App returns the page as an MCP App, which gets its map from the host.
var App = sync.OnceValue(func() string {
	read := func(name string) string {
		content, _ := pageFiles.ReadFile(name) // It is embedded.
		return string(content)
	}
	modules, _ := fs.Glob(pageFiles, "page/*.js")
	var script strings.Builder
	for _, module := range modules {
		script.WriteString(imports().ReplaceAllString(read(module), ""))
	}
	dagre := sourceMap().ReplaceAllString(read("page/dagre/dagre.min.js"), "")
	return strings.NewReplacer(
		"<!-- style -->", "<style>\n"+read("page/style.css")+"</style>",
		"<!-- scripts -->", "<script>\n/* dagre\n\n"+read("page/dagre/LICENSE")+"*/\n"+dagre+"</script>\n"+
			"<script type=\"module\">\n"+script.String()+"start();\n</script>",
	).Replace(read("page/index.html"))
})

// Result is an answer of show_map, as a host gives it to the page.
type Result struct {
	Answer json.RawMessage    `json:"structuredContent"`
	Meta   map[string]*Extras `json:"_meta"`
}

// ResultOf joins an answer and its extras.
func ResultOf(answer json.RawMessage, extras *Extras) Result {
	return Result{answer, map[string]*Extras{ExtrasKey: extras}}
}

// HTML returns the page with an answer of show_map in it.
func HTML(answer json.RawMessage, extras *Extras) (string, error) {
	// Marshal escapes <, so that no text can end the script.
	result, err := json.Marshal(ResultOf(answer, extras))
	script := `<script id="result" type="application/json">` + string(result) + "</script>"
	return strings.Replace(App(), "<!-- result -->", script, 1), err
}
