package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/mine"
)

const (
	// adoptedKey says that a global installation put the hooks in a repository, and may take them out.
	adoptedKey = "knowledge.adopted"
	// optedOutKey says that [Uninstall] set coverKey, and not the user.
	optedOutKey = "knowledge.uninstalled"
	// agentEvent stands in for one of git's when an agent is seen at work.
	agentEvent = "agent-at-work"
)

func adopted(repo *git.Repo) bool { return repo.Config(adoptedKey) != "" }

// NoteAgent has a repository adopted in the background, if it is [Covered] and has no hooks yet.
func NoteAgent(repo *git.Repo, binary string) error {
	if Initialized(repo) || !Covered(repo) {
		return nil
	}
	return Start(repo, binary, agentEvent)
}

// admit adopts a repository if that is due. It returns the event to go on with,
// or "" for a repository in which nothing is to be done, or even written.
func admit(ctx context.Context, repo *git.Repo, event string) (string, error) {
	next := event
	switch event {
	case globalEvent:
		next = "post-commit"
	case agentEvent:
		next = "post-checkout"
	}
	switch {
	case event == globalEvent && Initialized(repo): // its own hooks tell of the commit
		return "", nil
	case adopted(repo) && !Covered(repo):
		return "", nil
	case adopted(repo) && Initialized(repo):
		_ = enlist(repo) // in case it has moved; if this fails, its hooks still fall silent at the end
		return next, nil
	case Initialized(repo), event == next && event != catchUpEvent:
		return next, nil
	case !Covered(repo), event != agentEvent && !hasSessions(ctx, repo):
		return "", nil
	}
	// An agent may set core.hooksPath for its own commands, which says nothing of the repository.
	unset([]string{"GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT"})
	if err := repo.ReadConfig(ctx); err != nil {
		return "", err
	}
	return next, adopt(ctx, repo)
}

func hasSessions(ctx context.Context, repo *git.Repo) bool {
	logs, _ := survey(ctx, repo) // what cannot be told is no reason to move in
	return slices.ContainsFunc(logs, func(l mine.Logs) bool { return l.Ours > 0 })
}

// adopt installs the hooks, or repairs those that it installed. It leaves alone those of an `init`.
func adopt(ctx context.Context, repo *git.Repo) error {
	store, err := gitstore.Open(ctx, home(repo))
	if err != nil {
		return err
	}
	defer store.Close()
	if _, err := store.Tip(); err != nil { // as when the user has a branch of that name
		return err
	}
	unlock, err := local.Of(repo).Lock(ctx, installLock)
	if err != nil {
		return err
	}
	defer unlock()
	if err := repo.ReadConfig(ctx); err != nil || !Covered(repo) || Initialized(repo) && !adopted(repo) {
		return err
	}
	if err := enlist(repo); err != nil {
		return err
	}
	if err := repo.SetConfig(ctx, adoptedKey, "true"); err != nil {
		return err
	}
	_, err = installBest(ctx, repo, GlobalBinary(repo))
	return err
}

// optOut keeps a global installation from putting back the hooks that the user has just removed.
func optOut(ctx context.Context, repo *git.Repo) error {
	if !Covered(repo) {
		return nil
	}
	return errors.Join(enlist(repo), repo.SetConfig(ctx, optedOutKey, "true"), repo.SetConfig(ctx, coverKey, "false"))
}

func takeBackOptOut(ctx context.Context, repo *git.Repo) error {
	return errors.Join(repo.UnsetConfig(ctx, coverKey), repo.UnsetConfig(ctx, optedOutKey))
}

func listed(repo *git.Repo) (dirs []string) {
	data, _ := os.ReadFile(repo.Config(globalListKey)) // there may be none yet
	for line := range strings.Lines(string(data)) {
		if dir, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// enlist appends, so that runs in several repositories need no lock.
func enlist(repo *git.Repo) error {
	list, dir := repo.Config(globalListKey), strings.TrimSuffix(repo.CommonDir, string(filepath.Separator)+".git")
	if slices.Contains(listed(repo), dir) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(list), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(list, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "%q\n", dir)
	return errors.Join(err, file.Close())
}
