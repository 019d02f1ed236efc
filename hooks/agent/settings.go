package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/hooks/agent/internal/jsonedit"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// settings wires an agent up through a JSON file that lists handlers under
// "hooks" by event.
//
// A project's file is no place for them if a team may commit it. A change to it,
// or an untracked copy, stops a pull, and an ignored copy is overwritten with all
// that its owner has added. So they go in the user's file, in the agent's home.
type settings struct {
	file     string // the project's
	personal bool   // that one is not meant to be committed, so it serves while git ignores it
	userFile string // in the agent's home; if there is none, the project's file is ours alone
	timeout  int    // in the agent's unit
	flat     bool   // handlers are not put in groups, and the file has a version
}

// userFileKey holds the path of the user's file, if the hooks are there.
func userFileKey(a *agent) string { return "knowledge." + a.name + ".hooks" }

// usersOf returns the file that lists the repositories for which the user's file has hooks.
func usersOf(userFile string) string {
	return filepath.Join(filepath.Dir(userFile), "git-knowledge-repositories")
}

func unreadable(file string, err error) error {
	if err == nil {
		return nil
	}
	return hint.With(fmt.Errorf("%s: %w", file, err), "correct the file, which was left as it is, then run the command again")
}

func (s settings) adding(file string, a *agent, binary string, everywhere, reflects bool) edit {
	return func(old []byte) ([]byte, error) {
		data, err := s.merge(old, a, binary, everywhere, reflects)
		return data, unreadable(file, err)
	}
}

// removing also removes a file that has nothing else in it, if that is disposable.
func (s settings) removing(file string, a *agent, disposable bool) edit {
	return func(old []byte) ([]byte, error) {
		data, emptied, err := s.unmerge(old, a)
		if emptied && disposable {
			return nil, nil
		}
		return data, unreadable(file, err)
	}
}

func (s settings) install(ctx context.Context, repo *git.Repo, a *agent, binary string) (Wiring, error) {
	if !s.fitsProject(ctx, repo, a) {
		return s.installForUser(ctx, repo, a, binary)
	}
	return putInWorktree(ctx, repo, s.file, func(shared bool) edit {
		if shared {
			binary = ""
		}
		return s.adding(s.file, a, binary, false, a.reflects(repo))
	})
}

// fitsProject reports whether the hooks can be in the project's file without git noticing.
func (s settings) fitsProject(ctx context.Context, repo *git.Repo, a *agent) bool {
	if s.userFile == "" {
		return true
	}
	real, err := inWorktree(repo.Top, s.file)
	if !s.personal || repo.Config(userFileKey(a)) != "" || err != nil {
		return false
	}
	if local.Exists(filepath.Join(repo.Top, real)) {
		return ignored(ctx, repo, real)
	}
	tracked, _ := repo.Run(ctx, "ls-files", "--", real) // it may have been deleted from the worktree
	return tracked == ""
}

func (s settings) installForUser(ctx context.Context, repo *git.Repo, a *agent, binary string) (Wiring, error) {
	home, err := homeOf(ctx, repo, a)
	if err != nil {
		return Wiring{}, err
	}
	file := filepath.Join(home, s.userFile)
	if err := editFile(file, s.adding(file, a, binary, true, a.reflects(repo))); err != nil {
		return Wiring{}, err
	}
	if _, err := enlist(usersOf(file), repo, true); err != nil {
		return Wiring{}, err
	}
	if repo.Config(userFileKey(a)) != file {
		if err := s.removeForUser(ctx, repo, a); err != nil {
			return Wiring{}, err
		}
	}
	err = takeFromWorktrees(ctx, repo, s.file, func(created bool, revision string) edit {
		if committed, _ := repo.Run(ctx, "cat-file", "blob", revision); mentionsUs([]byte(committed)) {
			return func(old []byte) ([]byte, error) { return old, nil } // the team's hooks
		}
		return s.removing(s.file, a, created)
	})
	if err != nil {
		return Wiring{}, err
	}
	return Wiring{File: file}, repo.SetConfig(ctx, userFileKey(a), file)
}

// misplaced reports whether the hooks are in a project's file that they do not fit, where the last release put them.
func (s settings) misplaced(ctx context.Context, repo *git.Repo, a *agent) bool {
	if s.userFile == "" || repo.Config(userFileKey(a)) != "" {
		return false
	}
	// In a personal file, the command has no path only if git did not ignore the file.
	data, _ := os.ReadFile(filepath.Join(repo.Top, s.file)) // there may be none
	suspect := !s.personal || bytes.Contains(data, []byte(`"git knowledge hook `))
	return suspect && !s.fitsProject(ctx, repo, a)
}

func (s settings) remove(ctx context.Context, repo *git.Repo, a *agent) error {
	return errors.Join(s.removeForUser(ctx, repo, a),
		takeFromWorktrees(ctx, repo, s.file, func(created bool, _ string) edit { return s.removing(s.file, a, created) }))
}

func (s settings) removeForUser(ctx context.Context, repo *git.Repo, a *agent) error {
	file := repo.Config(userFileKey(a))
	if file == "" {
		return nil
	}
	used, err := enlist(usersOf(file), repo, false)
	if err == nil && !used {
		_, notLink := os.Readlink(file) // one into the user's dotfiles must not be left broken
		err = editFile(file, s.removing(file, a, notLink != nil))
	}
	if err != nil {
		return err
	}
	return repo.UnsetConfig(ctx, userFileKey(a))
}

func (s settings) inspect(repo *git.Repo, a *agent) (hooks.Hook, bool) {
	userFile := repo.Config(userFileKey(a))
	hook := hooks.Hook{File: cmp.Or(userFile, s.file)}
	data, _ := os.ReadFile(cmp.Or(userFile, filepath.Join(repo.Top, s.file))) // one that cannot be read has no hooks
	document, err := jsonedit.Parse(data)
	if err != nil {
		return hook, false
	}
	var off bool
	if document.Root().Get("disableAllHooks").Decode(&off) && off {
		hook.Todo = "remove disableAllHooks from " + hook.File
	}
	byEvent := document.Root().Get("hooks")
	return hook, !slices.ContainsFunc(a.asked(a.reflects(repo)), func(event agentEvent) bool { return !calls(byEvent.Get(event.name), a) })
}
