package metrics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/common/model"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/ingest/internal/files"
	"github.com/catalog-context-graph/ccg/ingest/internal/servicegraph/calls"
	"github.com/catalog-context-graph/ccg/internal/fetch"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/yamljson"
)

const defaultWindow = 7 * 24 * time.Hour

// counterName matches a name from the server that may go into a query.
var counterName = lazy.Regexp(`^[\w:.]+$`)

// Server says which Prometheus to ask, and how.
type Server struct {
	URL, Token string
	// Selector narrows the series, as in cluster="eu". Headers holds "Name: value".
	Selector string
	Headers  []string
}

// server is a Prometheus that is asked about one window.
type server struct {
	client *fetch.Client
	end    time.Time
	window time.Duration
	// matchers is empty, or the user's with a comma before each.
	matchers string
	// Report has the findings of all answers, with repeats.
	files.Report
}

// Ask takes in how much the counters of a live server grew in the window that
// ends now. If a request fails, or there is no series, it takes in nothing.
func (s *Set) Ask(ctx context.Context, asked Server, window time.Duration) error {
	client, err := fetch.New(asked.URL, asked.Token)
	if err == nil {
		err = client.AddHeaders(asked.Headers)
	}
	matchers, selectorErr := parseSelector(asked.Selector)
	if err = cmp.Or(err, selectorErr); err != nil {
		return fmt.Errorf("cannot ask Prometheus: %w", err)
	}
	window = max(cmp.Or(window, defaultWindow).Truncate(time.Second), time.Second)
	live := server{client: client, end: time.Now(), window: window, matchers: matchers}
	found, err := live.read(ctx)
	for _, finding := range live.Findings {
		finding.Origin = live.origin()
		if !slices.Contains(s.report.Findings, finding) {
			s.report.Findings = append(s.report.Findings, finding)
		}
	}
	if err == nil {
		if kept, _ := s.add(found); kept > 0 {
			return nil
		}
		err = live.noSeries()
	}
	s.report.Lose("unreadable-server", live.origin(), err)
	return fmt.Errorf("cannot read Prometheus: %w", err)
}

func (p *server) origin() graph.Origin {
	return graph.Origin{File: p.client.Name()}
}

func (p *server) noSeries() error {
	fix := "send it the output of the Collector's servicegraph connector or of Tempo's metrics-generator"
	if p.matchers != "" {
		fix = "check --prometheus-selector"
	}
	return fmt.Errorf("%s has no series of a metric ending in %s, nor of Istio or Linkerd, "+
		"with a client and a server, in the last %s: %s, or widen --window",
		p.client.Name(), requestsSuffix, model.Duration(p.window), fix)
}

