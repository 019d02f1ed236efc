package hooks

import (
	"context"
	"os"
	"path/filepath"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// State says whether git will run a hook.
type State string

// The states.
const (
	Installed   State = "installed"
	Missing     State = "not installed"
	Overwritten State = "overwritten"  // it was installed, but git no longer runs it
	Moved       State = "binary moved" // git runs it, but it works only if the binary is on PATH
	Hidden      State = "hidden"       // a hook of the user's that [Forward] does not call yet
)

// Hook is the state of one of git's hooks, or of all those of an agent.
type Hook struct {
	Event string `json:"event"` // git's name for the hook, or the agent's name
	State State  `json:"state"`

	// These are set only for an agent.
	File string `json:"file,omitempty"` // where it is wired; relative to the worktree if it is inside
	Todo string `json:"todo,omitempty"` // what the user is known to have left to do
}

// Status returns the state of each of our git hooks, then any [Hidden] ones.
func Status(ctx context.Context, store *gitstore.Store) ([]Hook, error) {
	repo := store.Repo()
	dir, err := repo.Run(ctx, "rev-parse", "--git-path", "hooks")
	if err != nil {
		return nil, err
	}
	dir = fromHook(repo, dir)
	method := Method(repo.Config(methodKey))
	inConfig := method == Config && runsConfigHooks(ctx, repo)
	_, binaryErr := os.Stat(repo.Config(binaryKey))
	var hooks []Hook
	for _, event := range events {
		hook := Hook{Event: event, State: Missing}
		switch runs := runsBlock(filepath.Join(dir, event)) || inConfig && configured(repo, event); {
		case runs && method != "" && binaryErr != nil:
			hook.State = Moved
		case runs:
			hook.State = Installed
		case method != "":
			hook.State = Overwritten
		}
		hooks = append(hooks, hook)
	}
	if filepath.Base(dir) == forwardFolder {
		for _, name := range rareHooks(userHooksDir(ctx, repo)) {
			if !local.Exists(filepath.Join(dir, name)) {
				hooks = append(hooks, Hook{Event: name, State: Hidden})
			}
		}
	}
	return hooks, nil
}
