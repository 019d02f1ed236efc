package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/internal/roster"
	"github.com/git-knowledge/git-knowledge/mine"
)

// A file of this name says that the work is due.
const mineDue, catchUpDue, indexDue, modelDue = "due-mine", "due-catch-up", "due-index", "due-model"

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
// mines after a commit or rewrite, catches up after anything else, and brings
// the index up to date. Then, after a commit, rewrite or merge, any model reads
// what is new and what has landed, and any embeddings are fetched.
//
// It takes the process over: that leaves its terminal's session, lowers its
// priority and drops git's variables. If another is already at work, Handle
// leaves it a note and returns; that one runs again before it ends. Failures go
// to the log and to [Background], as nobody is watching. Before the work it
// calls [Mend], and mendAgents.
func Handle(ctx context.Context, dir, event string, mendAgents func(context.Context, *git.Repo) error) {
	if event == indexHook {
		event = "post-checkout"
		if command, _, _ := strings.Cut(os.Getenv("GIT_REFLOG_ACTION"), " "); command == "merge" || command == "pull" {
			event = "post-merge"
		}
	}
	known := slices.Contains(events, event) || event == catchUpEvent || event == globalEvent || event == agentEvent
	if !known || model.InCall() {
		return
	}
	detach()
	unset(commandVariables)
	if event == catchUpEvent {
		unset([]string{"GIT_CONFIG_PARAMETERS"}) // `git -c`, which was meant for one command
	}
	repo, err := git.Open(ctx, dir)
	if err != nil {
		LogFailure(ctx, dir, event, err)
		return
	}
	next, err := admit(ctx, repo, event)
	if err != nil {
		LogFailure(ctx, dir, event, err)
	}
	if event = next; event == "" || err != nil && !Initialized(repo) {
		return
	}
	state := local.Of(repo)
	leave := func() {
		_ = state.Make() // where notes cannot be left, no work could be done
		for _, note := range dueAfter(repo, event) {
			_ = os.WriteFile(state.Path(note), nil, 0o666)
		}
	}
	if waited := awaitGit(ctx, state, leave); !waited {
		return
	}
	leave()
	if Initialized(repo) {
		roster.Note(repo)
	}
	if err := catch(func() error { return errors.Join(Mend(ctx, repo), mendAgents(ctx, repo)) }); err != nil {
		appendLog(state, "error: mend the hooks: "+err.Error())
	}
	drain(ctx, state, "background", []string{mineDue, catchUpDue, indexDue}, func() bool { return work(ctx, repo, state) })
	// The model has a lock of its own, so that the next commit's rules need not wait for it.
	drain(ctx, state, "background-model", []string{modelDue}, func() bool { return modelWork(ctx, repo, state) })
}

// dueAfter returns the notes that an event leaves.
func dueAfter(repo *git.Repo, event string) (notes []string) {
	switch {
	case event == "post-commit" || event == "post-rewrite":
		notes = append(notes, mineDue)
	case Initialized(repo):
		notes = append(notes, catchUpDue)
	}
	if event == catchUpEvent {
		return notes
	}
	notes = append(notes, indexDue)
	if event != "post-checkout" && repo.Config(model.ProviderKey)+repo.Config(model.EmbedKey) != "" {
		notes = append(notes, modelDue)
	}
	return notes
}

// home returns the folder in which git runs hooks.
func home(repo *git.Repo) string { return cmp.Or(repo.Top, repo.GitDir) }

// Start runs binary as git's hook for event would, and does not wait for it.
func Start(repo *git.Repo, binary, event string) error {
	var err error
	for _, attributes := range aloof() {
		cmd := exec.Command(binary, "hook", event)
		cmd.Dir = home(repo)
		cmd.SysProcAttr = attributes
		err = cmd.Start()
		if err == nil {
			go func() { _ = cmd.Wait() }() // for a caller that lives on
			return nil
		}
	}
	return fmt.Errorf("start the background run: %w", err)
}

// drain calls do while any of the notes is there, unless another process holds the lock.
func drain(ctx context.Context, state local.Dir, lock string, notes []string, do func() (ok bool)) {
	isDue := func() bool {
		return slices.ContainsFunc(notes, func(note string) bool { return local.Exists(state.Path(note)) })
	}
	// Looking again after unlocking catches a note left at the last moment.
	for isDue() && ctx.Err() == nil {
		unlock, err := state.TryLock(lock)
		if err != nil {
			return
		}
		ok := do()
		if isDue() {
			time.Sleep(200 * time.Millisecond) // let a rebase get further
		}
		unlock()
		if !ok {
			return
		}
	}
}

// work does what is due. It reports false if a note cannot be taken down, as
// the work would then never end.
func work(ctx context.Context, repo *git.Repo, state local.Dir) bool {
	mineErr := os.Remove(state.Path(mineDue))
	catchUpErr := os.Remove(state.Path(catchUpDue))
	indexErr := os.Remove(state.Path(indexDue))
	// A run that was cut short may have taken down a note that it never answered.
	mining := mineErr == nil || loadRun(state).Running || catchUpErr == nil && behind(ctx, repo)
	if mining || indexErr == nil {
		record(ctx, state, func() error { return refreshAnywhere(ctx, repo, state, mining, mine.NoModel) })
	}
	return gone(mineErr) && gone(catchUpErr) && gone(indexErr)
}

// modelWork is like work. Packages mine and index keep what their calls came to.
func modelWork(ctx context.Context, repo *git.Repo, state local.Dir) bool {
	removeErr := os.Remove(state.Path(modelDue))
	if err := catch(func() error {
		return refreshAnywhere(ctx, repo, state, repo.Config(model.ProviderKey) != "", mine.Recent)
	}); err != nil {
		appendLog(state, "error: "+err.Error())
	}
	return gone(removeErr)
}

func gone(removeErr error) bool { return removeErr == nil || errors.Is(removeErr, fs.ErrNotExist) }

// refreshAnywhere allows for agents that remove a worktree right after they commit in it.
func refreshAnywhere(ctx context.Context, repo *git.Repo, state local.Dir, mining bool, use mine.ModelUse) error {
	dir := home(repo)
	err := refresh(ctx, dir, state, mining, use)
	if err != nil && (!local.Exists(dir) || !local.Exists(repo.GitDir)) {
		unset(placeVariables)
		err = refresh(ctx, repo.CommonDir, state, mining, use)
	}
	return err
}

// refresh opens the store anew, since settings may have changed since the last pass.
func refresh(ctx context.Context, dir string, state local.Dir, mining bool, use mine.ModelUse) error {
	// The store outlives an interrupt, so that what a model was paid for is still written.
	store, err := gitstore.Open(context.WithoutCancel(ctx), dir)
	if err != nil {
		return err
	}
	defer store.Close()
	if mining {
		report, err := mine.Run(ctx, store, mine.Options{Model: use})
		if err != nil {
			return miningError{err}
		}
		if subject, _, _ := strings.Cut(report.Notice, "\n"); subject != "" {
			appendLog(state, subject)
		}
		if report.Model != nil && report.Model.Error != "" {
			appendLog(state, "model: "+report.Model.Error)
		}
	}
	ix, err := index.Open(ctx, store)
	if err != nil {
		return err
	}
	defer ix.Close()
	if use != mine.NoModel {
		return ix.Embed(ctx)
	}
	return ix.Prepare(ctx)
}
