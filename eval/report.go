package eval

import (
	"math"

	"github.com/catalog-context-graph/ccg/eval/internal/question"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// missesShown bounds the misses listed for one question.
const missesShown = 25

type report struct {
	QuestionsTotal   int     `json:"questions_total"`
	Seed             *uint64 `json:"seed,omitempty"`
	OwnDocuments     int     `json:"own_documents"`
	RebuiltDocuments int     `json:"rebuilt_documents"`
	MaxCalls         int     `json:"max_calls"`
	EmbeddingsModel  string  `json:"embeddings_model,omitempty"`
	ChatModel        string  `json:"chat_model,omitempty"`

	Approaches []approachRow `json:"approaches"`
	ByHops     []hopsRow     `json:"recall_by_hops"`
	ByKind     []kindsRow    `json:"recall_by_kind"`
	Questions  []questionRow `json:"questions,omitempty"`
}

// approachRow holds means over the scored questions. A mean of nothing is absent.
type approachRow struct {
	Approach  string   `json:"approach"`
	Recall    *float64 `json:"recall,omitempty"`
	Precision *float64 `json:"precision,omitempty"`
	Calls     *float64 `json:"calls,omitempty"`
	Bytes     *float64 `json:"bytes,omitempty"`
	Scored    int      `json:"scored"`
	Errors    int      `json:"errors,omitempty"`
}

// hopsRow holds the share found of all the expected entities at each distance.
type hopsRow struct {
	Approach string   `json:"approach"`
	One      *float64 `json:"1,omitempty"`
	Two      *float64 `json:"2,omitempty"`
	Three    *float64 `json:"3,omitempty"`
	More     *float64 `json:"4+,omitempty"`
	// Unlinked is for expected entities to which no edges lead.
	Unlinked *float64 `json:"unlinked,omitempty"`
}

type kindsRow struct {
	Approach string   `json:"approach"`
	Breaks   *float64 `json:"breaks,omitempty"`
	Page     *float64 `json:"page,omitempty"`
	Needs    *float64 `json:"needs,omitempty"`
	Path     *float64 `json:"path,omitempty"`
	Owner    *float64 `json:"owner,omitempty"`
}

// questionRow's maps are by approach.
type questionRow struct {
	question.Question
	Recall      map[string]float64 `json:"recall"`
	Precision   map[string]float64 `json:"precision"`
	Calls       map[string]int     `json:"calls"`
	Bytes       map[string]int     `json:"bytes"`
	GraphMissed []graph.Ref        `json:"graph_missed,omitempty"`
	Answers     map[string]string  `json:"answers,omitempty"`
	Errors      map[string]string  `json:"errors,omitempty"`
}

func (e *evaluation) report() report {
	r := report{
		QuestionsTotal: len(e.trials), MaxCalls: e.MaxCalls,
		OwnDocuments: e.documents.Own, RebuiltDocuments: len(e.documents.Texts) - e.documents.Own,
		EmbeddingsModel: e.Embeddings.Model, ChatModel: e.Chat.Model,
	}
	if e.Questions == "" {
		r.Seed = &e.Seed
	}
	for _, approach := range e.approaches {
		r.add(approach, e.trials)
	}
	if !e.Brief {
		for _, t := range e.trials {
			r.Questions = append(r.Questions, t.row())
		}
	}
	return r
}

func (r *report) add(approach string, trials []*trial) {
	var recall, precision, calls, bytes mean
	var byHops [5]mean
	byKind := map[question.Kind]mean{}
	for _, t := range trials {
		o := t.outcomes[approach]
		if o.err != nil {
			continue
		}
		found := share(len(o.found), len(t.Expect))
		recall, byKind[t.Kind] = recall.with(found), byKind[t.Kind].with(found)
		calls, bytes = calls.with(float64(o.calls)), bytes.with(float64(o.bytes))
		if o.given > 0 {
			precision = precision.with(share(o.right, o.given))
		}
		for _, ref := range t.Expect {
			byHops[min(t.trail.Hops[ref], 4)].count++
		}
		for _, ref := range o.found {
			byHops[min(t.trail.Hops[ref], 4)].sum++
		}
	}
	r.Approaches = append(r.Approaches, approachRow{
		approach, recall.to(3), precision.to(3), calls.to(1), bytes.to(0), recall.count, len(trials) - recall.count,
	})
	at := func(hops int) *float64 { return byHops[hops].to(3) }
	r.ByHops = append(r.ByHops, hopsRow{approach, at(1), at(2), at(3), at(4), at(0)})
	of := func(kind question.Kind) *float64 { return byKind[kind].to(3) }
	r.ByKind = append(r.ByKind, kindsRow{
		approach, of(question.Breaks), of(question.Page), of(question.Needs), of(question.Path), of(question.Owner),
	})
}

func (t *trial) row() questionRow {
	row := questionRow{
		Question: t.Question, Recall: map[string]float64{}, Precision: map[string]float64{},
		Calls: map[string]int{}, Bytes: map[string]int{}, Answers: map[string]string{}, Errors: map[string]string{},
	}
	for approach, o := range t.outcomes {
		if o.err != nil {
			row.Errors[approach] = o.err.Error()
			continue
		}
		row.Recall[approach] = rounded(share(len(o.found), len(t.Expect)), 3)
		row.Calls[approach], row.Bytes[approach] = o.calls, o.bytes
		if o.given > 0 {
			row.Precision[approach] = rounded(share(o.right, o.given), 3)
		}
		if o.answer != "" {
			row.Answers[approach] = o.answer
		}
	}
	if o := t.outcomes[graphApproach]; o.err == nil {
		missed := sets.Without(t.Expect, o.found)
		row.GraphMissed = missed[:min(len(missed), missesShown)]
	}
	return row
}

type mean struct {
	sum   float64
	count int
}

func (m mean) with(value float64) mean {
	return mean{m.sum + value, m.count + 1}
}

// to returns the mean to so many decimals, or nil if there is none.
func (m mean) to(decimals int) *float64 {
	if m.count == 0 {
		return nil
	}
	return new(rounded(m.sum/float64(m.count), decimals))
}

func share(part, whole int) float64 {
	return float64(part) / float64(whole)
}

func rounded(value float64, decimals int) float64 {
	return math.Round(value*math.Pow10(decimals)) / math.Pow10(decimals)
}
