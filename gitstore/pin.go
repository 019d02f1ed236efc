package gitstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// folderStamp changes whenever git makes or removes a file at the top of its
// folder, as gc does with gc.pid.
func (s *Store) folderStamp() time.Time {
	info, err := os.Stat(s.repo.CommonDir)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// collecting reports whether `git gc` is running, or may have run since this
// attempt to move the ref began. With --prune=now it deletes whatever no ref
// led to when it looked, however new.
func (s *Store) collecting() bool {
	const believed = 12 * time.Hour // as by git
	info, err := os.Stat(filepath.Join(s.repo.CommonDir, "gc.pid"))
	return err == nil && time.Since(info.ModTime()) < believed || !s.folderStamp().Equal(s.began)
}

// pin copies the objects between two commits into a pack that gc must leave
// alone until unpin is called. It fails if any of them is gone already.
func (s *Store) pin(ctx context.Context, from, to string) (unpin func(), err error) {
	revisions := to + "\n"
	if from != "" {
		revisions += "^" + from + "\n"
	}
	pack, err := s.repo.Feed(ctx, strings.NewReader(revisions), "pack-objects", "--quiet", "--revs", "--stdout", "--missing=allow-promisor")
	if err == nil {
		// Feed trims a last newline, which may be a byte of the checksum; git reads no further than it must.
		pack, err = s.repo.Feed(ctx, strings.NewReader(pack+"\n"), append(durable, "index-pack", "--stdin", "--keep=git-knowledge")...)
	}
	if err != nil {
		return nil, hint.With(fmt.Errorf("keep new objects from git gc: %w", err), "try again when gc has ended; check that the disk has room")
	}
	verb, name, _ := strings.Cut(strings.TrimSpace(pack), "\t")
	name, _, _ = strings.Cut(name, "\n")
	return func() {
		if verb == "keep" {
			_ = os.Remove(filepath.Join(s.repo.CommonDir, "objects", "pack", "pack-"+name+".keep")) // left there, it only keeps a small pack
		}
	}, nil
}

// hold pins new commits while a gc runs, until release.
func (s *Store) hold(ctx context.Context, from, to string) error {
	if !s.collecting() {
		return nil
	}
	unpin, err := s.pin(ctx, from, to)
	if err == nil {
		s.held = append(s.held, unpin)
	}
	return err
}

func (s *Store) release() {
	for _, unpin := range s.held {
		unpin()
	}
	s.held = nil
}

// guarded runs an update that points a ref from one commit at another, so that
// a gc at the same time cannot leave the ref without its objects.
func (s *Store) guarded(ctx context.Context, from, to string, update, undo func() error) error {
	pinned := s.collecting()
	if pinned {
		unpin, err := s.pin(ctx, from, to)
		if err != nil {
			return err
		}
		defer unpin()
	}
	if err := update(); err != nil || pinned || !s.collecting() {
		return err
	}
	// A gc has just begun. It may have read the refs, but deletes last.
	unpin, err := s.pin(ctx, from, to)
	if err != nil {
		return errors.Join(err, undo())
	}
	unpin()
	return nil
}
