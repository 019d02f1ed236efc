// Package archive keeps whole conversations in a clone's git folder, for its
// owner alone. It outlives the agents' logs, so it is no cache: its format has
// a version, and is described in docs/format.md.
//
// Package mine writes it, under its lock, package gitstore adds what it keeps off the ref,
// and package share what other clones have shared. Anyone else only reads, through package index, which withholds what was forgotten.
package archive

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Archive is the folder of an archive. It is made on first write.
type Archive string

// Of returns this user's archive, which all of repo's worktrees share. In a clone
// of several users, all but the first have their number in its name.
func Of(repo *git.Repo) Archive {
	first := filepath.Join(repo.CommonDir, local.ArchiveFolder)
	own := first + "-" + strconv.Itoa(os.Getuid())
	if _, err := os.Stat(filepath.Join(first, sessionsDir)); errors.Is(err, fs.ErrPermission) || local.Exists(own) {
		return Archive(own)
	}
	return Archive(first)
}

// Cache returns the folder for what is derived from the archive, and so is as
// private. It is safe to delete.
func (a Archive) Cache() local.Dir { return local.Dir(filepath.Join(string(a), "cache")) }

const sessionsDir, extension = "sessions", ".jsonl"

// The modes of everything in an archive.
const folderMode, fileMode = 0o700, 0o600

// Path returns the file of this clone's own conversation. A name comes from a log or the ref, and
// one that is not of the form agent/id has no file.
func (a Archive) Path(session string) string { return a.pathIn(sessionsDir, session) }

func (a Archive) pathIn(dir, session string) string {
	if !format.ValidSessionName(session) {
		return ""
	}
	return filepath.Join(string(a), dir, filepath.FromSlash(session)+extensionIn(dir))
}

func extensionIn(dir string) string {
	if dir == clearedDir {
		return ""
	}
	return extension
}

// Exists reports whether there is an archive that this user can read.
func (a Archive) Exists() bool {
	_, err := os.Stat(filepath.Join(string(a), sessionsDir))
	return err == nil
}

// Has reports whether the session has a file, sound or not.
func (a Archive) Has(session string) bool {
	return a.Owns(session) || local.Exists(a.pathIn(receivedDir, session))
}

// Sessions returns the names of the sessions that have a file, sorted.
func (a Archive) Sessions() ([]string, error) {
	own, ownErr := a.Own()
	received, err := a.Received()
	names := append(own, received...)
	slices.Sort(names)
	return slices.Compact(names), cmp.Or(ownErr, err)
}

// Own is [Archive.Sessions] without those that were only received.
func (a Archive) Own() ([]string, error) { return a.list(sessionsDir) }

