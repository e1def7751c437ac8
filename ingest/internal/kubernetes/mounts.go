package kubernetes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// mount is a file of a ConfigMap or a Secret in a volume, or without a key all its files.
type mount struct {
	configImport
	key, volume string
}

var (
	// noSettings matches the names of ConfigMaps that hold certificates and the like.
	noSettings = lazy.Regexp(
		`(?:^|[.-])(?:ca|cabundle|crt|certs?|certificates?|tls|trust\w*|dashboards?|scripts?)(?:$|[.-])`)
	// onlyCredentials matches the names of Secrets, and of their files, that hold no address.
	onlyCredentials = lazy.Regexp(`(?:^|[.-])(?:tokens?|passwords?|htpasswd|basic-auth|licen[cs]e|` +
		`keys?|key(?:store|tab|ring)|jks|ssh|ssl|mtls|jwt|gpg|pki|signing|letsencrypt|wildcard|` +
		`regcred|(?:image)?pull-?secrets?|docker-?(?:registry|config\w*|cfg|hub)|` +
		`service-?account|(?:aws|azure|gcp|google|git)-cred\w*)(?:$|[.-])`)
	// settingReference matches ${NAME}, ${env:NAME}, ${NAME:default} and ${NAME:-default}.
	settingReference = lazy.Regexp(`\$\{(?:env:)?([\w.-]+)(:-?([^{}]*))?\}`)
)

// podContainers returns a pod's containers, each with the ConfigMaps and Secrets that it mounts.
func (r *fileReader) podContainers(podSpec fields) []container {
	all := append(r.containers(podSpec, "containers"), r.containers(podSpec, "initContainers")...)
	for volume := range podSpec.each("volumes") {
		mounted := false
		for i := range all {
			for _, subPath := range all[i].subPaths[volume.text("name")] {
				all[i].mounts, mounted = append(all[i].mounts, r.mounts(volume, subPath)...), true
			}
		}
		// A patch may give a volume that only its base mounts.
		if mounts := r.mounts(volume, ""); !mounted && len(mounts) > 0 {
			all = append(all, container{init: true, mounts: mounts, origin: r.origin(volume.line)})
		}
	}
	return all
}

func (r *fileReader) mounts(volume fields, subPath string) (all []mount) {
	for _, source := range append(slices.Collect(volume.in("projected").each("sources")), volume) {
		ref := source.in("configMap")
		whole := configImport{configMap: ref.text("name"), optional: ref.text("optional") == "true"}
		if whole.configMap == "" {
			ref = source.in("secret")
			provider := source.in("csi", "volumeAttributes").text("secretProviderClass")
			whole.secret = cmp.Or(ref.text("secretName"), ref.text("name"), provider)
		}
		if whole.configMap+whole.secret == "" {
			continue
		}
		whole.origin = r.origin(ref.line)
		items := slices.Collect(ref.each("items"))
		if len(items) == 0 {
			all = append(all, mount{whole, subPath, volume.text("name")})
		}
		for _, item := range items {
			if subPath == "" || strings.HasPrefix(item.text("path")+"/", subPath+"/") {
				all = append(all, mount{whole, item.text("key"), volume.text("name")})
			}
		}
	}
	return all
}

// mountedSettings returns the settings in a container's files, as variables.
func (e *environment) mountedSettings(c container) (all []variable) {
	mounted := slices.Clone(c.files)
	for _, m := range c.mounts {
		entries := e.configMapOf(e.workload, m.configMap)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if m.key == "" || m.key == key {
				mounted = append(mounted, entries[key])
			}
		}
	}
	for _, file := range mounted {
		// Files may use only half the budget, so that the container's variables are still read.
		if len(file.value) > e.budget-maxAdded/2 {
			file.value = unknown
		}
		e.spend(len(file.value))
		if _, read := e.settings[file]; !read {
			e.settings[file] = settingsIn(file)
		}
		for _, v := range e.settings[file] {
			all = append(all, e.filledIn(v, e.settings[file]))
		}
	}
	return all
}

// filledIn expands references to the container's variables and the file's other settings, as Spring or envsubst would.
func (e *environment) filledIn(v variable, others []variable) variable {
	v.written = settingReference().ReplaceAllString(v.value, "$$($1)")
	v.value = settingReference().ReplaceAllStringFunc(v.value, func(written string) string {
		parts := settingReference().FindStringSubmatch(written)
		value, found := e.values[parts[1]]
		if !found {
			value = written
			if at := slices.IndexFunc(others, func(other variable) bool { return other.name == parts[1] }); at >= 0 {
				value = others[at].value
			} else if parts[1] == "HOSTNAME" {
				value = perPod
			} else if parts[2] != "" {
				value = parts[3]
			}
		}
		if isCredentialFlag(parts[1]) || !e.spend(len(value)) {
			return unknown
		}
		return value
	})
	return v
}

// examineMount notes a doubt where files of settings are not known.
func (x *needFinder) examineMount(w *workload, m mount) {
	switch {
	case m.secret != "":
		x.examineMountedSecret(w, m)
	case m.key != "" && !settingsFile().MatchString(m.key), noSettings().MatchString(m.configMap):
	case !m.optional && x.lacks(w, m.configMap):
		x.doubtSettings(w, m.configImport, "it mounts a ConfigMap that is not in the input")
	}
}

// examineMountedSecret goes by the Secret's keys or, where those are not known, by its name and its volume's.
func (x *needFinder) examineMountedSecret(w *workload, m mount) {
	if x.needOperatorOf(w, m.secret, m.origin) {
		return
	}
	keys := x.secretKeysOf(w, m.secret)
	if m.key != "" {
		keys = []string{m.key}
	}
	for _, key := range keys {
		x.examineVariable(w, variable{name: key, value: unknown, secret: m.secret, origin: m.origin})
	}
	isSettings := func(key string) bool {
		return settingsFile().MatchString(key) && !onlyCredentials().MatchString(key)
	}
	mayHoldAddress := keys == nil && !noSettings().MatchString(m.volume) || slices.ContainsFunc(keys, isSettings)
	if mayHoldAddress && !noSettings().MatchString(m.secret) && !onlyCredentials().MatchString(m.secret) {
		doubt := x.doubtOf(w, m.configImport, "it mounts a Secret, which may hold an address")
		if doubt.Name == "envFrom" {
			doubt.Name = "volumes"
		}
		w.doubt(doubt)
	}
}
