package gitstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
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

// collecting reports whether `git gc` is running, or may have run since the first
// attempt to move the ref began. With --prune=now it deletes whatever no ref
// led to when it looked, however new.
func (s *Store) collecting() bool {
	return s.gcRunning() || !s.folderStamp().Equal(s.began)
}

func (s *Store) gcRunning() bool {
	const believed = 12 * time.Hour // as by git
	info, err := os.Stat(filepath.Join(s.repo.CommonDir, "gc.pid"))
	return err == nil && time.Since(info.ModTime()) < believed
}

const quarantineFolder = "quarantine"

// quarantine returns the repository with a place for new objects that gc does not look in.
func (s *Store) quarantine() (*git.Repo, error) {
	dir := local.Of(s.repo).Path(quarantineFolder)
	err := errors.Join(os.MkdirAll(filepath.Join(dir, "info"), 0o777), os.MkdirAll(filepath.Join(dir, "pack"), 0o777))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "info", "alternates"), []byte(filepath.Join(s.repo.CommonDir, "objects")+"\n"), 0o666)
	}
	return s.repo.WithObjects(dir), s.unwritable(err)
}

// pin copies the objects between two commits into a pack that gc must leave
// alone until release. It fails if any of them is gone already.
func (s *Store) pin(ctx context.Context, from, to string) error {
	repo, err := s.quarantine()
	if err != nil {
		return err
	}
	// A pack is named for its content, and gc deletes one that it has listed, kept since or not.
	salt, err := repo.Feed(ctx, strings.NewReader(rand.Text()), "hash-object", "-w", "--stdin")
	if err != nil {
		return s.unwritable(err)
	}
	revisions := to + "\n" + salt + "\n"
	if from != "" {
		revisions += "^" + from + "\n"
	}
	prefix := filepath.Join(local.Of(s.repo).Path(quarantineFolder), "pinned")
	sum, err := repo.Feed(ctx, strings.NewReader(revisions), append(durable, "-c", "pack.packSizeLimit=0", "pack-objects", "-q", "--revs", "--missing=allow-promisor", prefix)...)
	if err != nil {
		return hint.With(fmt.Errorf("keep new objects from git gc: %w", err), "try again when gc has ended; check that the disk has room")
	}
	s.held = append(s.held, "pack-"+sum)
	name := s.packPath("pack-" + sum)
	err = os.WriteFile(name+".keep", []byte("git-knowledge\n"), 0o666)
	for _, extension := range []string{".pack", ".idx"} { // git sees a pack once it has an index
		if err == nil {
			err = os.Rename(prefix+"-"+sum+extension, name+extension)
		}
	}
	return s.unwritable(err)
}

// release ends the pins and the quarantine. What a killed run leaves of them only takes room.
func (s *Store) release() {
	for _, name := range s.held {
		_ = os.Remove(s.packPath(name + ".keep"))
	}
	s.adopt(s.held)
	s.held = nil
	_ = os.RemoveAll(local.Of(s.repo).Path(quarantineFolder))
}

// guarded runs an update that points a ref from one commit at another, so that
// a gc at the same time cannot leave the ref without its objects.
func (s *Store) guarded(ctx context.Context, from, to string, update, undo func() error) error {
	pinned := s.collecting()
	if pinned {
		if err := s.pin(ctx, from, to); err != nil {
			return err
		}
	}
	if err := update(); err != nil || pinned || !s.collecting() {
		return err
	}
	// A gc has just begun. It may have read the refs, but deletes last.
	if err := s.pin(ctx, from, to); err != nil {
		return errors.Join(err, undo())
	}
	return nil
}
