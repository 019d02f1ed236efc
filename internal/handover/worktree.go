package handover

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

// Worktree tells what has become of conversations' work. It asks git each thing
// once, and only when that is needed. Where git fails, nothing is known to be open.
type Worktree struct {
	Branch string // "" if HEAD is detached

	repo      *git.Repo
	feed      func(input string, args ...string) string
	differs   map[string]bool // of the files that were compared
	switches  func() []branchSwitch
	committed map[string]time.Time // when each file last was
	since     time.Time            // from when committed knows
}

// A branchSwitch is a checkout that left a branch.
type branchSwitch struct {
	at   time.Time
	from string
}

// WorktreeOf returns the worktree that repo was opened in.
func WorktreeOf(ctx context.Context, repo *git.Repo) *Worktree {
	w := &Worktree{repo: repo, differs: map[string]bool{}}
	w.feed = func(input string, args ...string) string {
		out, _ := repo.Feed(ctx, strings.NewReader(input), args...) // as on a branch without commits
		return out
	}
	w.switches = sync.OnceValue(w.readSwitches)
	w.Branch = w.readBranch()
	return w
}

func (w *Worktree) run(args ...string) string { return w.feed("", args...) }

// readBranch spares a hook a process, unless the refs are in a reftable.
func (w *Worktree) readBranch() string {
	head, err := os.ReadFile(filepath.Join(w.repo.GitDir, "HEAD"))
	branch, attached := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	switch {
	case err != nil || branch == ".invalid":
		return strings.TrimPrefix(w.run("symbolic-ref", "-q", "HEAD"), "refs/heads/")
	case attached:
		return branch
	}
	return ""
}

// readSwitches returns the latest first.
func (w *Worktree) readSwitches() (switches []branchSwitch) {
	for line := range strings.Lines(w.run("log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gd %gs", "HEAD", "--")) {
		var seconds int64
		var from string
		n, _ := fmt.Sscanf(line, "HEAD@{%d} checkout: moving from %s", &seconds, &from)
		if n == 2 {
			switches = append(switches, branchSwitch{time.Unix(seconds, 0), from})
		}
	}
	return switches
}

// Holds reports whether a session was on the worktree's branch. Some agents
// record none: theirs is the one that was checked out when they ended.
func (w *Worktree) Holds(branch string, ended time.Time) bool {
	if branch != "" {
		return branch == w.Branch || branch == "HEAD" && w.Branch == ""
	}
	then := w.Branch
	for _, s := range w.switches() {
		if !s.at.After(ended) {
			break
		}
		then = s.from
	}
	return then == w.Branch
}

// commitsSince returns when each file was last committed on this branch, for at least those that were since then.
func (w *Worktree) commitsSince(then time.Time) map[string]time.Time {
	if w.committed != nil && !then.Before(w.since) {
		return w.committed
	}
	// A list asks about ever older sessions. Going twice as far back each time keeps the walks few.
	w.since = then.Add(-max(0, time.Since(then)))
	w.committed = map[string]time.Time{}
	log := w.run("log", "-z", "--name-only", "--no-renames", "--no-relative", "--no-show-signature", "--format=/%ct", fmt.Sprint("--max-age=", max(0, w.since.Unix())), "HEAD", "--")
	var at time.Time
	for _, field := range git.SplitNUL(log) {
		path := strings.TrimPrefix(field, "\n")
		if stamp, ok := strings.CutPrefix(path, "/"); ok {
			seconds, _ := strconv.ParseInt(stamp, 10, 64) // git wrote it
			at = time.Unix(seconds, 0)
		} else if at.After(w.committed[path]) {
			w.committed[path] = at
		}
	}
	return w.committed
}

// uncommitted returns the files that c edited, that no commit has had since and that still differ, sorted.
func (w *Worktree) uncommitted(c *archive.Conversation) []string {
	if c.Excerpt || c.Author != "" {
		return nil // it may be of another clone
	}
	edited := map[string]time.Time{}
	for _, turn := range c.Turns {
		for _, edit := range turn.Edits {
			edited[edit.Path] = turn.Started
		}
	}
	if len(edited) == 0 || !w.Holds(c.Branch, c.Ended) {
		return nil
	}
	return slices.DeleteFunc(w.differing(slices.Sorted(maps.Keys(edited))), func(path string) bool {
		return w.commitsSince(c.Started)[path].After(edited[path])
	})
}
