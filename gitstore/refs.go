package gitstore

import (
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
	err := s.guarded(ctx, from, to, func() error { return s.updateRef(ctx, s.ref, "-m", "git-knowledge: "+why, s.ref, to, from) }, func() error {
		if from == "" {
			return s.updateRef(ctx, s.ref, "-d", s.ref, to)
		}
		return s.updateRef(ctx, s.ref, s.ref, from, to)
	})
	if err == nil {
		s.upkeep(ctx)
		return nil
	}
	if now, readErr := s.resolve(s.ref); readErr == nil && now != from {
		return errRefMoved
	}
	return err
}

// note points one of our own bookkeeping refs at a commit, or deletes it for "".
func (s *Store) note(ctx context.Context, ref, commit string) error {
	switch now, err := s.resolve(ref); {
	case err != nil || now == commit:
		return err
	case commit == "":
		return s.updateRef(ctx, ref, "-d", ref)
	}
	return s.updateRef(ctx, ref, ref, commit)
}

func (s *Store) updateRef(ctx context.Context, ref string, args ...string) error {
	s.clearLock(ctx, ref)
	_, err := s.repo.Run(ctx, append(append(durable, "-c", "core.filesRefLockTimeout=1000", "update-ref", "--no-deref"), args...)...)
	if err != nil {
		return hint.With(fmt.Errorf("move %s: %w", ref, err),
			"if git names a lock file and is not running, remove it; otherwise run `git fsck`")
	}
	return nil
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
	refs, err := s.repo.Run(ctx, "for-each-ref", "--format=%(refname)")
	for other := range strings.SplitSeq(refs, "\n") {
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
