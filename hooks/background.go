package hooks

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

// A file of this name says that the work is due.
const mineDue, indexDue = "due-mine", "due-index"

// Handle does the work for one of git's hooks in the repository at dir: it
// mines after a commit or rewrite, and always brings the index up to date.
//
// The process leaves its terminal's session and lowers its priority. If another
// is already at work, Handle leaves it a note and returns; that one runs again
// before it ends. Failures go to the log and to `status`, as nobody is watching.
func Handle(ctx context.Context, dir, event string) {
	if !slices.Contains(events, event) {
		return
	}
	detach()
	store, err := gitstore.Open(ctx, dir)
	if err != nil {
		return
	}
	defer store.Close()
	state, due := local.Of(store.Repo()), indexDue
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
		ok := work(ctx, store, state)
		if isDue(state) {
			time.Sleep(200 * time.Millisecond) // let a rebase get further
		}
		if unlock(); !ok {
			return
		}
	}
}

func isDue(state local.Dir) bool {
	return slices.ContainsFunc([]string{mineDue, indexDue}, func(name string) bool {
		_, err := os.Stat(state.Path(name))
		return err == nil
	})
}

// work does what is due. It reports false if it could not take any note down.
func work(ctx context.Context, store *gitstore.Store, state local.Dir) bool {
	mining, indexing := os.Remove(state.Path(mineDue)) == nil, os.Remove(state.Path(indexDue)) == nil
	if mining {
		if report, err := mine.Run(ctx, store, mine.Options{}); err != nil {
			appendLog(state, "mine: "+err.Error())
		} else if subject, _, _ := strings.Cut(report.Notice, "\n"); subject != "" {
			appendLog(state, subject)
		}
	}
	if ix, err := index.Open(ctx, store); err != nil {
		appendLog(state, "index: "+err.Error())
	} else {
		ix.Close()
	}
	return mining || indexing
}

func appendLog(state local.Dir, message string) {
	const name, mostLines = "log", 200
	old, _ := os.ReadFile(state.Path(name)) // there may be none yet
	lines := append(slices.Collect(strings.Lines(string(old))),
		fmt.Sprintf("%s %s\n", time.Now().UTC().Format(time.RFC3339), text.OneLine(redact.String(message))))
	_ = state.Write(name, []byte(strings.Join(lines[max(0, len(lines)-mostLines):], "")))
}
