package eval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/catalog-context-graph/ccg/eval/internal/endpoint"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// toolRounds is how often a model may turn to the tools before it has to answer.
const toolRounds = 8

const task = "Answer the engineer's question about this company's software. " +
	"Give the exact name of every entity that belongs in the answer, and name no other."

// askModel has a model answer once from the retrieved text and once with the tools.
func (e *evaluation) askModel(ctx context.Context) {
	if e.Chat.URL == "" {
		return
	}
	client := endpoint.New(e.Chat.URL, e.Chat.Model, e.Chat.Key)
	e.measure(ctx, "chat-retrieval", func(t *trial) outcome {
		e.Logf("asking %s question %s, with retrieved text", e.Chat.Model, t.ID)
		reply, err := client.Chat(ctx,
			firstMessages(task, "Documents from the catalog:\n"+t.retrieved+"\nQuestion: "+t.Ask))
		return e.scoreReply(t, reply, err).withCost(1, len(t.retrieved))
	})
	e.measure(ctx, "chat-tools", func(t *trial) outcome {
		e.Logf("asking %s question %s, with the tools", e.Chat.Model, t.ID)
		return e.converse(ctx, client, t)
	})
}

func firstMessages(system, user string) openai.ChatCompletionRequest {
	return openai.ChatCompletionRequest{Messages: []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: system}, {Role: openai.ChatMessageRoleUser, Content: user},
	}}
}

func (e *evaluation) scoreReply(t *trial, reply openai.ChatCompletionChoice, err error) outcome {
	if err != nil {
		return outcome{err: err}
	}
	// Some servers leave a model's reasoning in its message, and that is no answer.
	answer := reply.Message.Content
	if _, after, reasoned := strings.Cut(answer, "</think>"); reasoned {
		answer = after
	}
	scored := e.scoreText(t, answer)
	if scored.answer = strings.TrimSpace(answer); reply.FinishReason == openai.FinishReasonLength {
		e.Logf("the endpoint cut the answer to question %s short; it is scored as far as it goes", t.ID)
	}
	return scored
}

func (e *evaluation) converse(ctx context.Context, client *endpoint.Client, t *trial) outcome {
	request := firstMessages(tools.Instructions+"\n"+task, t.Ask)
	request.Tools = toolDeclarations()
	calls, bytes := 0, 0
	for round := 0; ; round++ {
		switch round {
		case 0:
			// A model knows nothing of the company, so without a call it could only guess.
			request.ToolChoice = "required"
		case toolRounds:
			request.ToolChoice = "none"
		default:
			request.ToolChoice = "auto"
		}
		reply, err := client.Chat(ctx, request)
		if err != nil || len(reply.Message.ToolCalls) == 0 || round == toolRounds {
			return e.scoreReply(t, reply, err).withCost(calls, bytes)
		}
		request.Messages = append(request.Messages, reply.Message)
		for _, call := range reply.Message.ToolCalls {
			result, err := e.callForModel(ctx, call.Function)
			if err != nil {
				return outcome{err: err}
			}
			calls, bytes = calls+1, bytes+len(result)
			request.Messages = append(request.Messages, openai.ChatCompletionMessage{
				Role: openai.ChatMessageRoleTool, ToolCallID: call.ID, Content: result,
			})
		}
	}
}

// callForModel tells the model of its mistakes, as the MCP server does. A store
// that fails is not the model's mistake, and is an error.
func (e *evaluation) callForModel(ctx context.Context, call openai.FunctionCall) (string, error) {
	var arguments map[string]any
	if call.Arguments != "" && json.Unmarshal([]byte(call.Arguments), &arguments) != nil {
		return "error: the arguments must be a JSON object", nil //nolint:nilerr // The model is told.
	}
	answer, err := e.Service.Call(ctx, call.Name, arguments)
	switch {
	case errors.Is(err, context.DeadlineExceeded) || errors.Is(err, graph.ErrTemporary):
		return "", err
	case err != nil:
		return fmt.Sprintf("error: %v", err), nil
	}
	return string(answer), nil
}

func toolDeclarations() (all []openai.Tool) {
	for _, tool := range tools.All() {
		all = append(all, openai.Tool{Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{
			Name: tool.Name, Description: tool.Description, Parameters: tool.InputSchema(),
		}})
	}
	return all
}
