package gitstore

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// move swaps the ref from one commit to another. The error is errRefMoved if it
// was not there. From "" means that it must not exist, so first writes race safely too.
func (s *Store) move(ctx context.Context, from, to, why string) error {
	err := s.guarded(ctx, from, to, func() error { return s.swap(ctx, from, to, why) }, func() error { return s.swap(ctx, to, from, "taken back") })
	if err == nil {
		if from != "" && s.isSettled(from) {
			s.noteSettled(to)
		}
		s.upkeep(ctx)
		return nil
	}
	if now, readErr := s.resolve(s.ref); readErr == nil && now != from {
		return errRefMoved
	}
	return err
}

// swap moves the ref and its twin in one transaction.
func (s *Store) swap(ctx context.Context, from, to, why string) error {
	none := strings.Repeat("0", max(len(from), len(to)))
	from, to = cmp.Or(from, none), cmp.Or(to, none)
	s.clearLock(ctx, s.twin())
	commands := fmt.Sprintf("update %s %s %s\nupdate %[4]s %[2]s\n", s.ref, to, from, s.twin())
	return s.updateRef(ctx, s.ref, commands, "--create-reflog", "-m", ourStep+why)
}

// note points one of our own bookkeeping refs at a commit, or deletes it for "".
func (s *Store) note(ctx context.Context, ref, commit string) error {
	switch now, err := s.resolve(ref); {
	case err != nil || now == commit:
		return err
	case commit == "":
		return s.updateRef(ctx, ref, "delete "+ref+"\n")
	}
	return s.updateRef(ctx, ref, "update "+ref+" "+commit+"\n")
}

func (s *Store) updateRef(ctx context.Context, ref, commands string, options ...string) error {
	s.clearLock(ctx, ref)
	args := append(durable, "-c", "core.filesRefLockTimeout=1000", "update-ref", "--no-deref", "--stdin")
	_, err := s.repo.Feed(ctx, strings.NewReader(commands), append(args, options...)...)
	if err != nil {
		return hint.With(fmt.Errorf("move %s: %w", ref, err),
			"if git names a lock file and is not running, remove it; otherwise run `git fsck`")
	}
	return nil
}

// listRefs returns the commit of each ref that fits any of some patterns.
func (s *Store) listRefs(ctx context.Context, patterns ...string) (map[string]string, error) {
	out, err := s.repo.Run(ctx, append([]string{"for-each-ref", "--format=%(refname) %(objectname)"}, patterns...)...)
	commits := map[string]string{}
	for line := range strings.Lines(out) {
		ref, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		commits[ref] = commit
	}
	return commits, err
}

// abandoned is the age at which git's lock on a ref of ours must have outlived
// its process: git holds one for milliseconds.
const abandoned = 5 * time.Second

// clearLock waits for git's lock on a ref to go, and removes it if it was abandoned.
func (s *Store) clearLock(ctx context.Context, ref string) {
	lock := filepath.Join(s.repo.CommonDir, filepath.FromSlash(ref)+".lock")
	first, err := os.Lstat(lock)
	for start := time.Now(); err == nil && ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		now, err := os.Lstat(lock)
		if err != nil || !os.SameFile(first, now) || !now.ModTime().Equal(first.ModTime()) {
			return
		}
		if max(time.Since(now.ModTime()), time.Since(start)) > abandoned {
			_ = os.Remove(lock) // if it stays, git says so
			return
		}
	}
}

// checkNameFree refuses a name that git cannot hold beside an existing ref,
// such as knowledge beside knowledge/x, before any object is written for it.
func (s *Store) checkNameFree(ctx context.Context) error {
	refs, err := s.listRefs(ctx)
	for other := range refs {
		if strings.HasPrefix(other, s.ref+"/") || strings.HasPrefix(s.ref, other+"/") {
			return hint.With(fmt.Errorf("cannot create %s: %s is in the way", s.ref, other), chooseAnotherRef)
		}
	}
	return err
}

// checkMovable refuses to move a branch that a worktree has checked out, or is
// rebasing or bisecting. tip is where it stands.
func (s *Store) checkMovable(ctx context.Context, tip string) error {
	if tip == "" {
		if err := s.checkNameFree(ctx); err != nil {
			return err
		}
	}
	trees, err := s.repo.Worktrees(ctx)
	if err != nil {
		return err
	}
	for _, tree := range trees {
		if tree.Branch == s.ref {
			return hint.With(fmt.Errorf("%s cannot move: it is checked out in %s", s.ref, tree.Path),
				"switch that worktree to another branch and try again; no session is lost meanwhile")
		}
	}
	gitDirs := []string{s.repo.CommonDir}
	linked, _ := os.ReadDir(filepath.Join(s.repo.CommonDir, "worktrees")) // absent without linked worktrees
	for _, entry := range linked {
		gitDirs = append(gitDirs, filepath.Join(s.repo.CommonDir, "worktrees", entry.Name()))
	}
	for _, dir := range gitDirs {
		for _, state := range []string{"rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"} {
			data, _ := os.ReadFile(filepath.Join(dir, state))
			if branch := strings.TrimSpace(string(data)); branch == s.ref || "refs/heads/"+branch == s.ref {
				return hint.With(fmt.Errorf("%s cannot move: it is checked out for a rebase or bisect", s.ref),
					"finish or abort that, switch to another branch and try again")
			}
		}
	}
	return nil
}
