package mine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

const archiveKey = archive.KeepKey

// A keeper tends the archive for one run. Its failures never fail the run.
type keeper struct {
	archive archive.Archive
	catalog *gitstore.Catalog // as the run began
	on      bool              // new conversations are kept
	shares  bool              // and may be shared
	sound   map[string]bool   // the sessions that had a file as the run began; false if that is damaged

	mu             sync.Mutex
	added, removed int
	failure        error // the first
}

// open lists the archive. It fails only for a bad setting.
func (k *keeper) open(repo *git.Repo, catalog *gitstore.Catalog) (err error) {
	k.archive = archive.Of(repo)
	k.catalog = catalog
	k.on, err = repo.ConfigBool(archiveKey, true)
	var sharesErr error
	k.shares, sharesErr = repo.ConfigBool(archive.ShareKey, false)
	names, _ := k.archive.Own() // if it cannot be listed, writing to it says why
	k.sound = make(map[string]bool, len(names))
	for _, name := range names {
		k.sound[name] = true
	}
	for _, name := range k.archive.Suspects() {
		if k.sound[name] {
			k.sound[name] = false
		}
	}
	return cmp.Or(err, sharesErr)
}

// fail notes an error, which may be nil.
func (k *keeper) fail(err error) { k.failure = cmp.Or(k.failure, err) }

func (k *keeper) rejected(session string) bool { return k.catalog.Rejected(format.SessionID(session)) }

// lacks reports whether a session should have had a sound file as the run began, and had none.
func (k *keeper) lacks(session string) bool {
	return k.on && !k.sound[session] && !k.rejected(session)
}

// keep puts a session that was just read in the archive, and reports whether it
// is there. Several goroutines may call it at once.
func (k *keeper) keep(m *mined) (kept bool) {
	if !k.on {
		return false
	}
	if k.rejected(m.Record.Name) {
		return true // should it be restored, its file is found missing
	}
	c := &archive.Conversation{Header: archive.HeaderOf(m.Record), Turns: m.turns}
	if c.Started.IsZero() { // as in [writer.putSession]
		recorded, _ := k.catalog.Ended(m.Record.Name)
		c.Started = cmp.Or(recorded, m.modified.UTC().Truncate(time.Second))
		c.Ended = c.Started
	}
	if len(c.Turns) > 0 && c.Turns[0].Number > 1 {
		return k.clear(c.Session) && k.succeeded(k.archive.Continue(c, c.Turns[0].Number-1))
	}
	return k.clear(c.Session) && k.put(c)
}

// canContinue reports whether the archive has all that it needs of a log's earlier stretches.
func (k *keeper) canContinue(b *bookmark) bool {
	record := b.Gleaning.Record
	if record == nil || !k.on || k.rejected(record.Name) {
		return true
	}
	return b.Archived && !k.lacks(record.Name) && k.archive.Opens(archive.HeaderOf(record), b.Mark.Turns)
}

// clear lets a session be shared if it is first mined while conversations are.
// One that is mined while they are not must wait for a person's word again.
func (k *keeper) clear(session string) (ok bool) {
	var err error
	switch _, archived := k.sound[session]; {
	case !k.shares:
		err = k.archive.Clear(session, "")
	case !archived && !k.catalog.Has(format.SessionID(session)):
		err = k.archive.Clear(session, archive.BySetting)
	}
	return k.succeeded(err)
}

// keepOut sees to it that what was archived of a session, before a person asked to skip it, is not shared.
func (k *keeper) keepOut(session string) {
	if _, archived := k.sound[session]; archived {
		k.succeeded(k.archive.KeepOut(session))
	}
}

// succeeded is [keeper.fail] for several goroutines.
func (k *keeper) succeeded(err error) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.fail(err)
	return err == nil
}

func (k *keeper) put(c *archive.Conversation) (ok bool) {
	err := k.archive.Put(c)
	k.mu.Lock()
	defer k.mu.Unlock()
	k.fail(err)
	if err == nil && !k.sound[c.Session] {
		k.added++
	}
	return err == nil
}

// removeRejected deletes the conversations of forgotten sessions. One that is
// merely not on the ref stays, as the ref may have been reset or deleted.
func (k *keeper) removeRejected() {
	held := maps.Clone(k.sound)
	received, _ := k.archive.Received() // as in [keeper.open]
	for _, name := range received {
		held[name] = true
	}
	for name := range held {
		if !k.rejected(name) {
			continue
		}
		err := k.archive.Remove(name)
		k.fail(err)
		if err == nil {
			k.removed++
		}
	}
}

// fillFromSlices gives the archive, once, what the ref has of the sessions that
// this user mined before there was one and whose logs are gone.
func (k *keeper) fillFromSlices(ctx context.Context) {
	unused := k.catalog.Tip == "" && k.added == 0
	ready := k.on && k.failure == nil
	if !ready || unused || k.archive.Filled() {
		return
	}
	names, err := k.catalog.OwnSessions(ctx)
	for _, name := range names {
		if err == nil && !k.archive.Has(name) {
			err = k.putExcerpt(name)
		}
	}
	if err == nil && k.failure == nil {
		err = k.archive.SetFilled()
	}
	k.fail(err)
}

func (k *keeper) putExcerpt(session string) error {
	record, err := k.catalog.Session(session)
	if record != nil && len(record.Slices) > 0 {
		k.put(archive.FromRecord(record))
	}
	return err
}

// account adds to a report what became of the archive.
func (k *keeper) account(report *Report) {
	report.Archived = k.added
	report.Removed = k.removed
	if k.failure != nil {
		warning := fmt.Sprintf("%v; the next run tries again; %s", k.failure, hint.Of(k.failure))
		report.Warnings = append([]string{strings.TrimSuffix(warning, "; ")}, report.Warnings...)
	}
}
