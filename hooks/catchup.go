package hooks

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/mine"
)

// catchUpEvent stands in for one of git's when something else starts the run.
const catchUpEvent = "catch-up"

// caughtUpFile is as old as the latest start of a catch-up.
const caughtUpFile = "caught-up"

// Seldom is a pause between catch-ups for what happens many times in a session,
// whose growing log would be read anew each time.
const Seldom = 10 * time.Minute

// CatchUp has binary mine, in the background and by rules alone, any sessions
// that no commit has. It does nothing unless [Install] was run or the repository
// is [Covered], or if the last one started less than pause ago.
func CatchUp(repo *git.Repo, binary string, pause time.Duration) {
	if !Initialized(repo) && Covered(repo) && pause == 0 {
		_ = Start(repo, binary, catchUpEvent) // until it is adopted there is no log, nor a note of the time
		return
	}
	state := local.Of(repo)
	// An older note was left by a run that was killed.
	queued := younger(state.Path(catchUpDue), time.Minute)
	if !Initialized(repo) || queued || younger(state.Path(caughtUpFile), pause) {
		return
	}
	if err := state.Write(caughtUpFile, nil); err != nil {
		return // as in an agent's sandbox, where a run could store nothing
	}
	if err := Start(repo, binary, catchUpEvent); err != nil {
		appendLog(state, "error: "+err.Error())
	}
}

func younger(path string, age time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()).Abs() < age
}

// behind reports whether any log has changed since it was mined. If it cannot
// tell, a run will put the reason on record.
func behind(ctx context.Context, repo *git.Repo) bool {
	logs, err := survey(ctx, repo)
	return err != nil || slices.ContainsFunc(logs, func(l mine.Logs) bool { return l.Pending > 0 })
}

func survey(ctx context.Context, repo *git.Repo) ([]mine.Logs, error) {
	store, err := gitstore.Open(ctx, home(repo))
	if err != nil {
		return nil, err
	}
	defer store.Close()
	return mine.Survey(ctx, store)
}
