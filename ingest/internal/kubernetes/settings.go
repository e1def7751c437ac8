package kubernetes

import (
	"path"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

// This file turns a file of settings into variables, so that one set of rules finds the addresses in both.

var (
	settingsFile = lazy.Regexp(`(?i)\.(?:ya?ml|json|properties|env|conf|cfg|ini|toml)(?:\.template)?$`)
	// settingLine matches "name=value", "name: value" and "name value;".
	settingLine = lazy.Regexp(`^(?:export |- )?["']?([A-Za-z_][\w.\[\]-]*)["']?(?:\s*=\s*|:\s+|\s+)(.*?)[;,]?$`)
	sectionLine = lazy.Regexp(`^\[+([\w.-]+)\]+$`)
	comment     = lazy.Regexp(`^(?:[#;!]|//|--|<!--).*|\s#.*`)
	// nginx names its targets like passwords, and may name a group of servers in place of a host.
	nginxPass     = lazy.Regexp(`\b(?:proxy|grpc|fastcgi|uwsgi|scgi|memcached)_pass\s+(?:\w+://)?([\w.:-]+)`)
	nginxUpstream = lazy.Regexp(`\bupstream\s+([\w.-]+)\s*\{`)
	nginxServer   = lazy.Regexp(`[{;]\s*server\s+([\w.:-]+)`)
)

// settingsIn reads an entry of a ConfigMap as a file. Each setting has the file's origin.
func settingsIn(file variable) (all []variable) {
	extension, isSettings := strings.ToLower(path.Ext(file.name)), settingsFile().MatchString(file.name)
	if file.value == unknown {
		// Large JSON is a dashboard or data.
		file.unread = isSettings && extension != ".json"
		file.incidental = true
		return []variable{file}
	}
	if text := strings.TrimSpace(file.value); !isSettings && !strings.Contains(text, "\n") {
		// A ConfigMap of variables gives a file for each.
		return []variable{{name: file.name, value: text, origin: file.origin}}
	}
	if extension == ".yaml" || extension == ".yml" || extension == ".json" {
		all = settingsOfTrees(file.value, extension == ".json")
	}
	if all == nil {
		all = settingsOfLines(file.value)
	}
	for i := range all {
		all[i].origin, all[i].incidental = file.origin, all[i].incidental || !isSettings
	}
	return all
}

// settingsOfTrees names each value by its path, and gives it its line. It returns nil if the text does not parse.
func settingsOfTrees(text string, isJSON bool) (all []variable) {
	var visit func(name string, v yamljson.Value, incidental bool)
	visit = func(name string, v yamljson.Value, incidental bool) {
		if len(name) > maxSettingName {
			name = name[len(name)-maxSettingName:]
		}
		if value := v.Scalar(); value != "" {
			setting := variable{name: strings.TrimPrefix(name, "."), value: value}
			setting.origin.Line, setting.incidental = v.Line(), incidental || strings.Contains(value, "\n")
			all = append(all, setting)
		}
		for item := range v.Items() {
			if variable := item.ScalarAt("name"); variable != "" && item.Get("value").IsScalar() {
				visit(variable, item.Get("value"), incidental || isJSON)
			} else {
				// In JSON, such lists are mostly a dashboard's panels and links.
				visit(name, item, incidental || isJSON && item.IsMapping())
			}
		}
		for key, member := range v.Members() {
			visit(name+"."+key, member, incidental)
		}
	}
	for _, tree := range (yamljson.Document{Text: []byte(text), Line: 1}).Parse() {
		if tree.Fault != nil {
			return nil
		}
		visit("", yamljson.Of(tree.Root), false)
	}
	return all
}

// maxSettingName bounds a path, of which the end says most.
const maxSettingName = 200

func settingsOfLines(text string) (all []variable) {
	section, upstreams := "", map[string]bool{}
	for _, parts := range nginxUpstream().FindAllStringSubmatch(text, -1) {
		upstreams[parts[1]] = true
	}
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
		line = comment().ReplaceAllString(strings.TrimSpace(line), "")
		targets := append(nginxPass().FindAllStringSubmatch(line, -1), nginxServer().FindAllStringSubmatch(line, -1)...)
		for _, parts := range targets {
			if !upstreams[parts[1]] && !strings.HasPrefix(parts[1], "unix:") && !strings.HasSuffix(parts[1], ":") {
				all = append(all, variable{name: "server", value: "http://" + parts[1]})
			}
		}
		switch parts := settingLine().FindStringSubmatch(line); {
		case line == "", len(targets) > 0 && !strings.Contains(line, "${"):
		case sectionLine().MatchString(line):
			section = strings.Trim(line[:min(len(line), maxSettingName)], "[]") + "."
		case parts != nil:
			name, _, _ := strings.Cut(parts[1], "[")
			value := strings.ReplaceAll(quotes.Replace(parts[2]), `\:`, ":")
			all = append(all, variable{name: section + name, value: value})
		default:
			all = append(all, variable{name: unnamedArgument, value: line, incidental: true})
		}
	}
	return all
}
