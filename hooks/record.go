package hooks

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// Run is the latest work that a hook started. An error in mining itself is not
// here but in the last run of package mine.
type Run struct {
	Started time.Time `json:"started"`
	Running bool      `json:"running"`
	Error   string    `json:"error,omitempty"`
	Hint    string    `json:"hint,omitempty"`
}

// miningError is left out of a [Run]: package mine keeps it, and clears it when
// a run by hand succeeds.
type miningError struct{ error }

const runFile, runVersion = "last-hook", 1

// aliveLock is held during a run. It is not the lock that hooks try for: one
// that met a probe there would leave its note to nobody.
const aliveLock = "alive"

// Background returns the latest run that a hook started, or nil if there has been none.
func Background(store *gitstore.Store) *Run {
	state := local.Of(store.Repo())
	run := loadRun(state)
	if run.Started.IsZero() {
		return nil
	}
	if !run.Running {
		return &run
	}
	unlock, err := state.TryLock(aliveLock)
	if err != nil {
		return &run
	}
	defer unlock()
	run = loadRun(state) // again, as it may just have ended
	if run.Running {
		run.Running = false
		run.Error = "it was killed or crashed"
		run.Hint = "the next commit tries again; `git knowledge mine` shows a crash"
	}
	return &run
}

func loadRun(state local.Dir) Run {
	run, _ := local.Load[Run](state, runFile, runVersion) // without one, the zero value is right
	return run
}

// record calls do, and keeps its start and its outcome. If the folder cannot be
// written there is nowhere to say so, and do is called all the same.
func record(ctx context.Context, state local.Dir, do func() error) {
	if unlock, err := state.Lock(ctx, aliveLock); err == nil {
		defer unlock()
	}
	run := Run{Started: time.Now().UTC().Truncate(time.Second), Running: true}
	_ = state.Save(runFile, runVersion, run)
	err := catch(do)
	if err != nil && ctx.Err() != nil {
		// It stays on record as running, like one that was killed, and so the next run mines.
		appendLog(state, "error: "+context.Cause(ctx).Error())
		return
	}
	run.Running = false
	if err != nil {
		appendLog(state, "error: "+err.Error())
		if _, mining := errors.AsType[miningError](err); !mining {
			run.Error = redact.String(err.Error())
			run.Hint = redact.String(hint.Of(err))
		}
	}
	_ = state.Save(runFile, runVersion, run)
}

func catch(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = hint.With(errors.New(fmt.Sprint("panic: ", cause)), "`git knowledge mine` shows where")
		}
	}()
	return do()
}
