package agent

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// The repository ships a plugin for Claude Code and an extension for Gemini CLI.
// Each has the hooks, the MCP server and the skill. The agent installs it, and
// it serves every repository. A test writes their files from this package's code.

type packaging struct {
	find   func(home string) string
	remove string // the agent's command
}

// packageIn returns the file that shows an agent to have ours, or "".
func (a *agent) packageIn(ctx context.Context, repo *git.Repo) string {
	if a.packaged == nil {
		return ""
	}
	home, err := homeOf(ctx, repo, a)
	if err != nil {
		return ""
	}
	return a.packaged.find(home)
}

// Packaged returns, for each agent that has our plugin or extension, the command that removes it.
func Packaged(ctx context.Context, repo *git.Repo) (commands []string) {
	for _, a := range agents {
		if a.packageIn(ctx, repo) != "" {
			commands = append(commands, a.packaged.remove+" "+ourName)
		}
	}
	return commands
}

func claudePlugin(home string) string {
	file := filepath.Join(home, "settings.json")
	var settings struct{ EnabledPlugins map[string]bool }
	data, _ := os.ReadFile(file)
	_ = json.Unmarshal(data, &settings) // what cannot be read enables nothing
	for name, enabled := range settings.EnabledPlugins {
		if enabled && strings.HasPrefix(name, ourName+"@") {
			return file
		}
	}
	return ""
}

func geminiExtension(home string) string {
	if dir := filepath.Join(home, "extensions", ourName); local.Exists(dir) {
		return dir
	}
	return ""
}
