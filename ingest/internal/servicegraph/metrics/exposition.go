package metrics

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// maxLine bounds the work of the patterns below, which are slow on long text.
const maxLine = 1 << 20

var (
	// counterStart matches a sample of either counter. A name with dots is quoted inside the braces.
	counterStart = lazy.Regexp(`^(?:[\w:]*(?:` + requestsSuffix + `|` + failuresSuffix + `)(?:[\s{]|$)|` +
		`\{"[\w:.]*(?:` + requestsSuffix + `|` + failuresSuffix + `)"\s*,)`)
	metricName = lazy.Regexp(`^[\w:]+$`)
	outbound   = lazy.Regexp(`\bdirection\s*=\s*"outbound"`)
	// sampleParts leaves off a timestamp and an exemplar, which the parser refuses as OpenMetrics writes them.
	sampleParts = lazy.Regexp(
		`^([^{]*\{(?:[^"}]|"(?:[^"\\]|\\.)*")*\})\s*(\S+)(?:\s+[-+.\deE]+)?(?:\s+#.*)?$`)

	errBadSample = errors.New(`this line is cut short or malformed: expected name{client="a",server="b"} 12`)
	errLongLine  = fmt.Errorf("this line is longer than the limit of %d MiB", maxLine>>20)
	errNoEnds    = errors.New(`no series has both a "client" and a "server" label`)
)

// lines also splits a text whose lines end in carriage returns alone.
func lines(text []byte) iter.Seq[[]byte] {
	if bytes.IndexByte(text, '\n') < 0 {
		return bytes.SplitSeq(text, []byte("\r"))
	}
	return bytes.Lines(text)
}

func isCounter(line []byte) bool {
	if bytes.Contains(line, []byte("service_graph_request_")) {
		return counterStart().Match(bytes.TrimSpace(textfile.Opening(line)))
	}
	name, _, hasLabels := bytes.Cut(line, []byte("{"))
	name = bytes.TrimSpace(name)
	if !hasLabels || !bytes.HasSuffix(name, []byte("_total")) ||
		!metricName().Match(name) || !isMeshCounter(string(name)) {
		return false
	}
	// Any program may have a counter with the name of Linkerd's.
	return isIstioCounter(string(name)) || outbound().Match(line)
}

// IsExposition reports whether text is a scrape with counters of calls.
func IsExposition(text []byte) bool {
	for line := range lines(text) {
		if isCounter(line) {
			return true
		}
	}
	return false
}

// ReadExposition takes in a scrape, whose counters run from an unknown start.
// It parses each line alone, so that a bad one costs only itself.
func (s *Set) ReadExposition(file files.Whole) {
	parser := expfmt.NewTextParser(model.UTF8Validation)
	var found []series
	origin := graph.Origin{File: file.Name}
	for line := range lines(file.Text) {
		origin.Line++
		if !isCounter(line) {
			continue
		}
		sample, value, err := parseSample(&parser, string(bytes.TrimSpace(line)))
		if err != nil {
			s.report.Lose("invalid-edge", origin, err)
			continue
		}
		found = append(found, series{labels: sample, origin: origin, count: countOf(s.report, value, origin)})
	}
	if kept, _ := s.add(found); kept == 0 && len(s.report.Findings) == 0 {
		s.report.Lose("invalid-document", found[0].origin, errNoEnds)
	}
}

func parseSample(parser *expfmt.TextParser, line string) (found labels, value string, err error) {
	if len(line) > maxLine {
		return nil, "", errLongLine
	}
	parts := sampleParts().FindStringSubmatch(line)
	if parts == nil {
		return nil, "", errBadSample
	}
	families, err := parser.TextToMetricFamilies(strings.NewReader(parts[1] + " 0\n"))
	if err != nil {
		return nil, "", errBadSample
	}
	found = labels{}
	for name, family := range families {
		found[model.MetricNameLabel] = name
		for _, label := range family.GetMetric()[0].GetLabel() {
			found[label.GetName()] = label.GetValue()
		}
	}
	return found, parts[2], nil
}
