package deploys

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/textfile"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const eventPrefix = "dev.cdevents."

var (
	serviceEvent      = lazy.Regexp(`^dev\.cdevents\.service\.([a-z]+)`)
	statusByPredicate = map[string]graph.DeployStatus{
		"deployed": graph.DeploySucceeded, "upgraded": graph.DeploySucceeded, "rolledback": graph.DeployRolledBack,
	}
)

func isEvent(object yamljson.Value) bool {
	return strings.HasPrefix(typeOfEvent(object), eventPrefix)
}

// typeOfEvent reads that of a CDEvent, or of a CloudEvent around one.
func typeOfEvent(object yamljson.Value) string {
	return cmp.Or(object.Member("context", "type").Text(), object.Member("data", "context", "type").Text(),
		object.Get("type").Text())
}

// readEvent passes over the events that are no deploys, such as a build's.
func (r *fileReader) readEvent(envelope yamljson.Value) error {
	parts := serviceEvent().FindStringSubmatch(typeOfEvent(envelope))
	if parts == nil || statusByPredicate[parts[1]] == "" {
		return nil
	}
	event := contentOf(envelope)
	header, subject := event.Get("context"), event.Get("subject")
	if !subject.IsMapping() {
		return errors.New("this CDEvent has no subject, or its CloudEvent no data in JSON")
	}
	at, err := timeAt(header, "timestamp")
	if !header.Get("timestamp").Present() && envelope.Get("time").Present() {
		at, err = timeAt(envelope, "time")
	}
	if err != nil {
		return err
	}
	artifact, version := splitArtifact(subject.Member("content", "artifactId").Text())
	name := cmp.Or(nameOfSubject(subject.Get("id").Text()), artifact)
	if name == "" {
		return errors.New("this CDEvent names no service: subject.id is missing, or is no name")
	}
	environment := subject.Member("content", "environment")
	// The source is a URL, which may hold a credential.
	id := sha256.Sum256([]byte(header.Get("source").Text() + " " + cmp.Or(header.Get("id").Text(), at.String())))
	names := []string{name, artifact, refs.WithoutEnvironment(path.Base(name))}
	r.add(graph.DeployTarget{Kind: graph.TargetService, Name: name, Names: names}, graph.Deploy{
		ID: fmt.Sprintf("%.8x", id), Version: version, Time: at, Status: statusByPredicate[parts[1]],
		Environment: r.environmentNamed(cmp.Or(nameOfSubject(environment.Get("id").Text()), environment.Text())),
		Origin:      r.origin(envelope.Line()),
	})
	return nil
}

// contentOf returns the event itself, or the data of its CloudEvent: an object, JSON text or base64.
func contentOf(envelope yamljson.Value) yamljson.Value {
	data := envelope.Get("data")
	switch {
	case envelope.Get("context").IsMapping():
		return envelope
	case data.IsMapping():
		return data
	}
	decoded, _ := base64.StdEncoding.DecodeString(envelope.Get("data_base64").Text()) // What is broken has no subject.
	values, _ := yamljson.ReadJSON("", textfile.Decode([]byte(cmp.Or(data.Text(), string(decoded)))))
	if len(values) != 1 {
		return yamljson.Value{}
	}
	return values[0]
}

// nameOfSubject keeps only the path of an ID that is a URL.
func nameOfSubject(id string) string {
	if address, err := url.Parse(id); err == nil && address.Host != "" {
		id = address.Path
	}
	return safeName(strings.Trim(id, "/"))
}

// splitArtifact reads a package URL, of whose qualifiers only the tag is kept, or an image.
func splitArtifact(id string) (name, version string) {
	rest, isPackage := strings.CutPrefix(id, "pkg:")
	if !isPackage {
		if refs.IsImage(id) {
			return graph.SplitImage(id)
		}
		return "", ""
	}
	rest, _, _ = strings.Cut(rest, "#")
	rest, query, _ := strings.Cut(rest, "?")
	qualifiers, _ := url.ParseQuery(query) // It returns those that parse.
	name, version, _ = strings.Cut(path.Base(rest), "@")
	name, tag, _ := strings.Cut(name, ":")
	version, _ = url.PathUnescape(version)
	return safeName(name), cmp.Or(safeName(qualifiers.Get("tag")), safeName(tag), safeName(version))
}
