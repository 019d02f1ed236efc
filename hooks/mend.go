package hooks

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// installLock is held while the hooks are changed.
const installLock = "install"

func forwarding(repo *git.Repo) bool {
	return Method(repo.Config(methodKey)) == Forward && filepath.Base(repo.Config("core.hookspath")) == forwardFolder
}

// Outdated reports whether the hooks are as the last release installed them. It starts no process.
func Outdated(repo *git.Repo) bool {
	if forwarding(repo) {
		return !local.Exists(filepath.Join(forwardDir(repo), plainStub))
	}
	return Method(repo.Config(methodKey)) == Files && inWayOfLFS(repo)
}

// Mend keeps the installed hooks out of other tools' way, as those come and go.
// It moves our lines out of the scripts that Git LFS needs, keeps the relays up
// to date, and gives them up once they are not needed. It takes back nothing
// that another tool has taken over.
func Mend(ctx context.Context, repo *git.Repo) error {
	method := Method(repo.Config(methodKey))
	if !forwarding(repo) && !Outdated(repo) {
		return nil
	}
	unlock, err := local.Of(repo).Lock(ctx, installLock)
	if err != nil {
		return err
	}
	defer unlock()
	// Whoever held the lock may have changed the method, or uninstalled.
	if err := repo.ReadConfig(ctx); err != nil || Method(repo.Config(methodKey)) != method {
		return err
	}
	binary := Binary(repo)
	if method == Files {
		if _, complete := planFiles(repo); !complete {
			method = choose(ctx, repo)
		}
		return install(ctx, repo, method, binary)
	}
	conflict := handBack(ctx, repo) // what stays in a relay runs from there, and `init` names it
	if better := choose(ctx, repo); conflict == nil && better == Files {
		return install(ctx, repo, Files, binary)
	}
	return updateRelays(ctx, repo, binary)
}

// goneFile lists the hooks that the user has been told are gone.
const goneFile = "hooks-gone"

// NewlyGone names the hooks that are [Overwritten], unless it has named them
// since they last worked.
func NewlyGone(ctx context.Context, repo *git.Repo, hooks []Hook) []string {
	state := local.Of(repo)
	old, _ := os.ReadFile(state.Path(goneFile)) // there may be none
	var gone []string
	for _, hook := range hooks {
		if hook.State == Overwritten {
			gone = append(gone, hook.Event)
		}
	}
	list := strings.Join(gone, " ")
	if list == string(old) {
		return nil
	}
	// Gemini CLI, for one, turns hooks off for the commands that it runs.
	if setting, _ := repo.Run(ctx, "config", "--show-scope", "core.hooksPath"); strings.HasPrefix(setting, "command") {
		return nil
	}
	if err := state.Write(goneFile, []byte(list)); err != nil {
		return nil // as in an agent's sandbox, where it would be said every time
	}
	return slices.DeleteFunc(gone, func(name string) bool { return slices.Contains(strings.Fields(string(old)), name) })
}
