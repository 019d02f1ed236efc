package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// movedFile holds what the user is yet to be told of [Mend]'s work.
const movedFile = "agents-moved"

// misplaced reports whether the hooks are in a project's file that they do not fit, where the last release put them.
func (a *agent) misplaced(ctx context.Context, repo *git.Repo) bool {
	if repo.Top == "" || a.wiring.projectFile() == "" || a.wiring.kit(a, "", false).homeIn(repo, a) != "" {
		return false
	}
	s, ok := a.wiring.(settings)
	if !ok || !s.personal {
		return true
	}
	// In a personal file, the command has no path only if git did not ignore the file.
	data, _ := os.ReadFile(filepath.Join(repo.Top, s.file)) // there may be none
	return bytes.Contains(data, []byte(`"git knowledge hook `)) && !s.fitsProject(ctx, repo, a)
}

// Mend moves hooks out of a project's files that a team may commit, and that a new worktree lacks. [TakeMoved] tells of it.
func Mend(ctx context.Context, repo *git.Repo) error {
	if !slices.ContainsFunc(wired(repo), func(a *agent) bool { return a.misplaced(ctx, repo) }) {
		return nil
	}
	state := local.Of(repo)
	unlock, err := state.Lock(ctx, movedFile)
	if err != nil {
		return err
	}
	defer unlock()
	errs := []error{repo.ReadConfig(ctx)} // whoever held the lock may have done it
	for _, a := range wired(repo) {
		if !a.misplaced(ctx, repo) {
			continue
		}
		w, err := a.installHooks(ctx, repo, hooks.Binary(repo))
		if err != nil {
			errs = append(errs, explainWiring("move the hooks of", a, err))
			continue
		}
		news, _ := os.ReadFile(state.Path(movedFile)) // there may be none
		errs = append(errs, state.Write(movedFile, fmt.Appendf(news, "the hooks for %s have moved to %s, out of git's way. %s\n", a.name, w.File, a.trust)))
	}
	return errors.Join(errs...)
}

// TakeMoved returns, once, a line for each agent whose hooks [Mend] has moved.
func TakeMoved(repo *git.Repo) []string {
	path := local.Of(repo).Path(movedFile)
	news, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	_ = os.Remove(path) // else it is said again
	return strings.Split(strings.TrimSpace(string(news)), "\n")
}