func (a Archive) list(dir string) (names []string, err error) {
	agents, err := os.ReadDir(filepath.Join(string(a), dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, agent := range agents {
		if !agent.IsDir() {
			continue
		}
		files, err := os.ReadDir(filepath.Join(string(a), dir, agent.Name()))
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			id, ours := strings.CutSuffix(file.Name(), extensionIn(dir))
			if name := agent.Name() + "/" + id; ours && format.ValidSessionName(name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names, err
}

// Make creates the archive's folders if they are missing. It never makes the
// repository's own folder, which may have just been moved or deleted.
func (a Archive) Make() error {
	return a.make(filepath.Join(string(a), sessionsDir), string(a.Cache()))
}

// MakeCache is like [Archive.Make], but the archive does not come to exist by it.
func (a Archive) MakeCache() error { return a.make(string(a.Cache())) }

func (a Archive) make(folders ...string) error {
	for _, folder := range append([]string{string(a)}, folders...) {
		if err := makeFolder(folder); err != nil {
			return a.explain(err)
		}
	}
	return nil
}

// makeFolder also closes a folder that was opened to others, as by a copy or by
// sharing the whole repository.
func makeFolder(path string) error {
	info, err := os.Stat(path)
	if err == nil && info.Mode().Perm()&^folderMode == 0 {
		return nil
	}
	err = os.Mkdir(path, folderMode)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	_ = os.Chmod(path, folderMode) // not every file system has modes
	return nil
}

func (a Archive) explain(err error) error {
	if err == nil {
		return nil
	}
	return hint.With(fmt.Errorf("write the archive: %w", err), "check that %s is yours and writable, and that its disk has room", a)
}

// Put stores a conversation, and never loses by it: a file that reaches further
// or has a newer format stays as it is, and turns that the log has dropped since
// are kept. Different sessions may be put at the same time.
func (a Archive) Put(c *Conversation) error {
	path := a.Path(c.Session)
	if path == "" {
		return fmt.Errorf("session %q is not of the form agent/id", c.Session)
	}
	if c.Excerpt && !a.Owns(c.Session) && a.Has(c.Session) {
		return nil // it would hide the whole conversation that was received
	}
	old, err := a.ReadOwn(c.Session)
	if errors.Is(err, ErrNewer) {
		return nil // readers name it
	}
	if old != nil {
		c = c.after(old, err == nil)
	}
	// A first file that a loss of power tears is found damaged, and written again from the log that was just read.
	flush := c.Excerpt || local.Exists(path)
	return a.write(c.Session, flush, c.encode)
}

func (c *Conversation) encode(out io.Writer) error {
	return encode(out, firstLine{Header: c.Header}, c.Turns)
}

// write replaces a session's own file with what fill writes.
func (a Archive) write(session string, flush bool, fill func(io.Writer) error) error {
	if err := a.Make(); err != nil {
		return err
	}
	path := a.Path(session)
	if err := errors.Join(makeFolder(filepath.Dir(path)), replace(path, flush, fill)); err != nil {
		return a.explain(err)
	}
	a.forgetDamage(session)
	return a.note(session)
}

// after returns what to store when c follows old, which is whole unless its file was damaged.
func (c *Conversation) after(old *Conversation, whole bool) *Conversation {
	poorer := c.Excerpt && !old.Excerpt
	// Without times, only the number of turns shows that a log was cut.
	untimed := len(old.Turns) > len(c.Turns) && old.Turns[0].Ended.IsZero()
	shorter := (old.Ended.After(c.Ended) || untimed) && old.Excerpt == c.Excerpt
	if whole && (poorer || shorter) {
		return old
	}
	dropped := 0
	for dropped < len(old.Turns) && old.Turns[dropped].endsBefore(c.Started) {
		dropped++
	}
	if dropped == 0 || !old.Started.Before(c.Started) {
		return c
	}
	joined := &Conversation{c.Header, slices.Concat(old.Turns[:dropped], c.Turns)}
	joined.Started = old.Started
	for i := range joined.Turns {
		joined.Turns[i].Number = i + 1
	}
	return joined
}

func (t *Turn) endsBefore(moment time.Time) bool { return !t.Ended.IsZero() && t.Ended.Before(moment) }

// unfinished ends the name of a file while it is written. The name is fixed, so
// that removing a session also finds what a killed writer left of it.
const unfinished = ".new"

const bufferSize = 16 << 10

func replace(path string, flush bool, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path+unfinished, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, fileMode)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, bufferSize)
	err = cmp.Or(fill(out), out.Flush())
	if flush {
		err = errors.Join(err, file.Sync())
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path+unfinished))
	}
	return os.Rename(path+unfinished, path)
}

// Remove deletes a session's conversation, if there is one.
func (a Archive) Remove(session string) error {
	return errors.Join(a.remove(session, sessionsDir), a.RemoveReceived(session))
}

func (a Archive) remove(session, dir string) error {
	if a.Path(session) == "" {
		return nil
	}
	removed := false
	for _, path := range []string{a.pathIn(dir, session) + unfinished, a.pathIn(dir, session)} {
		switch err := os.Remove(path); {
		case err == nil:
			removed = true
		case !errors.Is(err, fs.ErrNotExist):
			return a.explain(err)
		}
	}
	if !removed {
		return nil
	}
	a.forgetDamage(session)
	return a.note(session)
}
