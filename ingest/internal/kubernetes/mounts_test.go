package kubernetes

import (
	"fmt"
	"strings"
	"testing"
)

func mounting(configMap, subPath string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {volumes: [{name: v, configMap: {name: %s}}],
  containers: [{%s, volumeMounts: [{name: v, subPath: %q}]}]}}`, configMap, env("WHERE=db"), subPath)
}

func configMapWith(file, text string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: conf}, data: {%s: %q}}", file, text)
}

func TestAMountedFileGivesNeeds(t *testing.T) {
	const edge = "web -> db"
	for _, c := range []struct{ file, text, want string }{
		{"application.yaml", "spring:\n  datasource:\n    url: jdbc:postgresql://db:5432/x\n", edge},
		{"profiles.yaml", "a: b\n---\ndb: {host: db}\n", edge},
		{"variable.yaml", "db: {host: '${WHERE:other}'}", edge},
		{"default.yaml", "db: {host: '${UNSET:db}'}", edge},
		{"collector.yaml", "a: {endpoint: '${env:WHERE}:4317'}\nb: {endpoint: '${HOSTNAME}:80'}", edge},
		{"broken.yaml", "a: [\nhost: db\n", edge},
		{"a.properties", "# old.url=http://old\nat=db\ndb.url=jdbc\\:mysql\\://${at}/x\n", edge},
		{".env", "export DB_HOST=\"db\" # main\n", edge},
		{"a.toml", "[database]\nhost = 'db'\n", edge},
		{"a.json", `{"ConnectionStrings": {"Main": "Server=db;Password=x"}, "links": [{"url": "https://a.example.com"}]}`, edge},
		{"nginx.conf", "server {\n listen 80;\n server_name a.example.com;\n location / { proxy_pass http://db/; }\n}", edge},
		{"upstream.conf", "upstream all {\n server db:80 weight=2;\n}\nproxy_pass http://all;", edge},
		{"run.sh", "curl https://a.example.com\ncurl http://db/x\n", edge},
		{"DB_HOST", "db", edge},
		{"outside.yaml", "db: {host: x.rds.amazonaws.com}", "x.rds.amazonaws.com"},
		{"hidden.yaml", "db: {url: '${UNSET}'}", "db.url"},
		{"large.yaml", strings.Repeat("a: b\n", maxValue), "large.yaml"},
		{"none.yaml", "name: db\npassword: 'swordfish:5432'\nserver: {port: 80, address: 0.0.0.0}", ""},
		{"none.conf", "requirepass swordfish:5432\nbind 0.0.0.0\n", ""},
	} {
		t.Run(c.file, func(t *testing.T) {
			claims := read(t, served("db"), mounting("conf", ""), configMapWith(c.file, c.text))
			found := append(append(edges(claims), addresses(claims)...), doubted(claims)...)
			equal(t, strings.Join(found, ", "), c.want)
		})
	}
}

func TestOnlyTheMountedFileCounts(t *testing.T) {
	equal(t, edges(read(t, served("db"), mounting("conf", "b.env"), configMapWith("a.env", "DB_HOST=db"))), nil)
}

func TestAMissingMountIsADoubtUnlessItHoldsCertificates(t *testing.T) {
	claims := read(t, served("db"), mounting("web-config", ""))
	equal(t, doubted(claims), []string{"web-config"})
	equal(t, claims.Workloads[1].Doubts[0].Guesses, []string{"db", "web"})
	equal(t, doubted(read(t, mounting("kube-root-ca.crt", ""))), nil)
}

func TestAGeneratedFileIsMounted(t *testing.T) {
	claims, err := readTree(t, map[string]string{
		"web.yaml": mounting("conf", ""), "db.yaml": served("db"), "in/a.properties": "db.host=db",
		"kustomization.yaml": "resources: [web.yaml]\nconfigMapGenerator: [{name: conf, files: [in/a.properties]}]",
	}, ".")
	equal(t, err, nil)
	equal(t, edges(claims), []string{"web -> db"})
	equal(t, doubted(claims), nil)
}

func TestManyDashboardsLoseNothing(t *testing.T) {
	documents := []string{served("db"), mounting("conf", ""), configMapWith("z.env", "DB_HOST=db")}
	for i := range 40 {
		documents = append(documents, configMapWith(fmt.Sprint("d", i, ".json"), "["+strings.Repeat(" ", 60_000)+"]"))
	}
	claims := read(t, documents...)
	wantFindings(t, claims)
	equal(t, edges(claims), []string{"web -> db"})
}

func TestAMountedSecretIsInDoubtUnlessItHoldsOnlyCredentials(t *testing.T) {
	const certificate = "{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: c}, spec: {secretName: web-front}}"
	for volume, want := range map[string]string{
		"name: v, secret: {secretName: web-secret}":                                           "web-secret",
		"name: v, secret: {secretName: schema-registry}":                                      "schema-registry",
		"name: tls, secret: {secretName: web-secret, items: [{key: app.yaml, path: a}]}":      "web-secret",
		"name: tls, secret: {secretName: web-secret}":                                         "",
		"name: v, secret: {secretName: web-secret, items: [{key: key.json, path: key.json}]}": "",
		"name: v, secret: {secretName: web-front}":                                            "",
		"name: v, secret: {secretName: regcred}":                                              "",
		"name: v, secret: {secretName: ghcr-pull-secret}":                                     "",
		"name: v, secret: {secretName: dockerconfigjson}":                                     "",
		"name: v, secret: {secretName: kafka-jks}":                                            "",
		"name: v, secret: {secretName: gcp-service-account}":                                  "",
	} {
		t.Run(volume, func(t *testing.T) {
			pod := "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {volumes: [{" + volume + "}], containers: [{name: a}]}}"
			equal(t, strings.Join(doubted(read(t, pod, certificate)), " "), want)
		})
	}
}
