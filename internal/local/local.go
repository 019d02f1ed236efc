// Package local manages <git common dir>/knowledge, which holds locks, caches,
// the index and the log. Nothing there is needed to recover knowledge.
package local

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Dir is the folder of a repository's local state. It is made on first write.
type Dir string

// Of returns the folder that all of repo's worktrees share.
func Of(repo *git.Repo) Dir { return Dir(filepath.Join(repo.CommonDir, "knowledge")) }

// Path returns the path of a file in the folder.
func (d Dir) Path(name string) string { return filepath.Join(string(d), name) }

func (d Dir) explain(err error) error {
	if err == nil {
		return nil
	}
	return hint.With(err, "check that %s is writable and its disk has room; an agent's sandbox may allow reading only",
		filepath.Dir(string(d)))
}

// TryLock takes the named lock, or fails if another process holds it. The
// system releases a lock when its process dies, so none is ever stale.
func (d Dir) TryLock(name string) (unlock func(), err error) {
	return d.lock(name, (*flock.Flock).TryLock)
}

// Lock waits for the named lock until ctx ends.
func (d Dir) Lock(ctx context.Context, name string) (unlock func(), err error) {
	unlock, err = d.lock(name, func(file *flock.Flock) (bool, error) {
		return file.TryLockContext(ctx, 15*time.Millisecond)
	})
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err() // without the hint about the disk
	}
	return unlock, err
}

func (d Dir) lock(name string, take func(*flock.Flock) (bool, error)) (unlock func(), err error) {
	if err := d.Make(); err != nil {
		return nil, err
	}
	path := d.Path(name + ".lock")
	file := flock.New(path, flock.SetPermissions(ownerOnly&fileBits), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	switch held, err := take(file); {
	case err != nil:
		return nil, d.explain(fmt.Errorf("take the %s lock: %w", name, err))
	case !held:
		return nil, errors.New("another git-knowledge is running")
	}
	d.SetMode(path)
	return func() { _ = file.Close() }, nil
}

// Write replaces a file in one step, so that a reader sees the old or the new.
func (d Dir) Write(name string, data []byte) error {
	if err := d.Make(); err != nil {
		return err
	}
	// The name is fixed, so that killed writers leave at most one such file.
	// A second writer at the same moment can tear it; Load's checksum shows that.
	temp := d.Path(name + ".new")
	if err := os.WriteFile(temp, data, ownerOnly&fileBits); err != nil {
		_ = os.Remove(temp)
		return d.explain(err)
	}
	d.SetMode(temp)
	return d.explain(os.Rename(temp, d.Path(name)))
}

// Save stores value in a checksummed file. Change version whenever the
// meaning of value changes.
func (d Dir) Save(name string, version uint32, value any) error {
	var buf bytes.Buffer
	if err := gob.NewEncoder(&buf).Encode(value); err != nil {
		return fmt.Errorf("encode %s: %w", name, err)
	}
	return d.SaveBytes(name, version, buf.Bytes())
}

// SaveBytes is [Dir.Save] for what is encoded already. It may append to data.
func (d Dir) SaveBytes(name string, version uint32, data []byte) error {
	return d.Write(name, binary.BigEndian.AppendUint32(data, crc32.Update(version, crc32.IEEETable, data)))
}

// Load reads what Save stored. It returns the zero value and false if the
// file is missing, damaged or of another version.
func Load[T any](d Dir, name string, version uint32) (T, bool) {
	var value, zero T
	if data, ok := d.LoadBytes(name, version); !ok || gob.NewDecoder(bytes.NewReader(data)).Decode(&value) != nil {
		return zero, false
	}
	return value, true
}

// LoadBytes is [Load] without decoding.
func (d Dir) LoadBytes(name string, version uint32) ([]byte, bool) {
	data, err := os.ReadFile(d.Path(name))
	end := len(data) - crc32.Size
	if err != nil || end < 0 || binary.BigEndian.Uint32(data[end:]) != crc32.Update(version, crc32.IEEETable, data[:end]) {
		return nil, false
	}
	return data[:end], true
}

// A Stamp changes whenever its file is written.
type Stamp struct {
	Size, Modified int64
	Changed        int64 // the time that no program can set, where the system keeps one
}
