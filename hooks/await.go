package hooks

import (
	"context"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/local"
)

// awaitGit waits for the git command whose hook started us, if that was still
// at work. It calls leave instead, and reports false, if another run is waiting
// for the same command, as when that picks many commits.
func awaitGit(ctx context.Context, state local.Dir, leave func()) bool {
	pid, err := strconv.Atoi(os.Getenv(afterVariable))
	unset([]string{afterVariable})
	if err != nil || !running(pid) {
		return true
	}
	lock := "after-" + strconv.Itoa(pid)
	unlock, err := state.TryLock(lock)
	if err != nil {
		leave()
		return !running(pid) // else the other may have missed what we left
	}
	defer func() {
		unlock()
		_ = os.Remove(state.Path(lock + ".lock")) // an empty file does no harm
	}()
	// An editor may stay open all day, and the id may pass to another process.
	const longest, slowest = 15 * time.Minute, 500 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	for pause := 5 * time.Millisecond; running(pid) && ctx.Err() == nil; pause = min(pause*5/4, slowest) {
		time.Sleep(pause)
	}
	return true
}

// running is always false on Windows, whose shell does not know git's id either.
func running(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return process.Signal(syscall.Signal(0)) == nil
}
