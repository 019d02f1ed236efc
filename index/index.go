// Package index keeps a local bluge index of a store, and searches it.
//
// [Open] brings the index up to date and returns it. The index is disposable:
// one that is missing, outdated or damaged is rebuilt, in memory if .git cannot
// be written.
package index

import (
	"context"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Index is a view of a store at one commit. It holds no lock.
type Index struct {
	store  *gitstore.Store // nil for an index of given findings
	reader *engine.Reader
	mark   mark
	peeked bool // it is not to be rebuilt
}

// mark says what the index holds.
type mark struct {
	Tip      string
	Problems []gitstore.Problem
}

// Raise manifestVersion when the terms or the documents change; a test tells when.
const manifestVersion = 12

func folderOf(store *gitstore.Store) engine.Folder[mark] {
	return engine.Folder[mark]{Dir: local.Of(store.Repo()), Version: manifestVersion}
}

// Open returns the index of the store's current commit.
func Open(ctx context.Context, store *gitstore.Store) (*Index, error) {
	return open(ctx, store, false)
}

// Peek is like [Open], but never waits or writes: it returns the index as it
// was last written, or an empty one. If current is false, it lags the store.
func Peek(store *gitstore.Store) (ix *Index, current bool, err error) {
	tip, err := store.Tip()
	if err != nil {
		return nil, false, err
	}
	ix = &Index{store: store, peeked: true}
	if tip != "" {
		ix.reader, ix.mark = folderOf(store).Open()
	}
	return ix, ix.mark.Tip == tip && !store.Behind(), nil
}

// Rebuild is like [Open], but starts from nothing and fails if it cannot write.
func Rebuild(ctx context.Context, store *gitstore.Store) (*Index, error) {
	return open(ctx, store, true)
}

func open(ctx context.Context, store *gitstore.Store, rebuild bool) (*Index, error) {
	store.Refresh(ctx)
	tip, err := store.Tip()
	if err != nil {
		return nil, err
	}
	ix := &Index{store: store}
	if tip == "" || !rebuild && ix.load(tip) {
		return ix, nil
	}
	unlock, writeErr := local.Of(store.Repo()).Lock(ctx, "index")
	if writeErr == nil {
		defer unlock()
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	if writeErr == nil {
		writeErr = ix.refresh(catalog, rebuild)
	}
	if writeErr == nil || rebuild || ctx.Err() != nil {
		return ix, writeErr
	}
	ix.mark = markOf(catalog)
	return ix, ix.inMemory(catalog)
}

func markOf(catalog *gitstore.Catalog) mark { return mark{catalog.Tip, catalog.Problems} }

// load opens the index as it was last written, if that was for tip.
func (ix *Index) load(tip string) bool {
	ix.reader, ix.mark = folderOf(ix.store).Open()
	if ix.mark.Tip != tip {
		ix.Close()
	}
	return ix.reader != nil
}

// refresh updates the files by diff if it can, and else builds them afresh.
func (ix *Index) refresh(catalog *gitstore.Catalog, rebuild bool) (err error) {
	if !rebuild && ix.load(catalog.Tip) {
		return nil // another process did it while we waited
	}
	folder := folderOf(ix.store)
	ix.mark = markOf(catalog)
	if !rebuild {
		ix.reader, err = folder.Update(ix.mark, func(w *engine.Writer, since mark) error { return update(w, catalog, since.Tip) })
	}
	if rebuild || err != nil {
		ix.reader, err = folder.Rebuild(ix.mark, func(w *engine.Writer) error { return fill(w.Add, catalog) })
	}
	return err
}

func (ix *Index) inMemory(from source) (err error) {
	ix.reader, err = engine.InMemory(func(w *engine.Writer) error { return fill(w.Add, from) })
	return err
}

// read runs use, and once more on a rebuilt index if it fails.
func (ix *Index) read(ctx context.Context, use func() error) error {
	if ix.reader == nil {
		return nil
	}
	err := engine.Guard(use)
	mayRebuild := ix.store != nil && !ix.peeked && ctx.Err() == nil
	if err == nil || !mayRebuild {
		return err
	}
	ix.Close()
	fresh, err := Rebuild(ctx, ix.store)
	if err != nil {
		catalog, err := ix.store.Catalog(ctx)
		if err != nil {
			return err
		}
		fresh = &Index{store: ix.store, mark: markOf(catalog)}
		if err := fresh.inMemory(catalog); err != nil {
			return err
		}
	}
	*ix = *fresh
	return engine.Guard(use)
}

// Problems lists the files on the ref that could not be read, and so are not indexed.
func (ix *Index) Problems() []gitstore.Problem { return ix.mark.Problems }

// Empty reports whether the store holds nothing yet.
func (ix *Index) Empty() bool { return ix.reader == nil }

// Close releases the index's files.
func (ix *Index) Close() {
	ix.reader.Close()
	ix.reader = nil
}
