package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// named adds the flag that both CLIs take for a model.
func (c *Client) named(args ...string) []string {
	if c.Name != "" {
		return append(args, "--model="+c.Name)
	}
	return args
}

// claudeProgram returns what to run for the claude that was found. On Windows npm
// installs a batch file, which cannot be given quotes or several lines as arguments.
func claudeProgram(found string) string {
	if !strings.EqualFold(filepath.Ext(found), ".cmd") {
		return "claude"
	}
	return filepath.Join(filepath.Dir(found), "node_modules", "@anthropic-ai", "claude-code", "bin", "claude.exe")
}

// claude runs Claude Code with no tools, hooks, MCP servers, instruction files or log.
func (c *Client) claude(ctx context.Context, req Request) (reply, error) {
	found, _ := exec.LookPath("claude") // running it gives the error
	out, err := runInEmptyDir(ctx, req.User, c.named(claudeProgram(found), "-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence",
		"--system-prompt="+req.System, "--output-format", "json", "--json-schema", string(req.Schema)))
	var result struct {
		Structured json.RawMessage `json:"structured_output"`
		Result     string          `json:"result"`
		Subtype    string          `json:"subtype"`
		Failed     bool            `json:"is_error"`
		Stop       string          `json:"stop_reason"`
		Terminal   string          `json:"terminal_reason"`
		Usage      anthropicUsage  `json:"usage"`
	}
	// If the user's settings say verbose, it prints every message, and the result last.
	var messages []json.RawMessage
	if json.Unmarshal(out, &messages) == nil && len(messages) > 0 {
		out = messages[len(messages)-1]
	}
	if json.Unmarshal(out, &result) != nil {
		return reply{}, cmp.Or(err, fmt.Errorf("%w: claude printed %q", ErrInvalid, brief(string(out))))
	}
	got := result.Usage.reply("")
	switch {
	case result.Terminal == "prompt_too_long":
		return got, ErrOverflow
	case result.Stop == "refusal":
		return got, errRefused
	case result.Stop == "max_tokens":
		return got, ErrTruncated
	case result.Failed:
		return got, hint.With(fmt.Errorf("claude failed: %s", brief(cmp.Or(result.Result, result.Subtype))), "check that `claude -p hello` works")
	}
	got.text = result.Result
	if strings.HasPrefix(string(result.Structured), "{") {
		got.text = string(result.Structured)
	}
	return got, err
}

// codex runs Codex read-only, with no hooks, MCP servers, project instructions or log, and as few tools as it allows.
func (c *Client) codex(ctx context.Context, req Request) (got reply, err error) {
	dir, err := os.MkdirTemp("", "git-knowledge-")
	if err != nil {
		return got, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	schema := filepath.Join(dir, "schema.json")
	if err := os.WriteFile(schema, req.Schema, 0o600); err != nil {
		return got, err
	}
	args := c.named("codex", "exec", "--ephemeral", "--skip-git-repo-check", "-s", "read-only", "--output-schema", schema, "--json",
		"-c", `web_search="disabled"`, "-c", "project_doc_max_bytes=0")
	if servers := codexServersOff(); servers != "" {
		args = append(args, "-c", "mcp_servers={"+servers+"}")
	}
	// Unlike --disable, this form does not fail on a version that lacks the feature.
	for feature := range strings.FieldsSeq("hooks shell_tool view_image multi_agent goals apps plugins browser_use computer_use image_generation") {
		args = append(args, "-c", "features."+feature+"=false")
	}
	out, err := runInEmptyDir(ctx, req.System+"\n\n"+req.User, append(args, "-"))
	for line := range strings.Lines(string(out)) {
		var event struct {
			Type  string
			Item  struct{ Type, Text string }
			Error struct{ Message string }
			Usage anthropicUsage // its two counts have the same names
		}
		_ = json.Unmarshal([]byte(line), &event) // other lines are not for us
		switch {
		case event.Item.Type == "agent_message":
			got.text = event.Item.Text
		case event.Type == "turn.completed":
			got = event.Usage.reply(got.text)
		case event.Type == "turn.failed" && (overflows(event.Error.Message) || strings.Contains(event.Error.Message, "context window")):
			err = ErrOverflow
		case event.Type == "turn.failed":
			err = hint.With(fmt.Errorf("codex failed: %s", brief(event.Error.Message)), "check that `codex exec hello` works")
		}
	}
	return got, err
}

// codexServersOff returns the TOML members that turn off each of the user's MCP
// servers, whose tools a transcript could otherwise talk the model into calling.
// Codex merges tables, so an empty one would change nothing.
func codexServersOff() string {
	home, _ := os.UserHomeDir()
	data, _ := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml"))
	var config struct {
		Servers map[string]struct{} `toml:"mcp_servers"`
	}
	_ = toml.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &config) // Codex will say what is wrong with it
	var members []string
	for _, name := range slices.Sorted(maps.Keys(config.Servers)) {
		members = append(members, strconv.Quote(name)+"={enabled=false}")
	}
	return strings.Join(members, ",")
}

// command runs the user's own command line.
func (c *Client) command(ctx context.Context, req Request) (reply, error) {
	line := c.Command
	if strings.HasPrefix(line, "./") || strings.HasPrefix(line, "../") {
		line = shell.Quote(filepath.ToSlash(c.Dir)) + "/" + line
	}
	out, err := runInEmptyDir(ctx, req.withSchema()+"\n\n"+req.User, []string{"sh", "-c", line})
	return reply{text: string(out)}, err
}
