// Package hooks installs git's hooks and answers them.
//
// A hook is a line of shell that starts the binary in the background and
// returns, so it cannot slow or fail git. [Install] adds that line without
// disturbing other hooks, and [Handle] is what the binary then does.
package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

var events = []string{"post-commit", "post-checkout", "post-merge", "post-rewrite"}

// Method is how the hooks are installed.
type Method string

// The methods.
const (
	Files   Method = "files"   // a block in each script in .git/hooks
	Config  Method = "config"  // hook.<name>.command, which needs git 2.54
	Forward Method = "forward" // a hooks folder of our own, which calls the user's
)

const methodKey = "knowledge.installed"

// launch returns the shell command that starts the binary. If that has moved
// it looks on PATH, and if it is gone it does nothing.
func launch(binary, event string) string {
	return fmt.Sprintf(`(k=%s; [ -x "$k" ] || k=git-knowledge; "$k" hook %s &) </dev/null >/dev/null 2>&1 || :`,
		shell.Quote(filepath.ToSlash(binary)), event)
}

// Install makes git start binary after each commit, checkout, merge and
// rewrite, and returns the method it used. Installing again changes nothing.
func Install(ctx context.Context, store *gitstore.Store, binary string) (Method, error) {
	repo := store.Repo()
	if _, err := store.Tip(); err != nil {
		return "", err
	}
	if strings.Contains(binary, "\n") {
		return "", hint.With(fmt.Errorf("the path %q has a newline", binary), "install git-knowledge somewhere else")
	}
	method := choose(ctx, repo)
	err := remove(ctx, repo, method)
	if err == nil {
		err = map[Method]func(context.Context, *git.Repo, string) error{
			Files: installFiles, Config: installConfig, Forward: installForward,
		}[method](ctx, repo, binary)
	}
	if err == nil {
		err = errors.Join(repo.SetConfig(ctx, methodKey, string(method)), rememberHomes(ctx, repo))
	}
	if err != nil {
		return "", hint.With(fmt.Errorf("install hooks: %w", err), "check that %s is writable, then run `git knowledge init` again", repo.CommonDir)
	}
	return method, nil
}

// choose prefers plain files, which every git and GUI runs, where they are ours
// alone. It never edits a folder that is tracked or shared with other repositories.
func choose(ctx context.Context, repo *git.Repo) Method {
	free, editable := inspectFiles(repo)
	switch own := repo.Config("core.hookspath") == ""; {
	case own && free:
		return Files
	case runsConfigHooks(ctx, repo):
		return Config
	case own && editable:
		return Files
	}
	return Forward
}

// rememberHomes records the agents' homes that the environment moves, since a
// GUI runs hooks without the variables of the user's shell.
func rememberHomes(ctx context.Context, repo *git.Repo) error {
	for _, home := range new(extract.Project).Homes() {
		if os.Getenv(home.Variable) == "" {
			continue
		}
		dir, err := filepath.Abs(home.Dir)
		if err == nil {
			err = repo.SetConfig(ctx, "knowledge."+home.Agent+".home", dir)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Uninstall removes what [Install] added. The findings stay.
func Uninstall(ctx context.Context, store *gitstore.Store) error {
	repo := store.Repo()
	errs := []error{remove(ctx, repo, "")}
	for _, key := range repo.ConfigKeys("knowledge.") {
		if key == methodKey || strings.HasSuffix(key, ".home") {
			errs = append(errs, repo.UnsetConfig(ctx, key))
		}
	}
	return errors.Join(errs...)
}

// remove undoes every method but one.
func remove(ctx context.Context, repo *git.Repo, keep Method) error {
	var errs []error
	if keep != Files {
		errs = append(errs, removeFiles(repo))
	}
	if keep != Config {
		errs = append(errs, removeConfig(ctx, repo))
	}
	if keep != Forward {
		errs = append(errs, removeForward(ctx, repo))
	}
	return errors.Join(errs...)
}

// State says whether git will start us for an event.
type State string

// The states.
const (
	Installed   State = "installed"
	Missing     State = "not installed"
	Overwritten State = "overwritten" // it was installed, but git no longer runs it
)

// Hook is the state of one of our hooks.
type Hook struct {
	Event string `json:"event"`
	State State  `json:"state"`
}

// Status returns the state of each hook.
func Status(ctx context.Context, store *gitstore.Store) ([]Hook, error) {
	repo := store.Repo()
	dir, err := repo.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	if err != nil {
		return nil, err
	}
	method := Method(repo.Config(methodKey))
	inConfig := method == Config && runsConfigHooks(ctx, repo)
	var hooks []Hook
	for _, event := range events {
		hook := Hook{event, Missing}
		if runsBlock(filepath.Join(dir, event)) || inConfig && repo.Config(configName(event)+".event") == event {
			hook.State = Installed
		} else if method != "" {
			hook.State = Overwritten
		}
		hooks = append(hooks, hook)
	}
	return hooks, nil
}
