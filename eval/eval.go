// Package eval measures what the graph's tools find against what retrieval over
// the catalog's YAML finds, on questions whose answers come from neither.
package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/catalog-context-graph/ccg"
	"github.com/catalog-context-graph/ccg/eval/internal/catalog"
	"github.com/catalog-context-graph/ccg/eval/internal/question"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// The defaults of Options.
const (
	DefaultMaxCalls   = 50
	DefaultEmbedBytes = 8000
)

// DefaultK returns the default of Options.K.
func DefaultK() []int {
	return []int{3, 5, 10}
}

// Options describes one evaluation. It needs the graph, and either Questions or Generate.
type Options struct {
	// Service answers for the graph.
	Service ccg.Service
	// Entities and Edges are what List returns for the same graph.
	Entities []graph.Entity
	Edges    []graph.Edge
	// FromFiles says that the entities' origins are local files, which may be read.
	FromFiles bool

	// Questions is the path of a file. Without one, Generate questions are drawn with Seed.
	Questions string
	Generate  int
	Seed      uint64

	// K holds the numbers of documents to retrieve.
	K []int
	// MaxCalls bounds the approaches that call again and again for one question.
	MaxCalls int
	// Embeddings and Chat are used if they have a URL.
	Embeddings, Chat Endpoint
	// EmbedBytes is how much of a document is embedded.
	EmbedBytes int

	// Brief leaves the single questions out of the report.
	Brief bool
	// Logf, unless nil, receives warnings and progress.
	Logf func(format string, values ...any)
}

// Endpoint is a model behind an OpenAI-compatible API.
type Endpoint struct {
	URL, Model, Key string
}

// evaluation is the state of one Run.
type evaluation struct {
	Options
	catalog   *catalog.Catalog
	documents *catalog.Documents
	trials    []*trial
	// approaches holds the names in the order in which they ran.
	approaches []string
}

// Run returns its report as JSON. Low scores are no error. If some measurements
// could not be made, it returns both the report, which leaves them out, and an error.
func Run(ctx context.Context, options Options) (json.RawMessage, error) {
	e := &evaluation{Options: options, catalog: catalog.New(options.Entities, options.Edges)}
	if err := e.applyDefaults(); err != nil {
		return nil, err
	}
	questions, err := e.questions()
	if err != nil {
		return nil, err
	}
	for _, q := range questions {
		e.trials = append(e.trials, &trial{Question: q, trail: q.Follow(e.catalog), outcomes: map[string]outcome{}})
	}
	if e.documents, err = e.catalog.Documents(e.FromFiles); err != nil {
		return nil, err
	}
	stages := []func(context.Context){e.askGraph, e.iterate, e.retrieveByWords, e.retrieveByMeaning, e.askModel}
	for _, stage := range stages {
		if stage(ctx); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	encoded, err := json.Marshal(e.report())
	return encoded, errors.Join(err, e.failures())
}

func (o *Options) applyDefaults() error {
	if len(o.K) == 0 {
		o.K = DefaultK()
	}
	if o.Logf == nil {
		o.Logf = func(string, ...any) {}
	}
	o.K = sets.Sorted(o.K)
	o.MaxCalls, o.EmbedBytes = cmp.Or(o.MaxCalls, DefaultMaxCalls), cmp.Or(o.EmbedBytes, DefaultEmbedBytes)
	switch {
	case o.Service == nil || o.Questions == "" && o.Generate < 1:
		return errors.New("an evaluation needs a Service, and either Questions or Generate")
	case min(o.K[0], o.MaxCalls, o.EmbedBytes) < 1:
		return errors.New("each of K, MaxCalls and EmbedBytes must be positive")
	default:
		return nil
	}
}

func (e *evaluation) questions() ([]question.Question, error) {
	if e.Questions != "" {
		return question.Read(e.Questions, e.catalog, e.Logf)
	}
	questions := question.Generate(e.catalog, e.Generate, e.Seed)
	if len(questions) == 0 {
		return nil, errors.New("no question can be generated: nothing in the catalog has a dependency or an owner")
	}
	if len(questions) < e.Generate {
		e.Logf("the catalog gives only %d of the %d questions", len(questions), e.Generate)
	}
	return questions, nil
}

// measure puts every question to one approach.
func (e *evaluation) measure(ctx context.Context, approach string, try func(*trial) outcome) {
	e.approaches = append(e.approaches, approach)
	for _, t := range e.trials {
		if ctx.Err() == nil {
			t.outcomes[approach] = try(t)
		}
	}
}

// failures gives each approach's first error.
func (e *evaluation) failures() error {
	var all []error
	for _, approach := range e.approaches {
		failed := sets.Filter(e.trials, func(t *trial) bool { return t.outcomes[approach].err != nil })
		if len(failed) > 0 {
			all = append(all, fmt.Errorf("%s has no score for %d of %d questions; the first is %s: %w",
				approach, len(failed), len(e.trials), failed[0].ID, failed[0].outcomes[approach].err))
		}
	}
	return errors.Join(all...)
}
