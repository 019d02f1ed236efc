package agent

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// ifWired follows the event in a hook that all repositories share. It keeps us
// silent in those that did not ask for the agent.
const ifWired = "--if-wired"

// homeOf returns the folder of an agent's own settings.
func homeOf(ctx context.Context, repo *git.Repo, a *agent) (string, error) {
	for _, home := range extract.ProjectOf(ctx, repo).Homes() {
		if home.Agent != a.logs {
			continue
		}
		// GEMINI_CLI_HOME stands for the user's home, not for .gemini in it.
		if a.name == "gemini" && filepath.Base(home.Dir) != ".gemini" {
			home.Dir = filepath.Join(home.Dir, ".gemini")
		}
		return filepath.Abs(home.Dir)
	}
	return "", hint.With(errors.New("its home is unknown"), "set HOME, or run `git config knowledge.%s.home FOLDER`", a.logs)
}

// enlist adds the repository to the list of those that share hooks in an
// agent's home, or takes it off, so that the last to leave can remove them. It
// drops those that are gone, and reports whether any is left.
func enlist(list string, repo *git.Repo, add bool) (used bool, err error) {
	err = editFile(list, func(old []byte) ([]byte, error) {
		users := slices.DeleteFunc(strings.Split(string(old), "\n"), func(user string) bool { return user == repo.CommonDir || !local.Exists(user) })
		if add {
			users = append(users, repo.CommonDir)
		}
		used = len(users) > 0
		if !used {
			return nil, nil
		}
		slices.Sort(users)
		return []byte(strings.Join(users, "\n") + "\n"), nil
	})
	return used, err
}
