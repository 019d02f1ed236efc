package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

// TestMCP runs stories in which `connect` starts one server for the rest of the
// script, `call TOOL JSON` prints a tool's answer, and `tools` lists them.
func TestMCP(t *testing.T) {
	type key struct{}
	session := func(ts *testscript.TestScript) **mcp.ClientSession { return ts.Value(key{}).(**mcp.ClientSession) }
	params := scriptParams("testdata/mcp")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Values[key{}] = new(*mcp.ClientSession)
		return setup(env)
	}
	params.Cmds["connect"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		server := exec.Command("git-knowledge", "mcp")
		server.Dir = ts.MkAbs(".")
		for _, name := range []string{"PATH", "HOME", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES"} {
			server.Env = append(server.Env, name+"="+ts.Getenv(name))
		}
		s, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(context.Background(), &mcp.CommandTransport{Command: server}, nil)
		ts.Check(err)
		*session(ts) = s
		ts.Defer(func() { _ = s.Close() })
	}
	params.Cmds["tools"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		for tool, err := range (*session(ts)).Tools(context.Background(), nil) {
			ts.Check(err)
			_, _ = fmt.Fprintln(ts.Stdout(), tool.Name, tool.Annotations.ReadOnlyHint)
		}
	}
	params.Cmds["call"] = func(ts *testscript.TestScript, wantError bool, args []string) {
		result, err := (*session(ts)).CallTool(context.Background(), &mcp.CallToolParams{Name: args[0], Arguments: json.RawMessage(args[1])})
		ts.Check(err)
		answer := result.Content[0].(*mcp.TextContent).Text
		if _, _ = fmt.Fprintln(ts.Stdout(), answer); result.IsError != wantError {
			ts.Fatalf("error is %t: %s", result.IsError, answer)
		}
	}
	testscript.Run(t, params)
}
