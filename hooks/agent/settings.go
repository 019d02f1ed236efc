package agent

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"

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
	file string // the project's
	// personal means that the project's file is not meant to be committed, and that
	// every worktree reads the main one's. So it serves while git ignores it.
	personal bool
	userFile string // in the agent's home
	timeout  int    // in the agent's unit
	flat     bool   // handlers are not put in groups, and the file has a version
}

// hooksInventory is beside the file with the hooks.
const hooksInventory = "git-knowledge-repositories"

func unreadable(file string, err error) error {
	if err == nil {
		return nil
	}
	return hint.With(fmt.Errorf("%s: %w", file, err), "correct the file, which was left as it is, then run the command again")
}

func (s settings) kit(a *agent, binary string, reflects bool) kit {
	return kit{setting: "hooks", below: s.userFile, inventory: path.Join(path.Dir(s.userFile), hooksInventory),
		parts: func(home string) []part {
			file := filepath.Join(home, s.userFile)
			return []part{{file, s.adding(file, a, binary, ifWired, reflects), s.leaving(file, a, disposable(file))}}
		}}
}

func (s settings) adding(file string, a *agent, binary, flag string, reflects bool) edit {
	return func(old []byte) ([]byte, error) {
		data, err := s.merge(old, a, binary, flag, reflects)
		return data, unreadable(file, err)
	}
}

func (s settings) projectFile() string { return s.file }

func (s settings) leaving(file string, a *agent, disposable bool) edit {
	return func(old []byte) ([]byte, error) {
		data, emptied, err := s.unmerge(old, a)
		if emptied && disposable {
			return nil, nil
		}
		return data, unreadable(file, err)
	}
}

// fitsProject reports whether the hooks can be in the main worktree's file without git noticing.
func (s settings) fitsProject(ctx context.Context, repo *git.Repo, a *agent) bool {
	main := mainCheckout(repo)
	if !s.personal || main == nil || s.kit(a, "", false).homeIn(repo, a) != "" {
		return false
	}
	real, err := inWorktree(main.Top, s.file)
	if err != nil {
		return false
	}
	if local.Exists(filepath.Join(main.Top, real)) {
		return ignored(ctx, main, real)
	}
	tracked, _ := main.Run(ctx, "ls-files", "--", real) // it may have been deleted from the worktree
	return tracked == ""
}

// installInProject writes no path of this machine if the project's own patterns have git list the file.
func (s settings) installInProject(ctx context.Context, repo *git.Repo, a *agent, binary string) (w Wiring, err error) {
	main := mainCheckout(repo)
	err = putInWorktree(main, s.file, func(old []byte) ([]byte, error) {
		if real, err := inWorktree(main.Top, s.file); err == nil && !ignored(ctx, main, real) {
			w.Shared, binary = true, ""
		}
		return s.adding(s.file, a, binary, "", a.reflects(repo))(old)
	})
	w.File = shown(repo, filepath.Join(main.Top, s.file))
	return w, err
}

func (s settings) inspect(a *agent, file string) (commands map[string]string, todo string) {
	data, _ := os.ReadFile(file) // one that cannot be read has no hooks
	document, err := jsonedit.Parse(data)
	if err != nil {
		return nil, ""
	}
	var off bool
	if document.Root().Get("disableAllHooks").Decode(&off) && off {
		todo = "remove disableAllHooks from " + file
	}
	commands = map[string]string{}
	for _, event := range a.asked(true) {
		commands[event.name] = commandIn(document.Root().Get("hooks").Get(event.name), a)
	}
	return commands, todo
}
