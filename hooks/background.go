package hooks

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/mine"
)

// A file of this name says that the work is due.
const mineDue, indexDue = "due-mine", "due-index"

var (
	// commandVariables describe the git command that ran the hook, which we outlive.
	commandVariables = strings.Fields(`GIT_INDEX_FILE GIT_PREFIX GIT_REFLOG_ACTION GIT_QUARANTINE_PATH
		GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_AUTHOR_DATE GIT_COMMITTER_DATE`)
	// placeVariables may be the only way to find the repository.
	placeVariables = strings.Fields(`GIT_DIR GIT_WORK_TREE GIT_IMPLICIT_WORK_TREE GIT_COMMON_DIR`)
)

func unset(variables []string) {
	for _, name := range variables {
		_ = os.Unsetenv(name) // it fails only for an invalid name
	}
}

// Handle does the work for one of git's hooks in the repository at dir: it
// mines after a commit or rewrite, and always brings the index up to date.
//
// It takes the process over: that leaves its terminal's session, lowers its
// priority and drops git's variables. If another is already at work, Handle
// leaves it a note and returns; that one runs again before it ends. Failures go
// to the log and to [Background], as nobody is watching.
func Handle(ctx context.Context, dir, event string) {
	if !slices.Contains(events, event) {
		return
	}
	detach()
	unset(commandVariables)
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return
	}
	state, due := local.Of(repo), indexDue
	if event == "post-commit" || event == "post-rewrite" {
		due = mineDue
	}
	if state.Make() != nil || os.WriteFile(state.Path(due), nil, 0o666) != nil {
		return
	}
	// Looking again after unlocking catches a note left at the last moment.
	for isDue(state) && ctx.Err() == nil {
		unlock, err := state.TryLock("background")
		if err != nil {
			return
		}
		ok := work(ctx, repo, state)
		if isDue(state) {
			time.Sleep(200 * time.Millisecond) // let a rebase get further
		}
		if unlock(); !ok {
			return
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDue(state local.Dir) bool {
	return exists(state.Path(mineDue)) || exists(state.Path(indexDue))
}

// work does what is due. It reports false if a note cannot be taken down, as
// the work would then never end.
func work(ctx context.Context, repo *git.Repo, state local.Dir) bool {
	mineErr, indexErr := os.Remove(state.Path(mineDue)), os.Remove(state.Path(indexDue))
	// A run that was cut short may have taken down a note that it never answered.
	mining := mineErr == nil || loadRun(state).Running
	record(ctx, state, func() error {
		dir := cmp.Or(repo.Top, repo.GitDir)
		err := refresh(ctx, dir, state, mining)
		// Agents remove a worktree right after they commit in it.
		if err != nil && (!exists(dir) || !exists(repo.GitDir)) {
			unset(placeVariables)
			err = refresh(ctx, repo.CommonDir, state, mining)
		}
		return err
	})
	gone := func(err error) bool { return err == nil || errors.Is(err, fs.ErrNotExist) }
	return gone(mineErr) && gone(indexErr)
}

// refresh opens the store anew, since settings may have changed since the last pass.
func refresh(ctx context.Context, dir string, state local.Dir, mining bool) error {
	store, err := gitstore.Open(ctx, dir)
	if err != nil {
		return err
	}
	defer store.Close()
	if mining {
		report, err := mine.Run(ctx, store, mine.Options{})
		if err != nil {
			return miningError{err}
		}
		if subject, _, _ := strings.Cut(report.Notice, "\n"); subject != "" {
			appendLog(state, subject)
		}
	}
	ix, err := index.Open(ctx, store)
	if err == nil {
		ix.Close()
	}
	return err
}