// read picks the counters from all metrics' names, as some servers refuse a regular expression on a name.
func (p *server) read(ctx context.Context) (found []series, err error) {
	counters, err := p.list(ctx, "/api/v1/label/__name__/values")
	counters = slices.DeleteFunc(counters, func(name string) bool {
		return !counterName().MatchString(name) || !strings.HasSuffix(name, requestsSuffix) && !isMeshCounter(name)
	})
	if err != nil || len(counters) == 0 {
		return nil, err
	}
	present, err := p.list(ctx, "/api/v1/labels")
	if err != nil {
		return nil, err
	}
	since, err := p.historyStart(ctx, counters)
	if err != nil {
		return nil, err
	}
	for _, counter := range counters {
		more, err := p.readCounter(ctx, counter, groupingLabels(counter, present), since)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	if len(found) > 0 && p.end.Sub(since) < p.window-p.window/10 {
		p.Notef("short-history", p.origin(), "the server has no service-graph samples from the first tenth "+
			"of the last %s, so the counts cover less than that", model.Duration(p.window))
	}
	return found, nil
}

// selector selects a counter's series. More is empty, or matchers with a comma before each.
func (p *server) selector(name, more string) string {
	if isLinkerdCounter(name) {
		more += `,direction="outbound"`
	}
	return "{__name__=" + strconv.Quote(name) + more + p.matchers + "}"
}

// lookback is how far before the window a series is looked for, to tell whether it is new.
const lookback = time.Hour

// growth returns a query for how much counters grew. A counter is created at its first event, and
// increase misses that first value, so it is added for each series that began after since.
func (p *server) growth(selector, by string, since time.Time) string {
	return fmt.Sprintf("sum by (%[1]s) ((increase(%[2]s[%[3]s]) or 0 * count_over_time(%[2]s[%[3]s])) + "+
		"((min_over_time(%[2]s[%[3]s]) unless count_over_time(%[2]s[%[4]s] offset %[5]s)) "+
		"or 0 * count_over_time(%[2]s[%[3]s])))",
		by, selector, model.Duration(p.window), model.Duration(lookback), promDuration(p.end.Sub(since)))
}

// promDuration is never zero, which PromQL refuses.
func promDuration(length time.Duration) model.Duration {
	return model.Duration(max(length.Truncate(time.Millisecond), time.Millisecond))
}

func (p *server) readCounter(ctx context.Context, name, by string, since time.Time) (found []series, err error) {
	queries := map[string]string{name: p.growth(p.selector(name, ""), by, since)}
	if prefix, is := strings.CutSuffix(name, requestsSuffix); is {
		failures := prefix + failuresSuffix
		queries[failures] = p.growth(p.selector(failures, ""), by, since) + " or " +
			p.growth(p.selector(name, `,failed="true"`), by, since)
	}
	for _, counter := range slices.Sorted(maps.Keys(queries)) {
		results, err := p.query(ctx, queries[counter])
		if err != nil {
			return nil, err
		}
		for _, r := range results {
			named := labels{model.MetricNameLabel: counter}
			maps.Copy(named, r.labels)
			found = append(found, series{
				labels: named, count: countOf(&p.Report, r.points[0].value, p.origin()),
				windowSeconds: int64(p.window / time.Second), origin: p.origin(),
			})
		}
	}
	return found, nil
}

// groupingLabels returns the labels that name a call's ends and operation. It leaves out
// dimensions that the server lacks, as only Prometheus 3 takes a quoted label.
func groupingLabels(counter string, present []string) string {
	var by []string
	switch {
	case isIstioCounter(counter):
		by = slices.Concat(istioLabels, environments)
	case isLinkerdCounter(counter):
		by = slices.Concat(linkerdLabels(), environments)
	default:
		by = slices.Concat([]string{"client", "server", "connection_type", "virtual_node"}, environments)
		for _, prefix := range []string{"client_", "server_"} {
			for _, dimension := range slices.Concat(serviceNamespaces, kubernetesNamespaces, environments) {
				by = append(by, prefix+dimension)
			}
		}
	}
	isPresent := func(label string) bool { return slices.Contains(present, label) }
	by = sets.Filter(by, func(label string) bool { return !strings.Contains(label, ".") || isPresent(label) })
	for _, key := range calls.OperationKeys {
		by = append(by, sets.Filter(requestLabels[key], isPresent)...)
	}
	for i, label := range by {
		by[i] = quoteIfDotted(label)
	}
	return strings.Join(by, ", ")
}

func quoteIfDotted(label string) string {
	if strings.Contains(label, ".") {
		return strconv.Quote(label)
	}
	return label
}

// historyStart returns the start of the window or, if the server keeps less than that, a time just
// after its first samples. A series that exists by then has counted since some unknown time.
func (p *server) historyStart(ctx context.Context, counters []string) (time.Time, error) {
	hasSamples := func(from, to time.Time) (bool, error) {
		var counts []string
		for _, name := range counters {
			counts = append(counts, fmt.Sprintf("count(count_over_time(%s[%s] offset %s))",
				p.selector(name, ""), promDuration(to.Sub(from)), promDuration(p.end.Sub(to))))
		}
		results, err := p.query(ctx, strings.Join(counts, " or "))
		return len(results) > 0, err
	}
	early, late := p.end.Add(-p.window), p.end
	if found, err := hasSamples(early.Add(-lookback), early); found || err != nil {
		return early, err
	}
	for late.Sub(early) > max(time.Second, min(time.Minute, p.end.Sub(late)/100)) {
		middle := early.Add(late.Sub(early) / 2)
		switch found, err := hasSamples(early, middle); {
		case err != nil:
			return early, err
		case found:
			late = middle
		default:
			early = middle
		}
	}
	// Targets are not all scraped at once.
	return late.Add(min(time.Minute, p.end.Sub(late)/10)), nil
}

// list returns, sorted, the label names or values that the server has in the window.
func (p *server) list(ctx context.Context, path string) (names []string, err error) {
	answer, err := p.get(ctx, path, url.Values{"start": {unix(p.end.Add(-p.window))}, "end": {unix(p.end)}})
	if err != nil {
		return nil, err
	}
	data, err := openAnswer(&p.Report, answer, p.client.Quote)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.client.Name(), err)
	}
	for item := range data.Items() {
		names = append(names, item.Text())
	}
	slices.Sort(names)
	return names, nil
}

// query returns its results sorted, as a server's order is not fixed.
func (p *server) query(ctx context.Context, query string) ([]result, error) {
	answer, err := p.get(ctx, "/api/v1/query", url.Values{"query": {query}, "time": {unix(p.end)}})
	if err != nil {
		return nil, err
	}
	results, err := parseAnswer(&p.Report, answer, p.client.Quote)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.client.Name(), err)
	}
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.labels.key(), b.labels.key()) })
	return results, nil
}

func (p *server) get(ctx context.Context, path string, query url.Values) (yamljson.Value, error) {
	body, err := p.client.Get(ctx, path, query)
	if err != nil {
		return yamljson.Value{}, err
	}
	values, faults := yamljson.ReadJSON("", body)
	if len(faults) > 0 {
		const cause = ": the answer is not JSON, so this is not Prometheus's query API"
		return yamljson.Value{}, errors.New(p.client.Name() + cause)
	}
	return values[0], nil
}

func unix(t time.Time) string {
	return strconv.FormatFloat(float64(t.UnixMilli())/1000, 'f', 3, 64)
}
