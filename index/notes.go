package index

import (
	"context"
	"errors"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/internal/tally"
)

// notes is the index of the notes that wait in the notebook. It lies beside
// that, and is as private. They are few, so it is only ever built afresh.
type notes struct {
	reader *engine.Reader // nil if none waits
}

// notesMark says what the index of the notes holds.
type notesMark struct {
	Book    local.Stamp
	Waiting int
}

func notesFolder(repo *git.Repo) engine.Folder[notesMark] {
	return engine.Folder[notesMark]{Dir: notebook.Dir(repo), Version: manifestVersion}
}

// peek opens the index if it is current. An older one may hold what was forgotten.
func (n *notes) peek(repo *git.Repo) (current bool) {
	n.close()
	stamp, exists := notebook.Stamp(repo)
	if !exists {
		return true
	}
	reader, mark := notesFolder(repo).Open()
	current = reader != nil && mark.Book == stamp
	if current && mark.Waiting > 0 {
		n.reader = reader
	} else {
		reader.Close()
	}
	return current
}

// open brings the index up to date, in memory if it cannot be written.
func (n *notes) open(ctx context.Context, repo *git.Repo, rebuild bool) (err error) {
	stamp, exists := notebook.Stamp(repo)
	if !exists || !rebuild && n.peek(repo) {
		return nil
	}
	book, _ := notebook.Read(repo) // mining names the fault
	waiting := book.In(notebook.Waiting)
	fill := func(w *engine.Writer) error {
		b := documenter{add: w.Add}
		for _, note := range waiting {
			if err := b.index(findingOf(note)); err != nil {
				return err
			}
		}
		return nil
	}
	unlock, err := notebook.Dir(repo).Lock(ctx, "index")
	if err == nil {
		defer unlock()
		n.reader, _, err = notesFolder(repo).Rebuild(func(w *engine.Writer) (notesMark, error) { return notesMark{stamp, len(waiting)}, fill(w) })
	}
	if err != nil && ctx.Err() == nil {
		n.reader, err = engine.InMemory(fill)
	}
	if len(waiting) == 0 {
		n.close()
	}
	return err
}

func (n *notes) close() {
	n.reader.Close()
	n.reader = nil
}

func findingOf(note *notebook.Note) *Finding {
	f, _ := newFinding(&note.Finding, tally.New(nil), memory{}) // which cannot fail in memory
	f.Trust = format.Said
	f.Memory, f.ContradictedBy = note.Page.String(), note.Contradicts
	for _, e := range note.Evidence {
		f.Sources = append(f.Sources, e.Session)
	}
	if note.Doubt != "" {
		f.Stale, f.StaleReason = true, "an agent reports it wrong: "+note.Doubt
	}
	return f
}

// waitingNote returns the note whose id starts with prefix, if looking on the ref found nothing.
func waitingNote(store *gitstore.Store, prefix string, onRef error) *Finding {
	if !errors.Is(onRef, gitstore.ErrNotFound) {
		return nil
	}
	book, _ := notebook.Read(store.Repo()) // mining names the fault
	if note := book.Named(prefix, notebook.Waiting); note != nil {
		return findingOf(note)
	}
	return nil
}

// findingReaders returns the indexes that hold findings, the ref's first.
func (ix *Index) findingReaders() []*engine.Reader {
	return slices.DeleteFunc([]*engine.Reader{ix.reader, ix.notes.reader}, func(r *engine.Reader) bool { return r == nil })
}

// isSettled reports whether a finding is a note that the ref has come to hold,
// or to reject, since the notes were last drawn.
func (ix *Index) isSettled(f *Finding) bool {
	if f.Memory == "" || ix.reader == nil {
		return false
	}
	held, _ := ix.reader.Holds(engine.IDField, string(f.ID)) // at worst it shows twice
	return held || ix.mark.Rejections.IDs[f.ID]
}
