// Package hooks installs git's hooks, and does their work in the background.
//
// A git hook is a line of shell that starts the binary in the background and
// returns, so it cannot slow or fail git. [Install] adds that line without
// disturbing other hooks, and [Handle] is what the binary then does. Whatever
// else runs the binary calls [CatchUp], for the sessions that no hook has mined.
package hooks

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/roster"
)

// Method is how the hooks are installed.
type Method string

// The methods.
const (
	Files   Method = "files"   // a block in a few scripts in .git/hooks
	Config  Method = "config"  // hook.<name>.command, which needs git 2.54
	Forward Method = "forward" // a hooks folder of our own, which calls the user's
)

// These settings tell [Status] what to expect.
const methodKey, binaryKey = "knowledge.installed", "knowledge.binary"

// Initialized reports whether [Install] was run in a repository, and not undone.
func Initialized(repo *git.Repo) bool { return repo.Config(methodKey) != "" }

// Binary returns the path by which the hooks start us.
func Binary(repo *git.Repo) string { return repo.Config(binaryKey) }

// Install makes git start binary after each commit, checkout, merge and
// rewrite, and returns the method it used. Installing again changes nothing.
func Install(ctx context.Context, store *gitstore.Store, binary string) (Method, error) {
	repo := store.Repo()
	if _, err := store.Tip(); err != nil {
		return "", err
	}
	if err := checkBinary(binary); err != nil {
		return "", err
	}
	unlock, err := local.Of(repo).Lock(ctx, installLock)
	if err != nil {
		return "", err
	}
	defer unlock()
	if adopted(repo) { // from now on they outlast a global installation
		err = repo.UnsetConfig(ctx, adoptedKey)
	} else if repo.Config(optedOutKey) != "" {
		err = takeBackOptOut(ctx, repo)
	}
	if err != nil {
		return "", explain(repo, "init", err)
	}
	return installBest(ctx, repo, binary)
}

func checkBinary(binary string) error {
	if strings.Contains(binary, "\n") {
		return hint.With(fmt.Errorf("the path %q has a newline", binary), "install git-knowledge somewhere else")
	}
	return nil
}

// installBest needs the [installLock].
func installBest(ctx context.Context, repo *git.Repo, binary string) (Method, error) {
	// This comes first, as the choice depends on the hooks that it moves.
	if err := handBack(ctx, repo); err != nil {
		return "", explain(repo, "init", err)
	}
	method := choose(ctx, repo)
	err := install(ctx, repo, method, binary)
	if err == nil {
		err = rememberHomes(ctx, repo)
	}
	if err != nil {
		return "", explain(repo, "init", err)
	}
	return method, verify(ctx, repo, method)
}

func install(ctx context.Context, repo *git.Repo, method Method, binary string) error {
	if err := remove(ctx, repo, method); err != nil {
		return err
	}
	err := map[Method]func(context.Context, *git.Repo, string) error{
		Files: installFiles, Config: installConfig, Forward: installForward,
	}[method](ctx, repo, binary)
	if err != nil {
		return err
	}
	return errors.Join(repo.SetConfig(ctx, methodKey, string(method)), repo.SetConfig(ctx, binaryKey, binary))
}

// choose prefers plain files, which every git and GUI runs, where they are ours
// alone. It never edits a folder that is tracked or shared with other repositories.
func choose(ctx context.Context, repo *git.Repo) Method {
	_, elsewhere := userHooksPath(ctx, repo)
	_, complete := planFiles(repo)
	switch {
	case !elsewhere && filesFree(repo):
		return Files
	case runsConfigHooks(ctx):
		return Config
	case !elsewhere && complete:
		return Files
	}
	return Forward
}

// verify catches a setting that outranks ours.
func verify(ctx context.Context, repo *git.Repo, method Method) error {
	hooks, err := Status(ctx, repo)
	for _, hook := range hooks {
		if hook.State != Overwritten {
			continue
		}
		key := "core.hooksPath"
		if method == Config {
			key = configName(hook.Event) + ".enabled"
		}
		return hint.With(fmt.Errorf("the %s hook is installed, but git will not run it", hook.Event),
			"`git config --show-origin --get-all %s` shows the setting in the way", key)
	}
	return err
}

// Uninstall removes what [Install] added, and keeps a global installation out. The findings stay.
func Uninstall(ctx context.Context, store *gitstore.Store) error {
	repo := store.Repo()
	if err := optOut(ctx, repo); err != nil {
		return explain(repo, "uninstall", err)
	}
	return uninstall(ctx, repo)
}

func uninstall(ctx context.Context, repo *git.Repo) error {
	if Initialized(repo) { // else no run mends them meanwhile, and there may be no local state
		unlock, err := local.Of(repo).Lock(ctx, installLock)
		if err != nil {
			return err
		}
		defer unlock()
	}
	err := remove(ctx, repo, "")
	if err == nil {
		err = errors.Join(roster.EntryOf(repo).Remove(), forgetHomes(ctx, repo), repo.UnsetConfig(ctx, binaryKey), repo.UnsetConfig(ctx, methodKey), repo.UnsetConfig(ctx, adoptedKey))
	}
	return explain(repo, "uninstall", err)
}

func explain(repo *git.Repo, command string, err error) error {
	if err == nil {
		return nil
	}
	err = fmt.Errorf("change the hooks: %w", err)
	if hint.Of(err) != "" {
		return err
	}
	return hint.With(err, "check that %s is writable, then run `git knowledge %s` again", repo.CommonDir, command)
}

// remove undoes every method but one.
func remove(ctx context.Context, repo *git.Repo, keep Method) error {
	var errs []error
	if keep != Files {
		errs = append(errs, removeFiles(ctx, repo, nil))
	}
	if keep != Config {
		errs = append(errs, removeConfig(ctx, repo))
	}
	if keep != Forward {
		errs = append(errs, removeForward(ctx, repo))
	}
	return errors.Join(errs...)
}
