// Package index keeps a local bluge index of a store, and searches it.
//
// [Open] brings the index up to date and returns it. The index is disposable:
// one that is missing, outdated or damaged is rebuilt, in memory if .git cannot
// be written.
package index

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	blugeindex "github.com/blugelabs/bluge/index"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Index is a view of a store at one commit. It holds no lock.
type Index struct {
	store    *gitstore.Store // nil for an index of given findings
	reader   *reader
	manifest manifest
	peeked   bool // it is not to be rebuilt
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
	ix, dir := &Index{store: store, peeked: true}, local.Of(store.Repo())
	if tip == "" || !ix.load(dir, "") {
		return &Index{store: store, peeked: true}, tip == "" && !store.Behind(), nil
	}
	return ix, ix.manifest.Tip == tip && !store.Behind(), nil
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
	ix, dir := &Index{store: store}, local.Of(store.Repo())
	if tip == "" || !rebuild && ix.load(dir, tip) {
		return ix, nil
	}
	unlock, writeErr := dir.Lock(ctx, "index")
	if writeErr == nil {
		defer unlock()
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	if writeErr == nil {
		writeErr = ix.refresh(dir, catalog, rebuild)
	}
	if writeErr == nil || rebuild || ctx.Err() != nil {
		return ix, writeErr
	}
	ix.manifest = manifest{Tip: catalog.Tip, Problems: catalog.Problems}
	return ix, ix.inMemory(catalog)
}

// load opens the index as it was last written, if that was for tip or tip is "".
func (ix *Index) load(dir local.Dir, tip string) (ok bool) {
	if ix.manifest, ok = loadManifest(dir, false); !ok || tip != "" && ix.manifest.Tip != tip {
		return false
	}
	ix.reader, _ = ix.manifest.open(dir) // the caller makes another
	return ix.reader != nil
}

// refresh updates the files by diff if it can, and else builds them afresh.
func (ix *Index) refresh(dir local.Dir, catalog *gitstore.Catalog, rebuild bool) error {
	if m, ok := loadManifest(dir, true); ok && !rebuild {
		if m.Tip == catalog.Tip && ix.load(dir, m.Tip) {
			return nil // another process did it while we waited
		}
		m.prune(dir, nil)
		if m.Tip != catalog.Tip && ix.write(dir, m, catalog, mostSegments, func(w *writer) error { return update(w, catalog, m.Tip) }) == nil {
			return nil
		}
	}
	m := manifest{Folder: rand.Text(), Checked: time.Now()}
	err := os.MkdirAll(m.path(dir), 0o777)
	if err == nil {
		err = ix.write(dir, m, catalog, 1, func(w *writer) error { return fill(w, catalog) })
	}
	if err != nil {
		_ = os.RemoveAll(m.path(dir)) // the disk may be full
	}
	return err
}

// write changes the index that m describes, leaves at most so many segments, and opens it.
func (ix *Index) write(dir local.Dir, m manifest, catalog *gitstore.Catalog, segments int, change func(*writer) error) error {
	before := m.Files
	err := guarded(func() error {
		w, err := openWriter(blugeindex.DefaultConfig(m.path(dir)))
		if err != nil {
			return err
		}
		if err = change(w); err == nil {
			err = w.compact(segments)
		}
		if err = errors.Join(err, w.Close()); err == nil {
			ix.reader, err = m.advance(dir)
		}
		return err
	})
	if m.Tip, m.Problems = catalog.Tip, catalog.Problems; err == nil {
		err = dir.Save(manifestFile, manifestVersion, m)
	}
	if err != nil {
		ix.Close()
		return fmt.Errorf("write the index: %w", err)
	}
	ix.manifest = m
	m.prune(dir, before)
	return nil
}

func (ix *Index) inMemory(from source) error {
	w, err := openWriter(blugeindex.InMemoryOnlyConfig())
	if err != nil {
		return err
	}
	var snapshot *blugeindex.Snapshot
	if err = fill(w, from); err == nil {
		snapshot, err = w.Reader()
	}
	if err == nil {
		ix.reader = newReader(snapshot)
		ix.manifest.AverageLength, err = ix.reader.averageLength()
	}
	return errors.Join(err, w.Close())
}

// guarded turns a panic, which bluge raises on damaged files, into an error.
func guarded(use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // a mapped file may be cut short under us
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the index is damaged: %v", cause)
		}
	}()
	return use()
}

// read runs use, and once more on a rebuilt index if it fails.
func (ix *Index) read(ctx context.Context, use func() error) error {
	if ix.reader == nil {
		return nil
	}
	err := guarded(use)
	if err == nil || ix.store == nil || ix.peeked || ctx.Err() != nil {
		return err
	}
	ix.Close()
	fresh, err := Rebuild(ctx, ix.store)
	if err != nil {
		catalog, err := ix.store.Catalog(ctx)
		if err != nil {
			return err
		}
		fresh = &Index{store: ix.store, manifest: manifest{Tip: catalog.Tip, Problems: catalog.Problems}}
		if err := fresh.inMemory(catalog); err != nil {
			return err
		}
	}
	*ix = *fresh
	return guarded(use)
}

// Problems lists the files on the ref that could not be read, and so are not indexed.
func (ix *Index) Problems() []gitstore.Problem { return ix.manifest.Problems }

// Empty reports whether the store holds nothing yet.
func (ix *Index) Empty() bool { return ix.reader == nil }

// Close releases the index's files.
func (ix *Index) Close() {
	if ix.reader != nil {
		_ = guarded(ix.reader.Close)
		ix.reader = nil
	}
}
