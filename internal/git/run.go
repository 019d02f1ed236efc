// Package git starts the git binary. [Open] finds a repository; every later
// command names it explicitly, so nothing depends on the caller's environment.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// hookVariables are set by git for its hooks and describe the user's command
// in progress: its index, its quarantine, its author.
var hookVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE",
	"GIT_PREFIX", "GIT_QUARANTINE_PATH", "GIT_REFLOG_ACTION", "GIT_NAMESPACE",
	"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE",
}

func childEnv() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(hookVariables, name)
	})
	// Without lazy fetches a partial clone never reaches the network on our account.
	return append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0")
}

// Command returns an unstarted git command for the repository.
func (r *Repo) Command(ctx context.Context, args ...string) *exec.Cmd {
	var where []string
	if !r.IsUser() {
		where = []string{"--git-dir=" + r.GitDir}
	}
	dir := r.GitDir
	if r.Top != "" {
		where = append(where, "--work-tree="+r.Top)
		dir = r.Top
	}
	cmd := exec.CommandContext(ctx, "git", append(where, args...)...)
	cmd.Dir = dir
	cmd.Env = childEnv()
	if r.objects != "" {
		cmd.Env = append(cmd.Env, "GIT_OBJECT_DIRECTORY="+r.objects)
	}
	return cmd
}

// WithObjects returns the repository with another folder for its objects.
func (r *Repo) WithObjects(dir string) *Repo {
	other := *r
	other.objects = dir
	return &other
}

// Run runs git and returns its output without the final newline.
func (r *Repo) Run(ctx context.Context, args ...string) (string, error) {
	return r.Feed(ctx, nil, args...)
}

// Feed is [Repo.Run] with standard input.
func (r *Repo) Feed(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	cmd := r.Command(ctx, args...)
	cmd.Stdin = stdin
	out, err := output(cmd, subcommand(args))
	if err != nil {
		return "", err
	}
	return out, nil
}

func subcommand(args []string) string {
	for args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

// output runs cmd and returns what it printed, even if it failed. Its stderr is in the error.
func output(cmd *exec.Cmd, name string) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", hint.With(err, "install git, or add it to PATH")
	}
	if err != nil {
		err = fmt.Errorf("git %s: %s (%w)", name, strings.TrimSpace(stderr.String()), err)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Exited reports whether err is git exiting with the given status.
func Exited(err error, status int) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == status
}

// SplitNUL splits output written with -z into its non-empty fields.
func SplitNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
