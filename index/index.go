// Package index keeps local bluge indexes of a store and of the archive, and searches both.
//
// [Open] brings the index up to date and returns it. The index is disposable:
// one that is missing, outdated or damaged is rebuilt, in memory if .git cannot
// be written.
package index

import (
	"context"
	"errors"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/checkout"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Index is a view of a store at one commit, and of the clone's archive. It holds no lock.
type Index struct {
	store         *gitstore.Store // nil for an index of given findings
	reader        *engine.Reader  // of the ref; nil if that holds nothing
	mark          mark
	conversations conversations
	notes         notes
	checkout      *checkout.Checker // see [Index.checker]
	peeked        bool              // it is not to be rebuilt
	keptOnly      bool              // see [Index.ForAgent]
	offline       bool              // see [Index.Offline]
}

// mark says what the ref's index holds.
type mark struct {
	Tip        string
	Problems   []gitstore.Problem
	Rejections gitstore.Rejections
	// Twins names the archive whose turns are left out, if any. An index serves
	// only those who have that archive, as sound as it was.
	Twins string
}

// Raise manifestVersion when the terms or the documents change; a test tells when.
const manifestVersion = 17

func newIndex(store *gitstore.Store) *Index {
	return &Index{store: store, conversations: conversations{archive: archive.Of(store.Repo())}}
}

func (ix *Index) folder() engine.Folder[mark] {
	return engine.Folder[mark]{Dir: local.Of(ix.store.Repo()), Version: manifestVersion}
}

// Open returns the index of the store's current commit, and of the archive as it is.
func Open(ctx context.Context, store *gitstore.Store) (*Index, error) {
	return open(ctx, store, false)
}

// Peek is like [Open], but never waits or writes: it returns the index as it
// was last written, or an empty one. If current is false, it lags the store or the archive.
func Peek(store *gitstore.Store) (ix *Index, current bool, err error) {
	tip, err := store.Tip()
	if err != nil {
		return nil, false, err
	}
	ix = newIndex(store)
	ix.peeked = true
	if tip != "" {
		ix.reader, ix.mark = ix.folder().Open()
	}
	if tip != "" && ix.reader == nil {
		return ix, false, nil // without the ref's index, what was forgotten is not known
	}
	notesCurrent := ix.notes.peek(store.Repo())
	return ix, ix.conversations.peek() && notesCurrent && ix.mark.Tip == tip && !store.Behind(), nil
}

// Rebuild is like [Open], but starts from nothing and fails if it cannot write.
func Rebuild(ctx context.Context, store *gitstore.Store) (*Index, error) {
	return open(ctx, store, true)
}

func open(ctx context.Context, store *gitstore.Store, rebuild bool) (*Index, error) {
	store.Refresh(ctx)
	ix := newIndex(store)
	err := ix.conversations.open(ctx, rebuild)
	if err == nil {
		err = ix.openRef(ctx, rebuild)
	}
	if err == nil {
		err = ix.notes.open(ctx, store.Repo(), rebuild)
	}
	if err != nil {
		ix.Close()
		return nil, err
	}
	return ix, nil
}

func (ix *Index) openRef(ctx context.Context, rebuild bool) error {
	tip, err := ix.store.Tip()
	if err != nil || tip == "" {
		return err
	}
	if !rebuild && ix.load(tip) {
		return nil
	}
	unlock, writeErr := local.Of(ix.store.Repo()).Lock(ctx, "index")
	if writeErr == nil {
		defer unlock()
	}
	catalog, err := ix.store.Catalog(ctx)
	if err != nil {
		return err
	}
	if writeErr == nil {
		writeErr = ix.refresh(catalog, rebuild)
	}
	if writeErr == nil || rebuild || ctx.Err() != nil {
		return writeErr
	}
	return ix.catalogInMemory(catalog)
}

func (ix *Index) markOf(catalog *gitstore.Catalog) (mark, error) {
	rejections, err := catalog.Rejections()
	return mark{catalog.Tip, catalog.Problems, rejections, ix.conversations.name()}, err
}

// serves reports whether an index of the ref has all the slices that the archive lacks.
func (ix *Index) serves(m mark) bool { return m.Twins == "" || m.Twins == ix.conversations.name() }

// load opens the ref's index as it was last written, if that was for tip.
func (ix *Index) load(tip string) bool {
	ix.reader, ix.mark = ix.folder().Open()
	if ix.mark.Tip != tip || !ix.serves(ix.mark) {
		ix.reader.Close()
		ix.reader = nil
	}
	return ix.reader != nil
}

// refresh updates the files by diff if it can, and else builds them afresh.
func (ix *Index) refresh(catalog *gitstore.Catalog, rebuild bool) error {
	if !rebuild && ix.load(catalog.Tip) {
		return nil // another process did it while we waited
	}
	now, err := ix.markOf(catalog)
	if err != nil {
		return err
	}
	if !rebuild {
		ix.reader, ix.mark, err = ix.folder().Update(func(w *engine.Writer, since mark) (mark, error) {
			if !ix.serves(since) {
				return since, errors.New("the archive has changed hands, or is damaged")
			}
			return now, ix.update(w, catalog, since.Tip)
		})
	}
	if rebuild || err != nil {
		ix.reader, ix.mark, err = ix.folder().Rebuild(func(w *engine.Writer) (mark, error) { return now, ix.fill(w.Add, catalog) })
		dropVectors(local.Of(ix.store.Repo()), func(owner string) bool {
			return !now.Rejections.Session(owner) && !now.Rejections.IDs[format.ID(owner)]
		})
	}
	return err
}

func (ix *Index) catalogInMemory(catalog *gitstore.Catalog) (err error) {
	if ix.mark, err = ix.markOf(catalog); err != nil {
		return err
	}
	return ix.inMemory(catalog)
}

func (ix *Index) inMemory(from source) (err error) {
	ix.reader, err = engine.InMemory(func(w *engine.Writer) error { return ix.fill(w.Add, from) })
	return err
}

// read runs use, and once more on a rebuilt index if it fails.
func (ix *Index) read(ctx context.Context, use func() error) error {
	if ix.Empty() {
		return nil
	}
	err := engine.Guard(use)
	mayRebuild := ix.store != nil && !ix.peeked && ctx.Err() == nil
	if err == nil || !mayRebuild {
		return err
	}
	ix.Close()
	again := func() error { return engine.Guard(use) }
	if ix.keptOnly {
		again = func() error { ix.restrict(); return engine.Guard(use) }
	}
	if fresh, err := Rebuild(ctx, ix.store); err == nil {
		*ix = *fresh
		return again()
	}
	catalog, err := ix.store.Catalog(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(ix.conversations.inMemory(), ix.catalogInMemory(catalog)); err != nil {
		return err
	}
	return again()
}

// Problems lists the files on the ref that could not be read, and so are not indexed.
func (ix *Index) Problems() []gitstore.Problem { return ix.mark.Problems }

// Empty reports whether the store and the archive hold nothing yet.
func (ix *Index) Empty() bool {
	return len(ix.findingReaders()) == 0 && ix.conversations.reader == nil
}

// Close releases the index's files.
func (ix *Index) Close() {
	ix.reader.Close()
	ix.reader = nil
	ix.conversations.close()
	ix.notes.close()
}
