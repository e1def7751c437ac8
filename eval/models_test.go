package eval

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sashabaranov/go-openai"

	"github.com/catalog-context-graph/ccg/internal/tools"
)

const testKey = "key-for-this-test-only"

func serve(t *testing.T, handler http.HandlerFunc) Endpoint {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Endpoint{URL: server.URL + "/v1/", Model: "scripted", Key: testKey}
}

// speaking decodes a request to one path of the API, and encodes the response.
func speaking[Request any](t *testing.T, path string, respond func(Request) any) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			t.Error(err)
		}
		equal(t, "path and key", []string{r.URL.Path, r.Header.Get("Authorization")}, []string{path, "Bearer " + testKey})
		_ = json.NewEncoder(w).Encode(respond(request))
	}
}

// embedding puts texts that have a word on one axis and the rest on another, and lists them backwards.
func embedding(t *testing.T, word string) http.HandlerFunc {
	return speaking(t, "/v1/embeddings", func(request openai.EmbeddingRequestStrings) any {
		var response openai.EmbeddingResponse
		for i, text := range slices.Backward(request.Input) {
			vector := []float32{1, 9}
			if strings.Contains(text, word) {
				vector = []float32{1, 0}
			}
			response.Data = append(response.Data, openai.Embedding{Index: i, Embedding: vector})
		}
		return response
	})
}

func chatting(t *testing.T, respond func(openai.ChatCompletionRequest) openai.ChatCompletionMessage) http.HandlerFunc {
	return speaking(t, "/v1/chat/completions", func(request openai.ChatCompletionRequest) any {
		return openai.ChatCompletionResponse{Choices: []openai.ChatCompletionChoice{{Message: respond(request)}}}
	})
}

func saying(text string) openai.ChatCompletionMessage {
	return openai.ChatCompletionMessage{Role: "assistant", Content: text}
}

func calling(name, arguments string) openai.ChatCompletionMessage {
	return openai.ChatCompletionMessage{Role: "assistant", ToolCalls: []openai.ToolCall{{ID: "call", Type: "function", Function: openai.FunctionCall{Name: name, Arguments: arguments}}}}
}

func TestDenseRetrievalFollowsTheVectors(t *testing.T) {
	options := acmeAsked(t, mailQuestion)
	options.K, options.Embeddings = []int{2}, serve(t, embedding(t, "mail-relay"))
	// Only email-service's document and mail-relay's own have the word, and they name two of the three.
	equal(t, "recall", run(t, options).Questions[0].Recall["dense@2"], 0.667)
	options.Embeddings = serve(t, embedding(t, "no such word"))
	equal(t, "recall when all vectors are alike", run(t, options).Questions[0].Recall["dense@2"], 0)
}

func TestAModelAnswersFromTextAndWithTools(t *testing.T) {
	options := acmeAsked(t, mailQuestion)
	options.Chat = serve(t, chatting(t, func(request openai.ChatCompletionRequest) openai.ChatCompletionMessage {
		last := request.Messages[len(request.Messages)-1]
		switch {
		case len(request.Tools) == 0:
			equal(t, "the prompt has the YAML", strings.Contains(last.Content, "  type: smtp-server\n"), true)
			return saying("<think>order-worker?</think> Without mail-relay: Email-Service, and **web-shop**.")
		case last.Role == "user":
			equal(t, "tools and choice", []any{len(request.Tools), request.ToolChoice}, []any{len(tools.All()), "required"})
			return calling("blast_radius", "{not JSON")
		case strings.Contains(last.Content, "JSON object"):
			return calling("blast_radius", `{"ref": "mail-rely"}`)
		case strings.HasPrefix(last.Content, "error: "):
			return calling("blast_radius", `{"ref": "mail-relay"}`)
		default:
			equal(t, "the call answered", last.ToolCallID, "call")
			return saying(last.Content + " " + testKey)
		}
	}))
	q := run(t, options).Questions[0]
	equal(t, "from text", []float64{q.Recall["chat-retrieval"], q.Precision["chat-retrieval"]}, []float64{0.333, 0.5})
	equal(t, "with tools", []float64{q.Recall["chat-tools"], q.Precision["chat-tools"]}, []float64{1, 1})
	equal(t, "tool calls", q.Calls["chat-tools"], 3)
	equal(t, "the key is in the answer", strings.Contains(q.Answers["chat-tools"], testKey), false)
}

