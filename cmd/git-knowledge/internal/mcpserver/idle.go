package mcpserver

import (
	"context"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ServeNothing is [Server.Serve] for a repository that has not asked for the
// server. It costs the model no token. It offers the person one prompt, since
// Gemini CLI reports a server with nothing at all as broken.
func (s Server) ServeNothing(ctx context.Context, agent string, in io.Reader, out io.Writer) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "git-knowledge", Version: s.Version},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	server.AddPrompt(&mcp.Prompt{Name: "knowledge-init", Description: "Set git-knowledge up in this repository."},
		func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			request := fmt.Sprintf("Run `git knowledge init --agent %s` in this repository, and tell me what it says.", agent)
			return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: request}}}}, nil
		})
	return server.Run(ctx, &streams{in: in, out: out})
}
