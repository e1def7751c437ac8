// Package endpoint calls a model through an OpenAI-compatible API.
package endpoint

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"github.com/sashabaranov/go-openai"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

const (
	retries = 5
	// requestTimeout covers a request's retries too, and suits a model on a laptop.
	requestTimeout = 10 * time.Minute
	// mostFailuresInARow failed requests stop all further ones.
	mostFailuresInARow = 3
	batchSize          = 32
	shortestKey        = 12
)

// Client calls one model. Nothing that it returns holds the key.
type Client struct {
	api        *openai.Client
	model, key string

	failures    int
	lastFailure error
}

// New returns a client that retries rate limits, server errors and lost
// connections, and waits as long as Retry-After asks.
func New(url, model, key string) *Client {
	retrying := retryablehttp.NewClient()
	retrying.Logger, retrying.RetryMax, retrying.ErrorHandler = nil, retries, retryablehttp.PassthroughErrorHandler
	config := openai.DefaultConfig(key)
	config.BaseURL, config.HTTPClient = strings.TrimRight(url, "/"), retrying.StandardClient()
	return &Client{api: openai.NewClientWithConfig(config), model: model, key: key}
}

// Embed returns a vector for each text, all of one length.
func (c *Client) Embed(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	for batch := range slices.Chunk(texts, batchSize) {
		var response openai.EmbeddingResponse
		if err := c.send(ctx, func(ctx context.Context) (err error) {
			request := openai.EmbeddingRequestStrings{Input: batch, Model: openai.EmbeddingModel(c.model)}
			response, err = c.api.CreateEmbeddings(ctx, request)
			return err
		}); err != nil {
			return nil, err
		}
		if len(response.Data) != len(batch) {
			return nil, fmt.Errorf("the endpoint gave %d vectors for %d texts", len(response.Data), len(batch))
		}
		slices.SortStableFunc(response.Data, func(a, b openai.Embedding) int { return a.Index - b.Index })
		for _, item := range response.Data {
			vectors = append(vectors, item.Embedding)
			isZero := sets.All(item.Embedding, func(value float32) bool { return value == 0 })
			if isZero || len(item.Embedding) != len(vectors[0]) {
				return nil, errors.New("the endpoint gave vectors that are empty, zero or of different lengths")
			}
		}
	}
	return vectors, nil
}

// Chat returns the model's next message, which has text or calls a tool. It sets
// no sampling parameter, since models differ in which ones they accept.
func (c *Client) Chat(
	ctx context.Context, request openai.ChatCompletionRequest,
) (choice openai.ChatCompletionChoice, err error) {
	request.Model = c.model
	var response openai.ChatCompletionResponse
	if err := c.send(ctx, func(ctx context.Context) (err error) {
		response, err = c.api.CreateChatCompletion(ctx, request)
		return err
	}); err != nil {
		return choice, err
	}
	if len(response.Choices) == 0 {
		return choice, errors.New("the endpoint's response holds no message")
	}
	choice = response.Choices[0]
	if strings.TrimSpace(choice.Message.Content) == "" && len(choice.Message.ToolCalls) == 0 {
		return choice, fmt.Errorf("the model's message is empty; its finish_reason is %.40q",
			c.withoutKey(string(choice.FinishReason)))
	}
	// Local servers are given dummy keys such as "x", which must not spoil an answer.
	if len(c.key) >= shortestKey {
		choice.Message.Content = c.withoutKey(choice.Message.Content)
	}
	return choice, nil
}

func (c *Client) send(ctx context.Context, request func(context.Context) error) error {
	if c.failures >= mostFailuresInARow {
		return fmt.Errorf("not sent, as %d requests in a row had failed: %w", mostFailuresInARow, c.lastFailure)
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err := request(ctx)
	if err == nil {
		c.failures = 0
		return nil
	}
	status := statusOf(err)
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		// The endpoint's own words may quote a part of the key.
		c.lastFailure = fmt.Errorf("the endpoint refused the key, or its absence, with status %d", status)
	} else {
		cause := c.withoutKey(strings.TrimPrefix(err.Error(), "error, "))
		c.lastFailure = fmt.Errorf("%.400s", strings.Join(strings.Fields(cause), " "))
	}
	// One prompt that is too long says nothing about the next.
	if status != http.StatusBadRequest && status != http.StatusRequestEntityTooLarge {
		c.failures++
	}
	return c.lastFailure
}

func statusOf(err error) int {
	if failure, is := errors.AsType[*openai.RequestError](err); is {
		return failure.HTTPStatusCode
	}
	if failure, is := errors.AsType[*openai.APIError](err); is {
		return failure.HTTPStatusCode
	}
	return 0
}

func (c *Client) withoutKey(text string) string {
	if c.key == "" {
		return text
	}
	return strings.ReplaceAll(text, c.key, "[key]")
}