func TestAModelThatKeepsCallingHasToAnswer(t *testing.T) {
	options := acmeAsked(t, mailQuestion)
	options.Chat = serve(t, chatting(t, func(request openai.ChatCompletionRequest) openai.ChatCompletionMessage {
		if len(request.Tools) == 0 || request.ToolChoice == "none" {
			return saying("I do not know.")
		}
		return calling("catalog_status", "")
	}))
	equal(t, "calls", run(t, options).Questions[0].Calls["chat-tools"], toolRounds)
}

func TestRateLimitsAndServerErrorsAreRetried(t *testing.T) {
	var requests atomic.Int32
	options, working := acmeAsked(t, mailQuestion), embedding(t, "mail-relay")
	options.K, options.Embeddings = []int{2}, serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "0")
		switch requests.Add(1) % 3 {
		case 1:
			w.WriteHeader(http.StatusTooManyRequests)
		case 2:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			working(w, r)
		}
	})
	equal(t, "recall", run(t, options).Questions[0].Recall["dense@2"], 0.667)
}

func TestFailuresAreReportedAndNeverScored(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
		// requests counts those for the embeddings and for 36 answers.
		requests int32
	}{
		{http.StatusTooManyRequests, `{"error": {"message": "slow down"}}`, "slow down", 6 + 3*6},
		{http.StatusUnauthorized, `{"error": {"message": "bad key ` + testKey[:12] + `"}}`, "refused the key", 1 + 3},
		{http.StatusNotFound, "<html>nothing for " + testKey, "404", 1 + 3},
		{http.StatusBadRequest, `{"error": {"message": "too long"}}`, "too long", 1 + 36},
		{http.StatusOK, `{}`, "holds no message", 1 + 36},
		{http.StatusOK, `{"choices": [{"finish_reason": "length"}]}`, "empty", 1 + 36},
	} {
		var requests atomic.Int32
		options := acme(t)
		options.Chat = serve(t, func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		})
		options.Embeddings = options.Chat
		r, err := attempt(t, options)
		if all := fmt.Sprint(r, err); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(all, testKey[:12]) {
			t.Errorf("status %d gave %v", c.status, err)
		}
		for _, approach := range []string{"dense@3", "chat-retrieval", "chat-tools"} {
			equal(t, approach, r.of(approach), approachRow{Approach: approach, Errors: len(r.Questions)})
			if _, scored := r.Questions[0].Recall[approach]; scored || r.Questions[0].Errors[approach] == "" {
				t.Errorf("%s after status %d: %+v", approach, c.status, r.Questions[0])
			}
		}
		equal(t, "requests for "+c.want, requests.Load(), c.requests)
	}
}

func TestOneFailureLeavesTheMeanToTheOthers(t *testing.T) {
	options := acmeAsked(t, mailQuestion, "{ask: Unanswerable, kind: needs, about: email-service, expect: mail-relay}")
	options.Chat = serve(t, chatting(t, func(request openai.ChatCompletionRequest) openai.ChatCompletionMessage {
		if strings.Contains(request.Messages[1].Content, "Unanswerable") {
			return saying("")
		}
		return saying("email-service, shipping-service, order-worker")
	}))
	r, _ := attempt(t, options)
	row := r.of("chat-retrieval")
	equal(t, "recall, scored and errors", []any{*row.Recall, row.Scored, row.Errors}, []any{1.0, 1, 1})
}

func TestCredentialsThatReadingRemovesReachNoEndpoint(t *testing.T) {
	const entity = "---\napiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata: {name: %s, %s}\nspec: {type: service, lifecycle: production, owner: team}\n"
	file := filepath.Join(t.TempDir(), "catalog-info.yaml")
	check(t, os.WriteFile(file, fmt.Appendf(nil, entity+entity+entity,
		"a", "annotations: {pagerduty.com/integration-key: hush-hush}",
		"b", `description: "at https://me:hush-hush@example.com"`,
		"c", "description: as written"), 0o600))
	options := optionsFor(t, file)
	options.Generate, options.Embeddings = 1, serve(t, speaking(t, "/v1/embeddings", func(request openai.EmbeddingRequestStrings) any {
		sent := strings.Join(request.Input, "")
		if strings.Contains(sent, "hush") || !strings.Contains(sent, "{name: c, description: as written}") {
			t.Errorf("the endpoint got:\n%s", sent)
		}
		return openai.EmbeddingResponse{Data: slices.Repeat([]openai.Embedding{{Embedding: []float32{1}}}, len(request.Input))}
	}))
	r := run(t, options)
	equal(t, "own and rebuilt documents", []int{r.OwnDocuments, r.RebuiltDocuments}, []int{1, 2})
}
