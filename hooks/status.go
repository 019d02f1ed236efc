package hooks

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// State says whether git will run a hook.
type State string

// The states.
const (
	Installed   State = "installed"
	Missing     State = "not installed"
	Overwritten State = "overwritten"  // it was installed, but git no longer runs it
	Moved       State = "binary moved" // git runs it, but it works only if the binary is on PATH
)

// Hook is the state of one of git's hooks, or of all those of an agent.
type Hook struct {
	Event string `json:"event"` // git's name for the hook, or the agent's name
	State State  `json:"state"`

	// These are set only for an agent.
	File     string `json:"file,omitempty"` // where it is wired; relative to the worktree if it is inside
	MCP      string `json:"mcp,omitempty"`  // the file that registers the server
	Skill    string `json:"skill,omitempty"`
	Todo     string `json:"todo,omitempty"`     // what the user is known to have left to do
	Reflects bool   `json:"reflects,omitempty"` // it is asked for lessons at the end of a telling turn

	Answered *bool  `json:"answered,omitempty"` // set if it was fired
	launch   string // the lines by which one of git's hooks starts us
}

// Status returns, for each of git's events, whether we will hear of it.
func Status(ctx context.Context, repo *git.Repo) ([]Hook, error) {
	dir := cmp.Or(repo.Config("core.hookspath"), hooksDir(repo))
	if !filepath.IsAbs(dir) { // every command asks, so a process is spared where it can be
		path, err := repo.Run(ctx, "rev-parse", "--git-path", "hooks")
		if err != nil {
			return nil, err
		}
		dir = from(home(repo), path)
	}
	method := Method(repo.Config(methodKey))
	inConfig := method == Config && runsConfigHooks(ctx)
	_, binaryErr := os.Stat(Binary(repo))
	var hooks []Hook
	for _, event := range events {
		hook := Hook{Event: event, State: Missing}
		hook.launch = launchIn(dir, scriptsFor(event))
		if inConfig && configured(repo, event) {
			hook.launch = repo.Config(configName(event) + ".command")
		}
		switch runs := hook.launch != ""; {
		case runs && method != "" && binaryErr != nil:
			hook.State = Moved
		case runs:
			hook.State = Installed
		case method != "":
			hook.State = Overwritten
		}
		hooks = append(hooks, hook)
	}
	return hooks, nil
}
