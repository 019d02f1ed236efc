// Package hooks installs git's hooks, and does their work in the background.
//
// A git hook is a line of shell that starts the binary in the background and
// returns, so it cannot slow or fail git. [Install] adds that line without
// disturbing other hooks, and [Handle] is what the binary then does.
package hooks

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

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

// These settings tell [Status] what to expect.
const methodKey, binaryKey = "knowledge.installed", "knowledge.binary"

// launch returns the shell command that starts the binary. If that has moved
// it looks on PATH, and if it is gone it does nothing. The trap covers a
// terminal that closes before the binary has had time to detach.
func launch(binary, event string) string {
	command := fmt.Sprintf(`(trap '' HUP; k=%s; [ -x "$k" ] || k=git-knowledge; "$k" hook %s &) </dev/null >/dev/null 2>&1 || :`,
		shell.Quote(filepath.ToSlash(binary)), event)
	if event == "post-commit" {
		// A process for each commit would slow a rebase, and post-rewrite follows it.
		return `[ -d "${GIT_DIR:-.git}/rebase-merge" ] || ` + command
	}
	return command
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
	// This comes first, as the choice depends on the hooks that it moves.
	if err := handBack(ctx, repo); err != nil {
		return "", explain(repo, "init", err)
	}
	method := choose(ctx, repo)
	err := remove(ctx, repo, method)
	if err == nil {
		err = map[Method]func(context.Context, *git.Repo, string) error{
			Files: installFiles, Config: installConfig, Forward: installForward,
		}[method](ctx, repo, binary)
	}
	if err == nil {
		err = errors.Join(repo.SetConfig(ctx, methodKey, string(method)), repo.SetConfig(ctx, binaryKey, binary), rememberHomes(ctx, repo))
	}
	if err != nil {
		return "", explain(repo, "init", err)
	}
	return method, verify(ctx, store, method)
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

// verify catches a setting that outranks ours.
func verify(ctx context.Context, store *gitstore.Store, method Method) error {
	hooks, err := Status(ctx, store)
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

// Uninstall removes what [Install] added. The findings stay.
func Uninstall(ctx context.Context, store *gitstore.Store) error {
	repo := store.Repo()
	err := remove(ctx, repo, "")
	if err == nil {
		err = errors.Join(forgetHomes(ctx, repo), repo.UnsetConfig(ctx, binaryKey), repo.UnsetConfig(ctx, methodKey))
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
