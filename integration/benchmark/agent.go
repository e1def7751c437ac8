package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// agent is an MCP client with a server process of its own.
type agent struct {
	*sdk.ClientSession
	process *os.Process
}

func connect(ctx context.Context, serve *exec.Cmd) (agent, error) {
	client := sdk.NewClient(&sdk.Implementation{Name: "benchmark", Version: "1"}, nil)
	session, err := client.Connect(ctx, &sdk.CommandTransport{Command: serve}, nil)
	return agent{session, serve.Process}, err
}

func (a agent) ask(ctx context.Context, tool string, arguments map[string]any) (json.RawMessage, error) {
	result, err := a.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return nil, err
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return nil, errors.New(text)
	}
	return json.RawMessage(text), nil
}

// peakMiB asks Linux while the process runs, as the figure at its exit would
// include the memory of the parent that forked it.
func (a agent) peakMiB() (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", a.process.Pid))
	if err != nil {
		return 0, err
	}
	_, after, _ := strings.Cut(string(status), "VmHWM:")
	var kib int
	_, err = fmt.Sscan(after, &kib)
	return (kib + 1023) / 1024, err
}

// constantEnv makes this program an MCP server whose tool returns the variable's value.
const constantEnv = "CCG_BENCHMARK_CONSTANT"

func serveConstant(answer string) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "constant", Version: "1"}, nil)
	server.AddTool(&sdk.Tool{Name: "blast_radius", InputSchema: map[string]any{"type": "object"}},
		func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			content := []sdk.Content{&sdk.TextContent{Text: answer}}
			return &sdk.CallToolResult{Content: content, StructuredContent: json.RawMessage(answer)}, nil
		})
	return server.Run(context.Background(), &sdk.StdioTransport{})
}
