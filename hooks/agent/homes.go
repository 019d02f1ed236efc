package agent

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// homeOf returns the folder of an agent's own settings.
func homeOf(ctx context.Context, repo *git.Repo, a *agent) (string, error) {
	if a.name == "opencode" { // its logs are elsewhere
		return opencodeHome()
	}
	for _, home := range extract.ProjectOf(ctx, repo).Homes() {
		if home.Agent != a.logs {
			continue
		}
		switch {
		case a.name == "hermes":
			home.Dir = activeProfile(home.Dir)
		case a.name == "gemini" && filepath.Base(home.Dir) != ".gemini":
			home.Dir = filepath.Join(home.Dir, ".gemini") // GEMINI_CLI_HOME stands for the user's home
		}
		return filepath.Abs(home.Dir)
	}
	return "", hint.With(errors.New("its home is unknown"), "set HOME, or run `git config knowledge.%s.home FOLDER`", a.logs)
}

// opencodeHome follows the XDG rule on every system, as OpenCode does.
func opencodeHome() (string, error) {
	if config := os.Getenv("XDG_CONFIG_HOME"); config != "" {
		return filepath.Abs(filepath.Join(config, "opencode"))
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", hint.With(err, "set HOME")
	}
	return filepath.Join(user, ".config", "opencode"), nil
}

// activeProfile returns the folder of the profile that Hermes uses.
func activeProfile(home string) string {
	active, _ := os.ReadFile(filepath.Join(home, "active_profile")) // without it, the default one is
	if name := string(bytes.TrimSpace(active)); filepath.IsLocal(name) && local.Exists(filepath.Join(home, "profiles", name)) {
		return filepath.Join(home, "profiles", name)
	}
	return home
}

// inHome returns a function that finds a file in an agent's home.
func inHome(name string) func(home string) string {
	return func(home string) string { return filepath.Join(home, name) }
}

// claudeState finds the file with Claude Code's MCP servers. It is beside the
// usual home, but inside one that CLAUDE_CONFIG_DIR names.
func claudeState(home string) string {
	const name = ".claude.json"
	user, _ := os.UserHomeDir() // without one, no home is the usual one
	if home == filepath.Join(user, ".claude") && !local.Exists(filepath.Join(home, name)) {
		return filepath.Join(user, name)
	}
	return filepath.Join(home, name)
}
